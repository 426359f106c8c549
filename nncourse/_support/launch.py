"""Tell JupyterLab's options from ours, and run it. It is slow to import, so that waits for need."""

import os
from pathlib import Path

from nncourse._support.editions.originals import RECORDS, write_whole
from nncourse._support.files import write_new
from nncourse._support.language import get_language, tr
from nncourse._support.workspace import CHINESE, FIRST_NOTEBOOK, in_language

# The user's Jupyter configuration may point any of these away from the working folder.
FOLDER_SETTINGS = [
    "ServerApp.root_dir",
    "ServerApp.preferred_dir",
    "FileContentsManager.root_dir",
    "FileContentsManager.preferred_dir",
]
LANGUAGE_SETTING = "@jupyterlab/translation-extension/plugin.jupyterlab-settings"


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
        return tr(t"Give one folder only. {lab_options[extra[0]]} is a second.")
    for option in (word.partition("=")[0] for word in lab_options if word.startswith("-")):
        name = option.lstrip("-")
        if name in ("notebook-dir", *FOLDER_SETTINGS):
            return tr(t"Leave out {option}, and name the folder itself: nncourse start FOLDER")
        if "." not in name and name not in {*_lab_names("flags"), *_lab_names("aliases")}:
            return tr(t"JupyterLab has no option {option}. To list them, run: jupyter lab --help")
    return None


def _lab_names(kind: str) -> set[str]:
    from jupyter_server import serverapp
    from jupyterlab.labapp import LabApp

    return {*getattr(serverapp, kind), *getattr(LabApp, kind)}


def start_lab(folder: Path, lab_options: list[str]) -> None:
    """Run JupyterLab in the folder, with its own defaults: a token, and loopback only."""
    from jupyterlab.labapp import LabApp

    os.chdir(folder)
    first = in_language(Path(FIRST_NOTEBOOK), get_language()).as_posix()
    ours = {"LabApp.default_url": f"/lab/tree/{first}"} | dict.fromkeys(
        FOLDER_SETTINGS, str(folder)
    )
    if get_language() == CHINESE:
        ours["LabApp.user_settings_dir"] = str(_settings_with_chinese_menus(folder))
    LabApp.launch_instance([*(f"--{name}={value}" for name, value in ours.items()), *lab_options])


def _settings_with_chinese_menus(folder: Path) -> Path:
    """A copy of the user's settings for this folder alone, so that no other JupyterLab changes."""
    from jupyterlab.commands import get_user_settings_dir

    theirs, copy = Path(get_user_settings_dir()), folder / RECORDS / "lab-settings"
    for file in theirs.rglob("*.jupyterlab-settings"):
        write_new(copy / file.relative_to(theirs), file.read_bytes())
    write_whole(copy / LANGUAGE_SETTING, b'{"locale": "zh_CN"}')
    return copy
