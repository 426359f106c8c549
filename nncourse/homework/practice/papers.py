"""Exam papers and their keys, as web pages that need no network and are ready to print."""

import hashlib
import secrets
from collections.abc import Sequence
from functools import cache
from html import escape
from importlib.metadata import version
from itertools import islice
from pathlib import Path

import mistune
from latex2mathml.converter import convert

from nncourse._support.checks import as_count
from nncourse._support.files import write_new
from nncourse._support.language import get_language, joined, tr
from nncourse._support.progress_bar import with_progress
from nncourse.homework.practice.exam import EXAM_TOPICS, Exam, exams
from nncourse.homework.practice.page import Block, Page
from nncourse.homework.practice.problem import HOW_TO_ROUND

MOST_PAPERS = 500
PAPERS, KEYS, ALL_PAPERS = "papers", "keys", "all-papers.html"
STYLE = """
@page { margin: 16mm; @bottom-right { content: counter(page) } }
body { font: 10.5pt/1.4 Cambria, Georgia, serif; max-width: 178mm; margin: auto }
body:lang(zh) { line-height: 1.6; font-family: Cambria, Georgia, SimSun, "Songti SC",
                "Noto Serif CJK SC", "Source Han Serif SC", serif }
math { font-family: "Cambria Math", "STIX Two Math", "Latin Modern Math",
       "DejaVu Math TeX Gyre", "Noto Sans Math", math }
article + article { break-before: page }
h1 { font-size: 15pt }
h4 { font-size: 11.5pt; margin: 1.1em 0 0.3em; break-after: avoid }
p, ul { margin: 0.4em 0 }
li { margin: 0.2em 0 }
p:has(+ table) { break-after: avoid }
.answers { columns: 2 }
.answers h1 { column-span: all }
.answers ul, .paper section, table { break-inside: avoid }
table { border-collapse: collapse; margin: 0.6em auto; font-size: 9pt }
th, td { border: 0.5pt solid #888; padding: 2pt 3pt; font-weight: normal }
img { display: block; margin: auto; width: 88mm }
"""


def write_exam(
    folder: Path, papers: int, seed: int | None = None, topics: Sequence[str] = EXAM_TOPICS
) -> None:
    """Write folder/papers and folder/keys. The seed, drawn if not given, goes with the keys."""
    if as_count(papers, "papers") > MOST_PAPERS:
        raise ValueError(tr(t"An exam can have at most {MOST_PAPERS} papers, not {papers}."))
    for name in (PAPERS, KEYS, ALL_PAPERS):
        _refuse_if((folder / name).exists(), folder / name)
    seed = secrets.randbits(80) if seed is None else seed

    # Make every page before writing any, so that a stop leaves no papers without their keys.
    names, edition = " ".join(topics), version("nncourse")
    options = f"--papers {papers} --seed {seed} --lang {get_language()} --topics {names}"
    note = tr(t"With nncourse {edition}, this makes the same exam:")
    files = {f"{KEYS}/seed.txt": f"{note}\nnncourse exam NEW_FOLDER {options}\n"}
    articles = {}
    for exam in with_progress(islice(exams(seed, topics), papers), tr("Making the papers"), papers):
        number, title = f"{exam.number:0{len(str(papers))}}", _title(exam)
        files[f"{KEYS}/key-{number}.html"] = _document(title, _key(exam))
        articles[f"{PAPERS}/paper-{number}.html"] = title, _paper(exam)
    files |= {name: _document(*page) for name, page in articles.items()}
    files[ALL_PAPERS] = _document(tr("Exam papers"), "".join(body for _, body in articles.values()))
    for name, text in files.items():
        _refuse_if(not write_new(folder / name, text.encode()), folder / name)


def _refuse_if(is_taken: bool, path: Path) -> None:
    if is_taken:
        raise ValueError(tr(t"{path} is already there, and was left as it is. Name a new folder."))


def _title(exam: Exam) -> str:
    """The code matches a paper to its key. It comes from the paper's numbers, not the seed."""
    shown = repr([problem.given for problem in exam.problems.values()])
    number, code = exam.number, hashlib.sha256(shown.encode()).hexdigest()[:4].upper()
    return tr(t"Paper {number}, code {code}")


def _paper(exam: Exam) -> str:
    title, blank = _title(exam), r"\_" * 24
    head = _html(
        tr(t"# Nearest-neighbor methods. {title}"),
        tr(t"Name: {blank} Student number: {blank}"),
        joined(exam.rules, tr(HOW_TO_ROUND)),
    )
    sections = (
        f"<section>{_html(heading, *p.questions)}</section>" for heading, p in exam.headed()
    )
    return f'<article class="paper">{head}{"".join(sections)}</article>'


def _key(exam: Exam) -> str:
    title = _title(exam)
    answers = [block for heading, problem in exam.headed() for block in (heading, problem.key)]
    short = _html(tr(t"# The key. {title}"), *answers)
    worked = _html(tr(t"# Worked solutions. {title}"), *exam.solution().blocks)
    return f'<article class="answers">{short}</article><article>{worked}</article>'


def _document(title: str, body: str) -> str:
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{STYLE}</style>'
    language = {"en": "en", "zh": "zh-CN"}[get_language()]
    return (
        f'<!DOCTYPE html>\n<html lang="{language}"><head>{head}</head><body>{body}</body></html>\n'
    )


def _html(*blocks: Block) -> str:
    return "".join(
        str(_markdown()(piece)) if isinstance(piece, str) else piece.html()
        for piece in Page.of(*blocks).pieces()
    )


@cache
def _markdown() -> mistune.Markdown:
    """Formulas become MathML, which browsers typeset without any script."""
    markdown = mistune.create_markdown(plugins=["table", "math"])
    assert markdown.renderer
    markdown.renderer.register("inline_math", lambda _, latex: convert(latex))
    markdown.renderer.register("block_math", lambda _, latex: convert(latex, display="block"))
    return markdown
