"""Score the clustering rules and HDBSCAN by their mean adjusted Rand index."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score

from benchmarks.clustering_sets import HARDER, HELD_OUT, OBVIOUS, VARIED
from nncourse import NeighborFunctionClustering

SYNTHETIC = {"obvious": OBVIOUS, "harder": HARDER, "varied": VARIED, "held-out": HELD_OUT}
DRAWS = 5
METHODS = {
    **{rule: NeighborFunctionClustering(rule) for rule in ("auto", "witnesses", "lecture")},
    "HDBSCAN": HDBSCAN(copy=True),  # its noise, label −1, is scored as one cluster
}


def synthetic_sets(families):
    for number, (family, sizes) in enumerate(families.items()):
        for n in sizes:
            for draw in range(DRAWS):
                yield family.__name__, *family(np.random.default_rng([number, n, draw]), n)


def folder_sets(folder):
    for path in sorted(Path(folder).glob("*.csv")):
        table = pd.read_csv(path)
        yield path.stem, table.iloc[:, :-1].to_numpy(float), table.iloc[:, -1].to_numpy()


def scores(X, y, noise):
    scored = y != noise
    return {
        name: adjusted_rand_score(y[scored], method.fit_predict(X)[scored])
        for name, method in METHODS.items()
    }


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", help=f"{', '.join(SYNTHETIC)}, or a folder of labeled CSV files")
    parser.add_argument("--noise", type=int, help="the label of rows to cluster but not to score")
    args = parser.parse_args(argv)
    sets = (
        synthetic_sets(SYNTHETIC[args.sets]) if args.sets in SYNTHETIC else folder_sets(args.sets)
    )
    results = pd.DataFrame({"set": name, **scores(X, y, args.noise)} for name, X, y in sets)
    if results.empty:
        parser.error(f"There are no CSV files in {args.sets}.")
    table = results.groupby("set").mean()
    table.loc[f"mean of {len(results)} sets"] = results.mean(numeric_only=True)
    print(table.to_string(float_format="{:.3f}".format))


if __name__ == "__main__":
    main()
