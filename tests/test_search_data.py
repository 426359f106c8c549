import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import load_sample_image

from nncourse.datasets import photo_patches


def test_each_patch_is_a_square_of_the_photograph_that_it_names():
    X, y = photo_patches(6, size=5)
    assert set(y) == {"china", "flower"}
    for patch, name in zip(np.rint(255 * X).reshape(-1, 5, 5, 3), y):
        photo = load_sample_image(f"{name}.jpg")
        corners = np.argwhere((photo == patch[0, 0]).all(axis=2))
        assert any(np.array_equal(photo[i : i + 5, j : j + 5], patch) for i, j in corners)


def test_patches_follow_the_random_state():
    assert_array_equal(photo_patches(9, 2, 1)[0], photo_patches(9, 2, 1)[0])
    assert not np.array_equal(photo_patches(9, 2, 1)[0], photo_patches(9, 2, 2)[0])


@pytest.mark.parametrize(
    ("n", "size", "message"),
    [(0, 3, "n must be"), (1, 428, "427 pixels high"), (429, 427, "hold 428 such")],
)
def test_patches_that_do_not_exist_are_refused(n, size, message):
    with pytest.raises(ValueError, match=message):
        photo_patches(n, size)
