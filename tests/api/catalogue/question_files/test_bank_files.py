import io
import json
from collections import Counter

import pytest
from PIL import Image
from typer.testing import CliRunner

from halfsplit_api.catalogue.banks.cli import app
from halfsplit_api.catalogue.banks.images import read_raster
from halfsplit_api.catalogue.banks.starter import starter_questions
from halfsplit_engine.contract.errors import Refused
from tests.api.catalogue.question_files.samples import keys, picture, read, zipped


@pytest.mark.parametrize(
    ("name", "stated", "imported"),
    [
        ("qas_moodle_export_all.gift", 22, 15),
        ("qas_aiken_1.txt", 5, 5),
        ("qas_all.xml", 25, 14),
        ("pegjs_options1.gift", 14, 14),
        ("pegjs_categorySpecialCharacter.gift", 0, 0),
        ("canvas_all_simple_1.2.xml", 10, 8),
        ("canvas_quiz_1.2.zip", 4, 3),
    ],
)
def test_each_real_file_accounts_for_all_its_questions(shared_data, name, stated, imported):
    bank = read((shared_data / "banks" / name).read_bytes())
    assert (len(bank.questions), len(bank.skipped)) == (imported, stated - imported)


def test_the_real_aiken_file_keeps_its_keys_and_warns_of_identical_options(shared_data):
    bank = read((shared_data / "banks" / "qas_aiken_1.txt").read_bytes())
    places = [[option.correct for option in q.options].index(True) for q in bank.questions]
    assert "".join("ABCDE"[place] for place in places) == "EAABA"
    assert [warning.code for warning in bank.warnings] == ["identical_options"]


def test_the_command_prints_questions_and_skips_or_the_reason_for_refusing(tmp_path):
    file = tmp_path / "bank"
    file.write_text("$CATEGORY: Sums\n1+1? {=2 ~3}\n\nDiscuss. {}")
    found = json.loads(CliRunner().invoke(app, ["check", str(file), "--json"]).stdout)
    assert found["questions"] == [
        {"text": "1+1?", "kind": "single", "options": ["2", "3"], "correct": ["2"], "topic": "Sums"}
        | {"shuffle": True}
    ]
    assert [(s["code"], s["place"]["number"]) for s in found["skipped"]] == [
        ("unsupported_kind", 4)
    ]
    file.write_text("Dear colleague,\nhere are my notes.")
    refused = CliRunner().invoke(app, ["check", str(file)])
    assert refused.exit_code == 1
    assert "`question` and `answer`" in refused.stderr


TOO_MANY = 50_001
REFUSED = {
    "csv": (lambda: "question,answer\n" + "q,aa\n" * TOO_MANY, "too_many_questions"),
    "gift": (lambda: "q {T}\n\n" * TOO_MANY, "too_many_questions"),
    "aiken": (lambda: "q\nA. x\nB. y\nANSWER: A\n" * TOO_MANY, "too_many_questions"),
    "moodle": (lambda: "<quiz>" + '<question type="essay"/>' * TOO_MANY, "too_many_questions"),
    "qti": (lambda: "<questestinterop>" + "<item></item>" * TOO_MANY, "too_many_questions"),
    "unpacked": (lambda: zipped({"a.xml": bytes(51 * 2**20)}), "file_too_large"),
    "entities": (lambda: '<!DOCTYPE quiz [<!ENTITY a "b">]><quiz>&a;</quiz>', "bad_xml"),
    "nested": (lambda: "<quiz>" + "<a>" * 200 + "</a>" * 200 + "</quiz>", "bad_xml"),
    "cut short": (lambda: "<quiz><question>", "bad_xml"),
    "empty": (lambda: "", "unknown_format"),
    "other zip": (lambda: zipped({"a.png": picture()}), "unknown_format"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_file_past_a_limit_or_unreadable_is_refused_whole(case):
    make, code = REFUSED[case]
    with pytest.raises(Refused) as caught:
        read(make())
    assert caught.value.code == code


def test_a_photograph_is_turned_upright_scaled_down_and_loses_its_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "A teacher"  # turned a quarter; the artist
    raster = read_raster(picture(kind="JPEG", size=(2400, 1200), exif=exif))
    assert Image.open(io.BytesIO(raster.data)).size == (1000, 2000)
    assert b"A teacher" not in raster.data
    assert read_raster(raster.data).id == raster.id


@pytest.mark.parametrize("data", [b"<svg/>", picture(size=(99, 99))[:80], picture(kind="BMP")])
def test_anything_but_a_whole_raster_image_is_refused(data):
    with pytest.raises(Refused):
        read_raster(data)


@pytest.mark.parametrize("language", ["en", "uk"])
def test_the_starter_bank_is_even_and_gives_no_cue_to_its_keys(language):
    bank = starter_questions(language)
    assert list(Counter((q.topic, q.level) for q in bank).values()) == [5] * 18
    assert all(question.feedback and len(question.options) == 4 for question in bank)
    places = Counter([option.correct for option in q.options].index(True) for q in bank)
    assert max(places.values()) - min(places.values()) <= 4
    for pick in (max, min):
        wins = 0
        for question in bank:
            lengths = [len(option.text) for option in question.options]
            wins += (len(keys(question)[0]) == pick(lengths)) / lengths.count(pick(lengths))
        assert wins / len(bank) < 0.3  # chance is 0.25


def test_the_starter_banks_languages_agree_on_every_key_and_level():
    english, ukrainian = (
        [(q.level, [option.correct for option in q.options]) for q in starter_questions(language)]
        for language in ("en", "uk")
    )
    assert english == ukrainian
