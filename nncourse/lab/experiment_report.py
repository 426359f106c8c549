"""What the clustering lab saves: its tables, its figures and the Word report."""

from pathlib import Path
from typing import Any

from nncourse.lab.experiment import READINGS, Experiment, as_printed, columns_at_once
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
    tables = {"points": experiment.points(), "D": experiment.D, "M": experiment.M}
    tables |= {"L": experiment.L, "links": experiment.links()}
    tables |= {"initial_clusters": experiment.initial_clusters(), "results": experiment.results()}
    for within in READINGS:
        tables[f"merges_by_{within}"] = experiment.merges(within)
        tables[f"clusters_by_{within}"] = experiment.clusters(within)
    files = [save_table(folder / f"{name}.csv", table) for name, table in tables.items()]

    report = Report("Neighbor-function clustering", folder, pictures)
    for write in (_write_data, _write_links, _write_merges, _write_results):
        write(report, experiment)
    report.leave_room("Analysis", "Conclusions")
    report.heading("Appendix: the three matrices")
    for matrix, caption in [
        (experiment.D, "The distance matrix D, to four digits."),
        (experiment.M, "The rank matrix M. Column j ranks the other points by distance from j."),
        (experiment.L, "The neighbor function L, with 2N on its diagonal."),
    ]:
        printed = as_printed(matrix)
        report.table(printed, caption, columns_at_once(printed))
    return [report.save(), *files, *report.files.values()]


def _write_data(report: Report, experiment: Experiment) -> None:
    given, points = experiment.given, experiment.points()
    report.heading("Data")
    report.text(
        f"There are {len(points)} points, numbered from 1, and N = {len(experiment.L)} of them "
        f"are distinct. Features: {points.shape[1]}.",
        "" if given.source == TYPED else f"The data come from {given.source}.",
    )
    for note in given.notes:
        report.text(f"Note: {note}")
    printed = as_printed(points.iloc[:, :MOST_LISTED], digits=10).T.rename_axis(index="point")
    report.table(
        printed,
        "The coordinates of the points."
        if points.shape[1] <= MOST_LISTED
        else f"The first {MOST_LISTED} coordinates of the points.",
        columns_at_once(printed),
    )
    report.figure("points", "The points and their numbers.")


def _write_links(report: Report, experiment: Experiment) -> None:
    report.heading("Steps 1 to 4: ranks, losses and links")
    report.text(
        "D holds the Euclidean distances. M(i, j) is the rank of point i among the neighbors of "
        "point j, and equally distant neighbors share the lowest rank.",
        "The loss of linking i and j is α = L(i, j) = M(i, j) + M(j, i) − 2.",
        "The appendix gives the three matrices.",
        "Each point was linked to every point of least loss, and the links connect the initial "
        "clusters.",
    )
    links = as_printed(experiment.links()).T.rename_axis(index="link")
    report.table(links, "The links of step 4.", min(14, columns_at_once(links)))
    report.table(experiment.initial_clusters(), "The initial clusters, and a under each reading.")
    report.figure("initial", "The links and the initial clusters.")


def _write_merges(report: Report, experiment: Experiment) -> None:
    report.heading("Step 5: merging")
    report.text(
        "Let a be the largest loss within a cluster, and γ the least loss between two clusters.",
        "Two clusters merge if γ is at most the larger of their two a.",
        "The loss within a cluster can be taken over its links or over all its pairs.",
        "The cluster of largest a goes first, and takes in its cheapest neighbor while it can.",
        "Merging stops when the least γ of every cluster exceeds its a.",
    )
    titles = {"links": "With a over the cluster's links", "pairs": "With a over all its pairs"}
    for within in READINGS:
        report.heading(titles[within], level=2)
        if len(merges := experiment.merges(within)):
            report.table(merges, "Each merge, the two points that have the loss γ, and the test.")
        else:
            report.text("No two clusters pass the test, so nothing merges.")
        report.table(experiment.clusters(within), "The final clusters.")
        report.figure(within, "The final clusters, with the links that merged them.")


def _write_results(report: Report, experiment: Experiment) -> None:
    results = experiment.results()
    count = results.max()
    report.heading("Results side by side")
    report.text(
        f"The number of clusters is {count['step 4']} after step 4, {count['links']} with a over "
        f"links, and {count['pairs']} with a over pairs.",
        "For comparison, the default rule of the nncourse package, which is not the lectures' "
        f"method, finds {count['default']}.",
    )
    printed = as_printed(results).T.rename_axis(index="point")
    report.table(printed, "The cluster of each point under each rule.", columns_at_once(printed))
    report.figure("default", "The clusters of the default rule.")
