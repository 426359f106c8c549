"""What the design lab saves: the classifier, its numbers, its figures and the Word report."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nncourse._support.language import tr
from nncourse._support.types import Floats, Integers
from nncourse.lab.comparison import interval, untested
from nncourse.lab.data import Data
from nncourse.lab.headings import heading, method_heading, with_headings
from nncourse.lab.report import Report
from nncourse.lab.results import REFERENCE_FILE, UNITS_FILE, results_folder, save_table
from nncourse.lab.steps import Recipe, class_counts
from nncourse.reading import save_samples

MOST_LISTED = 30  # features in the report's table


@dataclass(frozen=True, eq=False)
class Design:
    """A finished design and its test, under the names that chapter 8 gives them."""

    data: Data
    recipe: Recipe
    unit: Floats
    k: int
    train: Integers
    edited: Integers
    reference: Integers
    held_out: Integers
    wrong: np.ndarray
    duel: tuple[int, int, float]  # the sign test's a, b and p-value
    table: pd.DataFrame

    def counts(self) -> pd.DataFrame:
        parts = {"training": self.train, "edited": self.edited, "reference": self.reference}
        return class_counts(self.data.y, **parts, **{"held out": self.held_out})

    def summary(self) -> pd.DataFrame:
        """The settings, and every number that the lab prints about this design."""
        held, (a, b, p_value) = self.wrong[self.held_out], self.duel
        low, high = interval(held)
        values = {
            "editing": self.recipe.editing,
            "condensing": self.recipe.condensing,
            "seed": self.recipe.seed,
            "k": self.k,
            "samples": len(self.wrong),
            "training": len(self.train),
            "edited": len(self.edited),
            "reference": len(self.reference),
            "held_out": len(held),
            "wrong_of_all": int(self.wrong.sum()),
            "error_on_all": float(self.wrong.mean()),
            "wrong_of_held_out": int(held.sum()),
            "held_out_error": float(held.mean()),
            "low": low,
            "high": high,
            "only_design_wrong": int(a),
            "only_1nn_wrong": int(b),
            "p_value": float(p_value),
        }
        return pd.DataFrame({"value": values})


def save_design(design: Design, **pictures: Any) -> list[Path]:
    """Write everything to the design's own folder, replacing nothing. The report comes first.

    The report shows the pictures named training, choice, stages, surface, optimism, confusion and
    methods.
    """
    data, rows = design.data, design.reference
    parts = data.X, data.y, data.feature_names, design.train, rows, design.unit == 1, design.k
    folder = results_folder(data.given.source, *parts, repr(design.recipe))
    units = {"unit": design.unit, "read as": data.given.feature_names}
    methods = design.table.drop(columns=["build", "test"]).rename(index=method_heading)
    tables = [
        save_samples(folder / REFERENCE_FILE, data.X[rows], data.y[rows], data.feature_names),
        save_table(folder / UNITS_FILE, pd.DataFrame(units, index=data.feature_names)),
        save_table(folder / "summary.csv", design.summary()),
        save_table(folder / "counts.csv", design.counts()),
        save_table(folder / "comparison.csv", with_headings(methods)),
    ]
    report = Report(tr("Nearest-neighbor classifier design"), folder, pictures)
    for write in (_write_data, _write_design, _write_test, _write_comparison):
        write(report, design)
    report.leave_room(tr("Analysis"), tr("Conclusions"))
    return [report.save(), *tables, *report.files.values()]


def _write_data(report: Report, design: Design) -> None:
    data, n_train, n_held = design.data, len(design.train), len(design.held_out)
    report.heading(tr("Data", "report"))
    report.text(
        tr(t"The data come from {data.given.source}."),
        tr(t"Samples: {len(data.X):,}. Features: {data.X.shape[1]:,}."),
        tr(t"Classes: {len(np.unique(data.y)):,}."),
        tr(
            t"A random split of each class gave {n_train:,} samples for training, and held out "
            t"{n_held:,} for the test."
        )
        if data.test is None
        else tr(
            t"Of these, {n_train:,} are for training, and the {n_held:,} from {data.test.source} "
            t"are held out for the test."
        ),
        tr("Scaling, the choice of k, editing and condensing saw only the training samples."),
    )
    for samples in filter(None, [data.given, data.test]):
        for note in samples.notes:
            report.text(tr(t"Note on {samples.source}: {note}"))
    X = data.X[design.train]
    features = {
        tr("least", "report"): X.min(axis=0),
        tr("greatest", "report"): X.max(axis=0),
        tr("divided by"): design.unit,
    }
    table = pd.DataFrame(features, index=pd.Index(data.feature_names, name=tr("feature", "report")))
    report.table(
        table.head(MOST_LISTED).map("{:.6g}".format),
        tr("The features in the training samples, and the numbers that scale them.")
        if len(table) <= MOST_LISTED
        else tr(t"The first {MOST_LISTED} features in the training samples, and their scales."),
    )
    report.figure("training", tr("The training samples."))


def _write_design(report: Report, design: Design) -> None:
    k, kept, n_train = design.k, len(design.reference), len(design.train)
    rules = {
        "wilson": tr(
            t"Wilson editing dropped each sample that its k = {k} nearest others outvote."
        ),
        "hold-out": tr(
            t"Hold-out editing split the training samples in two, and kept those of one "
            t"half that k-NN on the other half gets right, with k = {k}."
        ),
        "multi-edit": tr(
            "Multi-edit dealt the samples into three random blocks and dropped those "
            "that 1-NN on the next block gets wrong, until five passes in a row dropped nothing."
        ),
        "hart": tr("Hart's rule then stored each sample that the store so far misclassified."),
        "gates": tr(
            "Gates' rule then took Hart's store, and removed each sample that it can spare."
        ),
        "fast": tr(
            "Fast condensing then grew a store from the samples nearest to the class means, "
            "adding the nearest misclassified sample of each cell in every round."
        ),
    }
    report.heading(tr("Design", "report"))
    report.text(
        tr(t"Leave-one-out on the training samples chose k = {k}."),
        rules[design.recipe.editing],
        rules[design.recipe.condensing],
        tr("If a step removes a whole class, that class is put back."),
        tr(
            t"Editing left {len(design.edited):,} of {n_train:,} samples, and condensing left "
            t"{kept:,}, or {kept / n_train:.1%}."
        ),
        tr("The classifier is 1-NN on this reference set, with Euclidean distance."),
        tr(t"The random seed was {design.recipe.seed}."),
    )
    report.table(
        design.counts().rename_axis(index=heading("class")),
        tr("Samples of each class at each stage."),
    )
    report.figure("choice", tr("The leave-one-out error on the training samples, for each k."))
    report.figure("stages", tr("The decision surface of 1-NN at each stage."))


def _write_test(report: Report, design: Design) -> None:
    wrong, held, (a, b, p_value) = design.wrong, design.wrong[design.held_out], design.duel
    low, high = interval(held)
    report.heading(tr("Test", "report"))
    report.text(
        tr(
            t"On all the data, the design gets {wrong.sum():,} of {len(wrong):,} wrong, or "
            t"{wrong.mean():.1%}. This error is optimistic, since it includes the training samples."
        ),
        tr(
            t"On the held-out samples it gets {held.sum():,} of {len(held):,} wrong, or "
            t"{held.mean():.1%}, with a 95% score interval of {low:.1%} to {high:.1%}."
        ),
        untested(design.data.y, design.held_out),
    )
    report.text(
        tr(
            t"Among the held-out samples, only the design is wrong on {a:,}, and only 1-NN with "
            t"all the training samples is wrong on {b:,}. The sign test gives a p-value of "
            t"{p_value:.2g}."
        )
    )
    report.figure("surface", tr("All the data over the decision regions of the reference set."))
    report.figure(
        "optimism", tr("The error on the training samples, on all the data and held out.")
    )
    report.figure("confusion", tr("The confusion matrix of the held-out samples."))


def _write_comparison(report: Report, design: Design) -> None:
    table, ours = design.table.rename(index=method_heading), method_heading(design.recipe.name)
    shown = {
        tr("held-out error"): table.error.map("{:.1%}".format),
        tr("95% interval"): [
            tr(t"{low:.1%} to {high:.1%}") for low, high in zip(table.low, table.high)
        ],
        tr("samples stored"): table.stored.map("{:,}".format),
        tr("distances a query"): table.distances.map("{:,.0f}".format),
    }
    report.heading(tr("Comparison with other methods"))
    report.table(
        pd.DataFrame(shown).rename_axis(index=tr("method", "report")),
        tr(t"Every method on the same split. The design is the row “{ours}”."),
    )
    report.figure("methods", tr("The held-out error and the cost of each method."))
