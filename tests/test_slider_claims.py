"""What chapters 1, 3 and 5 say about slider positions whose pictures are not stored.

Each claim is worked out here, and the slider must show the same numbers or marks.
"""

import numpy as np
from sklearn.neighbors import NearestNeighbors

import nncourse as nn
from nncourse.figures import centers, distances, knn, neighbors, trees

CLEAN = nn.datasets.moons(120, 0.15), nn.datasets.moons(2000, 0.15, random_state=1)
NOISY = nn.datasets.moons(200), nn.datasets.moons(5000, random_state=1)


def voters(Q, k):
    X, y = NOISY[0]
    return y[NearestNeighbors().fit(X).kneighbors(Q, k, return_distance=False)]


def test_from_three_centers_on_the_error_stays_between_one_and_two_percent():
    slider = centers.centers_slider(*CLEAN)
    for count in slider.controls["count"].values:
        error = 1 - nn.MinimumDistanceClassifier(count).fit(*CLEAN[0]).score(*CLEAN[1])
        assert (0.01 < error < 0.02) == (count >= 3)
        assert f"{error:.1%}" in slider.picture(count=count).alt


def test_each_sample_gets_a_turn_at_being_nearest():
    slider = distances.minkowski_slider()
    [ax] = slider.figure.axes
    samples = np.vstack([marks.get_offsets() for marks in ax.collections[:3]])
    for nearest, p in enumerate([1, 2, np.inf]):
        slider.picture(p=p)
        radius = np.linalg.norm(ax.patches[-1].get_xy()[0], p)
        lengths = np.linalg.norm(samples, p, axis=1)
        assert lengths.argmin() == nearest and np.isclose(lengths.min(), radius)


def test_the_stray_is_outvoted_from_three_on():
    query = [-0.41, 0.67]
    slider, [labels] = neighbors.vote_slider(*NOISY[0], query), voters([query], 25)
    for_b = np.cumsum(labels == "B")
    assert labels[0] == "B" and [k for k in range(1, 26) if 2 * for_b[k - 1] >= k] == [1, 2]
    for k, winner in [(1, "B"), (2, "B"), (3, "A"), (25, "A")]:
        slider.picture(k=k)
        assert slider.figure.axes[0].get_title("left").count(winner) == 2  # its votes, and its win


def test_every_further_vote_buys_accuracy_but_never_perfection():
    slider, (Q, truth) = knn.reject_slider(*NOISY, k=15), NOISY[1]
    for_truth, errors = np.sum(voters(Q, 15) == truth[:, None], axis=1), []
    for needed in slider.controls["needed"].values:
        right, wrong = np.sum(for_truth >= needed), np.sum(15 - for_truth >= needed)
        errors.append(wrong / (right + wrong))
        assert f"{errors[-1]:.1%}" in slider.picture(needed=needed).alt
    assert errors == sorted(set(errors), reverse=True) and errors[-1] > 0


def test_the_step_through_finds_the_neighbor_in_a_later_leaf():
    X, x = np.random.default_rng(0).normal(size=(50, 2)), [-0.4, -0.9]
    tree = nn.ClusterTree(X, branching=3, levels=2, rules="lecture")
    shown = trees.step_slider(X, tree, x=x, start=15).picture(step=16).alt
    assert f"{np.linalg.norm(X - x, axis=1).min():.2f}" == "0.17"
    assert "0.19" in shown and "0.17" in shown
    assert tree.search([x]).distance_counts.tolist() == [9 + 8]


def test_the_step_through_shows_which_of_two_near_centers_is_nearer():
    X, x = np.random.default_rng(0).normal(size=(50, 2)), [-0.4, -0.9]
    tree = nn.ClusterTree(X, branching=3, levels=2, rules="lecture")
    first, _, third = (np.linalg.norm(child.center - x) for child in tree.root.children)
    assert f"{first:.2f}" == f"{third:.2f}" and f"{first:.3f}" != f"{third:.3f}"
    shown = trees.step_slider(X, tree, x=x, start=1).first_picture.alt
    assert f"{first:.3f}" in shown and f"{third:.3f}" in shown
