import re
from html.parser import HTMLParser
from itertools import islice

import pytest

import nncourse as nn
from nncourse import cli
from nncourse.homework.practice.exam import exams
from nncourse.homework.practice.papers import MOST_PAPERS, _html, write_exam
from tests.test_notebooks import is_cut_off


def write(folder, *options, topics=("bounds", "weighted")):
    cli.main(["exam", str(folder), "--papers", "2", "--topics", *topics, *options])
    return contents(folder)


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_text("utf-8") for file in files}


def visible_text(html):
    parser, pieces = HTMLParser(), []
    parser.handle_data = pieces.append
    parser.feed(html)
    return "".join(pieces)


def test_a_mock_exam_is_marked_part_by_part():
    exam = nn.mock_exam(seed=1, topics=["vote", "bounds"])
    assert nn.mock_exam(seed=1, topics=["vote", "bounds"]).statement == exam.statement
    marks = exam.check(vote=exam.answer["vote"], bounds={"a": 2})
    assert not marks and "Parts right: 4 of 7." in repr(marks)
    assert marks.topics["bounds"].wrong == ["a"]
    with pytest.raises(ValueError, match="no topic 'tree'"):
        exam.check(tree={})


def test_papers_differ_and_take_the_same_work():
    papers = list(islice(exams(3, ["vote", "tree", "editing", "wilson"]), 3))
    assert len({str(p.given) for paper in papers for p in paper.problems.values()}) == 12
    for answer in (paper.answer for paper in papers):
        lists = [answer["vote"]["a"], *(answer[topic]["b"] for topic in answer)]
        assert list(map(len, lists)) == [5, 3, 4, 3, 2]


def test_the_topic_with_the_fewest_problems_has_enough_for_the_largest_exam():
    papers = islice(exams(0, ["weighted"]), MOST_PAPERS)
    assert len({str(paper.problems["weighted"].given) for paper in papers}) == MOST_PAPERS


def test_each_key_answers_its_own_paper(tmp_path):
    files = write(tmp_path, "--seed", "7")
    for n, exam in zip((1, 2), exams(7, ["bounds", "weighted"])):
        paper, key = files[f"papers/paper-{n}.html"], files[f"keys/key-{n}.html"]
        assert re.search(r"Paper \d, code \w+", paper)[0] in key
        for problem in exam.problems.values():
            assert _html(*problem.questions) in paper
            assert _html(*problem.questions) in files["all-papers.html"]
            assert _html(problem.key) in key and _html(problem.key) not in paper


def test_a_drawn_seed_is_kept_with_the_keys_alone_and_makes_the_exam_again(tmp_path):
    first, second = write(tmp_path / "first"), write(tmp_path / "second")
    assert first["papers/paper-1.html"] != second["papers/paper-1.html"]
    seed = re.search(r"--seed (\d+)", first["keys/seed.txt"])[1]
    assert int(seed) > 10**12
    assert [name for name, text in first.items() if seed in text] == ["keys/seed.txt"]
    assert write(tmp_path / "again", "--seed", seed) == first


def test_a_chinese_exam_has_the_same_papers(tmp_path, request):
    write_exam(tmp_path / "en", 1, 7, ["bounds"])
    request.getfixturevalue("in_chinese")
    write_exam(tmp_path / "zh", 1, 7, ["bounds"])
    english, chinese = contents(tmp_path / "en"), contents(tmp_path / "zh")
    code = re.search(r"code (\w+)", english["papers/paper-1.html"])[1]
    assert "--lang zh" in chinese.pop("keys/seed.txt")
    assert all(
        '<html lang="zh-CN">' in page and f"卷码 {code}" in page for page in chinese.values()
    )


def test_an_exam_overwrites_nothing(tmp_path):
    before = write(tmp_path)
    with pytest.raises(SystemExit, match="already there"):
        write(tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--papers 0", "papers must be"),
        ("--papers 501", "at most 500"),
        ("--seed -1", "seed must be"),
        ("--topics votes", "no topic 'votes'"),
        ("--topics risk risk", "only once"),
    ],
)
def test_a_faulty_request_writes_nothing(options, message, tmp_path):
    with pytest.raises(SystemExit, match=message):
        write(tmp_path, *options.split())
    assert not list(tmp_path.iterdir())


@pytest.mark.chapters
@pytest.mark.parametrize("topic", list(nn.practice()))
def test_every_formula_is_typeset_offline_and_every_figure_is_whole(topic):
    problem = nn.practice(topic, seed=0)
    blocks = [*problem.questions, *problem.working]
    html = _html(*(block for block in blocks if isinstance(block, str)))
    assert "<math" in html and not re.search(r"<script|<link|src=", html)
    assert not re.search(r"[$\\_^]|\*\*", visible_text(html))
    assert not [draw for draw in blocks if callable(draw) and is_cut_off(draw())]
