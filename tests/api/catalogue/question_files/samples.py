"""Small files and pictures for the tests of question banks."""

import base64
import io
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
