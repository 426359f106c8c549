"""Time each slider that takes data, at the notebooks' size and at ten times that.

python -m benchmarks.sliders [WORD...]
"""

import sys
from functools import partial
from statistics import median

import numpy as np
from sklearn.datasets import load_digits, make_blobs
from threadpoolctl import threadpool_limits

import nncourse as nn
from benchmarks.notebooks import slider_moves
from nncourse.datasets import moons
from nncourse.figures import (
    centers,
    clusters,
    condensing,
    design,
    digits,
    distances,
    editing,
    knn,
    memberships,
    neighbor_function,
    neighbors,
    pruning,
    trees,
    weights,
)


def sliders(scale):
    """A call that builds each slider, on `scale` times its notebook's samples."""
    train, larger = moons(200 * scale), moons(400 * scale)
    test, few = moons(5000 * scale, random_state=1), moons(18 * scale)
    rng = np.random.default_rng(0)
    cloud = rng.normal(size=(1000 * scale, 2))
    yield partial(neighbors.petal_slider, *moons(150 * scale))
    yield partial(centers.centers_slider, moons(120 * scale, 0.15), test)
    yield partial(distances.scale_slider, *moons(120 * scale, 0.15), test)
    yield partial(neighbors.vote_slider, *train, [0, 0])
    yield partial(knn.k_slider, train, test)
    for slider in [knn.risk_slider, knn.reject_slider]:
        yield partial(slider, train, test, k=15)
    images, labels = (part.repeat(scale, axis=0) for part in load_digits(return_X_y=True))
    images = images + rng.normal(0, 2, images.shape)
    halves = zip(np.split(images, [1000 * scale]), np.split(labels, [1000 * scale]))
    yield partial(digits.mistakes_slider, *halves)
    yield partial(weights.vote_slider, *moons(9 * scale), [0, 0])
    for slider in [memberships.m_slider, memberships.soft_label_slider]:
        yield partial(slider, train, test, k=15)
    yield partial(memberships.reliability_slider, [(train, moons(1000 * scale))] * 10, 15, 9)
    tree, small = nn.ClusterTree(cloud, levels=3, rules="lecture"), cloud[: 50 * scale]
    yield partial(trees.level_slider, cloud, tree)
    yield partial(
        trees.step_slider, small, nn.ClusterTree(small, levels=2, rules="lecture"), [0, 0]
    )
    yield partial(pruning.rings_slider, cloud, [0.9, 0.9], cloud[:3], 0.15)
    for slider in [editing.holdout_slider, editing.wilson_slider, editing.multi_edit_slider]:
        yield partial(slider, larger, test)
    clean = tuple(part[nn.multi_edit(*larger)] for part in larger)
    for slider in [condensing.hart_slider, condensing.gates_slider, condensing.fast_slider]:
        yield partial(slider, clean, test)
    yield partial(neighbor_function.pair_slider, few[0], 0, 1)
    yield partial(neighbor_function.merge_slider, few[0])
    yield partial(neighbor_function.distance_slider, moons(40 * scale)[0], [0.1, 0.2, 0.4], 0.2)
    yield partial(neighbor_function.outlier_slider, few[0], 0, [3, 5, 9], 9)
    yield partial(clusters.threshold_slider, moons(300 * scale, 0.05)[0], [1, 4, 16, 96], 4)
    Z, y = make_blobs(800 * scale, 16, centers=5, cluster_std=8, random_state=0)
    view = design.View(Z, y, np.arange(len(y)), np.ones(16), list("abcdefghijklmnop"))
    yield partial(design.editing_slider, view, 3)
    yield partial(design.order_slider, view, nn.wilson_edit(Z, y), 0)


def main(words):
    print(f"{'median and worst move, ms':38}{'usual':>8}{'ten times':>14}")
    with threadpool_limits(1):
        for builds in zip(sliders(1), sliders(10)):
            name = f"{builds[0].func.__module__.split('.')[-1]}.{builds[0].func.__name__}"
            if not words or any(word in name for word in words):
                moves = [slider_moves(build()) for build in builds]
                cells = (f"{median(each) * 1e3:8.0f}{max(each) * 1e3:4.0f}" for each in moves)
                print(f"{name:36}", *cells, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
