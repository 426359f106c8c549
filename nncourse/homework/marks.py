"""Graded notebooks as lines for the terminal, and as a table for a spreadsheet."""

from collections.abc import Iterator

from nncourse._support.files import to_csv
from nncourse._support.language import labeled, mark, tr
from nncourse._support.workspace import in_english
from nncourse.homework.exercise import catalog
from nncourse.homework.grading import Problem, Sheet
from nncourse.homework.judge import Status

PROBLEMS = {
    Problem.UNREADABLE: mark("It is damaged, or is not a notebook."),
    Problem.PACKED: mark("It is an archive. Unpack it, and grade again."),
    Problem.NO_HOMEWORK: mark("It holds none of the course's homework."),
    Problem.NOT_RUN: mark("Its grading process could not start. Grade it again."),
}


def describe(sheet: Sheet) -> Iterator[str]:
    """A line for each chapter, and one for each exercise that was tried and is not right."""
    if sheet.problem:
        yield labeled(str(sheet.file), tr(PROBLEMS[sheet.problem]))
    for chapter, statuses in _chapters(sheet).items():
        right, total = _count_right(statuses), len(statuses)
        yield tr(t"{sheet.file}: {right} of {total} right in chapter {chapter}.")
        for name, status in statuses.items():
            if status not in (Status.RIGHT, Status.NOT_STARTED):
                yield "  " + labeled(name, status.word)


def summary(sheets: list[Sheet]) -> Iterator[str]:
    """The progress over the whole course, if these look like the notebooks of one student."""
    copies = {(in_english(s.file.absolute()), chapter) for s in sheets for chapter in _chapters(s)}
    chapters = {chapter for _, chapter in copies}
    if len(chapters) > 1 and 2 * len(chapters) > len(copies):
        names = {name for s in sheets for name in s.statuses if s.statuses[name] is Status.RIGHT}
        yield tr(
            t"These files together: {len(names)} of {len(catalog())} right in the whole course."
        )


def as_csv(sheets: list[Sheet]) -> bytes:
    """A row for each chapter of each file, and a column for each exercise."""
    names = [name for name in catalog() if any(name in sheet.statuses for sheet in sheets)]
    headings = [
        tr("file", "marks"),
        tr("chapter", "marks"),
        tr("right", "marks"),
        tr("exercises", "marks"),
        tr("problem", "marks"),
    ]
    rows: list[list[str | int | None]] = [[*headings, *names]]
    for sheet in sheets:
        file = str(sheet.file).encode(errors="backslashreplace").decode()  # of no valid encoding
        if sheet.problem:
            rows.append([file, None, None, None, tr(PROBLEMS[sheet.problem]), *[None] * len(names)])
        for chapter, statuses in _chapters(sheet).items():
            counts = [chapter, _count_right(statuses), len(statuses)]
            words = {name: status.word for name, status in statuses.items()}
            rows.append([file, *counts, None, *map(words.get, names)])
    return to_csv(rows)


def _chapters(sheet: Sheet) -> dict[int, dict[str, Status]]:
    chapters: dict[int, dict[str, Status]] = {}
    for name, status in sheet.statuses.items():
        chapters.setdefault(catalog()[name].chapter, {})[name] = status
    return chapters


def _count_right(statuses: dict[str, Status]) -> int:
    return sum(status is Status.RIGHT for status in statuses.values())
