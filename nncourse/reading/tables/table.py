"""The form that every file is brought into: named columns of cells, one row a sample."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from nncourse._support.language import tr
from nncourse._support.types import Floats

TEXT = np.dtypes.StringDType  # 16 bytes for a short cell, where a str takes some 60
MAX_BYTES = 50_000_000
MAX_CELLS = 25_000_000  # for formats in which a small file can describe a huge table

GROUPED = {  # for each decimal mark, a number with the other mark between its thousands
    ".": re.compile(r"\s*[-+−－]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?\s*"),
    ",": re.compile(r"\s*[-+−－]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?\s*"),
}
AS_PYTHON_WRITES = str.maketrans(",．−－＋", "..--+")
MISSING = {"", "?", "na", "n/a", "nan", "null", "<na>", "#n/a", "#div/0!", "#value!", "#ref!"}
LABEL_NAME = re.compile(
    r"(labels?|class(es)?|targets?|category|species|variety|classlabels?)(id|no|name|number)?"
    r"|(所属|样本)?(类别?|分类|标签|种类|品种|类标|類別|標籤)(号|编号|标号|标签|名称)?"
)
CODE = re.compile(r"(?!no$)[\W\d]*\w{0,2}[\W\d]*|((.)\2)+")  # Aa and AaBb: case carries meaning


def class_key(label: str) -> str:
    """What all spellings of one class have in common.

    >>> [class_key(label) for label in [" Iris  Setosa.", "ＹＥＳ", "Aa", "aa "]]
    ['iris setosa', 'yes', 'Aa', 'aa']
    """
    spaced = " ".join(unicodedata.normalize("NFKC", label).split())
    plain = "".join(filter(str.isprintable, spaced))
    word = plain.casefold().rstrip(".。")
    return plain if CODE.fullmatch(word) else word


def name_key(name: str) -> str:
    """A column's name without its case, spacing or unit.

    >>> name_key(" Class_ID (1 to 3)")
    'classid'
    """
    plain = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[(\[].*|[\W_]", "", plain)


def is_label_name(name: str) -> bool:
    return bool(LABEL_NAME.fullmatch(name_key(name)))


def is_missing(cell: Any) -> bool:
    return (text := str(cell).strip()).casefold() in MISSING and text != "Na"  # sodium


@lru_cache
def number(cell: str) -> float:
    """The cell's value with either decimal mark, or NaN if it is not a number."""
    try:
        return np.nan if "_" in cell else float(cell.translate(AS_PYTHON_WRITES))
    except ValueError:
        return np.nan


def is_number(cell: str) -> bool:
    """Also 1,065.0 and 1.200.000, which get their values once the decimal mark is settled."""
    return math.isfinite(number(cell)) or any(form.fullmatch(cell) for form in GROUPED.values())


def listing(items: Iterable[Any], most: int = 12) -> str:
    """The first few items, and how many more there are."""
    words = list(map(str, items))
    shown = ", ".join(words[:most])
    return tr(t"{shown} and {len(words) - most:,} more") if len(words) > most else shown


@dataclass(eq=False)
class Column:
    """`cells` are TEXT, or the floats of a binary file. Without a header it is not `named`."""

    name: str
    cells: np.ndarray
    named: bool = True

    def rows_with(self, mark: str) -> np.ndarray:
        is_text = self.cells.dtype != float
        return np.flatnonzero(is_text and np.strings.find(self.cells, mark) >= 0)

    @cached_property
    def values(self) -> Floats:
        """The cells as numbers, with NaN for the rest."""
        if not self.rows_with("_").size:  # Python reads 1_2 as 12
            with suppress(ValueError):
                return self.cells.astype(float, copy=False)
        return np.fromiter(map(number, self.cells), float, len(self.cells))

    @property
    def numbers(self) -> Floats:
        return self.values[np.isfinite(self.values)]

    @cached_property
    def is_word(self) -> np.ndarray:
        """True for the cells that are neither numbers nor missing."""
        mask = np.isnan(self.values)
        for row in np.flatnonzero(mask):
            mask[row] = not is_missing(self.cells[row])
        return mask

    @property
    def words(self) -> Iterator[str]:
        return (self.cells[row].strip() for row in np.flatnonzero(self.is_word))

    @cached_property
    def is_text(self) -> bool:
        return bool(self.is_word.sum() > np.isfinite(self.values).sum())

    @cached_property
    def is_whole(self) -> bool:
        numbers = self.numbers
        return not self.is_text and numbers.size > 0 and np.array_equal(numbers, numbers.round())

    @cached_property
    def kinds(self) -> Any:
        """The different words or numbers, in order."""
        if self.is_text:
            return sorted(set(map(class_key, set(self.words))))
        distinct = np.unique(self.numbers)
        return distinct.astype(int) if self.is_whole and abs(distinct).max() < 1e18 else distinct


@dataclass
class Table:
    """`place(row)` says where a sample stands in the file. `label` is set if the file tells it."""

    columns: list[Column]
    place: Callable[[int], str] = lambda row: tr(t"sample {row + 1}")
    notes: list[str] = field(default_factory=list)
    label: Column | None = None
    misshapen: dict[int, tuple[int, int]] = field(default_factory=dict)  # row: its and usual width
    is_saved: bool = False  # by save_samples, so every cell is taken as it stands
    has_semicolons: bool = False  # as where a point separates thousands

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    def drop_label(self) -> None:
        """The label that a file tells is never a feature, even if another one is asked for."""
        if self.label:
            self.columns.remove(self.label)
            self.notes.append(tr(t"left out {self.label.name!r}: the classes"))

    def find(self, wanted: str | int, option: str) -> Column:
        """The column with this name, or at this position, counting from 0."""
        found: Sequence[Column]
        if isinstance(wanted, int | np.integer) and not isinstance(wanted, bool):
            found = self.columns[wanted:][:1] if wanted >= -len(self.columns) else []
        else:
            loose = str(wanted).strip().casefold()
            found = [column for column in self.columns if column.name == wanted] or [
                column for column in self.columns if column.name.casefold() == loose
            ]
        if len(found) != 1:
            raise ValueError(
                tr(
                    t"{option}={wanted!r} must fit just one of the columns, which are "
                    t"{names_of(self.columns)}. Give a name, or a position counting from 0."
                )
            )
        return found[0]


def from_matrix(X: np.ndarray, label: Column | None = None) -> Table:
    columns = [Column(f"column {n}", cells, named=False) for n, cells in enumerate(X.T, start=1)]
    return Table([*columns, label] if label else columns, label=label)


def names_of(columns: Iterable[Column]) -> str:
    return listing(repr(column.name) for column in columns)
