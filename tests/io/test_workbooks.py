import re
import zipfile

import pandas as pd
import pytest
import xlsxwriter
import xlwt

import fsrank
from fsrank.errors import InputError

ONE = 'office:value-type="float" office:value="1"'


def filled(sheet, rows):
    for at, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(at, column, cell)
    return sheet


def rewrite(path, member, change):
    with zipfile.ZipFile(path) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    contents[member] = change(contents[member].decode())
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


def open_document(path, rows, n_rows, n_columns, value=""):
    """The rows, and a block of equal cells below them."""
    pd.DataFrame(rows).to_excel(path, header=False, index=False, engine="odf")
    block = (
        f'<table:table-row table:number-rows-repeated="{n_rows}"><table:table-cell '
        f'table:number-columns-repeated="{n_columns}" {value}/></table:table-row></table:table>'
    )
    return rewrite(path, "content.xml", lambda text: text.replace("</table:table>", block))


def test_an_old_excel_file(study, tmp_path):
    book = xlwt.Workbook()
    sheet = filled(book.add_sheet("data"), study.in_columns())
    book.save(tmp_path / "a.xls")
    study.check(fsrank.read(tmp_path / "a.xls"))
    sheet.write(65535, 255, 1)
    book.save(tmp_path / "a.xls")
    with pytest.raises(InputError, match="stray value"):
        fsrank.read(tmp_path / "a.xls")


def test_formatted_empty_cells_do_not_count(study, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = filled(book.add_worksheet(), study.in_rows())
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))
    study.check(fsrank.read(tmp_path / "a.xlsx"))
    study.check(fsrank.read(open_document(tmp_path / "a.ods", study.in_rows(), 1_048_000, 16_384)))


@pytest.mark.parametrize("stated", ["", '<dimension ref="A1:B2"/>'])
@pytest.mark.parametrize("far", [["XFD1048576"], ["XFD1", "A1048576"]])
def test_a_stray_value_is_refused_whatever_size_is_stated(study, tmp_path, stated, far):
    path = tmp_path / "a.xlsx"
    with xlsxwriter.Workbook(path) as book:
        sheet = filled(book.add_worksheet(), study.in_rows())
        for cell in far:
            sheet.write(cell, 1)
    rewrite(path, "xl/worksheets/sheet1.xml", lambda text: re.sub("<dimension.*?>", stated, text))
    with pytest.raises(InputError, match="stray value"):
        fsrank.read(path)


def test_repeated_cells_count_in_full(study, tmp_path):
    with pytest.raises(InputError, match="limit"):
        fsrank.read(open_document(tmp_path / "a.ods", study.in_rows(), 9000, 9000, ONE))
