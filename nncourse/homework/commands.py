"""What a student calls: check, hint, solution and progress."""

import re
from collections import Counter
from dataclasses import dataclass
from html import escape

from IPython.display import display
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from nncourse._support.language import joined, mark, tr
from nncourse.homework.exercise import Exercise, Function, catalog
from nncourse.homework.judge import Status, Verdict, judge

STATUS_COLORS = {Status.RIGHT: "#009E73", Status.WRONG: "#E69F00", Status.CRASHED: "#D55E00"}
NOTHING_CHECKED = mark(
    "Nothing has been checked since this kernel started. Run all the cells to check this chapter. "
    "For all your saved chapters, open a terminal in the course's folder and run "
    "`nncourse grade notebooks`."
)

_latest: dict[str, Status] = {}
_hints_given: Counter[str] = Counter()


def check(function: Function) -> Verdict:
    """Test a homework function and report: not started, crashed, wrong or right.

    It never raises for a faulty answer. The result is true if the answer is right.
    """
    exercise = _exercise_for(function)
    _latest.pop(exercise.name, None)  # an interrupted check must not leave the old verdict
    verdict = judge(exercise, function)
    _latest[exercise.name] = verdict.status
    offer = "" if verdict else tr(t"For help, run `nn.hint({exercise.name})`.")
    color = STATUS_COLORS.get(verdict.status, Note.color)
    heading = tr(t"{exercise.name}: {verdict.status.word}.")
    display(Note(heading, joined(verdict.advice, offer), verdict.evidence, color))
    return verdict


def hint(function: Function) -> None:
    """Show the hints for a homework function, one more with each call."""
    exercise = _exercise_for(function)
    _hints_given[exercise.name] += 1
    given, total = _hints_given[exercise.name], len(exercise.hints)
    for number, text in enumerate(exercise.hints[:given], start=1):
        display(Note(tr(t"Hint {number} of {total}."), tr(text)))
    if given < total:
        display(Note(tr("Still stuck?"), tr("Run this cell again for the next hint.")))
    else:
        display(
            Note(tr("Still stuck?"), tr(t"`nn.solution({exercise.name})` shows the worked answer."))
        )


def solution(function: Function) -> None:
    """Show the worked answer for a homework function."""
    exercise = _exercise_for(function)
    display(Solution(f"{exercise.name}:", tr("one way to write it."), exercise.source))


def progress() -> None:
    """List the latest verdicts of the chapters that were checked in this kernel."""
    if not _latest:
        display(Note(tr("Homework:"), tr(NOTHING_CHECKED)))
        return
    chapters = {catalog()[name].chapter for name in _latest}
    exercises = [exercise for exercise in catalog().values() if exercise.chapter in chapters]
    words = [_latest[e.name].word if e.name in _latest else tr("not checked") for e in exercises]
    width = max(len(exercise.name) for exercise in exercises)
    rows = [tr(t"chapter {e.chapter}  {e.name:{width}}  {w}") for e, w in zip(exercises, words)]
    right, total = list(_latest.values()).count(Status.RIGHT), len(exercises)
    summary = tr(t"{right} of {total} right.")
    if len(_latest) < total:
        summary = tr(
            t"Of the {total} exercises, this kernel has checked {len(_latest)} and found "
            t"{right} right. Run all the cells to check the rest."
        )
    display(Note(tr("Homework:"), summary, "\n".join(rows)))


def _exercise_for(function: Function) -> Exercise:
    if not callable(function):
        raise TypeError(
            tr("Pass the function itself, with no quotes or parentheses: nn.check(nearest_label).")
        )
    name = getattr(function, "__name__", repr(function))
    if name not in catalog():
        names = ", ".join(catalog())
        raise ValueError(
            tr(
                t"No exercise is called {name!r}. Keep the name that the homework cell gave it, "
                t"one of: {names}."
            )
        )
    return catalog()[name]


@dataclass(frozen=True, repr=False)
class Note:
    """A message that is a colored box in a notebook and plain text elsewhere."""

    heading: str
    prose: str
    block: str = ""
    color: str = "#999999"

    def __repr__(self) -> str:
        return f"{self.heading} {self.prose}\n{self.block}".rstrip()

    def _repr_html_(self) -> str:
        prose = re.sub("`([^`]+)`", r"<code>\1</code>", escape(self.prose))
        # The two classes keep MathJax from reading a student's $ as the start of a formula.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" '
            f'style="border-left: 4px solid {self.color}; padding: 4px 12px">'
            f"<b>{escape(self.heading)}</b> {prose}{self._block_html()}</div>"
        )

    def _block_html(self) -> str:
        return f'<pre style="margin: 8px 0 0">{escape(self.block)}</pre>' if self.block else ""


class Solution(Note):
    def _block_html(self) -> str:
        return highlight(self.block, PythonLexer(), HtmlFormatter())
