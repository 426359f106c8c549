"""The names of the labs' columns and methods. Code uses the English, and readers see their own."""

import pandas as pd

from nncourse._support.language import tr


def heading(name: str) -> str:
    """The name in the chosen language. One that is not listed here stays as it is."""
    return {
        "class": tr("class", "lab"),
        "training": tr("training", "lab"),
        "edited": tr("edited", "lab"),
        "condensed": tr("condensed", "lab"),
        "reference": tr("reference", "lab"),
        "held_out": tr("held_out", "lab"),
        "held out": tr("held out", "lab"),
        "1 center per class": tr("1 center per class", "lab"),
        "5 centers per class": tr("5 centers per class", "lab"),
        "1-NN, cluster tree": tr("1-NN, cluster tree", "lab"),
        "k-NN, Dudani": tr("k-NN, Dudani", "lab"),
        "fuzzy k-NN": tr("fuzzy k-NN", "lab"),
        "hold-out editing": tr("hold-out editing", "lab"),
        "hold-out": tr("hold-out", "lab"),
        "multi-edit": tr("multi-edit", "lab"),
        "fast": tr("fast", "lab"),
        "error": tr("error", "lab"),
        "low": tr("low", "lab"),
        "high": tr("high", "lab"),
        "stored": tr("stored", "lab"),
        "distances": tr("distances", "lab"),
        "point": tr("point", "lab"),
        "points": tr("points", "lab"),
        "point i": tr("point i", "lab"),
        "point j": tr("point j", "lab"),
        "link": tr("link", "lab"),
        "loss α": tr("loss α", "lab"),
        "cluster": tr("cluster", "lab"),
        "cluster p": tr("cluster p", "lab"),
        "cluster q": tr("cluster q", "lab"),
        "a (links)": tr("a (links)", "lab"),
        "a (pairs)": tr("a (pairs)", "lab"),
        "merge": tr("merge", "lab"),
        "pair with loss γ": tr("pair with loss γ", "lab"),
        "test": tr("test", "lab"),
        "least γ": tr("least γ", "lab"),
        "step 4": tr("step 4", "lab"),
        "links": tr("links", "lab"),
        "pairs": tr("pairs", "lab"),
        "default": tr("default", "lab"),
    }.get(name, name)


def method_heading(name: str) -> str:
    """The same for a row of the comparison, which may be two steps with a plus between them."""
    return " + ".join(map(heading, name.split(" + ")))


def with_headings(table: pd.DataFrame) -> pd.DataFrame:
    """One of the labs' own tables, as the reader sees it."""
    return table.rename(columns=heading).rename_axis(index=heading, columns=heading)
