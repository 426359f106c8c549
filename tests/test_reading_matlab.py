"""MATLAB scripts, and the variables of .mat and .npz files."""

import io
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.io import savemat
from scipy.sparse import csc_array

import nncourse as nn
from nncourse.reading.formats import mat_arrays
from nncourse.reading.matlab.script import script_variables
from nncourse.reading.matlab.variables import as_variables

X = np.array([[0.5, 12.25], [-1.5, 3], [2, 0.125], [7.75, -4.5], [6.5, 1.5], [8.25, 9]])
Y = np.array([1, 1, 1, 2, 2, 2])
DATA = np.column_stack([X, Y])


def literal(matrix):
    return "[" + "; ".join(" ".join(map(repr, row)) for row in np.atleast_2d(matrix).tolist()) + "]"


def script(**variables):
    return "".join(f"{name} = {literal(value)};\n" for name, value in variables.items())


def mat(**variables):
    file = io.BytesIO()
    savemat(file, variables)
    return file.getvalue()


def npz(**variables):
    file = io.BytesIO()
    np.savez(file, **variables)
    return file.getvalue()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("matlab")

    def read(content, **options):
        suffix = "m" if isinstance(content, str) else "npz" if content[:2] == b"PK" else "MAT"
        path = folder / f"data.{suffix}"
        path.write_bytes(content.encode("gbk") if isinstance(content, str) else content)
        return nn.read_samples(path, **options)

    return read


def assert_clean(samples):
    assert samples.X.tolist() == X.tolist()
    assert np.unique(samples.y, return_inverse=True)[1].tolist() == [0, 0, 0, 1, 1, 1]


LAYOUTS = {
    "X and y": {"X": X, "y": Y},
    "samples in columns": {"P": X.T, "T": Y},
    "any names": {"points": X, "groups": Y[:, None], "k": 3},
    "one matrix": {"data": DATA},
    "label first": {"data": DATA[:, [2, 0, 1]]},
    "row numbers": {"data": np.column_stack([np.arange(6), DATA])},
    "labels twice": {"data": DATA, "y": Y},
    "a matrix a class": {"w1": X[:3], "w2": X[3:], "sigma": np.eye(2)},
    "named classes": {"figs": X[:3], "pears": X[3:]},
    "classes with their numbers": {"w1": DATA[:3], "w2": DATA[3:]},
    "a vector a feature": {"x": X[:, 0], "y": X[:, 1], "label": Y},
}


@pytest.mark.parametrize("write", [script, npz])
@pytest.mark.parametrize("variables", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(read, write, variables):
    options = {"samples_in": "rows"} if "w1" in variables else {}
    assert_clean(read(write(**variables), **options))


XY, PARTS = script(X=X, y=Y), script(a=X[:3], b=X[3:])
ROWS = [(n // 3 + 1, n % 3 + 1, x) for n, x in enumerate(X)]
BY_ROW = "".join(f"x{c}({i},:) = {literal(x)};\n" for c, i, x in ROWS)
SCRIPTS = {
    "by row": BY_ROW,
    "by row, into zeros": "x1 = zeros(3, 2); x2 = [];" + BY_ROW,
    "by element": "".join(f"w{c}({i},1)={a}; w{c}({i}, 2)={b};\n" for c, i, (a, b) in ROWS),
    "by column": f"X(:,1) = {literal(X[:, :1])}; X(:,2) = {literal(X[:, 1])};" + script(y=Y),
    "by page": f"x(:,:,1) = {literal(X[:3])};\nx(:,:,2) = {literal(X[3:])};",
    "a query point": script(x1=X[:3], x2=X[3:], x=[0.5, 0.5]),
    "letters": script(X=X) + "y = ['AAABBB']'; n = 2; clearvars -except X y",
    "comments": f"% 数据 X = [1]\n%{{\nX = 0;\n%{{\n%}}\n]\n%}}\n{XY}%{{\ny = 0\n%}}",
    "continued": XY.replace("; ", "; ... it's [not] code\n").replace(" 3.0", "...\n3.0"),
    "lines as rows": XY.replace("; ", ", % a row\r\n\r\n"),
    "other code": f"clc; clear all\n{XY}plot(X(:,1)', X(:,2), '.'); title('X = 1; % ]'); hold on",
    "a loop that only reads": XY + "for i = 1:6\n if y(i) == 1, s(i) = X(i, end); end\nend",
    "a function": f"function [X, y] = data()\n{XY}end\nfunction other\nX = 0;\nend",
    "built labels": PARTS + "X = [a; b]; y = [-ones(3,1); 2*ones(3, 1)];",
    "joined classes": PARTS + "all = [a; b];",
    "joined with labels": PARTS + "data = [a zeros(3,1); b ones(3,1)];",
    "joined both ways": XY + "data = [X y'];",
    "labeled parts": script(d1=DATA[:4], d2=DATA[4:]) + "data = [d1; d2];",
    "grown": script(X=X[:3].T, y=Y) + f"X = [X.'; {literal(X[3:])}];",
    "sliced": script(data=DATA) + "X = data(:, 1:2); y = data(:, 3);",
    "part changed afterwards": PARTS + "X = [a; b]; y = [1 1 1 2 2 2]; a(1) = 0; clear b",
    "text labels": script(X=X) + "y = {'it''s', 'it''s', 'it''s', 'z', 'z', \"z\"}';",
    "class names": script(data=DATA) + "labels = {'a', 'b', 'c'}; t = [0 1 2];",
    "struct": XY.replace("X", "s.X").replace("y", "s.y"),
    "bare numbers": "% data\n" + literal(DATA)[1:-1].replace(";", "\n"),
    "bare matrix": literal(DATA),
    "plotted classes": script(w1=X[:3], w2=X[3:]) + "t = 0:0.1:1; y = sin(t);",
}


@pytest.mark.parametrize("text", SCRIPTS.values(), ids=SCRIPTS)
def test_scripts(read, text):
    assert_clean(read(text))


@pytest.mark.parametrize(
    "change",
    [
        "X(:,2) = X(:,2) * 10;",
        "X = X * 10;",
        "X = zscore(X);",
        "X = X - [1 2 3 4 5 6];",
        "y(y == 2) = [];",
        "[n, X] = deal(1, 2);",
        "X += 1;",
        "y++;",
        "if true, X = [1 2]; end",
        "if k > 1 y = 1; end",
        "for y = 1:3, end",
        "eval('X = 0');",
        "load other.mat",
        "clear X",
        "X(1) = 0; Z = X'; X = Z';",
    ],
)
def test_a_change_by_code_is_refused_by_line(read, change):
    with pytest.raises(ValueError, match="[Ll]ine 3"):
        read(XY + change)


REFUSED = {
    "a forgotten row": (BY_ROW.replace("x1(3", "x1(4"), "x1, sample 3"),
    "a row typed twice": (BY_ROW.replace("x1(3", "x1(2"), "Line 3 changes"),
    "a computed row": (BY_ROW + "x2(4,:) = mean(x2);", "Line 7 changes x2"),
    "changed pages": (SCRIPTS["by page"] + "\nx = x / 2;", "Line 3 changes x"),
    "ragged": (XY.replace("; ", "\n").replace(" 3.0", ""), r"line 1 .*\(1, 2\).*line 2 .*\(1, 1\)"),
    "arithmetic": (XY.replace("0.5 12", "0.5 - 12"), "line 1, '-'"),
    "tight arithmetic": (XY.replace("0.5 12", "0.5-12"), "line 1, '-'"),
    "two points": (XY.replace("0.5 12", "0.5.12"), "line 1"),
    "imaginary": (XY.replace("0.5", "0.5i"), "line 1"),
    "not a number": (XY.replace("6.5", "NaN"), "sample 5, column 1.*drop_incomplete"),
    "unclosed": (XY.replace("];", ";", 1), "line 1 is never closed"),
    "computed labels": (script(X=DATA) + "y = randi(2, 6, 1);", "line 2, 'randi'"),
    "computed class": (script(w1=X, w2=X) + "w3 = randn(6, 2);", "line 3, 'randn'"),
    "shifted class": (script(w1=X, w2=X) + "w3 = w1 + 5;", "line 3"),
    "broken class": (PARTS + "c = [1 2; 3 4; 5 6; 7];", "line 3"),
    "all computed": ("X = randn(6, 2);", r"X \(not read\)"),
    "too few labels": (script(X=DATA, y=Y[1:]), "one label for each"),
    "two sets": (script(X=X, y=Y, Xt=X[:4], yt=Y[:4], y_test=Y[:4]), r"X \(6×2\).*variables="),
    "train and test": (script(train=DATA, test=DATA), r"train \(6×3\), test \(6×3\).*variables="),
    "labeled or not": (script(d1=DATA, d2=DATA), "may have a label column"),
    "wide": (script(w1=X[:3].T, w2=X[3:].T), "samples_in="),
    "nothing": ("% empty\ndisp(1)", "no samples"),
    "doubling": ("a = ones(3000, 3000);" + "a = [a a];" * 40, "over 25,000,000"),
    "deep": ("a = " + "[" * 5000, "more than 40 brackets"),
    "version 7.3": (b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM" + bytes(400), "-v7"),
    "complex": (npz(X=X * 1j, y=Y), "not a real matrix"),
}


@pytest.mark.parametrize(("content", "message"), REFUSED.values(), ids=REFUSED)
def test_refusal_names_the_cause(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_choices(read):
    text = script(A=X, B=2 * X, u=Y, v=Y[::-1], D=DATA)
    assert_clean(read(text, variables=["A", "u"]))
    assert_clean(read(text, variables="A", label="u"))
    assert_clean(read(text, variables=["D"], label=2))
    assert read(text, variables=["A", "B"]).y.tolist() == ["A"] * 6 + ["B"] * 6
    assert read(XY, label=None).X.tolist() == X.tolist()
    assert "read D (6×3), and not A (6×2)" in repr(read(text, variables="D"))
    assert_clean(read(script(w1=X[:3].T, w2=X[3:].T), samples_in="columns"))
    assert read(script(w1=X[:4].T, w2=X[1:].T)).X.shape == (9, 2)
    text = script(w1=X[:3], w2=X[3:5], w3=X[5:])
    with pytest.raises(ValueError, match=r"point to classify.*variables=\['w1', 'w2'\]"):
        read(text)
    assert read(text, variables=["w1", "w2", "w3"]).y.tolist()[-2:] == ["w2", "w3"]


def test_a_vector_for_each_feature_of_each_class_is_asked_about(read):
    text = script(x1=X[:3, 0], y1=X[:3, 1], x2=X[3:, 0], y2=X[3:, 1])
    with pytest.raises(ValueError, match=r"variables=\['x1', 'y1', 'x2', 'y2'\]"):
        read(text)
    assert_clean(read(text, variables=["x1", "y1", "x2", "y2"]))


def test_what_only_mat_files_hold(read):
    cells = np.empty(2, object)
    cells[:] = [X[:3], X[3:]]
    words = ["fig"] * 3 + ["pear"] * 3
    content = mat(c=cells, s={"X": csc_array(X), "y": Y > 1}, u=np.array(words, object), v=words)
    variables = as_variables(mat_arrays(content))  # once, since it starts a process
    assert [variables[name].known().tolist() for name in ["c{1}", "c{2}", "s.X", "s.y"]] == [
        *(part.tolist() for part in (X[:3], X[3:], X)),
        [[0, 0, 0, 1, 1, 1]],
    ]
    for name in "uv":  # a char matrix pads its rows
        assert [word.strip() for word in variables[name].known().flat] == words


def element(kind, content):
    return struct.pack("<II", kind, len(content)) + content + bytes(-len(content) % 8)


def test_a_function_handle_and_a_string_are_passed_over(read):
    def flags(matlab_class):
        return element(6, struct.pack("<II", matlab_class, 0))

    inner, one_by_one = mat(a={"b": 1})[128:], element(5, struct.pack("<ii", 1, 1))
    handle = flags(16) + one_by_one + element(1, b"f") + inner
    string = flags(17) + b"".join(element(1, word) for word in [b"s", b"MCOS", b"string"])
    string += mat(a=np.uint32([[0xDD000000], [2], [1], [1], [1], [1]]))[128:]
    samples = read(mat(X=X, y=Y) + element(14, handle) + element(14, string))
    assert_clean(samples)
    assert "not f (not read), s (not read)" in repr(samples)


def test_a_changed_byte_that_crashes_scipy_is_refused(read):
    content = bytearray(mat(X=X, y=Y))
    content[content.index(X.T.tobytes()) - 8] = 0  # the type of the numbers
    with pytest.raises(ValueError, match="damaged"):
        read(bytes(content))


finite = st.floats(allow_nan=False, allow_infinity=False)


@given(arrays(float, array_shapes(min_dims=2, max_dims=2), elements=finite), st.data())
def test_any_way_of_writing_a_matrix(matrix, data):
    def pick(*choices):
        return data.draw(st.sampled_from(choices))

    def written(block):
        if len(block) > 1 and pick(True, False):
            return f"[{written(block[:1])}; {written(block[1:])}]"
        if block.shape[1] > 1 and pick(True, False):
            return f"[{written(block[:, :1])}{pick(' ', ',')}{written(block[:, 1:])}]"
        turn = pick("", "'", ".'")
        gap, form = pick(" ", ",", " , ", "\t", " ... x\n"), pick("{!r}", "{:+.17E}")
        rows = [gap.join(map(form.format, row)) for row in (block.T if turn else block).tolist()]
        return "[" + pick(";", "\n", "; % it's ]\n", ",\n\n").join(rows) + "]" + turn

    assert script_variables(f"A = {written(matrix)}")["A"].known().tolist() == matrix.tolist()


@settings(max_examples=300)
@given(
    st.sampled_from(list(SCRIPTS.values())),
    st.lists(
        st.tuples(st.integers(0, 200), st.text("\n ,;.'\"[](){}%=*-1eXy", max_size=2)), max_size=4
    ),
)
def test_a_mangled_script_is_read_or_refused(read, text, edits):
    for at, new in edits:
        text = text[:at] + new + text[at + 1 :]
    try:
        samples = read(text)
    except ValueError as error:
        assert str(error).endswith(".")  # one of our sentences
    else:
        assert np.isfinite(samples.X).all() and len(samples.X) == len(samples.y)
