import datetime

import pytest
from openpyxl import Workbook

from halfsplit_api.analysis.norms.table_file import TEMPLATE, read
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.kit.spreadsheets import write_xlsx

LIMITS = (0, 35)
CLEAN = ",".join(TEMPLATE[0]) + "\n20,39,0,8,21.5,4.25,1200\n20,39,9,40,24,4,55\n"


def problems(text):
    preview = read(text.encode(), LIMITS)
    assert bool(preview.bands) != any(each.blocks for each in preview.problems)
    return [(each.row, each.code, each.value) for each in preview.problems]


@pytest.mark.parametrize(
    "data",
    [
        "Tabella 2\n\nEtà (anni);Scolarità;Media;DS;N\n"
        "20–39;<=8;21,5;4,25;1.200\n\n20 - 39;9+;24,0;4;55\n".encode(),
        b"N\tM\tS.D.\tMin age\tMax age\tEducation\n"
        b"1 200\t21.5\t4.25\t20.0\t39\t<9\n55\t24\t4\t20\t39\t>8\n",
        write_xlsx([*TEMPLATE, [20, 39, 0, 8, 21.5, 4.25, 1200], [20, 39, 9, 40, 24, 4, 55]]),
    ],
    ids=["italian", "typed", "template"],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(data):
    clean = read(CLEAN.encode(), LIMITS)
    assert [(band.schooling, band.sd, band.n) for band in clean.bands] == [
        ((0, 8), 4.25, 1200),
        ((9, 40), 4, 55),
    ]
    assert read(data, LIMITS) == clean


def test_nonsense_and_overlaps_are_named_by_row():
    rows = {
        "20-30,20,4,50": None,
        "30-39,20,4,50": ("overlap", "2"),
        "49-40,20,4,50": ("bad_range", "49–40"),
        "50,50,10,50": ("bad_mean", "50"),
        "51,20,0,50": ("bad_sd", "0"),
        "52,20,30,50": ("bad_sd", "30"),
        "53,20,4,4": ("bad_n", "4"),
        "54,20,4,120.000": ("bad_n", "120.000"),
        "55,nan,4,50": ("not_a_number", "nan"),
        "56.5,20,4,50": ("not_years", "56.5"),
        "57,20,,50": ("missing", ""),
        "58,20,5,4,50": ("too_wide", ""),
        "80+,20,4,50": ("open_age", "80+"),
    }
    expected = [(row, *fault) for row, fault in enumerate(rows.values(), 2) if fault]
    assert problems("\n".join(["age,mean,sd,n", *rows])) == expected


def test_gaps_and_unused_columns_are_named_but_do_not_block():
    text = "age,schooling,mean,sd,n,note\n20-29,0-5,9,4,9\n20-29,9-13,9,4,9\n40-49,,9,4,9\n"
    assert problems(text) == [
        (1, "ignored_column", ""),
        (3, "schooling_gap", "6–8"),
        (4, "age_gap", "30–39"),
    ]


def test_an_age_band_that_a_spreadsheet_took_for_a_date_is_named(tmp_path):
    book = Workbook()
    for row in (["age", "mean", "sd", "n"], [datetime.date(2025, 6, 7), 20, 4, 50]):
        book.active.append(row)
    book.save(tmp_path / "norms.xlsx")
    [problem] = read((tmp_path / "norms.xlsx").read_bytes(), LIMITS).problems
    assert (problem.row, problem.code) == (2, "became_a_date")


@pytest.mark.parametrize(
    ("header", "code"),
    [
        ("age,mean,sd", "no_sample_size"),
        ("age_from,mean,sd,n", "unpaired_column"),
        ("age,mean,sd,n,M", "repeated_column"),
        ("a,b,c", "no_header"),
        ("Age (months),age,mean,sd,n", "two_ages"),
    ],
)
def test_a_header_that_cannot_be_used_is_refused(header, code):
    with pytest.raises(Refused) as refused:
        read(f"{header}\n20,20,4,9".encode(), LIMITS)
    assert refused.value.code == code


@pytest.mark.parametrize(
    "text",
    [
        "age,mean,sd,n\n8:0-8:5,20,4,50\n8:6-8:11,22,4,50",
        "Age (months),mean,sd,n\n96-101,20,4,50\n102–107,22,4,50",
        "months_from;months_to;mean;sd;n\n96;101;20;4;50\n102;107;22;4;50",
        "Età,media,ds,n\n8a 0m - 8a 5m,20,4,50\n8;6 - 8;11,22,4,50",
    ],
)
def test_bands_in_months_are_read_however_they_are_spelled(text):
    preview = read(text.encode(), LIMITS)
    assert [(band.age_from, band.months) for band in preview.bands] == [
        (8, (96, 101)),
        (8, (102, 107)),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "age,n,P5,P50,P95\n20-39,80,9,21.5,30",
        "Table 3\nAge;95th;Median;5th;N\n20-39;30;21,5;9;80",
        "age,n,score,percentile\n20-39,80,4,<1\n20-39,80,9,5\n20-39,80,21.5,50\n20-39,80,30,95",
    ],
    ids=["across", "typed", "down"],
)
def test_percentiles_are_read_across_or_down_the_page(text):
    [band] = read(text.encode(), LIMITS).percentile_bands
    assert [(it.percentile, it.score) for it in band.points] == [(5, 9), (50, 21.5), (95, 30)]


def test_percentiles_that_fall_as_scores_rise_are_named_by_row():
    preview = read(b"age,n,P5,P50,P95\n20-29,80,9,21,30\n30-39,80,30,21,9\n40-49,80,9,,", LIMITS)
    assert [each.row for each in preview.problems if each.blocks] == [3, 4]
    assert preview.percentile_bands == []
