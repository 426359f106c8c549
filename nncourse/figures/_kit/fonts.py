"""Find a font for labels that matplotlib's own cannot draw, such as Chinese ones."""

import logging
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.text import Text

from nncourse._support.language import tr

DEFAULT_FAMILY = "DejaVu Sans"
# Sans fonts for Simplified Chinese, the best first. A Japanese font has only some characters.
PREFERRED = (
    "Microsoft YaHei",
    "Hiragino Sans GB",
    "PingFang SC",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "WenQuanYi Micro Hei",
    "Noto Sans SC",
    "DengXian",
    "SimHei",
)


def choose_fonts(artists: Iterable[Artist]) -> None:
    """Give each text in the artists the best fonts that have its characters."""
    for artist in artists:
        for text in artist.findobj(Text):
            needed = set(map(_family_with, set(text.get_text()) - _default_characters()))
            if None in needed:
                _ask_for_a_font()
            if needed - {None}:  # a text that holds a formula uses only the first family
                text.set_fontfamily([*filter(needed.__contains__, _families()), DEFAULT_FAMILY])


@cache
def _default_characters() -> frozenset[str]:
    font = font_manager.get_font(font_manager.findfont(DEFAULT_FAMILY))
    return frozenset(map(chr, font.get_charmap())) | {"\n"}


@cache
def _family_with(character: str) -> str | None:
    return next((name for name, path in _families().items() if _has(path, character)), None)


@cache
def _families() -> dict[str, str]:
    """The system's font families, each with one of its files, the best for Chinese first."""
    manager, installed = font_manager.fontManager, set(font_manager.findSystemFonts())
    # matplotlib's stored list lacks any font installed after its first run.
    for path in installed - {font.fname for font in manager.ttflist}:
        with suppress(RuntimeError, OSError, ValueError):  # FreeType cannot scale or open it
            manager.addfont(path)
    files = {
        font.name: font.fname
        for font in manager.ttflist
        if font.fname in installed and "LastResort" not in font.fname
    }
    others = sorted(files, key=lambda name: (not _has(files[name], "这"), name))
    return {name: files[name] for name in [*PREFERRED, *others] if name in files}


def _has(path: str, character: str) -> bool:
    with suppress(RuntimeError, OSError):
        return bool(font_manager.get_font(path).get_char_index(ord(character)))
    return False


@cache
def _ask_for_a_font() -> None:
    """Say it once, in place of matplotlib's warning for every character."""
    warnings.filterwarnings("ignore", "Glyph .* missing from")
    logging.getLogger("matplotlib.mathtext").setLevel(logging.ERROR)
    logging.getLogger(__name__).warning(
        tr(
            "Some characters show as boxes, because no installed font has them. "
            "For Chinese, install a font and then restart the kernel.\n"
            "  Windows: in Settings > Optional features, "
            "add Chinese (Simplified) Supplemental Fonts\n"
            "  macOS: brew install --cask font-noto-sans-cjk-sc\n"
            "  Linux: sudo apt install fonts-wqy-microhei, or your system's Noto Sans CJK package"
        )
    )
