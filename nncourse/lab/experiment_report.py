"""What the clustering lab saves: its tables, its figures and the Word report."""

from pathlib import Path
from typing import Any

from nncourse._support.language import tr
from nncourse.lab.experiment import READINGS, Experiment, as_printed, columns_at_once
from nncourse.lab.headings import heading, with_headings
from nncourse.lab.points import TYPED
from nncourse.lab.report import Report
from nncourse.lab.results import results_folder, save_table

MOST_LISTED = 8  # features in the report's table


def save_experiment(experiment: Experiment, **pictures: Any) -> list[Path]:
    """Write everything to the experiment's own folder, replacing nothing. The report comes first.

    The report shows the pictures named points, initial, links, pairs and default.
    """
    given = experiment.given
    folder = results_folder(given.source, given.X, given.feature_names)
    tables = {"D": experiment.D, "M": experiment.M, "L": experiment.L, "links": experiment.links()}
    tables |= {"initial_clusters": experiment.initial_clusters(), "results": experiment.results()}
    for within in READINGS:
        tables[f"merges_by_{within}"] = experiment.merges(within)
        tables[f"clusters_by_{within}"] = experiment.clusters(within)
    points = experiment.points().rename_axis(index=heading)  # its columns are the student's
    shown = {"points": points} | {name: with_headings(table) for name, table in tables.items()}
    files = [save_table(folder / f"{name}.csv", table) for name, table in shown.items()]

    report = Report(tr("Neighbor-function clustering"), folder, pictures)
    for write in (_write_data, _write_links, _write_merges, _write_results):
        write(report, experiment)
    report.leave_room(tr("Analysis"), tr("Conclusions"))
    report.heading(tr("Appendix: the three matrices"))
    for matrix, caption in [
        (experiment.D, tr("The distance matrix D, to four digits.")),
        (
            experiment.M,
            tr("The rank matrix M. Column j ranks the other points by distance from j."),
        ),
        (experiment.L, tr("The neighbor function L, with 2N on its diagonal.")),
    ]:
        printed = as_printed(with_headings(matrix))
        report.table(printed, caption, columns_at_once(printed))
    return [report.save(), *files, *report.files.values()]


def _write_data(report: Report, experiment: Experiment) -> None:
    given, points = experiment.given, experiment.points()
    report.heading(tr("Data", "report"))
    report.text(
        tr(
            t"There are {len(points)} points, numbered from 1, and N = {len(experiment.L)} of them "
            t"are distinct. Features: {points.shape[1]}."
        ),
        "" if given.source == TYPED else tr(t"The data come from {given.source}."),
    )
    for note in given.notes:
        report.text(tr(t"Note: {note}"))
    printed = as_printed(points.iloc[:, :MOST_LISTED], digits=10).T.rename_axis(
        index=heading("point")
    )
    report.table(
        printed,
        tr("The coordinates of the points.")
        if points.shape[1] <= MOST_LISTED
        else tr(t"The first {MOST_LISTED} coordinates of the points."),
        columns_at_once(printed),
    )
    report.figure("points", tr("The points and their numbers."))


def _write_links(report: Report, experiment: Experiment) -> None:
    report.heading(tr("Steps 1 to 4: ranks, losses and links"))
    report.text(
        tr(
            "D holds the Euclidean distances. M(i, j) is the rank of point i among the neighbors "
            "of point j, and equally distant neighbors share the lowest rank."
        ),
        tr("The loss of linking i and j is α = L(i, j) = M(i, j) + M(j, i) − 2."),
        tr("The appendix gives the three matrices."),
        tr(
            "Each point was linked to every point of least loss, and the links connect the initial "
            "clusters."
        ),
    )
    links = as_printed(with_headings(experiment.links())).T.rename_axis(index=heading("link"))
    report.table(links, tr("The links of step 4."), min(14, columns_at_once(links)))
    initial = with_headings(experiment.initial_clusters())
    report.table(initial, tr("The initial clusters, and a under each reading."))
    report.figure("initial", tr("The links and the initial clusters."))


def _write_merges(report: Report, experiment: Experiment) -> None:
    report.heading(tr("Step 5: merging"))
    report.text(
        tr(
            "Let a be the largest loss within a cluster, and γ the least loss between two clusters."
        ),
        tr("Two clusters merge if γ is at most the larger of their two a."),
        tr("The loss within a cluster can be taken over its links or over all its pairs."),
        tr("The cluster of largest a goes first, and takes in its cheapest neighbor while it can."),
        tr("Merging stops when the least γ of every cluster exceeds its a."),
    )
    titles = {
        "links": tr("With a over the cluster's links"),
        "pairs": tr("With a over all its pairs"),
    }
    for within in READINGS:
        report.heading(titles[within], level=2)
        if len(merges := with_headings(experiment.merges(within))):
            report.table(
                merges, tr("Each merge, the two points that have the loss γ, and the test.")
            )
        else:
            report.text(tr("No two clusters pass the test, so nothing merges."))
        report.table(with_headings(experiment.clusters(within)), tr("The final clusters."))
        report.figure(within, tr("The final clusters, with the links that merged them."))


def _write_results(report: Report, experiment: Experiment) -> None:
    results = experiment.results()
    initial, links, pairs, default = results[["step 4", *READINGS, "default"]].max()
    report.heading(tr("Results side by side"))
    report.text(
        tr(
            t"The number of clusters is {initial} after step 4, {links} with a over "
            t"links, and {pairs} with a over pairs."
        ),
        tr(
            t"For comparison, the default rule of the nncourse package, which is not the lectures' "
            t"method, finds {default}."
        ),
    )
    printed = as_printed(with_headings(results)).T.rename_axis(index=heading("point"))
    report.table(
        printed, tr("The cluster of each point under each rule."), columns_at_once(printed)
    )
    report.figure("default", tr("The clusters of the default rule."))
