from datetime import date

import pytest

from halfsplit_engine.contract.definitions import CalibrationNote
from halfsplit_reporting.report import build_report
from tests.reporting.cases import changed, request, texts

NOTE = CalibrationNote(people=1201, date=date(2026, 2, 3), method="mspm")


def _read(language="en", **session):
    report = build_report(changed(request(language=language), session=session))
    return {fact.label: fact.value for fact in report.facts}, " ".join(texts(*report.sections))


def test_a_report_under_the_defaults_says_so():
    facts, text = _read(version=3)
    assert facts["Version"] == "3, with default parameters"
    assert "have not been calibrated" in text
    assert "were calibrated" not in text


def test_a_calibrated_report_says_on_whom_and_when_and_still_claims_no_validation():
    facts, text = _read(version=2, calibration=NOTE)
    assert facts["Version"] == "2, calibrated on 1,201 people (3 February 2026)"
    assert "not been calibrated" not in text
    assert "not been clinically validated" in text
    assert "not a norm group" in text


@pytest.mark.parametrize(
    ("language", "label", "words"),
    [("it", "Versione", "persone (3 febbraio 2026)"), ("uk", "Версія", "201 особи (3 лютого 2026")],
)
def test_the_version_is_named_in_the_reports_language(language, label, words):
    assert words in _read(language, version=2, calibration=NOTE)[0][label]
