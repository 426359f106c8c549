"""A problem as the student meets it: state it, check an answer, show the solution."""

import inspect
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any, overload

from nncourse._support.checks import as_count
from nncourse._support.language import joined, mark, tr
from nncourse.homework.practice import typed
from nncourse.homework.practice.dice import Dice
from nncourse.homework.practice.page import Block, Page, bullets, table
from nncourse.homework.practice.parts import Numbers, Part
from nncourse.homework.practice.sheet import Sheet
from nncourse.homework.practice.topics import TOPICS

HOW_TO_ROUND = mark("Give fractions, roots, or decimals rounded to at least two places.")
TIE_RULES = mark(
    "**These numbers hold a tie.** Here, equal distances go to the lower number, and share the "
    "lowest rank. A tied vote or risk goes to the tied class with the nearest neighbor. "
    "Your book may settle a tie in another way."
)


@overload
def practice() -> Topics: ...
@overload
def practice(topic: str, seed: int | None = None, **given: Any) -> Problem: ...
def practice(topic: str | None = None, seed: int | None = None, **given: Any) -> Problem | Topics:
    """A problem to work with a pencil. Without a topic, the list of topics.

    The same seed gives the same problem on every machine, and no seed gives a fresh one. For a
    problem from a textbook, pass its numbers by name, in the form that any problem's `given` shows.

    >>> problem = practice("vote", X=[1, 4, 6, 9], y=[1, 2, 2, 1], x=2, k=3)
    >>> problem.answer
    {'a': [1, 2, 3], 'b': [1, 2], 'c': 1, 'd': 2}
    >>> problem.check(a="x1, x2, x3", b="1, 2", c=1, d=1).wrong
    ['d']
    """
    if topic is None and seed is None and not given:
        return Topics({name: tr(module.TITLE) for name, module in TOPICS.items()})
    if not isinstance(topic, str) or topic not in TOPICS:
        choices = ", ".join(TOPICS)
        raise ValueError(tr(t"There is no topic {topic!r}. Choose one of: {choices}."))
    if not given:
        return _drawn(topic, secrets.randbelow(10**6) if seed is None else seed)
    if seed is not None:
        raise ValueError(tr("Give either a seed or your own numbers, and not both."))
    form = inspect.signature(TOPICS[topic].pose)
    try:
        form.bind(**given)
    except TypeError:
        example = ", ".join(f"{name}={value}" for name, value in _drawn(topic, 1).given.items())
        raise ValueError(
            tr(t'Give your numbers in this form: nn.practice("{topic}", {example})')
        ) from None
    return Problem(topic, None, given, TOPICS[topic].pose(**given))


def _drawn(topic: str, seed: int) -> Problem:
    """Draw numbers until they make a problem that has no near tie and is not trivial."""
    seed = as_count(seed, "seed", least=0)
    dice, module = Dice(f"{topic} {seed}"), TOPICS[topic]
    while True:
        given = module.draw(dice)
        if given and (sheet := module.pose(**given)).is_fair:
            return Problem(topic, seed, given, sheet)


class Topics(dict[str, str]):
    """The title of each topic, under its name."""

    def _repr_markdown_(self) -> str:
        return table([tr("Topic"), tr("Problem")], *([f'`"{name}"`', self[name]] for name in self))


@dataclass(frozen=True, repr=False, eq=False)
class Problem:
    """Shows its statement as the last line of a cell. `given` holds the problem's numbers."""

    topic: str
    seed: int | None
    given: dict[str, Any]
    sheet: Sheet

    @property
    def title(self) -> str:
        return tr(TOPICS[self.topic].TITLE)

    @property
    def parts(self) -> dict[str, Part]:
        return dict(zip(ascii_lowercase, self.sheet.parts))

    @property
    def questions(self) -> list[Block]:
        """The problem as an exam paper prints it, with no seed that would lead to the answers."""
        asked = [f"**({letter})** {part.question}" for letter, part in self.parts.items()]
        return [*self.sheet.setting, *asked]

    @property
    def how_to_type(self) -> str:
        """Made-up answers that show the form of each part."""
        form = ", ".join(f"{letter}={part.form}" for letter, part in self.parts.items())
        return tr(t"Type your answers in this form: `{form}`")

    @property
    def statement(self) -> Page:
        """The problem, its seed and how to type an answer."""
        how = self.how_to_type
        if any(isinstance(part, Numbers) for part in self.sheet.parts):
            how = joined(tr(HOW_TO_ROUND), how)
        return Page.of(self._heading(self.title), *self.questions, how)

    @property
    def answer(self) -> dict[str, Any]:
        """The answer to each part. Samples and classes are numbered from 1."""
        return {letter: part.answer for letter, part in self.parts.items()}

    @property
    def key(self) -> str:
        return bullets(f"**({letter})** {part.key}" for letter, part in self.parts.items())

    @property
    def working(self) -> list[Block]:
        ties = [] if self.sheet.margin else [tr(TIE_RULES)]
        return [*self.sheet.steps, *ties, tr("**Answers**"), self.key]

    def solution(self) -> Page:
        """Each step as it would stand on the board, and then the answers."""
        title = self.title
        return Page.of(self._heading(tr(t"Solution: {title}")), *self.working)

    def check(self, *answers: Any, **by_letter: Any) -> Marks:
        """Say which parts are right. The result is true if they all are.

        Give the answers by letter, as in check(a="3, 1", b="2/3"), or in order, or as one dict,
        list or text with semicolons between the parts. Parts may be left out.
        """
        given = _by_letter(answers, self.parts) | by_letter
        if unknown := [str(letter) for letter in given if letter not in self.parts]:
            letter, letters = unknown[0], ", ".join(self.parts)
            raise ValueError(tr(t"This problem has no part {letter!r}. Its parts are: {letters}."))
        texts = {n: typed.as_text(a) for n, a in given.items() if a is not None and a is not ...}
        faults = {n: _fault(part, texts[n]) for n, part in self.parts.items() if texts.get(n)}
        return Marks(list(self.parts), faults)

    def _heading(self, title: str) -> str:
        call = "" if self.seed is None else f' · `nn.practice("{self.topic}", seed={self.seed})`'
        return f"**{title}**{call}"

    def __repr__(self) -> str:
        return str(self.statement)

    def _ipython_display_(self) -> None:
        self.statement._ipython_display_()


def _by_letter(answers: Any, parts: dict[str, Part]) -> dict[str, Any]:
    """The answers that came without letters, under theirs."""
    if len(answers) == 1:
        match answers[0]:
            case Mapping() as given:
                return dict(given)
            case str(text) if len(pieces := re.split(r"[(（]([a-z])[)）]", text)) > 1 and (
                not pieces[0].strip()
            ):
                return {n: a.strip(" \n,;，；") for n, a in zip(pieces[1::2], pieces[2::2])}
            case str(text):
                answers = re.split(r"[;；]\s*|\s*\n\s*", text.strip(" \n;；"))
            case [first, *_] as given if len(given) == len(parts) and (
                not isinstance(parts["a"].answer, list) or hasattr(first, "__len__")
            ):
                answers = given  # one entry a part, and not a list that answers part (a) alone
    if (found := len(answers)) > (count := len(parts)):
        raise ValueError(
            tr(
                t"This problem has {count} parts, but there are {found} answers. "
                t'Put each part in quotes, as in check(a="3, 1", b="2/3").'
            )
        )
    return dict(zip(parts, answers))


def _fault(part: Part, text: str) -> str | None:
    form = part.form
    unreadable = tr(t"This could not be read. Type it in this form: `{form}`")
    try:
        return unreadable if len(text) > typed.LONGEST else part.fault(text)
    except ValueError:
        return unreadable


@dataclass(frozen=True, repr=False)
class Marks:
    """The verdict on each part. It is true if every part is right."""

    parts: list[str]
    faults: dict[str, str | None]  # for each part that was answered

    @property
    def right(self) -> list[str]:
        return [part for part, fault in self.faults.items() if fault is None]

    @property
    def wrong(self) -> list[str]:
        return [part for part, fault in self.faults.items() if fault is not None]

    def __bool__(self) -> bool:
        return self.right == self.parts

    def line(self, part: str) -> str:
        if part not in self.faults:
            return tr(t"({part}) is not answered.")
        fault = self.faults[part]
        return tr(t"({part}) is right. ✓") if fault is None else tr(t"({part}) is wrong. ✗ {fault}")

    def __repr__(self) -> str:
        if not self.faults:
            return tr("Nothing is answered yet.")
        right, total = len(self.right), len(self.parts)
        return (
            tr(t"Parts right: {right} of {total}.") + "\n\n" + bullets(map(self.line, self.parts))
        )

    def _repr_markdown_(self) -> str:
        return repr(self)
