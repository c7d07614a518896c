"""The words of question files and gradebooks in each language."""

import json
from functools import cache
from importlib.resources import files
from typing import Any, get_args

from halfsplit_engine.contract.base import Language


@cache
def words(language: Language) -> dict[str, Any]:
    source = files(__package__) / "locales" / f"{language}.json"
    loaded: dict[str, Any] = json.loads(source.read_bytes())
    return loaded


def truth_labels(language: Language) -> list[str]:
    return [words(language)["truth"][value][0] for value in ("true", "false")]


def meaning(group: str, spelling: str) -> str | None:
    """What a word stands for, in any language and letter case."""
    return _meanings(group).get(_plain(spelling))


def _plain(spelling: str) -> str:
    return " ".join(spelling.casefold().replace("_", " ").replace("-", " ").strip(" :*").split())


@cache
def _meanings(group: str) -> dict[str, str]:
    return {
        _plain(spelling): key
        for language in get_args(Language)
        for key, spellings in words(language)[group].items()
        for spelling in spellings
    }
