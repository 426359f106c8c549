"""Where the course's files are, and copying them to a student's working folder."""

from pathlib import Path

from nncourse._support.files import write_new

PACKAGE = Path(__file__).parents[1]
# A wheel carries the notebooks inside the package. In a clone they lie beside it.
COURSE = PACKAGE / "course" if (PACKAGE / "course").is_dir() else PACKAGE.parent
FIRST_NOTEBOOK = "notebooks/00_start_here.ipynb"


def course_files() -> list[Path]:
    """The notebooks, their data and the manual that they link to, relative to COURSE."""
    files = [
        *COURSE.glob("notebooks/*.ipynb"),
        *COURSE.glob("data/[!.]*"),
        *COURSE.glob("docs/*.md"),
    ]
    return sorted(file.relative_to(COURSE) for file in files if file.is_file())


def copy_course(folder: Path) -> dict[Path, bool]:
    """Copy the files that the folder lacks. Tells for each whether it was copied."""
    return {file: write_new(folder / file, (COURSE / file).read_bytes()) for file in course_files()}
