"""A bank on the history of Ukraine. Its questions are model-written, its levels model-labelled."""

from importlib.resources import files
from typing import Literal

from halfsplit_api.catalogue.question_files.reading import read_bank
from halfsplit_engine.contract.instruments.quiz.questions import Question

StarterLanguage = Literal["en", "uk"]

TITLES = {"en": "History of Ukraine", "uk": "Історія України"}


def starter_questions(language: StarterLanguage) -> list[Question]:
    source = files(__name__) / f"history-of-ukraine.{language}.csv"
    return read_bank(source.read_bytes(), language).questions
