"""Exams: a problem from each of several topics, with the same amount of work on every paper."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from nncourse._support.checks import as_count
from nncourse._support.language import tr
from nncourse.homework.practice.dice import Dice
from nncourse.homework.practice.page import Block, Page, bullets
from nncourse.homework.practice.problem import HOW_TO_ROUND, Marks, Problem, practice

# The methods of the lectures themselves. The other topics are mostly this course's additions.
EXAM_TOPICS = (
    "discriminants",
    "bounds",
    "vote",
    "weighted",
    "tree",
    "editing",
    "condensing",
    "clustering",
)
MINUTES = 10  # for each problem


def mock_exam(seed: int | None = None, topics: Sequence[str] = EXAM_TOPICS) -> Exam:
    """An exam to sit in a notebook. The same seed gives the same exam, and no seed a fresh one.

    >>> exam = mock_exam(seed=1, topics=["vote", "bounds"])
    >>> bool(exam.check(vote=exam.problems["vote"].answer))
    False
    >>> bool(exam.check(exam.answer))
    True
    """
    return next(exams(secrets.randbelow(10**6) if seed is None else seed, topics))


def exams(seed: int, topics: Sequence[str]) -> Iterator[Exam]:
    """Paper after paper. No two share a problem."""
    seed, topics = as_count(seed, "seed", least=0), [topics] if isinstance(topics, str) else topics
    if not topics or len(set(topics)) < len(topics):
        raise ValueError(tr("Name at least one topic, and each of them only once."))
    supplies = {topic: _standard_problems(topic, seed) for topic in topics}
    for number in count(1):
        yield Exam(seed, number, {topic: next(supply) for topic, supply in supplies.items()})


def _standard_problems(topic: str, seed: int) -> Iterator[Problem]:
    dice, seen = Dice(f"exam {topic} {seed}"), set()
    while True:
        problem = practice(topic, dice.roll(10**11, 10**12 - 1))  # too many seeds to try them all
        if problem.sheet.standard and repr(problem.given) not in seen:
            seen.add(repr(problem.given))
            yield problem


@dataclass(frozen=True, repr=False, eq=False)
class Exam:
    """Shows its problems as the last line of a cell."""

    seed: int
    number: int
    problems: dict[str, Problem]

    @property
    def rules(self) -> str:
        minutes = MINUTES * len(self.problems)
        marks = sum(len(problem.parts) for problem in self.problems.values())
        return tr(
            t"You have {minutes} minutes. Each part is worth one mark, for {marks} in all. "
            t"Show your steps. You may use a calculator, but no book."
        )

    def headed(self) -> Iterator[tuple[str, Problem]]:
        """Each problem under its heading."""
        for number, problem in enumerate(self.problems.values(), start=1):
            yield f"#### {number}. {problem.title}", problem

    @property
    def statement(self) -> Page:
        blocks: list[Block] = [f"`nn.mock_exam(seed={self.seed})`", self.rules, tr(HOW_TO_ROUND)]
        for heading, problem in self.headed():
            blocks += [heading, *problem.questions, problem.how_to_type]
        return Page.of(*blocks)

    @property
    def answer(self) -> dict[str, dict[str, Any]]:
        return {topic: problem.answer for topic, problem in self.problems.items()}

    def solution(self) -> Page:
        """The worked solutions of all the problems."""
        return Page.of(*(block for head, p in self.headed() for block in [head, *p.working]))

    def check(self, answers: dict[str, Any] | None = None, **by_topic: Any) -> ExamMarks:
        """Mark the answers, as in check(vote=dict(a="3, 1, 5", b="2, 1"), bounds=dict(a=0.2))."""
        given = dict(answers or {}) | by_topic
        for topic in given.keys() - self.problems.keys():
            topics = ", ".join(self.problems)
            raise ValueError(tr(t"This exam has no topic {topic!r}. Its topics are: {topics}."))
        return ExamMarks({t: p.check(given.get(t, {})) for t, p in self.problems.items()})

    def __repr__(self) -> str:
        return str(self.statement)

    def _ipython_display_(self) -> None:
        self.statement._ipython_display_()


@dataclass(frozen=True, repr=False)
class ExamMarks:
    """The marks for each topic. It is true if every part is right."""

    topics: dict[str, Marks]

    def __bool__(self) -> bool:
        return all(self.topics.values())

    def __repr__(self) -> str:
        marked = self.topics.values()
        if not any(marks.faults for marks in marked):
            return tr("Nothing is answered yet.")
        right, total = sum(len(m.right) for m in marked), sum(len(m.parts) for m in marked)
        lines = (
            f"`{topic}` {len(marks.right)}/{len(marks.parts)}"
            + "".join(f"\n  - {marks.line(part)}" for part in marks.wrong)
            for topic, marks in self.topics.items()
        )
        return tr(t"Parts right: {right} of {total}.") + "\n\n" + bullets(lines)

    def _repr_markdown_(self) -> str:
        return repr(self)
