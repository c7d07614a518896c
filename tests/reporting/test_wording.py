import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import ImageFont

import halfsplit_reporting
from halfsplit_reporting.charts.plots import Bar, bars
from halfsplit_reporting.report import build_report
from halfsplit_reporting.wording import Wording, catalogue
from tests.reporting.cases import request

ROOT = Path(halfsplit_reporting.__file__).parent
PACKAGES = [
    ".".join(folder.parent.relative_to(ROOT.parent).parts)
    for folder in sorted(ROOT.rglob("locales"))
]
PLURALS = {"en": {"one", "other"}, "it": {"one", "other"}, "uk": {"one", "few", "many", "other"}}


def placeholders(message):
    forms = [message] if isinstance(message, str) else message.values()
    return [set(re.findall(r"{(\w*)}", form)) for form in forms]


@pytest.mark.parametrize("package", PACKAGES)
@pytest.mark.parametrize("language", PLURALS)
def test_every_language_has_every_text_placeholder_and_plural_form(package, language):
    english, translated = catalogue(package, "en"), catalogue(package, language)
    assert translated.keys() == english.keys()
    for key, message in translated.items():
        expected = placeholders(english[key])[-1]
        if isinstance(message, str):
            assert placeholders(message) == [expected], key
        else:
            assert message.keys() == PLURALS[language], key
            # The singular may say its number in words.
            assert all(each | {"count"} == expected | {"count"} for each in placeholders(message))
            assert "{count}" in message["other"], key


def test_ukrainian_plurals_and_italian_decimals_follow_the_language():
    ukrainian, italian = (Wording(each, ["halfsplit_reporting"]) for each in ("uk", "it"))
    assert [ukrainian("years", count=count) for count in (21, 4, 11)] == [
        "21 рік",
        "4 роки",
        "11 років",
    ]
    assert italian.seconds(1260) == "1,3"


def test_a_chance_is_never_shown_as_certain():
    say = Wording("en", [])
    assert [say.chance(each) for each in (0, 0.004, 0.5, 0.996, 1)] == (
        ["<1%", "<1%", "50%", ">99%", ">99%"]
    )


def test_text_in_a_picture_is_escaped():
    label = '</text><script>alert("x")</script>&'
    root = ElementTree.fromstring(bars([Bar(label, 1, "1", "#000")]).svg)
    assert root.find("{*}text").text == label
    assert root.find(".//{*}script") is None


@pytest.mark.parametrize("language", PLURALS)
def test_no_label_is_cut_off_or_runs_into_another(language):
    font = ImageFont.truetype(ROOT / "pdf" / "fonts" / "LiberationSans-Regular.ttf", 14)
    report = build_report(request("ceiling", "14+", "fixed", language))
    charts = [block.chart for each in report.sections for block in each.blocks if block.chart]
    assert len(charts) == 5
    for chart in charts:
        root = ElementTree.fromstring(chart.picture.svg)
        line_ends = {}
        for label in sorted(root.findall("{*}text"), key=lambda each: float(each.get("x"))):
            width = font.getlength(label.text)
            before = {"start": 0, "middle": 0.5, "end": 1}[label.get("text-anchor")]
            left = float(label.get("x")) - before * width
            assert left >= line_ends.get(label.get("y"), 0), label.text
            assert left + width <= float(root.get("width")), label.text
            line_ends[label.get("y")] = left + width
