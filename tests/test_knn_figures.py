"""The sliders of regression, of the misread digits and of the weighted vote."""

import numpy as np
from numpy.testing import assert_allclose
from sklearn.datasets import load_digits
from sklearn.neighbors import KNeighborsClassifier

from nncourse.figures import digits, regression, weights


def test_the_regression_slider_runs_from_copying_the_values_to_their_mean():
    X, Y = np.linspace(0, 1, 10)[:, None], np.random.default_rng(0).normal(size=(10, 3))
    slider = regression.k_slider(X, Y, np.sin)
    [ax] = slider.figure.axes
    assert list(slider.controls["k"].values) == list(range(1, 11))
    slider.picture(k=1)
    assert_allclose(np.interp(X[:, 0], *ax.lines[-1].get_data()), Y[:, 0])
    slider.picture(k=10)
    grid, fit = ax.lines[-1].get_data()
    assert_allclose(fit, Y[:, 0].mean())
    assert f"{np.mean((Y[:, 0].mean() - np.sin(grid)) ** 2):.3f}" in ax.get_title("left")


def test_the_pages_show_each_misread_digit_once():
    X, y = load_digits(return_X_y=True)
    train, test = (X[:300], y[:300]), (X[300:400], y[300:400])
    slider = digits.mistakes_slider(train, test, max_k=9, shown=3)
    [ax], pages = slider.figure.axes, slider.controls["page"].values
    shown = []
    for page in pages:
        slider.picture(k=1, page=page)
        shown += [int(text.get_text()) for text in ax.texts if text.get_position()[0] == 4]
    wrong = KNeighborsClassifier(1).fit(*train).predict(test[0]) != test[1]
    assert 0 < wrong.sum() <= 3 * (len(pages) - 1)  # so full pages would leave one over
    assert shown == test[1][wrong].tolist()


def test_a_tied_vote_is_titled_with_the_tie_rule():
    slider = weights.vote_slider([[1, 0], [0, 2], [-3, 0]], list("BAA"), [0, 0], k=1)
    for k in (1, 2, 3):
        alt = slider.picture(weights="uniform", k=k).alt
        assert ("B wins by its nearer neighbor" in alt) == (k == 2)
