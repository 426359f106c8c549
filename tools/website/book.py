"""One edition: its pages are written as MyST Markdown, and Sphinx turns them into HTML."""

import shutil
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from tools.website import BuildError
from tools.website.chapter import Writer, fenced
from tools.website.editions import relink

THEME = Path(__file__).parent / "theme"
PICTURES = "pictures"
SETTINGS = {
    "extensions": [
        "myst_parser",
        "sphinx.ext.mathjax",
        "IPython.sphinxext.ipython_console_highlighting",
        "tools.website.search",
    ],
    "myst_enable_extensions": ["dollarmath"],
    "myst_dmath_double_inline": True,
    "myst_heading_anchors": 4,
    "smartquotes": False,
    "highlight_language": "none",
    "templates_path": [str(THEME / "templates")],
    "html_theme": "furo",
    "html_static_path": [str(THEME / "static")],
    "html_favicon": str(THEME / "static/icon.svg"),
    "html_css_files": ["site.css"],
    "html_js_files": ["slider.js"],
    "html_copy_source": False,
    "html_use_index": False,
    "html_show_copyright": False,
    "html_search_language": "mixed",
    "html_show_search_summary": False,  # it fetches pages, which a browser refuses to do from disk
    "mathjax_config_path": str(THEME / "mathjax.js"),
    "mathjax_path": "mathjax/startup.js",
}


def build_edition(edition, editions, extras, site, scratch):
    """`extras` has those of each notebook, under its path."""
    source, out = scratch / edition.language, site / edition.folder
    for page, path in edition.sources.items():
        if page in edition.chapters:
            writer = Writer(edition.words, site / PICTURES, f"{edition.to_top(page)}{PICTURES}/")
            text = writer.chapter(path, extras[path])
            _copy(path, out / f"{page}.ipynb")
        else:
            text = path.read_text(encoding="utf-8")
        text, files = relink(text, page, edition)
        for file in files:
            _copy(edition.course / file, source / file)
        (source / page).parent.mkdir(parents=True, exist_ok=True)
        menu = _menu(edition, text) if page == "index" else ""
        (source / f"{page}.md").write_text(f"{text}\n\n{menu}", encoding="utf-8")
    shutil.copytree(THEME / "locales", source / "locales")
    _run_sphinx(edition, editions, source, out, scratch / "static")


def _copy(file, to):
    to.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, to)


def _menu(edition, readme):
    """The chapters, and then the manual in the order in which the README last names its pages."""
    manual = [page for page in edition.sources if page not in ["index", *edition.chapters]]
    manual.sort(key=lambda page: readme.rfind(f"(/{page}.md") % (len(readme) + 1))  # or at the end
    parts = {edition.words.chapters: edition.chapters, edition.words.manual: manual}
    return "\n\n".join(
        fenced("{toctree}", "\n".join([":hidden:", f":caption: {caption}", "", *pages]))
        for caption, pages in parts.items()
    )


def _run_sphinx(edition, editions, source, out, static):
    settings = SETTINGS | {
        "language": edition.words.locale,
        "project": edition.words.title,
        "html_title": edition.words.title,
        "html_static_path": [*SETTINGS["html_static_path"], str(static)],
    }

    def add_context(_app, _page, _template, context, _doctree):
        context |= {"edition": edition, "others": [e for e in editions if e is not edition]}

    with docutils_namespace():
        sphinx = Sphinx(
            source, None, out, source / "_trees", "html", settings, status=None, warningiserror=True
        )
        sphinx.connect("html-page-context", add_context)
        sphinx.build()
    if sphinx.statuscode:
        raise BuildError("Mend what Sphinx reported above. Each NAME.md stands for its source.")
