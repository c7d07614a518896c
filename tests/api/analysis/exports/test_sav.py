"""Our SPSS files, read by another program."""

from datetime import datetime

import numpy as np
import pyreadstat
import pytest

from halfsplit_api.analysis.exports import sav
from halfsplit_api.analysis.exports.rows import Rows, Tier
from halfsplit_engine.contract.export_columns import Variable


def variable(name, kind):
    return Variable(name=name, kind=kind, description=f"Про {name}")


@pytest.fixture
def read_back(tmp_path):
    def read(variables, *batches):
        shape = sav.Shape(variables)
        spelt = [Rows(it.size, [*map(sav.spell, it.tiers)], it.spans) for it in batches]
        for rows in spelt:
            shape.take_in(rows)
        cases = (chunk for rows in spelt for chunk in sav.cases(shape, rows))
        path = tmp_path / "table.sav"
        path.write_bytes(sav.dictionary(shape, datetime(2026, 1, 2), "A note") + b"".join(cases))
        return pyreadstat.read_sav(path)

    return read


def test_numbers_on_both_sides_of_what_one_byte_can_code_come_back(read_back):
    numbers = [-101, -100, -99, 0, 0.5, 151, 152, 153, 154, 155, 1e300, -1e-300, None]
    variables = [variable("x", "number")]
    table, _ = read_back(variables, Rows(len(numbers), [Tier(variables, [numbers])], []))
    np.testing.assert_array_equal(table["x"], np.array(numbers, float))


@pytest.mark.parametrize("size", [1, 8, 9, 255, 256, 504, 505, 510, 511, 756, 757, 32_767])
def test_texts_on_both_sides_of_a_segments_end_come_back(read_back, size):
    texts = ["", "ї" * (size // 2), ("abc        d" * size)[: size - 1] + "z"]
    variables = [variable("a_name_of_many_letters", "text"), variable("after", "boolean")]
    batches = (Rows(1, [Tier(variables, [[text], [True]])], []) for text in texts)
    table, about = read_back(variables, *batches)
    assert table.to_dict("list") == {"a_name_of_many_letters": texts, "after": [1, 1, 1]}
    assert about.variable_value_labels == {"after": {0: "no", 1: "yes"}}
    assert about.column_labels == ["Про a_name_of_many_letters", "Про after"]


def test_what_rows_share_is_repeated_in_each_and_too_long_a_text_is_cut(read_back):
    outer, inner = variable("code", "text"), variable("move", "integer")
    tiers = [Tier([outer], [["a", "b", "ї" * 20_000]]), Tier([inner], [range(50)])]
    table, _ = read_back([outer, inner], Rows(50, tiers, [[40, 0, 10]]))
    assert [*table["code"]] == ["a"] * 40 + ["ї" * 16_382 + "…"] * 10
    assert [*table["move"]] == [*range(50)]


def test_a_table_without_rows_has_its_columns(read_back):
    table, about = read_back([variable("code", "text"), variable("x", "number")])
    assert (len(table), [*table], about.notes) == (0, ["code", "x"], ["A note"])
