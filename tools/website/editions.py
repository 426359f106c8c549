"""Which pages the site has in each language, and where their links lead.

A page has the same name in every edition, such as "docs/install". Where it has no translation,
the Chinese edition carries the English text, so that its reader keeps the Chinese menus.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from tools.website import BuildError
from tools.website.words import WORDS

LINK = re.compile(r"(?P<image>!?)\[(?P<text>[^\[\]]*)\]\((?P<file>[^\s():#]+)(?P<anchor>#\S*?)?\)")


@dataclass(frozen=True)
class Edition:
    course: Path
    language: str
    sources: dict[str, Path]  # the file behind each page

    @property
    def words(self):
        return WORDS[self.language]

    @property
    def folder(self):
        return "" if self.language == "en" else self.language

    @property
    def chapters(self):
        return {page: path for page, path in self.sources.items() if path.suffix == ".ipynb"}

    def to_top(self, page):
        """The way from one of its pages to the top folder of the whole site."""
        return "../" * (len(Path(self.folder, page).parts) - 1)

    def address_in(self, other, page):
        """The way from one of its pages to the same page in another edition."""
        page_there = page if page in other.sources else "index"
        return self.to_top(page) + Path(other.folder, f"{page_there}.html").as_posix()


def find_editions(course, numbers=None):
    """The editions that the course has, with all their chapters or only those of these numbers."""
    notebooks = {
        int(path.name.partition("_")[0]): path
        for path in sorted(course.glob("notebooks/[0-9]*.ipynb"))
    }
    if unknown := set(numbers or []) - set(notebooks):
        raise BuildError(f"There is no chapter {min(unknown)}. Choose from {list(notebooks)}.")
    files = [
        course / "README.md",
        *(path for number, path in notebooks.items() if not numbers or number in numbers),
        *sorted(course.glob("docs/*.md")),
        *course.glob("data/*.md"),
        *course.glob("CHANGELOG.md"),
    ]
    english = {page_name(file.relative_to(course)): file for file in files}
    editions = [Edition(course, "en", english)]
    if any(course.glob("notebooks/zh/*.ipynb")):
        editions.append(Edition(course, "zh", {n: _in_chinese(f) for n, f in english.items()}))
    return editions


def _in_chinese(file):
    twins = file.parent / "zh" / file.name, file.with_suffix(f".zh{file.suffix}")
    return next((twin for twin in twins if twin.exists()), file)


def page_name(file):
    """The page that shows this file, whose path is relative to the course."""
    name = "/".join(part for part in file.with_suffix("").parts if part != "zh").removesuffix(".zh")
    return "index" if name == "README" else name


def relink(markdown, page, edition):
    """The page's text with links that suit the site, and the plain files that it refers to.

    A link stays within the edition. One to the page's own twin is dropped, since every page has
    a language switch. A link to a missing file is left for Sphinx to report.
    """
    source, files = edition.sources[page], set()

    def rewrite(link):
        target = Path(os.path.normpath(source.parent / unquote(link["file"])))
        if not target.exists() or not target.is_relative_to(edition.course):
            return link[0]
        file = target.relative_to(edition.course)
        name = page_name(file)
        if name == page and target != source:
            return ""
        if name in edition.sources:
            # A translation has other headings than the page that the anchor was written for.
            anchor = link["anchor"] if target == edition.sources[name] else None
            return f"[{link['text']}](/{name}.md{anchor or ''})"
        if target.is_dir() or target.suffix in {".ipynb", ".md"}:  # not a page of this build
            return link["text"]
        files.add(file)
        return f"{link['image']}[{link['text']}](/{file.as_posix()})"

    return LINK.sub(rewrite, markdown), files
