"""The site's own words. Those of the theme are in theme/locales."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    locale: str
    language: str
    title: str
    chapters: str
    manual: str
    download: str
    stored: str
    hint: str
    how_to_run: str  # Markdown
    problem: str
    solution: str
    back: str
    forward: str


ENGLISH = Words(
    locale="en",
    language="English",
    title="Nearest-neighbor methods",
    chapters="Chapters",
    manual="Manual",
    download="Download this notebook",
    stored="Sliders work here. Running code and checking answers need the notebook.",
    hint="Hint {number}",
    how_to_run=(
        "To have your answer checked, [install the course]({install}) and open this chapter in "
        "JupyterLab. Write your code in the cell above, run it, and then run `{check}`."
    ),
    problem="Another problem ({number} of {total})",
    solution="Worked solution",
    back="{control}: one step back",
    forward="{control}: one step forward",
)
CHINESE = Words(
    locale="zh_CN",
    language="中文",
    title="近邻法",
    chapters="章节",
    manual="使用手册",
    download="下载本章笔记本",
    stored="本页的滑块可直接拖动；运行代码和检查答案则需使用笔记本。",
    hint="提示 {number}",
    how_to_run=(
        "要检查答案，请先[安装本课程]({install})，并在 JupyterLab 中打开本章。"
        "在上面的单元格中写好代码并运行，再运行 `{check}`。"
    ),
    problem="再练一题（第 {number} 题，共 {total} 题）",
    solution="解答",
    back="{control}：后退一步",
    forward="{control}：前进一步",
)
WORDS = {"en": ENGLISH, "zh": CHINESE}
