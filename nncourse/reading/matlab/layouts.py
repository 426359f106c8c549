"""Which MATLAB variables are the samples: X with y, one matrix, or one matrix a class."""

import re
from dataclasses import dataclass

import numpy as np

from nncourse._support.language import tr
from nncourse.reading.matlab.variables import Variable
from nncourse.reading.tables.columns import is_apt, is_possible
from nncourse.reading.tables.table import (
    TEXT,
    Column,
    Table,
    from_matrix,
    is_label_name,
    listing,
)

LABEL_VARIABLE = re.compile(r"(train|test)?_?(y|t|gnd|labels?)_?(train|test)?", re.IGNORECASE)
NOT_A_CLASS = re.compile(r"train|test|valid|^(mu|mean|sigma|cov)", re.IGNORECASE)
Found = tuple[Table, list[Variable]]  # a table, and the variables that went into it


@dataclass
class Layout:
    """The reader's choices, and the search for the layout that agrees with them."""

    label: str | int | None
    names: list[str] | None
    samples_in: str | None

    def table(self, variables: dict[str, Variable]) -> Table:
        self.all = list(variables.values())
        pool = self._pool(variables)
        matrices = [v for v in pool if v.is_numeric and min(v.shape) > 1]
        vectors = [v for v in pool if v.is_vector]
        found = (
            self._with_labels(matrices, vectors)
            or self._by_class(matrices, vectors)
            or self._one_matrix(matrices)
            or self._vectors(matrices, vectors)
        )
        self._refuse_unread(pool, found[1] if found else [])
        if not found:
            raise self._ambiguous(tr("It is not clear which variables hold the samples."))
        table, used = found
        covered = {name for variable in used for name in (variable.name, *variable.parts)}
        unused = [v for v in self.all if v.name not in covered and v.shape != (1, 1)]
        read, rest = listing(used), listing(unused)
        table.notes.append(tr(t"read {read}, and not {rest}") if unused else tr(t"read {read}"))
        return table

    def _pool(self, variables: dict[str, Variable]) -> list[Variable]:
        if self.names is None:
            return self.all
        names = dict.fromkeys(self.names + [str(self.label)] * (self.label in variables))
        for name in names:
            if name not in variables:
                raise self._ambiguous(tr(t"There is no variable {name!r}."))
            variables[name].known()
        return [variables[name] for name in names]

    def _refuse_unread(self, pool: list[Variable], used: list[Variable]) -> None:
        """Samples or labels that code computes must not be passed over."""
        names, stems = {v.name for v in used}, {_stem(v) for v in used if _stem(v) != v.name}
        stems = stems if len(stems) == 1 < len(used) else set()
        # With the classes known, a y or t that some plot computes does not matter.
        lacks_labels = len(used) == 1 and self.label == "auto"
        for variable in (v for v in pool if v.fault):
            is_copy = variable.parts & names or any(variable.name in v.parts for v in used)
            is_class = _stem(variable) in stems and _stem(variable) != variable.name
            is_label = variable.name == self.label or lacks_labels and _has_label_name(variable)
            if is_class or not is_copy and (variable.holds_data or is_label):
                raise self._ambiguous(variable.fault)

    def _ambiguous(self, problem: str) -> ValueError:
        if not self.all:
            return ValueError(tr("There are no samples: the file sets no variable to numbers."))
        found = listing(self.all, most=30)
        return ValueError(
            tr(
                t"{problem} The variables are {found}. Choose as in "
                t"variables=['X', 'y'] for samples and labels, variables=['data'] for a matrix "
                t"with a label column, or variables=['w1', 'w2'] for one matrix a class."
            )
        )

    def _with_labels(self, matrices: list[Variable], vectors: list[Variable]) -> Found | None:
        fitting = [y for y in vectors if any(max(y.shape) in X.shape for X in matrices)]
        asked = [y for y in vectors if y.name == self.label]
        named = [y for y in vectors if _has_label_name(y) and (_repeats(y) or self.names)]
        plausible = [y for y in fitting if _may_be_labels(y)] * (len(_wholes(matrices)) == 1)
        labels = _wholes(asked or [y for y in fitting if y in named] or plausible)
        pairs = [
            (X, y)
            for y in labels
            for X in _wholes([X for X in matrices if y.name not in X.parts])
            if max(y.shape) in X.shape and X.name not in y.parts
        ]
        if len(pairs) > 1:
            raise self._ambiguous(tr("Several matrices and label vectors fit each other."))
        if not pairs:
            if len(matrices) == 1 and (asked or named) and not fitting:
                y = (asked or named)[0]
                y.known(), matrices[0].known()
                raise self._ambiguous(tr(t"{y} does not hold one label for each sample."))
            return None
        X, y = pairs[0]
        n, values = max(y.shape), X.known()
        is_turned = X.shape[0] != n or X.shape == (n, n) and self.samples_in == "columns"
        return from_matrix(values.T if is_turned else values, _column(y)), [X, y]

    def _by_class(self, matrices: list[Variable], vectors: list[Variable]) -> Found | None:
        numbered = [v for v in matrices if _stem(v) != v.name and not NOT_A_CLASS.search(v.name)]
        members = _wholes(matrices)
        if len(numbered) > 1 and len(set(map(_stem, numbered))) == 1:
            members = numbered
        elif len(members) == 1 and self.names is None:  # [A; B] may be all that is left
            members = [v for v in matrices if v.name in members[0].parts]
        if len(members) < 2 or len({v.shape[0] for v in members}) > 1 < len(_widths(members)):
            return None
        stems, widths = set(map(_stem, members)), _widths(members)
        singles = [v for v in vectors if v.is_numeric and v.shape[1] in widths]
        if self.names:
            members += singles
        elif doubtful := [v for v in singles if v.name != _stem(v) in stems]:
            names = [v.name for v in members]
            raise ValueError(
                tr(
                    t"{doubtful[0]} may be a class of one sample, or a point to classify. If it is "
                    t"a point, pass variables={names}. Otherwise add its name."
                )
            )
        blocks = self._oriented(members)
        if self.names is None:
            joined = [v for v in _wholes(matrices) if all(m.name in v.parts for m in members)]
            has_labels = _has_label_column(np.vstack(blocks))
            if joined and (has_labels or max(joined[0].shape) != sum(map(len, blocks))):
                return None
            names = [v.name for v in members]
            if any(map(NOT_A_CLASS.search, names)) or any(map(_has_label_name, members)):
                return None
            if any(map(_has_label_column, blocks)):
                raise self._ambiguous(tr("Each matrix may be a class, or may have a label column."))
        return self._classes([v.name for v in members], blocks), members

    def _classes(self, names: list[str], blocks: list[np.ndarray]) -> Table:
        places = [(name, n + 1) for name, block in zip(names, blocks) for n in range(len(block))]
        label = Column("variable", np.array([name for name, _ in places], TEXT()))
        table = from_matrix(np.vstack(blocks), label)
        table.place = lambda row: "{}, sample {}".format(*places[row])
        return table

    def _one_matrix(self, matrices: list[Variable]) -> Found | None:
        wholes = _wholes(matrices)
        if len(wholes) != 1:
            return None
        return from_matrix(self._oriented(wholes)[0]), wholes

    def _vectors(self, matrices: list[Variable], vectors: list[Variable]) -> Found | None:
        """A vector for each feature (of each class: x1, y1, x2, y2), or for each sample."""
        vectors = _wholes(vectors)
        if matrices or not vectors:
            return None
        classes: dict[str, dict[str, np.ndarray]] = {}
        for v in vectors:
            classes.setdefault(v.name.removeprefix(_stem(v)), {})[_stem(v)] = v.known().ravel()
        stems, lengths = dict.fromkeys(map(_stem, vectors)), {max(v.shape) for v in vectors}
        are_numbers = all(v.is_numeric for v in vectors)
        is_grid = len(stems) > 1 < len(classes) and len(vectors) == len(stems) * len(classes)
        if are_numbers and is_grid:
            if any(len(set(map(len, parts.values()))) > 1 for parts in classes.values()):
                return None
            if not self.names:
                names = [v.name for v in vectors]
                raise ValueError(
                    tr(
                        t"If {listing(stems)} are the features and {listing(classes)} the classes, "
                        t"pass variables={names}."
                    )
                )
            blocks = [np.column_stack([one[stem] for stem in stems]) for one in classes.values()]
            return self._classes(list(classes), blocks), vectors
        if len(lengths) > 1:
            return None
        if are_numbers and len(stems) == 1 and len(vectors) > max(lengths):
            return from_matrix(np.array([v.known().ravel() for v in vectors])), vectors
        return Table(list(map(_column, vectors))), vectors

    def _oriented(self, matrices: list[Variable]) -> list[np.ndarray]:
        """The values, with a sample in each row."""
        values, (height, width) = [v.known() for v in matrices], matrices[0].shape
        if self.samples_in is None and height < width and len({v.shape for v in values}) == 1:
            raise ValueError(
                tr(
                    t"In {listing(matrices)}, a sample may be a row or a column. "
                    t"Say which: samples_in='rows' or samples_in='columns'."
                )
            )
        if self.samples_in == "columns" or not self.samples_in and len(_widths(matrices)) > 1:
            values = [value.T for value in values]
        if len({value.shape[1] for value in values}) > 1:
            raise self._ambiguous(tr("The matrices differ in their number of features."))
        return values


def _wholes(variables: list[Variable]) -> list[Variable]:
    """Those that are not just a part of another one."""
    parts = {part for variable in variables for part in variable.parts}
    return [variable for variable in variables if variable.name not in parts]


def _widths(variables: list[Variable]) -> set[int]:
    return {variable.shape[1] for variable in variables}


def _stem(variable: Variable) -> str:
    return re.sub(r"(\{|\(:,:,)?\d+[})]?$", "", variable.name)


def _column(vector: Variable) -> Column:
    cells = vector.known().ravel()
    return Column(vector.name, cells if vector.is_numeric else cells.astype(TEXT()))


def _has_label_name(variable: Variable) -> bool:
    name = variable.name.rpartition(".")[2]
    return is_label_name(name) or bool(LABEL_VARIABLE.fullmatch(name))


def _repeats(vector: Variable) -> bool:
    """Labels do, while a list of class names or of tick marks does not."""
    return vector.value is not None and len(set(vector.value.flat)) < vector.value.size


def _may_be_labels(vector: Variable) -> bool:
    if vector.value is not None and vector.is_numeric:
        return is_apt(Column("", vector.value.ravel()))
    return _repeats(vector)


def _has_label_column(matrix: np.ndarray) -> bool:
    """Whether the first or last column has a few whole numbers, unlike the matrix as a whole."""
    edges = from_matrix(matrix[:, [0, -1]]).columns
    return any(map(is_possible, edges)) and not all(edge.is_whole for edge in edges)
