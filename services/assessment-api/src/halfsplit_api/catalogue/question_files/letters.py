"""Keys that name lettered options."""

import re
from collections.abc import Mapping, Set
from string import ascii_uppercase

from halfsplit_api.catalogue.question_files.entry import FULL_CREDIT, Answer
from halfsplit_api.catalogue.question_files.markup import Rich
from halfsplit_api.catalogue.question_files.notices import Skip

# Cyrillic В looks like the second Latin letter but is the third of its own, so it is not here.
_TWINS = {"A": "А", "А": "A", "C": "С", "С": "C"}
_LETTER = re.compile(r"\(?([^\W\d_])[).]*")
_LETTER_AND_TEXT = re.compile(r"\(?([^\W\d_])[).]\s+(.+)", re.DOTALL)


def read_letters(key: str, options: Mapping[str, str]) -> set[str]:
    """The options that `B`, `b)`, `A, C` or `B) its text` names. Empty for anything else."""
    both = _LETTER_AND_TEXT.fullmatch(key)
    if both and options.get(both[1].upper()) == both[2]:
        return {both[1].upper()}
    letters = set()
    for word in re.split(r"[\s,;|&+]+", key):
        if not (match := _LETTER.fullmatch(word)):
            return set()
        letter = match[1].upper()
        letters.add(letter if letter in options else _TWINS.get(letter, letter))
    return letters if letters <= options.keys() else set()


def _read_numbers(key: str, options: Mapping[str, str]) -> set[str]:
    """The options that `2` or `1, 3` names, counting from 1. `1,3` may be a decimal."""
    if not re.fullmatch(r"[1-9]((, |; ?)[1-9])*", key):
        return set()
    letters = {ascii_uppercase[int(digit) - 1] for digit in key if digit.isdigit()}
    return letters if letters <= options.keys() else set()


def read_places(key: str, options: Mapping[str, str]) -> set[str]:
    """Where a key is known to count the options, even if they are numbers themselves."""
    return _read_numbers(", ".join(re.split(r" ?[,;.] ?", key.removesuffix(".0"))), options)


def read_key(key: str, options: Mapping[str, str], numbered: bool = False) -> set[str]:
    """The options named by place or by text. A key that reads both ways must agree."""
    by_letter = read_letters(key, options) or (_read_numbers(key, options) if numbered else set())
    matches = [_with_text(key, options)]
    if not matches[0]:
        matches = [_with_text(part, options) for part in key.split("|", len(options))]
    by_text = set().union(*matches) if all(matches) else set()
    if by_text and (any(len(match) > 1 for match in matches) or by_letter not in (set(), by_text)):
        raise Skip("ambiguous_answer", key)
    if not by_letter and not by_text:
        raise Skip("answer_not_found", key)
    return by_letter or by_text


def write_key(keys: Set[str], options: Mapping[str, str]) -> str:
    """Letters, with as many brackets as it takes to differ from every option's text."""
    key = ", ".join(sorted(keys))
    while _with_text(key, options) or read_letters(key, options) != keys:
        key += ")"
    return key


def _with_text(text: str, options: Mapping[str, str]) -> set[str]:
    loose = text.casefold().split()
    exact = {letter for letter, option in options.items() if option == text.strip()}
    return exact or {letter for letter in options if options[letter].casefold().split() == loose}


def keyed_answers(options: Mapping[str, Rich], keys: Set[str], several: bool) -> list[Answer]:
    credit = FULL_CREDIT / len(keys) if several else FULL_CREDIT
    return [Answer(shown, credit * (letter in keys)) for letter, shown in options.items()]
