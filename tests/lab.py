"""JupyterLab as a student meets it: started by `nncourse start`, and driven through a browser."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

# To test an installed copy, name the folder of its programs in this variable.
BIN = Path(os.environ.get("NNCOURSE_BIN", Path(sys.executable).parent))
PATIENCE = 120_000  # milliseconds
SETTINGS = {
    # Keep every cell in the page, not only those in view.
    "@jupyterlab/notebook-extension/tracker": '{"windowingMode": "none"}',
    "@jupyterlab/apputils-extension/notification": '{"fetchNews": "false"}',
}


@contextmanager
def running(program, arguments, home):
    """Run a program that starts JupyterLab, and give the address that it prints, with its token."""
    for plugin, settings in SETTINGS.items():
        path = home / f"lab/user-settings/{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(settings)
    own = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"], str(home))
    options = ["--no-browser", "--allow-root", "--expose-app-in-browser"]
    options.append("--LabApp.extension_manager=readonly")  # the default one goes online
    log = home / "server.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            [BIN / program, *arguments, *options],
            env=os.environ | own,
            stderr=output,
            cwd=home,
        )
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while not (found := re.search(rb"http://127\.0\.0\.1:\S+token=\w+", log.read_bytes())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_bytes()
            time.sleep(0.2)
        yield found[0].decode()
    finally:
        server.terminate()
        server.wait()


class Notebook:
    """The notebook in front, once its kernel is ready."""

    def __init__(self, page, address):
        self.page = page
        page.set_default_timeout(PATIENCE)
        page.goto(address)
        self.wait_for_kernel()
        self.panel = page.locator(".jp-NotebookPanel:visible:not([style*='visibility: hidden'])")
        self.pictures = self.panel.locator(".jp-OutputArea-output img")
        self.sliders = self.panel.locator(".jp-CodeCell", has=page.locator(".nncourse-slider"))
        self.handles = self.panel.locator(".noUi-handle:visible")

    def wait_for_kernel(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus === 'idle'"
        )

    def open(self, path):
        """Bring this notebook to the front, without starting a kernel for it."""
        self.command(
            "docmanager:open", path=path, kernelPreference={"shouldStart": False, "canStart": False}
        )

    def command(self, name, **arguments):
        """Do what the menu entry does, and wait until it is done."""
        script = "async call => { await jupyterapp.commands.execute(...call) }"
        self.page.evaluate(script, [name, arguments])

    def cell(self, text):
        return self.panel.locator(
            ".jp-CodeCell", has=self.page.locator(".cm-content", has_text=text)
        )

    def move_first_control(self, cell):
        """Move a control by one step, as a keyboard user would, and wait for the new picture."""
        picture = cell.locator(".jp-OutputArea-output img")
        before = picture.get_attribute("src")
        control = cell.locator(".noUi-handle, .widget-toggle-button:not(.mod-active)").first
        if "noUi-handle" in control.get_attribute("class"):
            at_end = control.get_attribute("aria-valuenow") == control.get_attribute(
                "aria-valuemax"
            )
            control.press("ArrowLeft" if at_end else "ArrowRight")
        else:
            control.click()
        expect(picture).not_to_have_attribute("src", before, timeout=PATIENCE)

    def answer(self, name, line):
        """Type over the last line of a homework cell, then run it and its check."""
        self.cell(f"def {name}(").locator(".cm-line").last.click()
        for key in ("End", "Shift+Home"):
            self.page.keyboard.press(key)
        self.page.keyboard.insert_text(line)
        self.command("notebook:run-cell-and-select-next")
        self.command("notebook:run-cell")

    def expect_feedback(self, name, text):
        output = self.cell(f"nn.check({name})").locator(".jp-OutputArea")
        expect(output).to_contain_text(text, timeout=PATIENCE)
