import math

import numpy as np
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import minkowski
from sklearn.neighbors import kneighbors_graph


def bisector(z1, z2):
    normal = (z1 - z2) / math.dist(z1, z2)
    return [list(normal), -normal @ (z1 + z2) / 2]


def class_distances(x, X, y):
    nearest = {}
    for row, label in zip(X, y):
        nearest[label] = min(nearest.get(label, math.inf), math.dist(x, row))
    return [nearest[label] for label in sorted(nearest)]


def minkowski_table(Q, X, p):
    return [[minkowski(q, x, p) for x in X] for q in Q]


def pooled_covariance(X, y):
    parts = [X[y == label] for label in set(y)]
    scatter = sum((len(part) - 1) * np.atleast_2d(np.cov(part.T)) for part in parts)
    return scatter / sum(len(part) - 1 for part in parts)


def geodesic_table(D, k):
    return dijkstra(kneighbors_graph(D, k, mode="distance", metric="precomputed"), directed=False)


EQUIVALENT = {
    "class_distances": {"swap x and X": "Only the length of their difference counts."},
    "minkowski_table": {
        "Q[:, None, :] - X[None, :, :] -> X[None, :, :] - Q[:, None, :]": "abs follows."
    },
    "pooled_covariance": {
        "X[y == label] - X[y == label].mean(axis=0) -> "
        "X[y == label].mean(axis=0) - X[y == label]": "The two signs cancel in each product."
    },
}
