"""An editable Word report: headings, text, numbered tables and numbered figures."""

import io
import re
import zipfile
from pathlib import Path
from typing import Any

import docx
import pandas as pd
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH as ALIGN
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Emu, Mm, Pt

from nncourse._support.files import save_new
from nncourse._support.language import tr
from nncourse.lab.results import save_pictures

TEXT_WIDTH, TALLEST_FIGURE = Mm(166), Mm(125)
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Report:
    """An A4 document in a results folder, where its pictures are saved too, as `files`.

    It holds no date, so the same content always gives the same bytes.
    """

    def __init__(self, title: str, folder: Path, pictures: dict[str, Any]):
        self._folder, self._pictures = folder, pictures
        self.files = dict(zip(pictures, save_pictures(folder, **pictures)))
        self._document = document = docx.Document()
        self._tables = self._figures = 0
        page = document.sections[0]
        page.page_width, page.page_height = Mm(210), Mm(297)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(22)
        page.footer.paragraphs[0].alignment = ALIGN.CENTER
        page.footer.paragraphs[0]._p.append(_element("w:fldSimple", instr="PAGE"))
        about = document.core_properties
        about.title, about.author, about.comments = title, "", ""
        about.language = tr("en-US", "language of a document")
        _set_chinese_fonts(document.styles.element)
        document.styles["Caption"].paragraph_format.space_before = Pt(8)
        for name, size in [("Cell", 9), ("Small Cell", 7)]:
            style = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            style.font.size, layout = Pt(size), style.paragraph_format
            layout.alignment, layout.space_after, layout.line_spacing = ALIGN.CENTER, Pt(1), 1
            layout.keep_with_next = True  # a table stays on one page if it can
        document.add_heading(title, level=0)
        self.text(tr("Name: ____________________    Student number: ____________________"))

    def heading(self, title: str, level: int = 1) -> None:
        self._document.add_heading(title, level)

    def text(self, *sentences: str) -> None:
        """One paragraph."""
        spaced = (s if s.endswith("。") else f"{s} " for s in sentences if s)  # 。 has its own gap
        self._document.add_paragraph(_clean("".join(spaced).rstrip()))

    def leave_room(self, *titles: str) -> None:
        """Headings with nothing under them, for the student's own words."""
        for title in titles:
            self.heading(title)
            self.text()

    def table(self, table: pd.DataFrame, caption: str, columns_at_once: int | None = None) -> None:
        """The table and its index. With `columns_at_once`, in small type and in as many parts."""
        self._tables += 1
        words = tr(t"Table {self._tables}. {caption}")
        self._document.add_paragraph(
            _clean(words), "Caption"
        ).paragraph_format.keep_with_next = True
        step = columns_at_once or table.shape[1]
        for start in range(0, table.shape[1], step):
            self._grid(table.iloc[:, start : start + step], is_small=bool(columns_at_once))

    def _grid(self, table: pd.DataFrame, is_small: bool) -> None:
        rows = [[table.index.name or "", *table.columns], *table.itertuples(name=None)]
        grid = self._document.add_table(len(rows), len(rows[0]), "Light List Accent 1")
        style = self._document.styles["Small Cell" if is_small else "Cell"].style_id
        widths = _widths(rows)
        grid.autofit = False
        for column, width in zip(grid.columns, widths):
            column.width = width
        for row, values in zip(grid.rows, rows):
            for cell, value, width in zip(row.cells, values, widths):
                cell.width = width
                paragraph = cell.paragraphs[0]
                paragraph._p.style = style  # by id, since a look-up for each cell is slow
                paragraph.add_run(_clean(str(value)))
        grid.rows[0]._tr.get_or_add_trPr().append(_element("w:tblHeader"))  # on every page
        if is_small:
            margins = _element("w:tblCellMar")
            margins.extend(_element(side, w="20", type="dxa") for side in ("w:left", "w:right"))
            grid._tbl.tblPr.find(qn("w:tblLook")).addprevious(margins)
        self._document.add_paragraph().paragraph_format.space_after = Pt(0)

    def figure(self, name: str, caption: str) -> None:
        """The picture of this name, if there is one, as large as the page allows."""
        if name not in self._pictures:
            return
        self._figures += 1
        shape = self._document.add_picture(io.BytesIO(self.files[name].read_bytes()))
        scale = min(TEXT_WIDTH / shape.width, TALLEST_FIGURE / shape.height, 1)
        shape.width, shape.height = int(shape.width * scale), int(shape.height * scale)
        shape._inline.attrib.update({"distL": "0", "distR": "0"})  # or LibreOffice indents it
        shape._inline.docPr.set("descr", _clean(self._pictures[name].alt))
        layout = self._document.paragraphs[-1].paragraph_format
        layout.alignment, layout.keep_with_next, layout.space_after = ALIGN.CENTER, True, Pt(0)
        self._document.add_paragraph(_clean(tr(t"Figure {self._figures}. {caption}")), "Caption")

    def save(self) -> Path:
        """Write the report, replacing nothing. Returns the path of the file that holds it."""
        dated, undated = io.BytesIO(), io.BytesIO()
        self._document.save(dated)
        with zipfile.ZipFile(dated) as source, zipfile.ZipFile(undated, "w") as target:
            for name in source.namelist():
                target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
        return save_new(self._folder / "report.docx", undated.getvalue())


def _set_chinese_fonts(styles: Any) -> None:
    """Hei for headings and Song for text. An English report may hold Chinese names too."""
    for fonts in styles.iter(qn("w:rFonts")):
        theme = fonts.attrib.pop(qn("w:eastAsiaTheme"), "")  # which would be a Japanese font
        fonts.set(qn("w:eastAsia"), "SimHei" if theme == "majorEastAsia" else "SimSun")
    for language in styles.iter(qn("w:lang")):
        language.set(qn("w:eastAsia"), "zh-CN")


def _widths(rows: list) -> list[Emu]:
    """The page's width, shared among the columns by the length of their texts."""
    lengths = [4 + min(max(len(str(cell)) for cell in column), 24) for column in zip(*rows)]
    return [Emu(TEXT_WIDTH * length // sum(lengths)) for length in lengths]


def _clean(text: str) -> str:
    return NOT_IN_XML.sub("\ufffd", text)


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})
