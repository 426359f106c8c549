"""Bring the Chinese catalog in step with the package's texts: python -m tools.messages

New texts get an empty translation, and those that are gone are dropped.
"""

import ast
import re
from io import BytesIO

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from nncourse._support.language import catalog_file
from nncourse.homework.exercise import catalog as exercises
from tools.course import ROOT

SOURCES = sorted((ROOT / "nncourse").rglob("*.py"))
TEXT_ARGUMENTS = {"tr": 1, "mark": 1, "tr_plural": 2}


def key_of(node):
    """The catalog's key for a string or t-string in the source, or None for any other node."""
    if isinstance(node, ast.Constant):
        return node.value
    if not isinstance(node, ast.TemplateStr):
        return None
    fields = [part for part in node.values if isinstance(part, ast.Interpolation)]
    if not all(re.fullmatch(r"[\w.,()\[\] +*/-]{1,40}", field.str) for field in fields):
        raise ValueError(f"Give each field a name: {ast.unparse(node)}")
    if len(set(map(ast.dump, fields))) > len({field.str for field in fields}):
        raise ValueError(f"A field can have only one format: {ast.unparse(node)}")
    return "".join(
        part.value.replace("{", "{{").replace("}", "}}")
        if isinstance(part, ast.Constant)
        else "{" + part.str + "}"
        for part in node.values
    )


def marked_texts(source):
    """The key and the context of each call to tr, tr_plural and mark. A plural's key is a pair."""
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and (n := TEXT_ARGUMENTS.get(ast.unparse(call.func))):
            if isinstance(call.args[0], ast.JoinedStr):
                raise ValueError(f"Use a t-string, not an f-string: {ast.unparse(call)}")
            keys = tuple(map(key_of, call.args[:n]))
            context = [*call.args[n:], *(word.value for word in call.keywords)] if n == 1 else []
            if all(keys):
                yield keys if n == 2 else keys[0], context[0].value if context else None


def package_texts():
    """Every text of the package as (key, context, file)."""
    for path in SOURCES:
        for key, context in marked_texts(path.read_text(encoding="utf-8")):
            yield key, context, path.relative_to(ROOT).as_posix()
    for exercise in exercises().values():
        for key in exercise.texts():
            yield key, None, exercise.module.replace(".", "/") + ".py"


def read_catalog():
    return read_po(BytesIO(catalog_file("zh").read_bytes()))


def in_step(old):
    """A catalog of the package's texts, with the translations that the old one has for them."""
    new = Catalog("zh", project="nncourse", fuzzy=False, header_comment="# Model-translated.")
    new.version = new.msgid_bugs_address = new.last_translator = new.language_team = ""
    new.creation_date = new.revision_date = old.creation_date
    for key, context, file in package_texts():
        known = old.get(key, context)
        new.add(key, known.string if known else "", [(file, None)], context=context)
    return new


def save(catalog):
    with catalog_file("zh").open("wb") as file:
        write_po(file, catalog, width=0, sort_by_file=True)


if __name__ == "__main__":
    catalog = in_step(read_catalog())
    save(catalog)
    empty = [m for m in catalog if m.id and not (m.string[0] if m.pluralizable else m.string)]
    print(f"{catalog_file('zh')}: {len(catalog)} texts, {len(empty)} still to translate")
