"""Synthetic sets with known clusters. A family makes n points and their labels from a generator."""

import numpy as np

from nncourse import NeighborIndex


def spread_centers(rng, count, d, gap):
    """Random centers, scaled so that the closest two are `gap` apart."""
    centers = rng.normal(size=(count, d))
    return centers * gap / NeighborIndex(centers).query()[0].min()


def on_circle(angle):
    return np.column_stack([np.cos(angle), np.sin(angle)])


def unequal_clouds(rng, n):
    y = rng.choice(4, n, p=[0.4, 0.3, 0.2, 0.1])
    return spread_centers(rng, 4, 2, 7)[y] + rng.normal(size=(n, 2)) * rng.uniform(
        0.4, 1.2, (4, 1)
    )[y], y


def touching_clouds(rng, n):
    y = rng.integers(3, size=n)
    return spread_centers(rng, 3, 2, 4)[y] + rng.normal(size=(n, 2)), y


def sheared_clouds(rng, n):
    y = rng.integers(3, size=n)
    return (spread_centers(rng, 3, 2, 7)[y] + rng.normal(size=(n, 2))) @ [[1, 0.8], [0, 0.6]], y


def heavy_tails(rng, n):
    y = rng.integers(3, size=n)
    return spread_centers(rng, 3, 3, 9)[y] + rng.standard_t(3, (n, 3)), y


def twelve_features(rng, n):
    y = rng.integers(4, size=n)
    return spread_centers(rng, 4, 12, 7)[y] + rng.normal(size=(n, 12)), y


def boxes(rng, n):
    y = rng.integers(3, size=n)
    corners, sides = np.array([[0, 0], [2.5, 0], [0, 1.5]]), np.array([[2, 1], [1, 1], [3.5, 0.5]])
    return corners[y] + sides[y] * rng.random((n, 2)), y


def cloud_in_a_ring(rng, n):
    y = rng.choice(2, n, p=[0.35, 0.65])
    return 5 * y[:, None] * on_circle(rng.uniform(0, 2 * np.pi, n)) + rng.normal(0, 0.5, (n, 2)), y


def waves(rng, n):
    y, along = rng.integers(2, size=n), rng.uniform(0, 6, n)
    return np.column_stack([along, np.sin(along) + 2 * y]) + rng.normal(0, 0.15, (n, 2)), y


def thin_spirals(rng, n):
    y, angle = rng.integers(2, size=n), rng.uniform(2, 8, n)
    return angle[:, None] * on_circle(angle + np.pi * y) + rng.normal(0, 0.02, (n, 2)), y


def one_cloud(rng, n):
    return rng.normal(size=(n, 3)) * [3, 2, 1], np.zeros(n)


def far_groups(rng, n):
    count = min(rng.integers(2, 6), n // 3)
    y, d = np.arange(n) % count, rng.choice([2, 3, 5])
    return spread_centers(rng, count, d, 30)[y] + rng.normal(size=(n, d)), y


def small_far_group(rng, n):
    y = (np.arange(n) < 4).astype(int)
    return 30 * y[:, None] + rng.normal(size=(n, 2)), y


def typed_groups(rng, n):
    """Whole-number points in three squares, as one would type them."""
    y = np.arange(n) % 3
    return np.array([[0, 0], [20, 2], [9, 19]])[y] + rng.integers(6, size=(n, 2)), y


def heaps(rng, n):
    y = np.arange(n) % min(rng.integers(2, 5), n // 3)
    return rng.integers(1, 3, 4).cumsum()[y, None] * [1.0, 1.0], y


def ratings(rng, n):
    y = np.arange(n) % 3
    centers = np.array([[2, 2], [9, 3], [5, 9]])
    return np.clip(np.round(centers[y] + rng.normal(0, 0.7, (n, 2))), 1, 10), y


def moons(rng, n):
    y = np.arange(n) % 2
    arcs = on_circle(rng.uniform(0, np.pi, n)) * (1 - 2 * y[:, None])
    return arcs + y[:, None] * [1, 0.5] + rng.normal(0, 0.05, (n, 2)), y


def rings(rng, n):
    y = (np.arange(n) % 4 > 0).astype(int)
    circles = (1 + 2 * y[:, None]) * on_circle(rng.uniform(0, 2 * np.pi, n))
    return circles + rng.normal(0, rng.choice([0, 0.05]), (n, 2)), y


def one_feature(rng, n):
    y = np.arange(n) % 2
    return (20 * y + rng.normal(size=n))[:, None], y


def round_cloud(rng, n):
    return rng.normal(size=(n, rng.choice([1, 2, 2, 3, 10]))), np.zeros(n)


def even_cloud(rng, n):
    return rng.random((n, 2)), np.zeros(n)


def rounded_cloud(rng, n):
    return np.round(rng.normal(0, 2, (n, 2))), np.zeros(n)


# Each family with its sizes. A curve needs many points before the eye can follow it.
SIZES = (6, 12, 20, 50, 120, 300, 1000, 3000)
OBVIOUS = {
    far_groups: SIZES,
    small_far_group: SIZES[1:],
    typed_groups: SIZES[1:],
    heaps: SIZES,
    ratings: SIZES[3:],
    moons: SIZES[4:],
    rings: SIZES[4:],
    one_feature: SIZES,
    round_cloud: SIZES,
    even_cloud: SIZES[1:],
    rounded_cloud: SIZES[2:],
}
HARDER = dict.fromkeys(
    (
        unequal_clouds,
        touching_clouds,
        sheared_clouds,
        heavy_tails,
        twelve_features,
        boxes,
        cloud_in_a_ring,
        waves,
        thin_spirals,
        one_cloud,
    ),
    (20, 50, 200, 1000, 3000),
)


def many_clouds(rng, n):
    y = rng.integers(9, size=n)
    return 6 * np.column_stack(np.divmod(y, 3)) + rng.normal(size=(n, 2)), y


def skewed_clouds(rng, n):
    y = rng.integers(3, size=n)
    return spread_centers(rng, 3, 4, 8)[y] + rng.exponential(size=(n, 4)), y


def bars(rng, n):
    y = rng.integers(3, size=n)
    return np.column_stack([rng.uniform(0, 8, n), 2 * y + rng.normal(0, 0.25, n)]), y


def core_in_a_shell(rng, n):
    y, X = (rng.random(n) < 0.7).astype(int), rng.normal(size=(n, 3))
    shell = 7 * X / np.linalg.norm(X, axis=1, keepdims=True)
    return y[:, None] * shell + rng.normal(0, 0.5, (n, 3)), y


def two_helices(rng, n):
    y, angle = rng.integers(2, size=n), rng.uniform(0, 8, n)
    return np.c_[on_circle(angle + np.pi * y), angle / 2] + rng.normal(0, 0.08, (n, 3)), y


def forty_features(rng, n):
    y = rng.choice(3, n, p=[0.6, 0.3, 0.1])
    return spread_centers(rng, 3, 40, 9)[y] + rng.normal(size=(n, 40)), y


VARIED = dict.fromkeys(
    (many_clouds, skewed_clouds, bars, core_in_a_shell, two_helices, forty_features),
    (50, 200, 1000, 3000),
)


def honeycomb(rng, n):
    y = rng.integers(7, size=n)
    return 6.5 * (y[:, None] > 0) * on_circle(y * np.pi / 3) + rng.normal(size=(n, 2)), y


def nested_arcs(rng, n):
    y = rng.choice(3, n, p=[0.2, 0.33, 0.47])
    return (2 + 1.5 * y[:, None]) * on_circle(rng.uniform(0, 3, n)) + rng.normal(0, 0.14, (n, 2)), y


def two_sheets(rng, n):
    y, (u, v) = rng.integers(2, size=n), rng.uniform(0, 4, (2, n))
    return np.c_[u, v, np.sin(u) / 2 + 1.5 * y] + rng.normal(0, 0.08, (n, 3)), y


def face(rng, n):
    y = rng.choice(3, n, p=[0.2, 0.2, 0.6])
    mouth = 3 * on_circle(rng.uniform(3.4, 6, n)) + rng.normal(0, 0.15, (n, 2))
    eyes = np.c_[3 * y - 1.5, np.ones(n)] + rng.normal(0, 0.35, (n, 2))
    return np.where(y[:, None] == 2, mouth, eyes), y


def tilted_ellipsoids(rng, n):
    y = rng.integers(5, size=n)
    shapes = rng.normal(0, 0.45, (5, 6, 6))
    return spread_centers(rng, 5, 6, 7)[y] + np.matvec(shapes[y], rng.normal(size=(n, 6))), y


def tight_and_loose(rng, n):
    y = rng.integers(3, size=n)
    centers, widths = np.array([[0, 0], [2.5, 0], [1, 8]]), np.array([[0.3], [0.4], [1.8]])
    return centers[y] + widths[y] * rng.normal(size=(n, 2)), y


def three_humps(rng, n):
    y = rng.choice(3, n, p=[0.5, 0.3, 0.2])
    return (6 * y + rng.normal(size=n))[:, None], y


def one_banana(rng, n):
    along = rng.normal(0, 1.5, n)
    return np.c_[along, along**2 / 4] + rng.normal(0, 0.4, (n, 2)), np.zeros(n)


# The default rule was not tuned on these. Replace them if you tune on them.
HELD_OUT = dict.fromkeys(
    (
        honeycomb,
        nested_arcs,
        two_sheets,
        face,
        tilted_ellipsoids,
        tight_and_loose,
        three_humps,
        one_banana,
    ),
    (50, 200, 1000, 3000),
)
