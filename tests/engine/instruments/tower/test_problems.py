import csv

import pytest

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.service import DefinitionRequest
from halfsplit_engine.instruments.registry import define
from halfsplit_engine.instruments.tower import board
from tests.engine.instruments.tower.playing import FORMS, Player


def test_the_derived_problems_match_table_1_row_by_row(shared_data):
    with (shared_data / "kst/adaptol_table1.csv").open() as file:
        table = [list(map(int, row.values())) for row in csv.DictReader(file)]
    problems = Player("14+").result["problems"]
    assert [[p["number"], p["hierarchy"], p["moves"], p["paths"]] for p in problems] == table


@pytest.mark.parametrize(
    ("form", "problems", "states"), [("4-8", 20, 4_000), ("9-13", 27, 42_379), ("14+", 35, 765_350)]
)
def test_each_form_has_its_problems_and_states(form, problems, states):
    diagram = FORMS[form].model.diagram
    assert (diagram.item_count, diagram.state_count) == (problems, states)


@pytest.mark.parametrize(
    ("age", "form"), [(4, "4-8"), (8, "4-8"), (9, "9-13"), (13, "9-13"), (14, "14+"), (99, "14+")]
)
def test_the_form_follows_age_unless_the_examiner_chooses(age, form):
    assert define(DefinitionRequest(instrument="tower", age_years=age)).form == form
    assert define(DefinitionRequest(instrument="tower", age_years=age, form="4-8")).form == "4-8"


@pytest.mark.parametrize("age", [3, None])
def test_an_age_with_no_form_asks_the_examiner_to_choose(age):
    with pytest.raises(Refused, match=r"Choose one of 4-8, 9-13, 14\+"):
        define(DefinitionRequest(instrument="tower", age_years=age))


def test_practice_is_short_and_is_no_test_problem_in_any_colours():
    for problem in FORMS["14+"].model.content.practice:
        start, goal = board.parse_position(problem.start), board.parse_position(problem.goal)
        assert board.hierarchy(goal) < 3
        assert board.hierarchy(start) < 3  # which would be a test problem played backwards
        assert board.goal_space(goal).distance[start] in (1, 2)
