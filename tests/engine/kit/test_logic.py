import pytest

from halfsplit_engine.kit import logic

ANSWERS = {"one": "1", "ten": "10", "word": "yes", "day": "2020-03-01", "blank": None}


def value_of(text):
    return logic.evaluate(
        logic.parse(text), lambda it: float(it.option == "a") if it.option else ANSWERS[it.name]
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[one] = 1", 1),
        ("[one] = '1.0'", 1),
        ("[ten] > '9'", 1),
        ("[word] = “yes” AND\n[one] <> 2", 1),
        ("[one] = 1 or [one] = 2 and [ten] = 0", 1),
        ("([one] = 1 || [one] = 2) && [ten] == 0", 0),
        ("[boxes(a)] = 1 and [boxes(b)] = 0", 1),
        ("[day] >= '2020-02-29'", 1),
        ("[blank] = ''", 1),
        ("[blank] = 0", 0),
        ("[blank] < 1", 0),
        ("[word] > 1", 0),
        ("[ten] - 4 - 1 + 2 * 3 ^ 2", 23),
        ("[ten] / 5 / 2", 1),
        ("sum([one], [blank], [ten])", 11),
        ("mean([one], [blank], [ten])", 5.5),
        ("round(2.5) + if([one], 10, 20)", 13),
        ("[one] + [blank]", None),
        ("[one] / 0", None),
        ("[ten] ^ 999", None),
        ("(0 - 8) ^ 0.5", None),
    ],
)
def test_logic_means_what_it_does_in_redcap(text, expected):
    assert value_of(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os').getcwd()",
        "datediff([day], 'today', 'y') > 1",
        "[visit_1][one] = 1",
        "1 < [one] < 3",
        "[one] =",
        "([one] = 1",
        "if([one], 1)",
        "(" * 1000 + "1" + ")" * 1000,
        "-" * 3000 + "1",
        "1" + "+1-1" * 900,
    ],
    ids=lambda text: text[:20],
)
def test_anything_else_is_refused(text):
    with pytest.raises(logic.BadLogic):
        logic.parse(text)
