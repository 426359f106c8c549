"""Find a font for labels that matplotlib's own cannot draw, such as Chinese ones."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.text import Text

DEFAULT_FAMILY = "DejaVu Sans"


def choose_fonts(artists: Iterable[Artist]) -> None:
    """Give each text in the artists a font that has its characters, if the system has one."""
    for artist in artists:
        for text in artist.findobj(Text):
            missing = frozenset(map(ord, text.get_text())) - _default_characters()
            if missing and (family := _family_with(missing)):
                text.set_fontfamily([family, DEFAULT_FAMILY])  # formulas use only the first


@cache
def _default_characters() -> frozenset[int]:
    font = font_manager.get_font(font_manager.findfont(DEFAULT_FAMILY))
    return frozenset(font.get_charmap()) | {ord("\n")}


@cache
def _family_with(characters: frozenset[int]) -> str | None:
    # Ask the system: matplotlib's stored list lacks any font installed after its first run.
    for path in sorted(font_manager.findSystemFonts(), key=lambda path: ("Bold" in path, path)):
        with suppress(RuntimeError, OSError):  # a file that FreeType cannot scale or open
            font = font_manager.get_font(path)
            if "LastResort" not in path and all(map(font.get_char_index, characters)):
                font_manager.fontManager.addfont(path)
                return font.family_name
    return None
