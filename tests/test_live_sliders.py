"""Sliders in a running shell: their widgets, their memory, their threads and their saved form."""

import copy
import gc
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from ipywidgets.widgets.widget import _instances
from nbformat.v4 import new_code_cell, new_notebook, new_output
from traitlets.config import Config

from nncourse._support.save_hook import WIDGET_VIEW, drop_live_views
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.slider import Control, Slider
from nncourse.figures._kit.style import new_figure


def small_slider(pause=0):
    figure, ax = new_figure(size=(1, 1))

    def draw(k):
        ax.axhline(k / 10)
        time.sleep(pause)
        return f"k = {k}"

    return Slider(figure, draw, k=Control("k", range(1, 9), 1))


@pytest.fixture
def shell():
    yield InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    InteractiveShell.clear_instance()


def test_running_a_cell_again_frees_its_figure_and_spares_other_cells(shell):
    figures = []

    def tracked():
        slider = small_slider()
        figures.append(weakref.ref(slider.figure))
        return slider

    shell.user_ns["tracked"] = tracked
    for cell in "abb":
        shell.run_cell("tracked()", store_history=True, cell_id=cell)
    n_widgets = len(_instances)
    for _ in range(4):
        shell.run_cell("tracked()", store_history=True, cell_id="b")
    gc.collect()
    # IPython itself holds the last three values, as _, __ and ___.
    assert [figure() is not None for figure in figures] == [True] + [False] * 3 + [True] * 3
    assert len(_instances) == n_widgets


def test_moves_on_several_threads_each_get_their_own_picture():
    slider, ks = small_slider(pause=0.005), range(1, 9)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda k: slider.picture(k=k), ks))
    assert together == [slider.picture(k=k) for k in ks]


def test_saving_keeps_the_still_picture_and_other_peoples_widgets(shell):
    with capture_output() as captured:
        small_slider()._ipython_display_()
    [shown] = captured.outputs
    theirs = new_output("display_data", {WIDGET_VIEW: {"model_id": "1"}, "text/plain": "Button()"})
    ours = new_output("display_data", shown.data, metadata=shown.metadata)
    notebook = new_notebook(cells=[new_code_cell(outputs=[ours, copy.deepcopy(theirs)])])
    assert WIDGET_VIEW in ours.data
    drop_live_views(notebook)
    ours, kept = notebook.cells[0].outputs
    assert set(ours.data) == {"text/plain", "text/html", "image/png"} and kept == theirs


def test_alt_text_stays_text():
    alt, tags, parser = '"><script>a & b</script>', [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)["alt"]))
    parser.feed(Picture(b"", alt).html())
    assert tags == [("img", alt)]


def test_a_move_that_fails_takes_the_old_picture_away(shell):
    slider = small_slider()
    with capture_output() as captured:
        slider._ipython_display_()
    control, screen = _instances[captured.outputs[0].data[WIDGET_VIEW]["model_id"]].children
    slider.draw = lambda k: 1 / 0
    control.value = 2
    assert "ZeroDivisionError" in screen.value and "<img" not in screen.value
