"""Controls and their picture in a notebook: one widget, so that the two can never part ways.

The same output holds a still picture, which is all that `save_hook` lets into the saved file.
"""

import gc
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape

from IPython import InteractiveShell, get_ipython
from IPython.display import display
from ipywidgets import HTML, Box, ValueWidget, VBox

from nncourse._support.language import tr
from nncourse._support.save_hook import SLIDER_MARK
from nncourse.figures._kit.picture import DRAWING, Picture

# Once its kernel is gone, a control would still move, and label a picture that cannot follow it.
STYLE = """<style>
.nncourse-slider img {max-width: 100%}
.nncourse-slider.jupyter-widgets-disconnected > :not(:last-child) {display: none}
.nncourse-slider:not(.jupyter-widgets-disconnected) .nncourse-asleep {display: none}
</style>"""


def show_live(
    controls: dict[str, ValueWidget], picture_for: Callable[..., Picture], first: Picture
) -> None:
    """Display the controls above picture_for(**their values)."""
    labels = tr(", ", "list").join(control.description for control in controls.values())
    note = tr(t"Run this cell to get its controls: {labels}.")
    heading = f'<p class="nncourse-asleep"><i>{escape(note)}</i></p>'
    screen = HTML(STYLE + heading + first.html())

    def redraw(_change: object) -> None:
        with DRAWING:
            values = {name: control.value for name, control in controls.items()}
            try:
                content = picture_for(**values).html()
            except Exception as error:  # the old picture must not stay under the new values
                content = f"<pre>{escape(repr(error))}</pre>"
            screen.value = STYLE + heading + content

    for control in controls.values():
        control.observe(redraw, names="value")
    box = VBox([*controls.values(), screen]).add_class("nncourse-slider")
    _replace_last_run(box)

    still, metadata = first._repr_mimebundle_()
    still |= {"text/plain": f"{note}\n{first!r}", "text/html": heading + still["text/html"]}
    display(box._repr_mimebundle_() | still, metadata=metadata | {SLIDER_MARK: True}, raw=True)


@dataclass
class Run:
    """One run of a cell, with the widgets that it showed."""

    number: int
    boxes: list[Box] = field(default_factory=list)

    def forget(self, shell: InteractiveShell) -> None:
        """Free its figures, which the widgets and IPython's output history keep alive."""
        for box in self.boxes:
            for widget in box.children:
                widget.style.close()
                widget.layout.close()
                widget.close()
                widget.unobserve_all()
            box.layout.close()
            box.close()
        shell.user_ns["_oh"].pop(self.number, None)  # the dictionary that is also called Out
        for variables in shell.user_ns, shell.user_ns_hidden:
            variables.pop(f"_{self.number}", None)
        gc.collect()


_latest_runs: dict[str, Run] = {}  # for each cell


def _replace_last_run(box: Box) -> None:
    shell = get_ipython()
    if shell is None or (running := shell.displayhook.exec_result) is None:
        return
    cell = running.info.cell_id or running.info.raw_cell
    run = _latest_runs.setdefault(cell, Run(running.execution_count))
    if run.number != running.execution_count:
        run.forget(shell)
        run = _latest_runs[cell] = Run(running.execution_count)
    run.boxes.append(box)
