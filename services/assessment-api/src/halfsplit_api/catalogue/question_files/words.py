"""The words of question files in each language."""

import json
from functools import cache
from importlib.resources import files
from typing import Any, get_args

from halfsplit_engine.contract.base import Language
from halfsplit_engine.kit.cell_types import Words


@cache
def words(language: Language) -> dict[str, Any]:
    source = files(__package__) / "locales" / f"{language}.json"
    loaded: dict[str, Any] = json.loads(source.read_bytes())
    return loaded


def truth_labels(language: Language) -> list[str]:
    return [words(language)["truth"][value][0] for value in ("true", "false")]


def meaning(group: str, spelling: str) -> str | None:
    """What a word stands for, in any language and letter case."""
    return _words(group).meaning(spelling)


def spellings(group: str) -> dict[str, list[str]]:
    """Of each meaning in the group, in every language."""
    groups = [words(language)[group] for language in get_args(Language)]
    return {key: [each for group in groups for each in group.get(key, ())] for key in groups[0]}


@cache
def _words(group: str) -> Words[str]:
    return Words(spellings(group))
