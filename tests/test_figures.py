import io
import logging

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image

import nncourse as nn
from nncourse.figures import knn, neighbors, plane
from nncourse.figures._kit import fonts, slider
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.style import COLORS, as_text, new_figure, tint
from tests.conftest import needs

X = [[0, 0], [1, 1]]
pytestmark = pytest.mark.filterwarnings("error")  # matplotlib warns of each missing character


def pixels(picture):
    return np.asarray(Image.open(io.BytesIO(picture.png)).convert("RGB"))


@pytest.fixture
def chinese_font(caplog):
    needs(fonts._family_with("长"), "a font with Chinese characters")
    yield
    assert not [r for r in caplog.get_records("call") if r.levelno >= logging.WARNING]


def test_chinese_labels_draw_as_characters(chinese_font):
    cat, dog = (plane.show_samples(X, [name, "a"], "长度", ["长", "度"]) for name in "猫狗")
    assert cat.png != dog.png  # two empty boxes would look alike


def test_chinese_draws_beside_a_formula_and_in_a_slider(chinese_font):
    figure, ax = new_figure()
    ax.set_xlabel("长度 $x_1$")
    titles = slider.Slider(
        figure,
        lambda name: ax.set_title(name).get_text(),
        name=slider.Control("name", ["a", "猫", "狗"], "a"),
    )
    assert titles.picture(name="猫").png != titles.picture(name="狗").png


@pytest.mark.parametrize("label", [r"$\nonsense$", "$5 to $9", r"a\$b$", "_hidden"])
def test_a_label_stays_text(label):
    def drawn(text, **options):
        figure, ax = new_figure()
        ax.text(0.1, 0.5, text, **options)
        return Picture.of(figure, "").png

    assert drawn(as_text(label)) == drawn(label, parse_math=False)
    figure, _ = plane.Plane(X, [label, "z"], [label, label]).figure()
    assert Picture.of(figure, "") and figure.legends[0].texts[0].get_text() == as_text(label)


def test_regions_are_tinted_where_the_model_says():
    samples, labels = [[0, 0], [0, 2], [2, 0]], ["a", "b", "c"]
    window = plane.Plane(samples, labels)
    figure, ax = window.figure()
    window.regions(ax, window.decide(nn.KNNClassifier().fit(samples, labels)))
    image = pixels(Picture.of(figure, ""))
    for point, color in zip([[0.4, 0.4], [0.4, 1.6], [1.6, 0.4]], COLORS):
        column, height = ax.transData.transform(point).astype(int)
        assert np.allclose(image[-height, column] / 255, tint(to_rgb(color), 0.18), atol=0.01)


def test_the_k_slider_reports_the_classifiers_errors():
    train, test = nn.datasets.moons(60), nn.datasets.moons(200, random_state=1)
    regions = knn.k_slider(train, test)
    for k in regions.controls["k"].values:
        error = 1 - nn.KNNClassifier(k).fit(*train).score(*test)
        assert f"{error:.1%}" in regions.picture(k=k).alt


def test_a_tied_vote_names_the_rule_that_settles_it():
    votes = neighbors.vote_slider([[0, 0], [3, 0], [4, 0]], ["B", "A", "A"], [1, 0])
    assert "1 for A, 1 for B. A tie, so B wins by its nearer neighbor" in votes.picture(k=2).alt
    assert "2 for A, 1 for B, so A wins" in votes.picture(k=3).alt


def test_a_button_shows_chinese_and_keeps_its_value(in_chinese):
    buttons = slider.Control("", ["query", "rejected"], "query").widget()
    buttons.label = "拒绝"
    assert buttons.value == "rejected"
