"""NumPy, ARFF, KEEL and LIBSVM files, and samples that are spread over several files."""

import io

import numpy as np
import pytest

import nncourse as nn
from tests.test_reading_tables import CHINESE, NUMBERS, X, Y, lines


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


ARFF = "% fruit\n@RELATION r\n@attribute 'wet mass' numeric\n@attribute size real\n"
KEEL = "@relation r\n@attribute kind{1, 2}\n@attribute a real [-2, 9]\n@attribute b real[-5, 13]\n"
LIBSVM = lines("{y} 1:{a} 2:{b}", NUMBERS)
FORMATS = {
    "a.npy": (npy(np.c_[X, NUMBERS]), NUMBERS),
    "records.npy": (npy(np.rec.fromarrays([*np.transpose(X), Y], names="a,b,kind")), Y),
    "a.arff": (ARFF + "@attribute kind {fig,pear}\n@data\n" + lines(), Y),
    "chinese.arff": (ARFF + "@attribute 果 {甲类,乙类}\n@data\n" + lines(labels=CHINESE), CHINESE),
    "keel.dat": (
        KEEL + "@inputs a, b\n@outputs kind\n@data\n" + lines("{y}, {a}, {b}", NUMBERS),
        NUMBERS,
    ),
    "libsvm": (LIBSVM, NUMBERS),
}


@pytest.mark.parametrize("name", FORMATS)
def test_formats(write, name):
    content, labels = FORMATS[name]
    samples = nn.read_samples(write(name, content))
    assert (samples.X.tolist(), samples.y.tolist()) == (X, labels)


def test_libsvm_leaves_out_zeros(write):
    samples = nn.read_samples(write("a.txt", "+1 2:0.5\n-1 1:2 3:4\n"))
    assert (samples.X.tolist(), samples.y.tolist()) == ([[0, 0.5, 0], [2, 0, 4]], [1, -1])


REFUSED = {
    "pickle.npy": (npy(np.array([{}], object)), "pickled"),
    "short.npy": (npy(X)[:-8], "damaged"),
    "images.npy": (npy(np.zeros((3, 4, 4))), "two dimensions"),
    "sparse.arff": (ARFF + "@data\n{0 1.5}\n", "dense ARFF"),
    "missing.arff": (FORMATS["a.arff"][0].replace("3.0", "?"), "sample 2, column 'size'"),
    "broken.svm": (LIBSVM + "1 2:x\n", "LIBSVM"),
    "huge.svm": (LIBSVM + "1 900000000:1\n", "over 25,000,000"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusal_names_the_cause(write, name):
    content, message = REFUSED[name]
    with pytest.raises(ValueError, match=f"(?s)^{name}: .*{message}.*Supplying X and y yourself"):
        nn.read_samples(write(name, content))


def halves(pattern, labels=Y):
    rows = lines(pattern, labels).splitlines(keepends=True)
    return "".join(rows[:3]), "".join(rows[3:])


@pytest.mark.parametrize(
    ("figs", "pears"),
    [
        halves("{a} {b}"),
        halves("{a},{b},{y}", NUMBERS),
        ("a,b\n" + halves("{a},{b}")[0], "b;a\n" + halves("{b};{a}")[1]),
    ],
    ids=["bare", "with the class as a number", "columns in another order"],
)
def test_one_file_a_class(write, figs, pears):
    samples = nn.read_samples([write("fig.txt", figs), write("pear.csv", pears)])
    assert (samples.X.tolist(), samples.y.tolist()) == (X, Y)


def test_one_file_a_class_in_two_formats(write):
    samples = nn.read_samples([write("fig.npy", npy(X[:3])), write("pear", halves("{a} {b}")[1])])
    assert (samples.X.tolist(), samples.y.tolist()) == (X, Y)


def test_files_that_are_no_classes(write):
    train, test = (write(name, "a,b,class\n" + lines()) for name in ["train.csv", "test.csv"])
    with pytest.raises(ValueError, match="(?s)label='class': fig, pear.*label='file'"):
        nn.read_samples([train, test])
    assert nn.read_samples([train, test], label="class").y.tolist() == Y + Y
    with pytest.raises(ValueError, match="same columns"):
        nn.read_samples([train, write("other.csv", "a,c,class\n" + lines())])
    with pytest.raises(ValueError, match="names must differ"):
        nn.read_samples([train, train])


def test_a_bad_cell_is_placed_in_its_own_file(write):
    figs, pears = halves("{a} {b}")
    with pytest.raises(ValueError, match="line 2 of pear.*'6.5o'"):
        nn.read_samples([write("fig", figs), write("pear", pears.replace("6.5", "6.5o"))])


SPACED = [f"class {n}" for n in NUMBERS]
LABELS = {
    "bare.txt": (lines("{y}"), Y),
    "header.csv": ("fruit\n" + lines("{y}"), Y),
    "numbers.csv": ("y\n" + lines("{y}", NUMBERS), NUMBERS),
    "spaced.txt": (lines("{y}", SPACED), SPACED),
    "one_row.txt": ("1 1 1 2 2 2\n", NUMBERS),
    "with_ids.csv": ("id,label\n" + lines("{n},{y}"), Y),
    "y.npy": (npy(Y), Y),
}


@pytest.mark.parametrize("name", LABELS)
def test_labels_in_a_second_file(write, name):
    content, labels = LABELS[name]
    samples = nn.read_samples(write("X.txt", lines("{a} {b}")), labels=write(name, content))
    assert (samples.X.tolist(), samples.y.tolist()) == (X, labels)


def test_labels_that_do_not_fit_the_samples(write):
    features = write("X.csv", "id,a,b\n" + lines("{n},{a},{b}"))
    reordered = "id,label\n" + "\n".join(reversed(lines("{n},{y}").split()))
    for content, message in [
        ("1\n1\n2\n2\n", "6 samples, but 4 labels"),
        ("fig\n" + lines("{y}"), "6 samples, but 7 labels"),
        (reordered, "'id' in another order"),
        (lines("{y}").replace("pear", "?", 1), r"y.csv: line 4"),
    ]:
        with pytest.raises(ValueError, match=message):
            nn.read_samples(features, labels=write("y.csv", content))
    for path, labels in [([], None), ([features], features), (features, np.array(NUMBERS))]:
        with pytest.raises(ValueError, match="Give one file"):
            nn.read_samples(path, labels=labels)
