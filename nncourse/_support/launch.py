"""Tell JupyterLab's options from ours, and run it. It is slow to import, so that waits for need."""

import os
from pathlib import Path

from nncourse._support.workspace import FIRST_NOTEBOOK

# The user's Jupyter configuration may point any of these away from the working folder.
FOLDER_SETTINGS = [
    "ServerApp.root_dir",
    "ServerApp.preferred_dir",
    "FileContentsManager.root_dir",
    "FileContentsManager.preferred_dir",
]


def loose_words(words: list[str]) -> list[int]:
    """Where the words stand that are neither an option nor its value, as 9000 is in --port 9000."""
    return [
        i
        for i, (before, word) in enumerate(zip(["", *words], words))
        if not word.startswith("-") and not _takes_value(before)
    ]


def _takes_value(word: str) -> bool:
    return word.startswith("-") and "=" not in word and word.lstrip("-") not in _lab_names("flags")


def refusal(lab_options: list[str]) -> str | None:
    """What is wrong with these options, if anything."""
    if extra := loose_words(lab_options):
        return f"Give one folder only. {lab_options[extra[0]]} is a second."
    for option in (word.partition("=")[0] for word in lab_options if word.startswith("-")):
        name = option.lstrip("-")
        if name in ("notebook-dir", *FOLDER_SETTINGS):
            return f"Leave out {option}, and name the folder itself: nncourse start FOLDER"
        if "." not in name and name not in {*_lab_names("flags"), *_lab_names("aliases")}:
            return f"JupyterLab has no option {option}. To list them, run: jupyter lab --help"
    return None


def _lab_names(kind: str) -> set[str]:
    from jupyter_server import serverapp
    from jupyterlab.labapp import LabApp

    return {*getattr(serverapp, kind), *getattr(LabApp, kind)}


def start_lab(folder: Path, lab_options: list[str]) -> None:
    """Run JupyterLab in the folder, with its own defaults: a token, and loopback only."""
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    here = [f"--{setting}={folder}" for setting in FOLDER_SETTINGS]
    LabApp.launch_instance(
        [f"--LabApp.default_url=/lab/tree/{FIRST_NOTEBOOK}", *here, *lab_options]
    )
