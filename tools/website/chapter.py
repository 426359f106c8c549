"""A stored notebook as a page in MyST Markdown."""

import json
import re
from base64 import b64decode
from dataclasses import dataclass
from html import escape
from pathlib import Path

from nncourse._support.save_hook import SLIDER_MARK
from nncourse.figures._kit.picture import Picture
from tools.course import read
from tools.website import BuildError
from tools.website.frames import save_frame
from tools.website.words import Words

# Right under a question, such a cell could only say that nothing is answered.
ONLY_A_CHECK = re.compile(r"\w+\.check\(.*\)")


@dataclass(frozen=True)
class Writer:
    words: Words
    pictures: Path  # the folder, on disk
    address: str  # the same folder, as the page reaches it

    def chapter(self, path, extras):
        blocks, is_asked = [], False
        for cell in read(path).cells:
            if cell.cell_type == "markdown":
                blocks.append(prose(cell.source))
                is_asked = False
            elif cell.cell_type == "code" and not (
                is_asked and ONLY_A_CHECK.fullmatch(cell.source)
            ):
                extra = extras[cell.id]
                if not _is_current(cell, extra):
                    raise BuildError(
                        f"The stored outputs are out of date. Run: python tools/notebook.py {path}"
                    )
                blocks += self.cell(cell, extra)
                is_asked = bool(extra.exercise or extra.tasks)
        return "\n\n".join(blocks)

    def cell(self, cell, extra):
        code = fenced("ipython3", cell.source)
        yield within('<div class="homework">', "</div>", code) if extra.exercise else code
        films = iter(extra.films)
        for output in cell.outputs:
            if _is_slider(output):
                yield raw(self.slider(next(films), cell.id))
            elif output.output_type == "stream":
                yield self.output({"text/plain": output.text}, {})
            else:
                yield self.output(output.data, output.metadata)
        if extra.exercise:
            yield from self.homework(extra)
        if extra.tasks:
            yield from self.practice(*extra.tasks)

    def output(self, data, metadata):
        if "image/png" in data:
            return self.piece(Picture(b64decode(data["image/png"]), metadata["image/png"]["alt"]))
        if "text/markdown" in data:
            return self.piece(data["text/markdown"])
        html = data.get("text/html") or f"<pre>{escape(data['text/plain'].rstrip())}</pre>"
        return raw(f'<div class="output">{html}</div>')

    def piece(self, piece):
        """A picture or a Markdown text that code has made. Its headings stay out of the menus."""
        if isinstance(piece, Picture):
            frame = save_frame(piece.png, piece.alt, self.pictures)
            return raw(f'<div class="picture">{self.image(frame)}</div>')
        text = re.sub(r"(?m)^#+ (.*)", r"**\1**", prose(piece))
        return within('<div class="output">', "</div>", text)

    def image(self, frame):
        width, height = frame.size
        return (
            f'<img loading="lazy" src="{self.address}{frame.file}" alt="{escape(frame.alt)}" '
            f'width="{width}" height="{height}">'
        )

    def slider(self, film, name):
        frames = json.dumps([[frame.file, frame.alt] for frame in film.frames], ensure_ascii=False)
        dials = "".join(self.dial(dial, f"{name}-{n}") for n, dial in enumerate(film.dials))
        return (
            f'<form class="slider picture" autocomplete="off" data-folder="{self.address}" '
            f'data-frames="{escape(frames)}">{dials}{self.image(film.first)}</form>'
        )

    def dial(self, dial, name):
        label, shown = escape(dial.label), escape(dial.options[dial.start])
        if dial.is_choice:
            choices = "".join(
                f'<label><input type="radio" name="{name}" value="{number}"'
                f"{' checked' if number == dial.start else ''}>{escape(option)}</label>"
                for number, option in enumerate(dial.options)
            )
            inputs = f'<span class="choices">{choices}</span>'
        else:
            back, forward = (w.format(control=label) for w in (self.words.back, self.words.forward))
            inputs = (
                f'<output>{shown}</output><span class="track">'
                f'<button type="button" value="-1" aria-label="{back}">‹</button>'
                f'<input type="range" name="{name}" max="{len(dial.options) - 1}" '
                f'value="{dial.start}" aria-label="{label}" aria-valuetext="{shown}">'
                f'<button type="button" value="1" aria-label="{forward}">›</button></span>'
            )
        return (
            f'<div class="dial" role="group" aria-label="{label}" '
            f'data-options="{escape(json.dumps(dial.options))}"><span>{label}</span>{inputs}</div>'
        )

    def homework(self, extra):
        for number, note in enumerate(extra.hints, start=1):
            hint = re.search(r"</b>(.*)</div>", note, re.DOTALL)[1]  # without its box and heading
            yield folded(self.words.hint.format(number=number), "hint", raw(f"<p>{hint}</p>"))
        check = f"nn.check({extra.exercise})"
        how = self.words.how_to_run.format(install="/docs/install.md", check=check)
        yield within('<div class="how-to-run">', "</div>", how)

    def practice(self, task, *more):
        yield self.solution(task)
        for number, other in enumerate(more, start=1):
            summary = self.words.problem.format(number=number, total=len(more))
            yield folded(
                summary, "problem", *map(self.piece, other.statement), self.solution(other)
            )

    def solution(self, task):
        return folded(self.words.solution, "solution", *map(self.piece, task.solution))


def _is_slider(output):
    return SLIDER_MARK in output.get("metadata", {})


def _is_current(cell, extra):
    """Whether the stored cell has the sliders, and sets the problem, that it did when run."""
    texts = [output.get("data", {}).get("text/markdown") for output in cell.outputs]
    same_task = not extra.tasks or extra.tasks[0].statement[0] in texts
    return same_task and sum(map(_is_slider, cell.outputs)) == len(extra.films)


def prose(markdown):
    r"""Jupyter lets a formula in a table hold | and \|. Other Markdown would end the cell there."""

    def spell_out(formula):
        return formula[0].replace(r"\|", r"\Vert ").replace("|", r"\vert ")

    return re.sub(r"(?m)^\|.*", lambda row: re.sub(r"\$[^$]+\$", spell_out, row[0]), markdown)


def fenced(kind, text):
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{kind}\n{text}\n{fence}"


def raw(html):
    return fenced("{raw} html", html)


def within(opening, closing, *blocks):
    return "\n\n".join([raw(opening), *blocks, raw(closing)])


def folded(summary, kind, *blocks):
    return within(f'<details class="{kind}"><summary>{summary}</summary>', "</details>", *blocks)
