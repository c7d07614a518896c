import pytest

from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.sessions.session import Session
from tests.engine.instruments.questionnaire.answering import Respondent, compiled, item

BRANCHING = compiled(
    item("a", matrix="m", heading="Lately", scales=["All"]),
    item("b", matrix="m", scales=["All"], flagged=3),
    item("c", matrix="m", show_if="[b] > 0", scales=["All"]),
    item("d", "number", low=0, high=10, step=1, show_if="[c] = 2"),
    item("e", "free_text", is_optional=True),
)


def test_a_matrix_shares_a_page_but_a_row_waits_for_the_answer_that_it_depends_on():
    person = Respondent(BRANCHING)
    assert person.asked == ["a", "b"]
    assert (person.give(a=0, b=1).asked, person.page.heading) == (["c"], "Lately")
    assert person.give(c=2).asked == ["d"]
    assert Respondent(BRANCHING).give(a=0, b=0).asked == ["e"]


def test_a_changed_answer_takes_its_whole_branch_along_and_loses_nothing():
    person = Respondent(BRANCHING).give(a=1, b=1).give(c=2).give(d={"number": 4})
    person.give("back", e={"text": " Fine "})
    assert person.page.replies[0].number == 4
    person.give("back", d={"number": 4}).give("back", c=2)
    assert not person.page.can_go_back
    assert person.give(a=1, b=0).page.replies[0].text == "Fine"
    records = person.give().result.records
    assert [(it.status, it.answer, it.raw, it.points) for it in records[2:]] == [
        ("hidden", "Option 2", None, None),
        ("hidden", "4", None, None),
        ("skipped", None, None, None),
    ]
    assert Session(BRANCHING, person.setup, person.log).result() == person.session.result()


def test_a_flagged_answer_counts_at_once_and_is_still_told_after_it_is_changed():
    person = Respondent(BRANCHING).give("stay", b=3)
    assert (person.session.result().alerts, person.result.flagged[0].stands) == (1, True)
    [flagged] = person.finish({"a": 0, "b": 0}).result.flagged
    assert (flagged.question, flagged.answer, flagged.stands) == ("About b", "Option 3", False)


@pytest.mark.parametrize(
    ("then", "given", "code"),
    [
        ("next", {"a": 3}, "answer_missing"),
        ("next", {"a": 3, "b": 4}, "no_such_choice"),
        ("next", {"b": 3, "a": [0, 1]}, "no_such_choice"),
        ("stay", {"b": 3, "a": {"number": 1}}, "wrong_answer_kind"),
        ("stay", {"b": 3, "c": 0}, "no_such_item"),
        ("back", {"b": 3}, "cannot_go_back"),
    ],
)
def test_a_refused_page_changes_nothing(then, given, code):
    person = Respondent(BRANCHING)
    with pytest.raises(Refused) as refused:
        person.give(then, **given)
    assert (refused.value.code, person.page.replies, person.result.flagged) == (code, [], [])


@pytest.mark.parametrize("number", [-1, 10.5, 11, 2.5])
def test_a_number_keeps_to_its_range_and_step(number):
    with pytest.raises(Refused, match="does not take"):
        Respondent(BRANCHING).give(a=0, b=1).give(c=2).give(d={"number": number})


def test_each_respondent_has_their_own_wording_items_and_scale():
    form = compiled(
        item("a", wordings={"parent": "About your child"}, scales=["All"]),
        item("b", show_if="[respondent] = 'teacher'"),
        respondents=["self", "parent", "teacher"],
    )
    people = [Respondent(form, respondent=who) for who in ("self", "parent", "teacher")]
    assert [it.page.items[0].text for it in people] == ["About a", "About your child", "About a"]
    assert [it.give(a=1).asked for it in people] == [[], [], ["b"]]
    assert len({it.session.result().score.scale for it in people}) == 3
    with pytest.raises(Refused):
        Respondent(form, respondent="other")
