"""Small files and pictures for the tests of question banks."""

import base64
import io
import wave
import zipfile

from PIL import Image

from halfsplit_api.catalogue.question_files.reading import read_bank


def picture(colour="red", kind="PNG", size=(8, 8), **options):
    out = io.BytesIO()
    Image.new("RGB", size, colour).save(out, kind, **options)
    return out.getvalue()


def encoded(data):
    return base64.b64encode(data).decode()


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def read(source):
    return read_bank(source.encode() if isinstance(source, str) else source)


def only_question(source):
    bank = read(source)
    assert bank.skipped == []
    [question] = bank.questions
    return question


def skip_code(source):
    bank = read(source)
    assert bank.questions == []
    [skipped] = bank.skipped
    return skipped.code


def keys(question):
    return [option.text for option in question.options if option.correct]


def recording():
    with wave.open(out := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(range(100, 150)) * 80)
    return out.getvalue()


def moodle_question(kind, text, rest="", files=()):
    held = "".join(f'<file name="{name}">{encoded(data)}</file>' for name, data in files)
    shown = f"<questiontext><text><![CDATA[{text}]]></text>{held}</questiontext>"
    return f'<question type="{kind}">{shown}{rest}</question>'


def moodle_answers(*answers):
    each = '<answer fraction="{}"><text><![CDATA[{}]]></text></answer>'
    return "".join(each.format(*answer) for answer in answers)


_PAIR = "<subquestion><text>{}</text><answer><text>{}</text></answer></subquestion>"
EVERYTHING = "<quiz>{}</quiz>".format(
    "".join(
        [
            moodle_question(
                "description",
                "<p>Nia counts her <b>hens</b> and <span style='color:#d00'>eggs</span>.</p>"
                "<table><tr><th>Day<th>Eggs<tr><td>Monday<td>4<tr><td colspan=2>None after</table>"
                "<pre>for hen in coop:\n    feed(hen)</pre>"
                "<ol type=a><li>Feed<ul><li>corn</ul><li>Count</ol>"
                '<audio><source src="@@PLUGINFILE@@/hen.wav">Not played</audio>',
                files=[("hen.wav", recording())],
            ),
            moodle_question(
                "multichoice",
                r"Which is \(\frac{8}{2}\)? <img src='@@PLUGINFILE@@/a.png' alt='An egg'> "
                "<img src='@@PLUGINFILE@@/b.png' alt='A hen'>",
                moodle_answers((100, "2<sup>2</sup>"), (50, "<i>about</i> 5"), (0, "9"))
                + "<generalfeedback><text><![CDATA[<img src='@@PLUGINFILE@@/c.png' alt='Four'>]]>"
                + f'</text><file name="c.png">{encoded(picture("green"))}</file></generalfeedback>',
                files=[("a.png", picture("red")), ("b.png", picture("blue"))],
            ),
            moodle_question(
                "matching",
                "Match each with what it gives.",
                "".join(
                    _PAIR.format(*it) for it in [("Hen", "Egg"), ("Cow", "Milk"), ("", "Wool")]
                ),
            ),
            moodle_question(
                "ordering",
                "Put these in order.",
                moodle_answers((1, "Egg"), (2, "Chick"), (3, "Hen")),
            ),
            moodle_question(
                "cloze",
                "On {1:MULTICHOICE_S:=Monday~Friday} she found {2:NUMERICAL:=4:0} "
                "{1:SHORTANSWER:=eggs~%50%egg#Several}.",
            ),
        ]
    )
)
