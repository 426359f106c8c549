import math

import numpy as np


def dudani_weights(distances):
    return [np.interp(d, [d[0], d[-1]], [1, 0]) if np.ptp(d) else [1] * len(d) for d in distances]


def weight_shares(distances, m):
    zeros = list(distances).count(0)
    if zeros:
        return [1 / zeros] * zeros + [0] * (len(distances) - zeros)
    logs = -2 / (m - 1) * np.log(distances)
    return np.exp(logs - np.logaddexp.reduce(logs))


def soft_labels(y, neighbors, c):
    return [
        [0.49 * list(y[rows]).count(i) / len(rows) + 0.51 * (own == i) for i in range(c)]
        for own, rows in zip(y, neighbors)
    ]


def calibration_gap(u, is_member, n_bins):
    excess = np.histogram(u, n_bins, range=(0, 1), weights=u - is_member)[0]
    return sum(abs(excess)) / len(u)


def fuzzy_knn(X, y, x, k, m, K):
    def nearest(point, rows):
        return sorted(rows, key=lambda row: math.dist(point, X[row]))

    rows = set(range(len(X)))
    soft = soft_labels(y, [nearest(X[i], rows - {i})[:K] for i in sorted(rows)], max(y) + 1)
    voters = nearest(x, rows)[:k]
    shares = weight_shares([math.dist(x, X[row]) for row in voters], m)
    return sum(share * np.array(soft[row]) for share, row in zip(shares, voters))


EQUIVALENT = {
    "fuzzy_knn": {"1.0 * (d == 0) -> 2.0 * (d == 0)": "The weights are divided by their sum."},
}
