"""The whole site: run the chapters, write each edition, and only then touch the output folder."""

import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tools.course import ROOT
from tools.website import BuildError
from tools.website.book import PICTURES, build_edition
from tools.website.editions import find_editions
from tools.website.kernel import run_chapter

MANIFEST = ".site-files"  # what a build wrote, so that the next one removes nothing else
MATHJAX = {
    "mathjax": ["LICENSE", "startup.js", "core.js", "input/tex.js", "input/tex/**/*.js"]
    + ["output/chtml.js", "a11y/assistive-mml.js"],
    "@mathjax": ["*/chtml.js", "*/chtml/**/*.*"],
}


def build(out, chapters=None, course=ROOT):
    editions = find_editions(course, chapters)
    check_destination(out)
    with tempfile.TemporaryDirectory() as folder:
        scratch, site = Path(folder), Path(folder, "site")
        (site / PICTURES).mkdir(parents=True)
        (site / ".nojekyll").touch()  # or GitHub Pages would leave out _static
        fetch_mathjax(scratch / "npm", scratch / "static/mathjax")
        extras = run_chapters(editions, site / PICTURES)
        for edition in editions:
            build_edition(edition, editions, extras, site, scratch)
        megabytes = sum(file.stat().st_size for file in site.rglob("*")) / 1e6
        deliver(site, out)
    print(f"Built {megabytes:.0f} MB. Open {out / 'index.html'}")


def fetch_mathjax(scratch, to):
    """The locked release, without the parts that the pages never load."""
    npm = shutil.which("npm")
    if npm is None:
        raise BuildError("The site needs npm, which comes with Node.js, to fetch MathJax.")
    scratch.mkdir()
    for file in Path(__file__).parent.glob("package*.json"):
        shutil.copy(file, scratch)
    options = ["--prefer-offline", "--ignore-scripts", "--no-audit", "--loglevel=error"]
    if subprocess.run([npm, "ci", *options], cwd=scratch, stdout=subprocess.DEVNULL).returncode:
        raise BuildError("npm could not fetch MathJax. The first build needs the network.")
    for (package, patterns), folder in zip(MATHJAX.items(), [to, to / "fonts"]):
        top = scratch / "node_modules" / package
        for file in (file for pattern in patterns for file in top.glob(pattern)):
            (folder / file.relative_to(top)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / file.relative_to(top))


def run_chapters(editions, pictures):
    """The extras of each notebook. Each gets a process of its own, as it would get a kernel."""
    course, extras = editions[0].course, {}
    paths = sorted({path for e in editions for path in e.chapters.values()}, key=lambda p: p.name)
    os.environ["OMP_NUM_THREADS"] = "1"  # the processes already fill the cores
    os.environ["MPLBACKEND"] = "agg"  # so that plt.show() opens no window
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        runs = pool.map(run_chapter, paths, [course] * len(paths), [pictures] * len(paths))
        for path, run in zip(paths, runs):
            extras[path] = run
            frames = sum(len(film.frames) for extra in run.values() for film in extra.films)
            print(f"{path.relative_to(course)}: {frames} frames", flush=True)
    return extras


def check_destination(out):
    if out.exists() and not (out / MANIFEST).exists() and (out.is_file() or any(out.glob("[!.]*"))):
        raise BuildError(f"{out} is in use. Name a new or empty folder, or an earlier build.")


def deliver(site, out):
    """Replace the files of an earlier build, and keep any others, such as CNAME or .git."""
    earlier = (out / MANIFEST).read_text("utf-8").splitlines() if (out / MANIFEST).exists() else []
    for file in list(out.rglob("*")):
        if file.relative_to(out).as_posix() in earlier:
            file.unlink()
    names = sorted(file.relative_to(site).as_posix() for file in site.rglob("*") if file.is_file())
    out.mkdir(parents=True, exist_ok=True)
    (out / MANIFEST).write_text("\n".join(names), "utf-8")
    shutil.copytree(site, out, dirs_exist_ok=True)
