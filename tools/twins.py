"""Compare the two editions of each chapter: python -m tools.twins [--stamp NOTEBOOK...]

Each Chinese cell holds a fingerprint of the English cell that it translates. After you bring a
Chinese notebook in step, --stamp renews its fingerprints.
"""

import argparse
import ast
import hashlib
import re
import sys
from collections import Counter
from pathlib import Path

import nbformat

from tools.course import NOTEBOOKS, read, twin

FORMULA = re.compile(r"\$\$.+?\$\$|\$[^$\n]+\$", re.DOTALL)
CHINESE = re.compile("[\u3000-\u303f\u4e00-\u9fff\uff00-\uffef]")
SET_LANGUAGE = "nn.set_language('zh')"


def fingerprint(cell):
    return hashlib.sha256(cell.source.encode()).hexdigest()[:12]


def formulas(markdown):
    """Each formula, without the words in it or the punctuation that ends it."""
    found = (re.sub(r"\\text\{[^{}]*\}|\s", "", formula) for formula in FORMULA.findall(markdown))
    return {formula.strip("$").rstrip(".,;") for formula in found}


def numbers(markdown):
    prose = re.sub(r"\]\([^)]*\)|1-NN", "", FORMULA.sub(" ", markdown))
    return set(re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?%?", prose))


class WithoutText(ast.NodeTransformer):
    """Takes the strings out of code, and keeps the plain ones in `texts`."""

    def __init__(self):
        self.texts = []

    def visit_Expr(self, node):
        return None if ast.unparse(node) == SET_LANGUAGE else self.generic_visit(node)

    def visit_JoinedStr(self, node):
        """A translation may reorder the fields and change their widths, but not their digits."""
        fields = [part for part in node.values if isinstance(part, ast.FormattedValue)]
        digits = [re.findall(r"\.\d.", ast.unparse(f.format_spec or ast.Pass())) for f in fields]
        values = [ast.unparse(WithoutText().visit(field.value)) for field in fields]
        return ast.Constant(str(sorted(zip(values, digits))))

    def visit_Constant(self, node):
        if not isinstance(node.value, str):
            return node
        self.texts.append(node.value.replace("../../", "../"))  # zh/ lies one folder deeper
        return ast.Constant("")


def code_faults(english, chinese):
    readers = WithoutText(), WithoutText()
    ours, theirs = (ast.dump(r.visit(ast.parse(s))) for r, s in zip(readers, (english, chinese)))
    if ours != theirs:
        yield "the code differs"
        return
    for original, text in zip(readers[0].texts, readers[1].texts):
        if text != original and not CHINESE.search(text):
            yield f"{text!r} is neither {original!r} nor Chinese"
        if Counter(re.findall(">>>.*", original)) != Counter(re.findall(">>>.*", text)):
            yield "the docstring's example differs"


def cell_faults(english, chinese):
    if chinese.metadata.get("translates") != fingerprint(english):
        yield "the English changed after its translation"
    if english.cell_type == "code":
        yield from code_faults(english.source, chinese.source)
        return
    for find in formulas, numbers:
        if unmatched := find(english.source) ^ find(chinese.source):
            yield f"{find.__name__} in one edition only: {'  '.join(sorted(unmatched))}"


def faults(english, chinese):
    """All that differs between two notebooks, apart from their words."""
    outlines = [[(cell.id, cell.cell_type) for cell in nb.cells] for nb in (english, chinese)]
    if outlines[0] != outlines[1]:
        return [f"the cells differ in order, or in {set(outlines[0]) ^ set(outlines[1])}"]
    pairs = zip(english.cells, chinese.cells)
    return [f"cell {a.id}: {fault}" for a, b in pairs for fault in cell_faults(a, b)]


def stamp(path):
    chinese, english = read(path), {cell.id: cell for cell in read(twin(path)).cells}
    for cell in chinese.cells:
        cell.metadata["translates"] = fingerprint(english[cell.id])
    nbformat.write(chinese, path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stamp", nargs="+", type=Path, default=[], metavar="NOTEBOOK")
    for path in parser.parse_args().stamp:
        stamp(path)
    found = [f"{p.name}: {fault}" for p in NOTEBOOKS for fault in faults(read(p), read(twin(p)))]
    sys.exit("\n".join(found) or None)
