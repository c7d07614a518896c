import io
import zipfile
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.encodings import decode_text
from halfsplit_engine.kit.spreadsheets import (
    guard_formula,
    read_table,
    read_tables,
    unguard_formula,
    write_csv,
)

HEADER = ["код", "вік", "примітка"]
ROWS = [["П-01", "7", "перша спроба"], ["П-02", "12", ""], ["П-03", "9", "працює лівою рукою"]]


def saved(book):
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def refusal(data, **options):
    with pytest.raises(Refused) as caught:
        read_table(data, **options)
    return caught.value


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_separator_encoding_title_and_empty_rows_change_nothing(separator, encoding):
    lines = [["Список учнів"], [], HEADER, ROWS[0], ["", "", ""], ROWS[1][:2], ROWS[2]]
    table = read_table("\r\n".join(map(separator.join, lines)).encode(encoding))
    assert table.header.cells == HEADER
    assert [row.cells for row in table.rows] == ROWS
    assert [row.number for row in table.rows] == [4, 6, 7]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_full_of_signs_is_not_garbled(encoding):
    text = '"\\(x^2\\)≥4?",x≤−2,x≠±2,{=\\=~#}'
    assert decode_text(text.encode(encoding)) == text


def test_decimal_commas_are_not_taken_for_separators():
    table = read_table(b"mean;sd\n1,5;2,5\n3,5;4,5\n")
    assert [row.cells for row in table.rows] == [["1,5", "2,5"], ["3,5", "4,5"]]


def test_an_unclosed_quotation_mark_names_its_row_and_swallows_nothing():
    assert "Row 3" in str(refusal(b'a,b\n1,2\n"3,4\n5,6\n'))


def test_a_workbook_reads_as_its_author_sees_it_and_marks_what_was_retyped():
    book = Workbook()
    book.active.append(list("abcdefgh"))
    book.active.append([1991, 0.1 + 0.2, 0.5, 0.5, 7, True, date(2024, 1, 2), 0.5])
    for cell, number_format in {"C2": "0%", "D2": "0.00", "E2": "000", "H2": "# ?/?"}.items():
        book.active[cell].number_format = number_format
    [row] = read_table(saved(book)).rows
    assert row.cells == ["1991", "0.3", "50%", "0.50", "007", "TRUE", "2024-01-02", "0.5"]
    assert row.retyped == {6, 7}


def test_each_visible_sheet_with_the_header_is_a_table():
    book = Workbook()
    book.active.append(["Read me first"])
    for name in ("one", "hidden", "two"):
        sheet = book.create_sheet(name)
        sheet.append(HEADER)
    book["hidden"].sheet_state = "hidden"
    tables = read_tables(saved(book), lambda cells: "код" in cells)
    assert [table.sheet for table in tables] == ["one", "two"]


def test_files_past_the_limits_or_of_another_kind_are_refused():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", bytes(51 * 2**20))
    assert refusal(packed.getvalue()).code == "file_too_large"
    assert refusal(packed.getvalue()[:100]).code == "damaged_file"
    assert refusal(b"a,b\n" + b"1,2\n" * 101, max_rows=100).code == "too_many_rows"
    assert refusal(b"").code == "no_header"
    assert refusal(bytes(range(256)) * 4).code == "not_text"


def with_rows(*rows_xml):
    """A workbook with a header and one row of values, and then these rows as they are stored."""
    book = Workbook()
    book.active.append(["a", "b"])
    book.active.append([1, 2])
    source, out = zipfile.ZipFile(io.BytesIO(saved(book))), io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            more = "".join(rows_xml).encode() + b"</sheetData>"
            archive.writestr(name, source.read(name).replace(b"</sheetData>", more))
    return out.getvalue()


@pytest.mark.parametrize("blank", ["\n", ",\r\n", " \t, \n", '"",""\n'])
def test_blank_lines_count_towards_the_limit_on_rows(blank):
    def table(blanks):
        return f"a,b\n1,2\n{blank * blanks}3,4\n".encode()

    assert [row.number for row in read_table(table(1000), max_rows=10).rows] == [2, 1003]
    refused = refusal(table(100_010), max_rows=10)
    assert refused.code == "too_many_empty_rows"
    assert "100,010 rows, counting the empty ones" in str(refused)


def test_the_million_blank_lines_that_a_spreadsheet_saves_below_a_table_are_passed_over():
    table = read_table(b"a;b\r\n1;2\r\n" + b";\r\n" * (2**20 - 2), max_rows=10)
    assert [row.cells for row in table.rows] == [["1", "2"]]


def test_a_workbook_counts_the_empty_rows_that_it_stores_but_not_the_gaps_between():
    assert len(read_table(with_rows('<row r="1048576" ht="12"/>'), max_rows=10).rows) == 1
    assert refusal(with_rows("<row/>" * 100_100), max_rows=10).code == "too_many_empty_rows"


def test_rows_longer_or_lower_than_any_spreadsheet_has_are_refused():
    assert refusal(with_rows('<row r="999999999"/>')).code == "damaged_file"
    assert refusal(with_rows("<row>", "<c/>" * 200_000, "</row>")).code == "damaged_file"
    assert refusal(b"a,b\n" + b"1,2\n" * 300 + b"1," * 600_000 + b"\n").code == "file_too_large"


def test_a_long_file_loses_no_row_and_no_line_of_a_cell():
    rows = [[str(number), f"first\nsecond {'x' * 100}"] for number in range(6000)]
    assert [row.cells for row in read_table(write_csv([["a", "b"], *rows])).rows] == rows


@given(st.text("'=+-@ \t1a.", max_size=5))
def test_guarded_text_is_no_formula_and_comes_back_whole(text):
    guarded = guard_formula(text)
    assert unguard_formula(guarded) == text
    if guarded.lstrip().startswith(tuple("=+-@")):
        float(guarded)


def test_written_text_is_guarded_and_numbers_are_not():
    assert write_csv([["=1+1", -1.5, None]]).decode("utf-8-sig") == '"\'=1+1",-1.5,""\r\n'
