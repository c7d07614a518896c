"""Scales in a REDCap dictionary: its sums and means, or else its matrices of ratings."""

import re
from collections import defaultdict
from contextlib import suppress
from itertools import pairwise

from halfsplit_api.catalogue.question_files.collecting import ImportedBank
from halfsplit_api.catalogue.question_files.notices import Place, notice
from halfsplit_engine.contract.instruments.quiz.questions import Question
from halfsplit_engine.contract.instruments.quiz.unkeyed import (
    MAX_ITEMS,
    MAX_SCALES,
    Asking,
    ScaleRule,
)
from halfsplit_engine.kit import logic
from halfsplit_engine.kit.cell_types import name_key

_LONGEST_FORMULA = 40 * MAX_ITEMS  # characters
_Terms = list[tuple[str, float | None]]  # each item, and what it is subtracted from


def _terms(node: logic.Node) -> _Terms | None:
    match node:
        case logic.Reference(name, None):
            return [(name_key(name), None)]
        case logic.Call("-", (float(top), logic.Reference(name, None))):
            return [(name_key(name), top)]
        case logic.Call("sum" | "+", arguments):
            parts = [_terms(each) for each in arguments]
            return None if None in parts else [term for part in parts for term in part or ()]
    return None


def _as_scale(node: logic.Node) -> tuple[str, _Terms | None]:
    match node:
        case logic.Call("round", (logic.Call("mean" | "/") as inner, float(places))) if places >= 2:
            return _as_scale(inner)
        case logic.Call("mean", arguments):
            terms = _terms(logic.Call("sum", arguments))
            return "mean", terms if terms and len(terms) == len(arguments) else None
        case logic.Call("/", (whole, float(count))):
            return "mean", terms if (terms := _terms(whole)) and len(terms) == count else None
    return "sum", _terms(node)


def _fits(item: Question, subtracted_from: float | None) -> bool:
    """An item is reversed in all of its scales, or in none."""
    asking, limits = item.asking or Asking(), item.points_range
    is_alike = not asking.scales or asking.is_reversed == (subtracted_from is not None)
    return bool(limits and subtracted_from in (None, sum(limits)) and is_alike)


def _add(bank: ImportedBank, rule: ScaleRule, members: dict[int, bool]) -> None:
    """`members` says whether the question at each place is reversed."""
    bank.rules.append(rule)
    for at, is_reversed in members.items():
        asking = bank.questions[at].asking or Asking()
        changed = {"scales": [*(asking.scales or ()), rule.name], "is_reversed": is_reversed}
        bank.questions[at] = bank.questions[at].model_copy(
            update={"asking": asking.model_copy(update=changed)}
        )


def _name(bank: ImportedBank, label: str) -> str | None:
    """None if there is no room for another scale."""
    name = " ".join(re.sub(r"[,;\x00]", " ", label).split())[:110] or "Total"
    is_taken = any(rule.name.casefold() == name.casefold() for rule in bank.rules)
    name = f"{name} {len(bank.rules) + 1}" if is_taken else name
    return name if len(bank.rules) < MAX_SCALES else None


def from_formula(bank: ImportedBank, place: Place, label: str, formula: str) -> None:
    method, terms = "sum", None
    if len(formula) <= _LONGEST_FORMULA:
        with suppress(logic.BadLogic):
            method, terms = _as_scale(logic.parse(formula))
    places = {name_key(item.code or ""): at for at, item in enumerate(bank.questions)}
    members = {
        places[name]: top is not None
        for name, top in terms or ()
        if name in places and _fits(bank.questions[places[name]], top)
    }
    if terms and len(members) == len(terms) and (name := _name(bank, label)):
        _add(bank, ScaleRule(name=name, method=method), members)
    else:
        bank.skipped.append(notice("calculation_not_kept", place, label, formula))


def from_matrices(bank: ImportedBank) -> None:
    """Only where codes count up by one, since a 99 stands for no answer and not for points."""
    matrices = defaultdict[str, list[int]](list)
    for at, item in enumerate(bank.questions):
        if item.asking and item.asking.matrix:
            matrices[item.asking.matrix].append(at)
    for matrix, places in matrices.items():
        rows = [bank.questions[at] for at in places]
        values = [sorted(option.value or 0 for option in row.options) for row in rows]
        counts_up = all(after - before == 1 for own in values for before, after in pairwise(own))
        are_free = all(
            row.kind == "rating" and not (row.asking and row.asking.scales) for row in rows
        )
        if len(rows) > 1 and counts_up and are_free and (name := _name(bank, matrix)):
            _add(bank, ScaleRule(name=name), dict.fromkeys(places, False))
            bank.warnings.append(
                notice("scale_assumed", bank.places[places[0]], rows[0].text, name)
            )
