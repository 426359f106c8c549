"""The parts of the labs, on the data that trips them: pandas, long names, large numbers."""

import itertools
import re
import zipfile
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.datasets import load_iris, make_blobs

import nncourse as nn
from nncourse import lab
from nncourse._support.files import save_new
from nncourse.figures import design, scores
from nncourse.figures._kit.picture import Picture
from nncourse.lab.report import Report
from tests.lab_runs import words_of
from tests.test_notebooks import is_cut_off


def view_of(X, y, names=("a", "b")):
    unit = lab.spreads(X)
    return design.View(X / unit, y, np.arange(len(X)), unit, names)


def test_shuffled_pandas_rows_count_by_position():
    iris = load_iris(as_frame=True).frame.sample(frac=1, random_state=0)
    X, y = iris.iloc[:, :4], iris.target
    train, held_out = lab.split(y)
    kept = train[nn.wilson_edit(X.to_numpy()[train], y.to_numpy()[train])]
    assert len(kept) > 95
    assert np.array_equal(lab.select(nn.wilson_edit, X, y, train), kept)
    assert np.array_equal(lab.select(nn.wilson_edit, X, y, np.isin(range(150), train)), kept)
    assert lab.class_counts(y, held_out=held_out).held_out.tolist() == [15, 15, 15]
    assert lab.compare(X, y, train, held_out, 3).error["k-NN"] < 0.1
    assert lab.supply(X, y).y.tolist() == y.tolist()


@pytest.mark.filterwarnings("ignore:Glyph")  # on a system without a Chinese font
@pytest.mark.parametrize("stem", ["Iris of the northern marsh, kind ", "很长的类别名称" * 9 + "$"])
def test_long_names_stay_on_the_picture(stem):
    X, codes = make_blobs(60, centers=3, random_state=1)
    y = np.array([f"{code}{stem}{code}" for code in codes])
    pictures = [
        design.show_test(view_of(X, y, [stem * 3] * 2), np.arange(30), codes == 0),
        scores.show_confusion(y, y, lab.untested(y, [0])),
    ]
    for picture in pictures:
        box = picture.figure.get_tightbbox()
        assert not is_cut_off(picture)
        assert (box.min >= 0).all() and (box.max <= picture.figure.get_size_inches()).all()
        assert picture.figure.axes[0].bbox.height > 150


@pytest.mark.parametrize(("scale", "shift"), [(3e6, 5e7), (1e-3, 5e7), (1e-9, 0)])
def test_tick_labels_are_distinct_and_apart(scale, shift):
    X, y = make_blobs(60, centers=2, random_state=1)
    rows = np.arange(60)
    picture = design.show_stages(view_of(X * scale + shift, y), a=rows, b=rows, c=rows)
    ax = picture.figure.axes[0]
    for labels in (ax.get_xticklabels(), ax.get_yticklabels()):
        assert len({label.get_text() for label in labels}) == len(labels) >= 2
        boxes = [label.get_window_extent() for label in labels]
        assert not any(a.overlaps(b) for a, b in itertools.pairwise(boxes))


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF"), ("svg", b"<?xml")]
)
def test_any_picture_can_be_saved_and_replaces_nothing(suffix, start, tmp_path):
    drawn = scores.show_confusion([1, 2], [1, 2])
    from_a_slider, path = Picture(drawn.png, drawn.alt), tmp_path / f"a.{suffix}"
    files = [picture.save(path) for picture in (drawn, from_a_slider, drawn)]
    assert [file.stem for file in files] == ["a", "a-2", "a"]
    assert all(file.read_bytes().startswith(start) for file in files)
    if suffix == "png":
        with Image.open(files[0]) as large, Image.open(files[1]) as small:
            assert (large.width, small.width) == (2100, 700)
    with pytest.raises(ValueError, match="must end in"):
        drawn.save(tmp_path / "a.docx")


def test_a_locked_file_is_left_alone(tmp_path, monkeypatch):
    def locked(path):
        raise PermissionError(path)

    save_new(tmp_path / "report.docx", b"mine")
    monkeypatch.setattr(Path, "read_bytes", locked)
    assert save_new(tmp_path / "report.docx", b"fresh").name == "report-2.docx"


def test_a_report_keeps_text_as_text_and_holds_no_date(tmp_path):
    report = Report("Title", tmp_path, {})
    report.text("<w:p>&甲\x01")
    report.table(pd.DataFrame({"a": ["=1"], "b": [2], "c": [3]}), "Wide.", columns_at_once=2)
    path = report.save()
    assert "<w:p>&甲\ufffd\nTable 1. Wide." in words_of(path)
    assert [len(table.columns) for table in docx.Document(path).tables] == [3, 2]
    with zipfile.ZipFile(path) as archive:
        assert {part.date_time[0] for part in archive.infolist()} == {1980}


def test_a_report_names_chinese_fonts_and_its_language(in_chinese, tmp_path):
    report = Report("标题", tmp_path, {})
    report.text("一句。", "", "又一句。")
    document = docx.Document(report.save())
    assert document.paragraphs[-1].text == "一句。又一句。"
    assert document.core_properties.language == "zh-CN"
    styles = document.styles.element
    assert set(styles.xpath("//w:rFonts/@w:eastAsia")) == {"SimSun", "SimHei"}
    assert set(styles.xpath("//w:lang/@w:eastAsia")) == {"zh-CN"}
    assert not styles.xpath("//@w:eastAsiaTheme")  # it would overrule the font


def test_a_design_saved_in_either_language_loads_in_the_other(in_chinese, tmp_path, monkeypatch):
    rows = "0,0,无花果\n1,20,无花果\n5,100,梨\n6,90,梨\n"
    (tmp_path / "fruit.csv").write_text(rows * 3, encoding="utf-8")
    train, held_out, wrong = np.arange(8), np.arange(8, 12), np.zeros(12, bool)
    read_back = []
    for saving, loading in ["zh", "en"], ["en", "zh"]:
        (tmp_path / saving).mkdir()
        monkeypatch.chdir(tmp_path / saving)
        nn.set_language(saving)
        given = nn.read_samples("../fruit.csv", label="column 3")
        data = lab.gather(given, feature_names=["class", "test"])
        table, unit = lab.compare(data.X, data.y, train, held_out, 1), np.array([1.0, 100.0])
        sets = train, train, np.array([0, 2]), held_out
        files = lab.save_design(
            lab.Design(data, lab.Recipe(), unit, 1, *sets, wrong, (0, 0, 1), table)
        )
        read_back.append([files, files[1].read_bytes(), files[2].read_bytes()])
        assert ("每类 1 个中心" in words_of(files[0])) == (saving == "zh")
        nn.set_language(loading)
        folder = files[0].parent
        assert lab.classify(folder, [[4, 10]]).iloc[0].tolist() == [4, 10, "梨"]  # by its units
        assert lab.classify(folder, "../fruit.csv").iloc[:, -1].tolist() == data.y.tolist()
    assert read_back[0] == read_back[1]


def test_headings_are_translated_but_not_the_students_names(in_chinese, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = lab.Experiment(lab.read_points([(0, 0), (1, 0), (5, 5), (5, 7)], ["test", "link"]))
    report, points, *_ = lab.save_experiment(run)
    assert pd.read_csv(points).columns.tolist() == ["点", "test", "link"]
    assert set(re.findall("[A-Za-z]{2,}", words_of(report))) == {"test", "link", "nncourse"}


@pytest.mark.filterwarnings("error:Glyph")
def test_chinese_tick_labels_get_a_font_that_can_draw_them(in_chinese, caplog):
    X, y = load_iris(return_X_y=True)
    train, held_out = lab.split(y)
    table = lab.compare(X, y, train, held_out, 3, recipe=lab.Recipe("hold-out"))
    bars = scores.show_optimism({"1-NN": y == 0}, train, held_out)
    for picture, text in (bars, "留出样本"), (scores.show_comparison(table), "两分剪辑 + Hart"):
        assert text in [label.get_text() for label in picture.figure.axes[0].get_yticklabels()]
    assert "findfont" not in caplog.text


@pytest.fixture
def old_folder(tmp_path):
    """As version 0.1.0 wrote it. In its units, (4, 10) is nearer to the pear."""
    rows = '"length","mass","label [text]"\r\n0.0,0.0,"fig"\r\n5.0,100.0,"pear"\r\n'
    (tmp_path / "reference_set.csv").write_bytes(rows.encode("utf-8-sig"))
    units = '"name","unit"\r\n"length",1.0\r\n"mass",100.0\r\n'
    (tmp_path / "units.csv").write_bytes(units.encode("utf-8-sig"))
    return tmp_path


@pytest.mark.parametrize(
    "text", ["id,mass,note,length\n1,10,ripe,4\n2,90,raw,1", "4,10\n1,90", "mass;length\n10;4"]
)
def test_a_folder_of_the_first_release_classifies_new_samples(text, old_folder):
    (old_folder / "new.csv").write_text(text)
    found = lab.classify(old_folder, old_folder / "new.csv").to_numpy().tolist()
    assert found == [[4, 10, "pear"], [1, 90, "fig"]][: 1 + text.count("90")]


@pytest.mark.parametrize(
    ("new", "message"),
    [(pd.DataFrame({"mass": [1], "width": [2]}), "same names"), ([[1, 2, 3]], "3 features")],
)
def test_new_samples_with_other_features_are_refused(new, message, old_folder):
    with pytest.raises(ValueError, match=message):
        lab.classify(old_folder, new)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"feature_names": ["a"]}, "a different name to each"),
        ({"feature_names": ["a", "a"]}, "a different name to each"),
        ({"test": lab.supply([[1, 2]])}, "without a label"),
        ({"test": lab.supply([[1, 2]], ["t1"])}, "'t1'.*not among"),
        ({"test": lab.supply([[1]], [1])}, "features must be"),
    ],
)
def test_settings_that_do_not_fit_the_data(options, message):
    with pytest.raises(ValueError, match=message):
        lab.gather(lab.supply([[1, 2], [3, 4]], [1, 2]), **options)
