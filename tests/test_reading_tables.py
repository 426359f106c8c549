"""Text tables and workbooks, as people save and type them."""

import io
import tracemalloc
import unicodedata
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris

import nncourse as nn
from nncourse.reading.tables.table import MAX_BYTES

X = [[0.5, 12.25], [-1.5, 3.0], [2.0, 0.125], [7.75, -4.5], [6.5, 1.5], [8.25, 9.0]]
Y = ["fig", "fig", "fig", "pear", "pear", "pear"]
CHINESE = ["甲类"] * 3 + ["乙类"] * 3
NUMBERS = [1, 1, 1, 2, 2, 2]


def lines(pattern="{a},{b},{y}", labels=Y):
    return "".join(
        pattern.format(a=a, b=b, y=y, n=n) + "\n" for n, ((a, b), y) in enumerate(zip(X, labels), 1)
    )


CLEAN = "mass,size,class\n" + lines()


@pytest.fixture
def read(tmp_path):
    def read(content, name="data.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return nn.read_samples(tmp_path / name, **options)

    return read


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


SAME = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": "mass,size,class\n" + lines('"{a}","{b}",{y}').replace(".", ","),
    "aligned": "  mass   size  class\n" + lines("{a:6} {b:6}  {y}"),
    "aligned by tabs": CLEAN.replace(",", "\t").replace("5\t", "5\t\t"),
    "one doubled tab": CLEAN.replace(",", "\t").replace("3.0\t", "3.0\t\t"),
    "full-width digits": CLEAN.translate(str.maketrans("0123456789.-", "０１２３４５６７８９．－")),
    "label also as a code": "mass,size,class,code\n"
    + lines("{a},{b},{y},{y}").replace("fig\n", "0.5\n").replace("pear\n", "7\n"),
    "full-width commas": CLEAN.replace(",", "，"),
    "spaces around cells": CLEAN.replace(",", " , "),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Lab 3, group 2\n\n" + CLEAN,
    "title of three words": "Lab three data\n" + CLEAN.replace(",", " "),
    "title that names the label": "Class,2024,\nsamples,6,\n,,\n" + CLEAN,
    "long title": "".join(f"# remark {n}\n" for n in range(30)) + CLEAN,
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "group names": "body,body,\n" + CLEAN,
    "units": "mass,size,class\nkg,cm,-\n" + lines(),
    "empty rows": CLEAN.replace("fig\n", "fig\n,,\n  \n"),
    "empty columns": ",mass,,size,class,\n" + lines(",{a},,{b},{y},"),
    "trailing commas below the header": "mass,size,class\n" + lines("{a},{b},{y},"),
    "savetxt header": "# mass size class\n" + lines("{a} {b} {y}"),
    "label first": "Class,mass,size\n" + lines("{y},{a},{b}"),
    "unusual label name": "mass,size,fruit\n" + lines(),
    "id": "Sample ID,mass,size,class\n" + lines("{n}0{n},{a},{b},{y}"),
    "Chinese id": "序号,mass,size,class\n" + lines("{n},{a},{b},{y}"),
    "row numbers": "specimen,mass,size,class\n" + lines("{n},{a},{b},{y}"),
    "pandas index": ",mass,size,class\n" + lines("{n},{a},{b},{y}"),
    "R's row names": '"mass" "size" "class"\n' + lines('"{n}" {a} {b} "{y}"'),
    "names and dates": "who,when,mass,size,fruit\n" + lines("S{n},2024-01-0{n},{a},{b},{y}"),
    "empty remarks": "mass,size,class,remark\n" + lines("{a},{b},{y},"),
    "typographic minus": CLEAN.replace("-", "−"),
    "spellings": CLEAN.replace("3.0,fig", "3.0, FIG ").replace("9.0,pear", "9.0,Ｐear."),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_same_as_the_clean_file(read, text):
    samples = read(text)
    assert (samples.X.tolist(), samples.y.tolist()) == (X, Y)
    assert samples.feature_names == ["mass", "size"]


@pytest.mark.parametrize("title", ["", "Measurements\n\n", "Results of lab 3, 2024\n"])
@pytest.mark.parametrize("labels", [Y, NUMBERS, list("nnnyyy"), ["other"] * 3 + ["target"] * 3])
@pytest.mark.parametrize("pattern", ["{a},{b},{y}", "{y} {a} {b}", "{n}\t{a}\t{b}\t{y}"])
def test_without_a_header_no_sample_is_lost(read, title, labels, pattern):
    samples = read(title + lines(pattern, labels))
    assert (samples.X.tolist(), samples.y.tolist()) == (X, labels)


@pytest.mark.parametrize("pattern", ["{a}\t{b}\t{y}", "{a}, {b}, {y}", "{a:6}  {b:6}  {y}"])
def test_labels_with_spaces(read, pattern):
    labels = [f"class {n}" for n in NUMBERS]
    header = pattern.format(a="wet mass", b="dry size", y="kind")
    samples = read(header + "\n" + lines(pattern, labels))
    assert (samples.X.tolist(), samples.y.tolist()) == (X, labels)
    assert samples.feature_names == ["wet mass", "dry size"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("labels", [CHINESE, list("男男男女女女"), list("一一一二二二")])
@pytest.mark.parametrize("header", ["", "质量,大小,类别\r\n"])
def test_encodings(read, encoding, labels, header):
    samples = read((header + lines(labels=labels)).encode(encoding), "DATA.CSV")
    assert (samples.X.tolist(), samples.y.tolist()) == (X, labels)


@pytest.mark.parametrize("name", ["Tië Sâlä-Roçgürü", "é", "Größe", "ω₁", "Пиги", "±5 °C"])
def test_utf_8_is_not_taken_for_gbk(read, name):
    for form in ["NFC", "NFD"]:
        assert read(unicodedata.normalize(form, CLEAN.replace("fig", name))).y[0] == name


@pytest.mark.parametrize("spelling", ["Fig.", "ｆｉｇ"])
def test_an_odd_spelling_in_the_first_row_makes_no_header(read, spelling):
    assert read(lines().replace("fig", spelling, 1)).y.tolist() == Y


def test_numbers_as_column_names(read):
    assert read(pd.DataFrame(np.column_stack([X, NUMBERS])).to_csv(index=False)).X.tolist() == X
    assert read(pd.DataFrame(np.column_stack([X, NUMBERS])).to_csv()).X.tolist() == X
    assert read("400,410,class\n" + lines()).feature_names == ["400", "410"]
    with pytest.raises(ValueError, match="header=1 or header=None"):
        read("400,410,fruit\n" + lines())
    assert read("400,410,fruit\n" + lines(), header=1).X.tolist() == X
    assert len(read("400,410,plum\n" + lines(), header=None).X) == 7


REFUSED = {
    "empty cell": (CLEAN.replace("3.0", ""), "line 3, column 'size' is empty.*drop_incomplete"),
    "typo": (CLEAN.replace("6.5", "6.5o"), "line 6, column 'mass' holds '6.5o'"),
    "infinity": (CLEAN.replace("6.5", "inf"), "line 6, column 'mass' holds 'inf'"),
    "underscore": (CLEAN.replace("6.5", "6_5"), "line 6, column 'mass' holds '6_5'"),
    "no label": (CLEAN.replace("9.0,pear", "9.0,?"), "line 7, column 'class' holds '\\?'"),
    "short row": (CLEAN.replace("3.0,", ""), "line 3 is 2, but most rows have 3"),
    "long row": (CLEAN.replace("3.0", "3,0"), "line 3 is 4"),
    "first row, no header": (lines().replace("0.5,12.25", "x,y"), "line 1, column 1 holds 'x'"),
    "first row all missing": (CLEAN.replace("0.5,12.25", "n/a,n/a"), "line 2, column 'mass'"),
    "first row of words": ("a,b,class\nx,y,1\n" + lines(labels=NUMBERS), "line 2, column 'a'"),
    "first row short": (lines().replace("0.5,12.25,fig", "0.5"), "line 1 is 1"),
    "units in cells": ("mass,size,class\n" + lines("{a} kg,{b},{y}"), "line 2.*'0.5 kg'"),
    "bare decimal commas": (CLEAN.replace(".", ","), "3 names.*5 cells"),
    "bare decimal commas, any names": ("a,b,c\n" + lines().replace(".", ","), "3 names.*5 cells"),
    "thousands": ("a;class\n1,234;x\n2,500;x\n900;y\n", "line 2.*'1,234'.*decimal="),
    "thousands with a point": ("a;class\n950;x\n1.200;x\n900;y\n", "line 3.*'1.200'.*decimal="),
    "thousands with a minus": ("a;class\n−1,200;x\n950;x\n900;y\n", "line 2.*'−1,200'.*decimal="),
    "wavelengths": ("400,500,600,type\n" + lines("{a},{b},{a},{y}"), "header=1 or header=None"),
    "wavelengths over codes": ("400,500,type\n" + lines(labels=NUMBERS), "header=1 or header=None"),
    "open quote": (CLEAN.replace("3.0,fig", '3.0,"fig'), "quote on line 3"),
    "two labels": ("a,b,p,q\n" + lines("{a},{b},{y},{y}s"), "label='p': fig, pear.*label='q'"),
    "two whole columns": (lines("{y},{a},{b},{y}", NUMBERS), "'column 1': 1, 2.*'column 4'"),
    "no label column": (lines("{a},{b}"), "label=None"),
    "measured label": ("a,target\n" + lines("{a},{b}"), "measurements"),
    "no feature": ("id,class\n" + lines("{n},{y}"), "No column of numbers"),
    "header only": ("mass,size,class\n", "no samples"),
    "empty": ("", "no samples"),
    "blank": ("\n \n", "no samples"),
    "binary": (b"\x89PNG\r\n\x1a\n\xff\xff\x00", "not UTF-8"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_refusal_names_the_cause(read, content, message):
    with pytest.raises(ValueError, match=f"(?s)^data.csv: .*{message}.*Supplying X and y"):
        read(content)


def test_all_that_is_left_out_or_merged_is_shown(read):
    text = "My fruit\nid,mass,size,site,class\n" + lines("{n},{a},{b},here,{y}")
    samples = read(
        text.replace("3.0", "").replace("9.0,here,p", "9.0,here,P"), drop_incomplete=True
    )
    assert samples.X.tolist() == X[:1] + X[2:]
    for part in ["5 samples", "'mass', 'size'", "'fig' (2), 'pear' (3)", "'My fruit'", "'id'"]:
        assert part in repr(samples)
    for part in ["'site'", "1 of 6 rows as incomplete: line 4", "merged 'Pear' into 'pear'"]:
        assert part in repr(samples)


@pytest.mark.parametrize(
    "labels",
    [
        ["AA", "Aa", "aa"] * 2,
        ["AABB", "AaBb", "aabb"] * 2,
        ["NA", "EU", "AS"] * 2,
        ["Na", "K", "Ca"] * 2,
        ["+", "-", "None"] * 2,
        ["1", "2", "2b"] * 2,
        ["0.5", "1.5", "0.5"] * 2,
    ],
)
def test_labels_that_stay_as_they_are(read, labels):
    assert read("a,b,class\n" + lines(labels=labels)).y.tolist() == labels


def test_options(read):
    text = "n,mass,size,p,q\n" + lines("{n},{a},{b},{y},{y}s")
    assert read(text, label="P").y.tolist() == read(text, label=-2).y.tolist() == Y
    assert read(text, label=3, features=["size", 0]).X[1].tolist() == [3, 2]
    assert read(text, label=None).y is None and read(text, label=None).X.tolist() == X
    for options in [{"label": "r"}, {"label": 5}, {"label": -6}, {"label": 3, "features": ["w"]}]:
        with pytest.raises(ValueError, match="just one of the columns, which are 'n', 'mass'"):
            read(text, **options)
    with pytest.raises(ValueError, match="not the label"):
        read(text, label="p", features=["p"])
    text = "a;class\n1,234;x\n2,500;y\n"
    assert read(text, decimal=",").X.tolist() == [[1.234], [2.5]]
    assert read(text, decimal=".").X.tolist() == [[1234], [2500]]
    assert read("a;class\n−1,200;x\n950;y\n", decimal=".").X.tolist() == [[-1200], [950]]
    assert read("a;class\n1.200;x\n950;y\n", decimal=",").X.tolist() == [[1200], [950]]


@pytest.mark.parametrize("marks", [",.", ".,"])
@pytest.mark.parametrize("header", ["a;b;class\n", ""])
@pytest.mark.parametrize("form", ["{:,.2f}", "{:,.0f}"])
@pytest.mark.parametrize("last", [[35, 2000], [3_500_000, 2_000_000]])
def test_marks_between_thousands_that_read_one_way_need_no_option(read, marks, header, form, last):
    X = [*np.random.default_rng(0).integers(10**6, 10**7, (11, 2)).tolist(), last]
    rows = "".join(f"{form.format(a)};{form.format(b)};{y}\n" for (a, b), y in zip(X, "xy" * 6))
    assert read(header + rows.translate(str.maketrans(",.", marks))).X.tolist() == X


@pytest.mark.parametrize("cell", ["1.234.567", "1.234,5"])
def test_marks_that_contradict_the_other_cells_are_refused(read, cell):
    with pytest.raises(ValueError, match=f"line 3.*{cell!r}"):
        read(f"a;class\n0.5;x\n{cell};x\n2.5;y\n3.5;y\n")


def test_y_is_a_label_unless_it_is_a_coordinate(read):
    rows = "".join(f"{n % 3},{n % 4},{n % 2}\n" for n in range(12))
    assert read("x1,x2,y\n" + rows).label_name == "y"
    with pytest.raises(ValueError, match="which column is the label"):
        read("x,y,z\n" + rows)


@pytest.mark.parametrize(
    "ids",
    [range(101, 121), [7 * n % 20 for n in range(20)], range(0, 60, 3), [*range(1, 11)] * 2],
    ids=["in order", "shuffled", "with gaps", "anew in each class"],
)
def test_row_numbers_never_become_a_feature(read, ids):
    samples = read("".join(f"{i},{n / 8},{n // 10}\n" for n, i in enumerate(ids)), label=-1)
    assert samples.X.shape == (20, 1) and samples.y.tolist() == [0] * 10 + [1] * 10


def test_features_that_only_look_like_ids_stay(read):
    ages = "".join(f"{20 + 2 * n},{n / 8},{n // 10}\n" for n in range(20))
    assert read("age,mass,class\n" + ages).feature_names == ["age", "mass"]
    assert read("x1,NO,class\n" + lines("{n},{a},{y}")).feature_names == ["x1", "NO"]
    assert read("acid,LIPID,class\n" + lines("{n}{n},{n}0,{y}")).feature_names == ["acid", "LIPID"]


def table(header=True, **columns):
    """Forty rows, in which each column goes round its values."""
    frame = pd.DataFrame({name: np.resize(values, 40) for name, values in columns.items()})
    return frame.to_csv(index=False, header=header)


MEASURED = np.arange(40) / 8 + 0.0625
IDS = np.random.default_rng(0).integers(10_000, 9_000_000, 40)


@pytest.mark.parametrize(
    ("columns", "candidates"),
    [
        ({"sex": list("mff"), "fare": MEASURED, "lived": [0, 1]}, ["'sex': f, m", "'lived': 0, 1"]),
        ({"sex": list("mf"), "mass": MEASURED, "rings": [7, 9, 15]}, ["'sex'", "'rings': 7, 9"]),
        (
            {"height": range(160, 190, 3), "mass": MEASURED, "shoe": [39, 40]},
            ["'height'", "'shoe'"],
        ),
        ({"a": MEASURED, "site": list("pq"), "b": -MEASURED}, ["'site': p, q"]),
    ],
)
def test_a_doubtful_label_is_asked_for(read, columns, candidates):
    with pytest.raises(ValueError, match="label=None") as refusal:
        read(table(**columns))
    assert all(f"label={candidate}" in str(refusal.value) for candidate in candidates)


@pytest.mark.parametrize("label_last", [True, False])
def test_an_id_without_a_name_is_asked_about(read, label_last):
    columns = {"a": MEASURED, "c": [2, 4]} if label_last else {"c": list("MB"), "a": MEASURED}
    text, position = table(False, id=IDS, **columns), 1 if label_last else 2
    with pytest.raises(ValueError, match=rf"may be ids.*features=\[{position}\]"):
        read(text)
    assert read(text, features=[position]).X.ravel().tolist() == MEASURED.tolist()


def test_a_doubtful_feature_that_stays_gets_a_note(read):
    samples = read(table(patient=IDS, x1=MEASURED, x2=[5, 7], label=[0, 1]))
    assert samples.feature_names == ["patient", "x1", "x2"]
    assert "'patient': if it is an id" in repr(samples) and "'x2': it gives" in repr(samples)


def test_a_column_of_mostly_text_costs_no_rows(read):
    text = table(a=MEASURED, ticket=["PC 17", "113803", "A/5", "", "C85"], label=[0, 1])
    assert read(text, drop_incomplete=True).X.shape == (40, 1)


@pytest.mark.parametrize("b", [[np.nan, np.nan, 1.5], [np.nan, 1.5, 2.5, 3.5]])
def test_dropping_most_rows_or_a_class_is_not_advised(read, b):
    text = table(a=MEASURED, b=b, label=list("pqrs"))
    with pytest.raises(ValueError, match=r"Fix them in 'b'.*features=\[0\]") as refusal:
        read(text)
    assert "drop_incomplete" not in str(refusal.value)
    assert read(text, features=[0]).X.shape == (40, 1)


def test_what_happens_to_a_class_is_noted(read):
    text = table(a=MEASURED, b=[np.nan, 1.5, 2.5], label=list("pqr"))
    assert "left out every sample of class p" in read(text, drop_incomplete=True).notes
    assert read(table(a=MEASURED, label=["01", "1", "2"])).notes == ["merged '01', '1' into 1"]


@pytest.mark.parametrize("index", [False, True])
def test_the_numbered_header_of_a_pandas_workbook_is_no_sample(tmp_path, index):
    X, y = load_iris(return_X_y=True)
    pd.DataFrame(np.c_[X, y]).to_excel(tmp_path / "iris.xlsx", index=index)
    samples = nn.read_samples(tmp_path / "iris.xlsx")
    assert (samples.X.tolist(), samples.y.tolist()) == (X.tolist(), y.tolist())


@pytest.mark.filterwarnings("error")
def test_workbooks(read):
    rows = [["质量", "大小", "类别"], *([*x, y] for x, y in zip(X, CHINESE))]
    titled = [["实验三"], [], *([None, *row] for row in rows)]
    samples = read(workbook(notes=[["version", 2]], data=titled), "a.XLSX")
    assert (samples.X.tolist(), samples.y.tolist()) == (X, CHINESE)
    assert "not 'notes'" in repr(samples)
    both = workbook(train=rows, test=rows[:5])
    with pytest.raises(ValueError, match="'train', 'test'.*sheet="):
        read(both, "a.xlsx")
    assert len(read(both, "a.xlsx", sheet="test").X) == 4
    titled[4][2] = "#DIV/0!"
    with pytest.raises(ValueError, match="row 5, column '大小'"):
        read(workbook(data=titled), "a.xlsx")
    start = both.index(b"sheet1.xml") + len(b"sheet1.xml")  # of the compressed sheet
    for damaged in [both[:900], both[:start] + b"\xff" + both[start + 1 :], CLEAN]:
        with pytest.raises(ValueError, match="damaged"):
            read(damaged, "a.xlsx")


@pytest.mark.filterwarnings("error")
def test_an_open_document_workbook(read):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = [
        f"<table:table-row>{(cell * 3).format(*x, y)}</table:table-row>" for x, y in zip(X, NUMBERS)
    ]
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="a">{"".join(rows)}</table:table>')
    assert read(file.getvalue(), "a.ods").X.tolist() == X


def test_damage_that_makes_the_workbook_library_panic(read):
    content = (Path(__file__).parent / "files" / "merged.xls").read_bytes()
    merged_cells = b"\xe5\x00\x12\x00\x02"  # the record's type, length and count
    with pytest.raises(ValueError, match="damaged"):
        read(content.replace(merged_cells, merged_cells[:-1] + b"\x09"), "a.xls")


def test_huge_files_are_refused_unread(read, tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ValueError, match="limit is 50 MB"):
        nn.read_samples(tmp_path / "big.csv")
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["ZZ50000"] = 1
    book.save(file)
    with pytest.raises(ValueError, match="ZZ50000"):
        read(file.getvalue(), "a.xlsx")


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "data.csv"


@given(
    st.integers(0, 2**32 - 1),
    st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " .", " ,"]),
    st.booleans(),
    st.booleans(),
)
def test_what_pandas_writes_comes_back(scratch, seed, marks, header, index):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.integers(12, 300), rng.integers(1, 6))) * 10.0 ** rng.integers(-9, 9)
    y = rng.choice([["a b", "c"], [-1, 1]][seed % 2], len(X))
    y[:4] = np.unique(y).repeat(2)
    frame = pd.DataFrame(X).add_prefix("m").assign(kind=y).rename_axis("n")
    frame.to_csv(scratch, sep=marks[0], decimal=marks[1], header=header, index=index)
    samples = nn.read_samples(scratch)
    assert (samples.X.tolist(), samples.y.tolist()) == (X.tolist(), y.tolist())


@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), st.text('\n\t ,;."x1-', max_size=3))))
def test_a_mangled_table_is_read_or_refused(scratch, edits):
    text = CLEAN
    for at, new in edits:
        text = text[:at] + new + text[at + 1 :]
    scratch.write_text(text)
    try:
        samples = nn.read_samples(scratch)
    except ValueError as error:
        assert str(error).endswith((".", "?"))  # one of our sentences
    else:
        assert np.isfinite(samples.X).all() and len(samples.X) == len(samples.y)


@pytest.mark.parametrize("ending", ["10,26,Total\n", "10,26,合计：\n2.5,6.5,mean\n"])
def test_totals_below_the_samples_are_not_a_class(ending, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("a,b,class\n1,5,x\n3,8,x\n2,6,z\n4,7,z\n" + ending, encoding="utf-8")
    data = nn.read_samples(path)
    assert data.y.tolist() == list("xxzz") and "line 6, below the samples" in data.notes[0]


def test_a_class_may_be_called_average(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("a,b,class\n1,5,good\n3,8,good\n2,6,average\n4,7,average\n")
    assert nn.read_samples(path).y.tolist() == ["good", "good", "average", "average"]


@pytest.mark.filterwarnings("error")
def test_a_label_merged_down_its_rows_counts_for_each(tmp_path):
    book = openpyxl.Workbook()
    for row in [["a", "b", "class"], [1.5, 5, "x"], [3, 8], [2, 6.5, "z"], [4, 7]]:
        book.active.append(row)
    for cells in ["C2:C3", "C4:C9"]:
        book.active.merge_cells(cells)
    book.save(tmp_path / "merged.xlsx")
    assert nn.read_samples(tmp_path / "merged.xlsx").y.tolist() == list("xxzz")
    converted = Path(__file__).parent / "files" / "merged.xls"  # the same, in the old format
    assert nn.read_samples(converted).y.tolist() == list("xxzz")


def test_memory_is_a_small_multiple_of_the_file(tmp_path):
    table = np.random.default_rng(0).integers(0, 256, (2000, 100))
    path = tmp_path / "pixels.csv"
    np.savetxt(path, table, fmt="%d", delimiter=",")
    nn.read_samples(path, label=None)  # loads the modules
    tracemalloc.start()
    X = nn.read_samples(path, label=None).X
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(X, table)
    assert peak < 12 * path.stat().st_size  # a string for each cell would take 25 times


def test_in_chinese_only_the_words_change(tmp_path, in_chinese):
    path = tmp_path / "数据.csv"
    path.write_text("1.5,2,a\n2.5,3,b\n3.5,,a\n4.5,1,b\n0.5,7,a", encoding="utf-8")
    with pytest.raises(ValueError, match="第 3 行中，column 2 是空的"):
        nn.read_samples(path)
    reading = nn.read_samples(path, drop_incomplete=True)
    assert reading.feature_names == ["column 1", "column 2"]  # what features= takes, and files hold
    assert repr(reading).startswith("数据.csv：4 个样本，2 个特征")
