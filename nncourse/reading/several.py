"""One table from several files."""

import numpy as np

from nncourse._support.language import tr
from nncourse.reading.tables import columns
from nncourse.reading.tables.table import TEXT, Column, Table, is_label_name, names_of


def stacked(names: list[str], tables: list[Table], label: str | int | None) -> Table:
    """The tables one below the other, with their files' names in the column "file"."""
    if len(set(names)) < len(names):
        raise ValueError(
            tr("Each file is a class and gives it its name, so the names must differ.")
        )
    first = max(tables, key=lambda table: table.columns[-1].named).columns
    for name, table in zip(names, tables):
        by_name = {column.name: column for column in table.columns}
        if by_name.keys() == {column.name for column in first} and len(by_name) == len(first):
            table.columns = [by_name[column.name] for column in first]
        elif len(table.columns) != len(first) or table.columns[-1].named:
            raise ValueError(
                tr(
                    t"The files need the same columns, but {name} has {names_of(table.columns)}, "
                    t"and another has {names_of(first)}."
                )
            )
    joined = [
        Column(c.name, np.concatenate([t.columns[j].cells.astype(TEXT()) for t in tables]), c.named)
        for j, c in enumerate(first)
    ]
    starts = np.cumsum([0, *map(len, tables)])
    owner = np.repeat(range(len(tables)), np.diff(starts))
    file = Column("file", np.array(names, TEXT())[owner])
    whole = Table([*joined, file], label=file)

    def place(row: int) -> str:
        line, name = tables[owner[row]].place(row - starts[owner[row]]), names[owner[row]]
        return tr(t"{line} of {name}")

    whole.place = place
    for name, table, start in zip(names, tables, starts):
        whole.notes += [f"{name}: {note}" for note in table.notes]
        whole.misshapen |= {start + row: width for row, width in table.misshapen.items()}
        whole.has_semicolons |= table.has_semicolons
    rivals = [c for c in joined if is_label_name(c.name) or c is joined[-1] and columns.is_apt(c)]
    if label == "auto" and not all(columns.same_groups(file, rival) for rival in rivals):
        raise columns.which_label([*rivals, file])
    return whole


def with_labels(table: Table, labels: Table, name: str, label: str | int | None) -> Table:
    """The table, with the label column of the other one beside it, row for row."""
    if len(labels) != len(table):
        raise ValueError(
            tr(
                t"There are {len(table):,} samples, but {len(labels):,} labels in {name}. "
                t"If that file starts with a header, call its column 'label'."
            )
        )
    if label not in ("auto", None):
        labels.label = labels.find(label, "label")
    only = labels.columns[0] if len(labels.columns) == 1 else None
    table.drop_label()
    table.label = labels.label or only or columns.find_label(labels)
    for key in labels.columns:
        for own in (c for c in table.columns if c.name == key.name and key is not table.label):
            if sorted(own.cells) == sorted(key.cells) and (own.cells != key.cells).any():
                raise ValueError(tr(t"{name} has {key.name!r} in another order. Sort both by it."))
    table.label.name = table.label.name if table.label.named else "label"
    table.columns.append(table.label)
    table.misshapen |= labels.misshapen
    place = table.place
    table.place = lambda row: f"{place(row)} ({name}: {labels.place(row)})"
    return table
