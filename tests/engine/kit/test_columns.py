import io
from datetime import date

import pytest
from openpyxl import Workbook

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.cell_types import as_written, decimal, tidy_name
from halfsplit_engine.kit.columns import CellRefused, Column, Columns
from halfsplit_engine.kit.spreadsheets import read_table

CODE = Column("code", ["code", "participant code"], tidy_name, required=True, as_typed=True)
MEAN = Column("mean", ["mean", "media età"], decimal, required=True)
NOTE = Column("note", ["note"], as_written)


def with_a_date():
    book, file = Workbook(), io.BytesIO()
    for row in (["code", "mean"], [date(2024, 1, 2), 1]):
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def columns(**options):
    return Columns(CODE, MEAN, NOTE, code="bad_table", **options)


def values(data, **options):
    [sheet] = columns(**options).read(data)
    return [(record[CODE], record[MEAN], record[NOTE]) for record in sheet.records()]


@pytest.mark.parametrize(
    "header",
    [
        "code;mean",
        "CODE:;Mean*",
        "participant.code;media_eta\u0300",
        "ParticipantCode;mean",
    ],
)
def test_synonyms_case_and_separators_change_nothing(header):
    text = f"A title\n{header}\n'=A;1,5\n{header}\nB;\u22122\n"
    assert values(text.encode()) == [("=A", 1.5, ""), ("B", -2, "")]


def test_signs_change_a_heading_unless_they_are_declared_as_asides():
    data = b"code,code #,mean (%)\nA,7,50\n"
    assert values(data, asides=r"\(.*\)") == [("A", 50, "")]
    with pytest.raises(Refused, match="the headings “code” and “mean”"):
        values(data)


def test_two_headings_for_one_column_are_refused_or_settled_as_declared():
    data = b"\nparticipant code,mean,Code\nleft,1,right\n"
    assert values(data, repeats="leftmost")[0][0] == "left"
    assert values(data, repeats="earliest")[0][0] == "right"
    with pytest.raises(Refused, match="Row 2: columns 1 and 3, “participant code” and “Code”"):
        values(data)


@pytest.mark.parametrize(
    ("data", "message", "fault"),
    [
        (
            b"code,Mean\nA,1\n\nB,many",
            "Row 4, column Mean: 'many' is not a number",
            "not_a_number",
        ),
        (
            b"code,mean\nA,",
            "Row 2, column mean: it is empty, and must be a number",
            "not_a_number",
        ),
        (with_a_date(), "Format it as text", "retyped"),
    ],
    ids=["wrong", "empty", "retyped"],
)
def test_a_bad_cell_is_refused_with_its_row_its_heading_and_the_cause(data, message, fault):
    with pytest.raises(CellRefused, match=message) as caught:
        values(data)
    assert (caught.value.code, caught.value.fault) == ("bad_table", fault)


def test_columns_that_are_not_read_are_named():
    [sheet] = columns().read(b"code,,,name,mean\nA,x,,,1\n")
    assert sheet.unread() == {1: "#2", 3: "name"}


def test_a_header_found_by_its_shape_must_still_have_the_required_columns():
    with pytest.raises(Refused, match="Row 1: the header needs a column `mean`"):
        columns().match(read_table(b"code,note\nA,b\n"))
