from functools import partial

import pytest
from nbclient import NotebookClient
from nbformat import v4

import nncourse as nn
from nncourse import datasets
from nncourse._support import progress_bar
from nncourse._support.blocks import row_blocks

NAMES = "holdout_edit wilson_edit multi_edit hart_condense gates_reduce fast_condense"
SLOW_RUN = """
import time
from nncourse._support import progress_bar
progress_bar.QUIET_SECONDS = 0.01
print("before")
with progress_bar.progress_bar("counting", 2) as bar:
    for _ in range(2):
        time.sleep(0.11)
        bar.update()
"""


@pytest.mark.parametrize("name", NAMES.split())
@pytest.mark.parametrize("quiet_seconds", [0, 1e6])
def test_only_a_long_run_shows_progress(name, quiet_seconds, monkeypatch, capsys):
    monkeypatch.setattr(progress_bar, "QUIET_SECONDS", quiet_seconds)
    monkeypatch.setattr(progress_bar, "row_blocks", partial(row_blocks, block_size=100))
    getattr(nn, name)(*datasets.moons(60))
    out, err = capsys.readouterr()
    assert not out and bool(err) == (quiet_seconds == 0)


def test_a_notebook_shows_the_bar_only_to_a_person_and_never_stores_it():
    notebook = v4.new_notebook(cells=[v4.new_code_cell(SLOW_RUN) for _ in range(2)])
    shown = []

    class Recorder(NotebookClient):
        def process_message(self, msg, cell, cell_index):
            shown.append((cell_index, msg["content"].get("data", {}).get("text/plain", "")))
            return super().process_message(msg, cell, cell_index)

    def sit_down_for_the_second_cell(cell, cell_index):
        client.kc.allow_stdin = cell_index == 1

    client = Recorder(notebook, kernel_name="python3", on_cell_start=sit_down_for_the_second_cell)
    unwatched, watched = (cell.outputs for cell in client.execute().cells)
    assert {cell for cell, text in shown if "counting" in text} == {1}
    assert [output.text for output in unwatched] == ["before\n"]
    assert "before" in str(watched) and "counting" not in str(watched)
