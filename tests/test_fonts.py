"""The choice of a font, on systems that have other fonts than this one."""

import logging
from functools import cache

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib.tables._g_l_y_f import Glyph
from matplotlib import font_manager

from nncourse.figures._kit import fonts
from nncourse.figures._kit.picture import Picture
from nncourse.figures._kit.style import new_figure

pytestmark = pytest.mark.filterwarnings("error")  # matplotlib warns of each missing character


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Start from a system with no fonts, and add blank ones with the given characters."""
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: map(str, tmp_path.iterdir()))
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [*font_manager.fontManager.ttflist])
    for name in "_families", "_family_with", "_ask_for_a_font":
        monkeypatch.setattr(fonts, name, cache(getattr(fonts, name).__wrapped__))
    (tmp_path / "damaged.ttf").write_text("not a font")

    def add(family, characters):
        font, glyphs = FontBuilder(1000), [".notdef", "blank"]
        font.setupGlyphOrder(glyphs)
        font.setupCharacterMap(dict.fromkeys(map(ord, characters), "blank"))
        font.setupGlyf(dict.fromkeys(glyphs, Glyph()))
        font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
        font.setupHorizontalHeader()
        font.setupNameTable({"familyName": family, "styleName": "Regular"})
        font.save(tmp_path / f"{family}.ttf")

    yield add
    logging.getLogger("matplotlib.mathtext").setLevel(logging.NOTSET)


@pytest.mark.parametrize(
    "chinese, best",
    [(["FangSong", "Microsoft YaHei", "SimHei"], "Microsoft YaHei"), (["SimSun"], "SimSun")],
)
def test_the_best_chinese_font_serves_the_whole_figure(install, chinese, best):
    install("MS Gothic", "本の")
    for family in chinese:
        install(family, "这样本")
    figure, ax = new_figure()
    texts = [ax.text(0, 0, words) for words in ("本", "样本 $x_1$", "の样本", "plain")]
    fonts.choose_fonts([figure])
    assert [text.get_fontfamily()[:-1] for text in texts] == [
        [best],
        [best],
        [best, "MS Gothic"],
        [],
    ]


def test_without_a_chinese_font_one_message_says_what_to_install(install, caplog):
    for title in "样本", "错误率 $P^*$":
        figure, ax = new_figure()
        ax.set(title=title, xlabel="长度")
        Picture.of(figure, "")
    [message] = caplog.messages
    assert all(system in message for system in ("Windows", "macOS", "Linux"))
