"""Where the course's files are, and copying them to a student's working folder."""

from contextlib import suppress
from pathlib import Path

from nncourse._support.editions.originals import RECORDS, Original, remember, write_whole
from nncourse._support.files import write_new
from nncourse._support.language import LANGUAGES

PACKAGE = Path(__file__).parents[1]
# A wheel carries the notebooks inside the package. In a clone they lie beside it.
COURSE = PACKAGE / "course" if (PACKAGE / "course").is_dir() else PACKAGE.parent
FIRST_NOTEBOOK = "notebooks/00_start_here.ipynb"
BACKUPS = "backups"
CHINESE = "zh"  # in notebooks/, the folder of the same chapters in Chinese
LANGUAGE_RECORD = Path(RECORDS, "language")


def course_files() -> list[Path]:
    """The notebooks, their data and the manual that they link to, relative to COURSE."""
    files = [
        *COURSE.glob("notebooks/*.ipynb"),
        *COURSE.glob(f"notebooks/{CHINESE}/*.ipynb"),
        *COURSE.glob("data/[!.]*"),
        *COURSE.glob("docs/*.md"),
        *COURSE.glob(f"docs/{CHINESE}/*.md"),
    ]
    return sorted(file.relative_to(COURSE) for file in files if file.is_file())


def course_contents() -> dict[Path, bytes]:
    return {file: (COURSE / file).read_bytes() for file in course_files()}


def in_english(file: Path) -> Path:
    """Where the English edition of this file lies. That is its own path, unless it is Chinese."""
    return file.parent.with_name(file.name) if file.parent.name == CHINESE else file


def in_language(file: Path, language: str) -> Path:
    """Where this English chapter lies in that language's edition."""
    return file.parent / CHINESE / file.name if language == CHINESE else file


def remember_language(folder: Path, language: str) -> None:
    write_whole(folder / LANGUAGE_RECORD, language.encode())


def remembered_language(path: Path) -> str | None:
    """The language chosen for the working folder that this path is, or lies in."""
    for folder in (path, *path.parents):
        with suppress(OSError, ValueError):  # a damaged record is as good as none
            if (language := (folder / LANGUAGE_RECORD).read_text("ascii").strip()) in LANGUAGES:
                return language
    return None


def is_the_source(folder: Path) -> bool:
    """Whether this is the clone that the course is copied from."""
    return folder.resolve() == COURSE.resolve()


def is_working_folder(folder: Path) -> bool:
    chapters = (file for file in course_files() if file.suffix == ".ipynb")
    return any((folder / sign).exists() for sign in [Path(RECORDS), *chapters])


def copy_course(folder: Path) -> dict[Path, bool]:
    """Copy the files that the folder lacks. Tells for each whether it was copied."""
    copied = {}
    for file, content in course_contents().items():
        copied[file] = write_new(folder / file, content)
        if copied[file]:
            remember(folder, Original.of(file, content))
    return copied
