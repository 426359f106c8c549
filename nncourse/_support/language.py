"""The language of all that the package tells a reader, through a gettext catalog."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from string import Formatter
from string.templatelib import Template, convert
from unicodedata import east_asian_width

LANGUAGES = ("en", "zh")
_chosen = "en"


def set_language(language: str) -> None:
    """Choose "zh" (Simplified Chinese) or "en" (English) for figures, verdicts and messages.

    It starts as English, whatever the computer's own language is.
    """
    global _chosen
    if language not in LANGUAGES:
        raise ValueError(tr(t'There is no language {language!r}. Choose "en" or "zh".'))
    _chosen = language


def get_language() -> str:
    return _chosen


def tr(text: Template | str, context: str | None = None) -> str:
    """A whole sentence, or a label, in the chosen language. A t-string's fields are filled in.

    `context` tells apart two uses of the same English words.

    >>> share = 1 / 3
    >>> tr(t"The error rate is {share:.1%}.")
    'The error rate is 33.3%.'
    """
    catalog, key = _catalog(_chosen), _key(text) if isinstance(text, Template) else text
    found = catalog.pgettext(context, key) if context else key and catalog.gettext(key)
    return _filled(found, text) if isinstance(text, Template) else found


def tr_plural(one: Template, many: Template, count: int) -> str:
    """The same, for a sentence whose wording depends on a count."""
    return _filled(_catalog(_chosen).ngettext(_key(one), _key(many), int(count)), one + many)


def joined(*sentences: str) -> str:
    """Translated sentences as one text. Chinese needs no space after its full stop."""
    return " ".join(filter(None, sentences)).replace("。 ", "。")


def labeled(name: str, value: str) -> str:
    return tr(t"{name}: {value}")


def mark(text: str) -> str:
    """Enter a constant in the catalog. Pass it to `tr` when it is shown, not at import."""
    return text


def columns(text: str) -> int:
    """How wide the text is in print. A Chinese character takes two columns."""
    return sum(1 + (east_asian_width(character) in "WF") for character in text)


def catalog_file(language: str) -> Path:
    return Path(__file__).parent / "locale" / language / "LC_MESSAGES" / "nncourse.po"


@cache
def _catalog(language: str) -> NullTranslations:
    if language == "en":
        return NullTranslations()
    from babel.messages import mofile, pofile  # compiled here, so a clone needs no build step

    compiled = BytesIO()
    mofile.write_mo(compiled, pofile.read_po(BytesIO(catalog_file(language).read_bytes())))
    return GNUTranslations(BytesIO(compiled.getvalue()))


def _key(text: Template) -> str:
    """The catalog's form of a t-string: each field as {expression}, and other braces doubled."""
    return "".join(
        part.replace("{", "{{").replace("}", "}}")
        if isinstance(part, str)
        else "{" + part.expression + "}"
        for part in text
    )


def _filled(sentence: str, text: Template) -> str:
    values = {
        field.expression: format(convert(field.value, field.conversion), field.format_spec)
        for field in text.interpolations
    }
    pieces = Formatter().parse(sentence)
    return "".join(words + (values[name] if name else "") for words, name, *_ in pieces)
