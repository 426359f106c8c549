"""Set PRACTICE_SEEDS=500 for the long comparison with the answers worked by hand."""

import functools
import hashlib
import os
import re
from fractions import Fraction

import numpy as np
import pytest

import nncourse as nn
from nncourse.homework.practice import typed
from nncourse.homework.practice.parts import Choices, Groups, Line, Numbers, Pairs, Selection
from tests import practice_by_hand

SEEDS = int(os.environ.get("PRACTICE_SEEDS", 20))
each_topic = pytest.mark.parametrize("topic", list(nn.practice()))
drawn = functools.cache(nn.practice)


def is_right(part, answer):
    return part.fault(typed.as_text(answer)) is None


@each_topic
def test_answers_are_those_of_plain_loops(topic):
    for seed in range(SEEDS):
        problem = drawn(topic, seed)
        by_hand = getattr(practice_by_hand, topic)(**problem.given)
        for ours, theirs in zip(problem.answer.values(), by_hand, strict=True):
            if str(theirs).startswith("[["):  # links or clusters
                assert ours == theirs, seed
            else:
                assert ours == pytest.approx(np.array(theirs, float).tolist(), abs=1e-9), seed
        assert problem.check(problem.answer) and problem.check(*by_hand), seed
        assert "hold a tie" not in problem.solution()
    assert len({str(drawn(topic, seed).given) for seed in range(SEEDS)}) > 0.9 * SEEDS


def test_hart_needs_a_second_pass_now_and_then():
    assert {drawn("condensing", seed).answer["c"] for seed in range(20)} == {2, 3}


def test_a_seed_stands_for_the_same_problem_everywhere():
    """Students and teachers pass seeds around. If this changes, say so in the changelog."""
    digests = {
        topic: hashlib.sha256(str([drawn(topic, s).given for s in range(20)]).encode()).hexdigest()
        for topic in nn.practice()
    }
    assert {topic: digest[:8] for topic, digest in digests.items()} == DIGESTS


DIGESTS = {
    "discriminants": "1d2a7b5d",
    "distances": "3189af3b",
    "bounds": "be7d8eeb",
    "vote": "b0053acc",
    "risk": "0efe95d5",
    "weighted": "f2eb2f8f",
    "fuzzy": "b353dc0b",
    "tree": "f10ab1c0",
    "editing": "52bc5b57",
    "wilson": "b5a30492",
    "condensing": "781ce2cf",
    "clustering": "7c91b390",
}


def test_a_fresh_problem_shows_the_seed_that_brings_it_back():
    fresh = [nn.practice("bounds") for _ in range(4)]
    assert len({problem.seed for problem in fresh}) > 1
    seed = int(re.search(r"seed=(\d+)", fresh[0].statement)[1])
    assert nn.practice("bounds", seed).statement == fresh[0].statement


def one_slip_each(answer):
    """The answer with one number changed, for each of its numbers."""
    if not isinstance(answer, list):
        yield answer + (1 if isinstance(answer, int) else 0.011)
        return
    for place, entry in enumerate(answer):
        for slip in one_slip_each(entry):
            yield [*answer[:place], slip, *answer[place + 1 :]]


@each_topic
def test_check_names_the_one_part_that_is_wrong(topic):
    for problem in (drawn(topic, seed) for seed in range(5)):
        for letter, answer in problem.answer.items():
            shorter = [answer[:-1]] if isinstance(answer, list) else []
            for slip in [*one_slip_each(answer), *shorter, "no idea"]:
                marks = problem.check(problem.answer | {letter: slip})
                assert not marks and marks.wrong == [letter], (problem.seed, letter, slip)


@each_topic
def test_the_key_as_printed_is_right(topic):
    for problem in (drawn(topic, seed) for seed in range(20)):
        copied = {}
        for letter, part in problem.parts.items():
            text = re.sub(r"[${}]|\\omega", "", part.key)
            copied[letter] = text.replace(r"\lbrace", "{").replace(r"\rbrace", "}")
        assert problem.check(copied), problem.seed


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        (2 / 3, ["2/3", "4 / 6", 0.67, ".667", "67%", Fraction(2, 3), "２／３", "⅔"], [0.66, 0.7]),
        (2 / 3, ["P = 0.6667", np.float32(0.667), 2 / 3], ["0.670", "67/100", "nan", "1e999"]),
        (20**0.5, ["2√5", "sqrt(20)", "√20≈4.47", "2*sqrt 5", "√(16+4)"], [20, "4.5"]),
        (0.125, [0.12, 0.13, "1/8", "12.5%", "1 - 7/8"], [0.1, 0.14, "-1/8"]),
        (-3, ["−3", -3.0, "(-3)"], [3, "-3.004"]),
    ],
)
def test_numbers_as_people_type_them(value, right, wrong):
    problem = nn.practice("bounds", 1)
    problem.sheet.parts[0] = Numbers("", value)
    assert [answer for answer in right if not problem.check(a=answer).right] == []
    assert [answer for answer in wrong if not problem.check(a=answer).wrong] == []


@pytest.mark.parametrize(
    ("part", "right", "wrong"),
    [
        (
            Numbers("", [1, -2, 3, 0.5]),
            [
                "1 -2 3 1/2",
                "(1, -2), (3, 0.5)",
                "（1，-2）（3，.5）",
                np.array([[1, -2], [3, 0.5]]),
            ],
            ["1 - 2 3 1/2", "-2, 1, 3, 0.5"],
        ),
        (
            Selection("", [3, 10], "", ordered=True),
            ["x3, x10", "x₃、x₁₀", (3, 10), "x_3 -> x_10"],
            ["10 3", "2 9", "3 3 10"],
        ),
        (Selection("", [3, 10], ""), ["10 3", {10, 3}], ["3", "3 10 4", "none"]),
        (Selection("", [], ""), [[], "none", "无", "{}"], [1]),
        (
            Groups("", [[0, 1], [2]]),
            ["3 | 2 1", "{x1, x2}, {x3}", [{3}, (1, 2)], "1,2; 3"],
            ["1 2 3", "1 | 2 3", "1 2"],
        ),
        (Pairs("", [[0, 1], [1, 2]]), ["2-1 3–2", [(2, 3), (1, 2)], "x1-x2, x2-x3"], ["1-2 1-3"]),
        (
            Line("", [-1, 3, -5]),
            [
                "x1 - 3x2 + 5 = 0",
                "3 x_2 = x_1 + 5",
                "y = (x + 5)/3",
                "y = 0.33x + 1.67",
                [2, -6, 10],
            ],
            ["x1 - 3x2 - 5 = 0", [0, 0, 0], [0.001, 0, 0], "x2 = x2", "x1 + 3x2 + 5"],
        ),
    ],
)
def test_lists_and_lines_as_people_type_them(part, right, wrong):
    assert [answer for answer in right if not is_right(part, answer)] == []
    assert [answer for answer in wrong if is_right(part, answer)] == []


@pytest.mark.parametrize(
    ("part", "right", "wrong"),
    [
        (
            Numbers("", [29**0.5, 50**0.5]),
            ["sqrt 29, 5 sqrt(2)", "根号２９和５根号２。"],
            ["29 50"],
        ),
        (
            Numbers("", [9 / 7, -10 / 7]),
            ["1 2/7 and -1 3/7.", "ω1：约1.29，ω2：负1。43"],
            ["1 2/7"],
        ),
        (Numbers("", [1, 2 / 7]), ["1 2/7", "【１、２／７】"], ["9/7"]),
        (Choices("", [1, 2], ""), ["k1=1, k2=2", "第一类：1票，第2类：两票", "12"], ["k1=2, k2=1"]),
        (Choices("", [2, 1], ""), ["第二类、第一类", "g1(x) = 2; g2(x) = 1"], ["第一类、第二类"]),
        (Choices("", 3, ""), ["three", "一共三轮", "ω３。"], ["two", "十三"]),
        (
            Selection("", [4, 5, 6], ""),
            ["4-6", "x4～x6", "4到6", "6-4-5", "4、5和6"],
            ["4 6", "6-4"],
        ),
        (Selection("", [4, 6], "", ordered=True), ["4-6", "样本4→样本6"], ["6-4"]),
        (Selection("", [], ""), ["没有。", "空集", "nothing"], ["一"]),
        (Pairs("", [[0, 1], [1, 2]]), ["１——２，２－３"], ["1——3，2——3"]),
        (
            Groups("", [[0, 1], [2]]),
            ["C1={1,2}, C2={3}", "【1、2】【3】", "１，２｜３"],
            ["【1】【2、3】"],
        ),
        (Line("", [3, -1, -5]), ["３ｘ１－ｘ２＝５。"], ["３ｘ１＋ｘ２＝５"]),
    ],
)
def test_words_and_what_a_chinese_keyboard_types(part, right, wrong):
    assert [answer for answer in right if not is_right(part, answer)] == []
    assert [answer for answer in wrong if is_right(part, answer)] == []


@each_topic
def test_a_seed_is_the_same_problem_in_chinese(topic, request):
    english = drawn(topic, 0)
    formulas = set(re.findall(r"\$+[^$]+\$+", english.statement + english.solution()))
    request.getfixturevalue("in_chinese")
    chinese = nn.practice(topic, 0)
    assert (chinese.given, chinese.answer) == (english.given, english.answer)
    text = chinese.statement + chinese.solution() + repr(chinese.check(a="?", b="99"))
    assert set(re.findall(r"\$+[^$]+\$+", text)) == formulas
    words = re.findall("[A-Za-z]{3,}", re.sub(r"\$+[^$]+\$+|`[^`]+`", "", text))
    assert set(words) <= {"Cover", "Hart", "Dudani", "Wilson"}


@pytest.mark.parametrize("text", ["1/0", "√-1", "9**9**9", "print(1)", "(" * 900, "1+" * 5000, "x"])
def test_what_is_no_number_is_marked_wrong_and_not_run(text, capsys):
    assert drawn("bounds", 0).check(a=text).wrong == ["a"]
    assert not capsys.readouterr().out


def test_ways_to_hand_in_the_parts():
    problem = nn.practice("vote", X=[1, 4, 6, 9, 20], y=[1, 2, 2, 1, 1], x=2, k=4)
    assert problem.check("1 2 3 4; 2, 2; ω1; w1")
    assert problem.check("(a) 1 2 3 4 (b) 2, 2 (c) 1 (d) 1")
    assert problem.check([[1, 2, 3, 4], [2, 2], 1, 1])
    partly = problem.check([1, 2, 3, 4], d=..., c="")
    assert not partly and (partly.right, partly.wrong) == (["a"], [])
    assert problem.check([1, 2, 3, 4]).right == ["a"]
    assert not problem.check() and "hold a tie" in problem.solution()
    with pytest.raises(ValueError, match="no part 'e'"):
        problem.check(e=1)
    with pytest.raises(ValueError, match="4 parts, but there are 5"):
        problem.check(1, 2, 3, 4, 5)


@each_topic
def test_your_own_numbers_get_the_same_steps(topic):
    problem = drawn(topic, 0)
    own = nn.practice(topic, **problem.given)
    assert own.solution().split("\n")[1:] == problem.solution().split("\n")[1:]


def test_a_textbook_tree():
    X, groups = [0, 2, 10, 20, 24], [[1, 2], [[3], [4, 5]]]
    problem = nn.practice("tree", X=X, groups=groups, x=9, k=2)
    assert problem.answer == {"a": [1, 1], "b": [1, 2, 3], "c": [4], "d": [], "e": [3, 2]}


def test_a_textbook_split():
    X, y = [0, 10, 1, 4, 6, 9], [1, 2, 1, 2, 1, 2]
    problem = nn.practice("editing", X=X, y=y, test=[3, 4, 5, 6], x=4.5)
    assert problem.answer == {"a": [1, 1, 2, 2], "b": [3, 6], "c": 1}
    assert nn.practice("editing", X=X, y=y, test=[4, 5], x=4.5).answer == {"a": [1, 2], "b": []}


def test_the_lectures_eight_points():
    answer = nn.practice("clustering", X=[0, 10, 21, 31, 90, 200, 210, 230]).answer
    assert answer["d"] == [[1, 2], [3, 4, 5], [6, 7, 8]]
    assert answer["e"] == [[1, 2, 3, 4, 5], [6, 7, 8]]


@pytest.mark.parametrize(
    ("topic", "given", "message"),
    [
        ("votes", {}, "Choose one of: discriminants"),
        ("vote", {"seed": -1}, "seed must be a whole number"),
        ("vote", {"X": [1, 2]}, r'in this form: nn.practice\("vote", X='),
        ("wilson", {"seed": 1, "X": [1, 2], "y": [1, 2]}, "not both"),
        ("condensing", {"X": [1, 2], "y": [0, 1]}, "whole numbers from 1"),
        ("condensing", {"X": [1, 2], "y": [1]}, "each of 2 samples"),
        ("condensing", {"X": [[1, 2], [3]], "y": [1, 2]}, "differ in length"),
        ("condensing", {"X": range(41), "y": [1] * 41}, "limit is 40"),
        ("tree", {"X": [1, 2], "groups": [[0], [1]], "x": 0}, "holds 0, but .* from 1 to 2"),
        ("tree", {"X": [1, 2], "groups": [[1], [2]], "x": [0, 0]}, "x must have the shape"),
        ("editing", {"X": [1, 2], "y": [1, 2], "test": [1, 2], "x": 0}, "Leave some"),
        ("bounds", {"chances": [1], "posteriors": [[0.5, 0.6]]}, "must sum to 1"),
        ("distances", {"X": [0, 2], "x": 1, "variances": 1}, "other than the origin"),
        ("distances", {"X": [3, 2], "x": 1, "variances": -1}, "variances above 0"),
        ("clustering", {"X": [1, 2, 1]}, "Points 1 and 3 are the same"),
    ],
)
def test_faulty_problems(topic, given, message):
    with pytest.raises(ValueError, match=message):
        nn.practice(topic, **given)
