"""Conditions and formulas in REDCap's notation. They are parsed, and never run as code.

[smokes] = "1" and ([packs] * [years] >= 20 or [symptoms(cough)] = 1)
"""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import floor, isfinite
from statistics import fmean
from typing import Any

from halfsplit_engine.contract.errors import Refused

Value = float | str | None  # None is blank

_DEEPEST = 40
_TOKEN = re.compile(
    r"""\s*(?:(?P<field>\[[^][()]+(?:\([^][()]+\))?\])|(?P<text>"[^"]*"|'[^']*')"""
    r"|(?P<number>\d+\.?\d*|\.\d+)|(?P<word>[A-Za-z_]+)|(?P<sign><=|>=|<>|!=|==|&&|\|\||\S))"
)
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)")
_SPELLINGS = {"&&": "and", "||": "or", "==": "=", "!=": "<>"}
_QUOTES = str.maketrans("“”‘’", "\"\"''")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
# From the loosest to the tightest.
_LEVELS = (("or",), ("and",), ("=", "<>", *_ORDERS), ("+", "-"), ("*", "/"), ("^",))
_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "abs": abs,
    "round": lambda value, places=0: floor(value * 10.0**places + 0.5) / 10.0**places,
}
_OF_MANY: dict[str, Callable[[list[float]], float]] = {
    "sum": sum,
    "mean": fmean,
    "min": min,
    "max": max,
}
_ARGUMENTS = {"if": (3,), "not": (1,), "abs": (1,), "round": (1, 2), "isblankormissingcode": (1,)}


@dataclass(frozen=True)
class Reference:
    name: str
    option: str | None = None  # of a checklist


@dataclass(frozen=True)
class Call:
    """An operator or a function. A chain of one operator is one call, from left to right."""

    name: str
    arguments: tuple["Node", ...]


Node = Reference | Call | float | str


class BadLogic(Refused):
    def __init__(self, at: str) -> None:
        self.at = at
        super().__init__("bad_logic", f"The logic cannot be read at “{at}”.")


class _Parser:
    def __init__(self, text: str) -> None:
        found = _TOKEN.finditer(text.translate(_QUOTES).rstrip())
        self._tokens = [(it.lastgroup, it[0].strip()) for it in found][::-1]
        self._last = ""

    def _peek(self) -> str:
        token = self._tokens[-1][1].lower() if self._tokens else ""
        return _SPELLINGS.get(token, token)

    def _take(self, expected: str | None = None) -> tuple[str | None, str]:
        if not self._tokens or expected not in (None, self._peek()):
            raise BadLogic(self._tokens[-1][1] if self._tokens else self._last)
        kind, self._last = self._tokens.pop()
        return kind, self._last

    def whole(self) -> Node:
        node = self._joined(0, 0)
        if self._tokens:
            raise BadLogic(self._tokens[-1][1])
        return node

    def _joined(self, level: int, depth: int) -> Node:
        if level == len(_LEVELS):
            return self._single(depth)
        node, last = self._joined(level + 1, depth), None
        while (sign := self._peek()) in _LEVELS[level]:
            self._take()
            if last and sign in ("=", "<>", "^", *_ORDERS):  # 1 < [x] < 3 would mislead
                raise BadLogic(sign)
            depth += sign != last and last is not None
            earlier = node.arguments if sign == last and isinstance(node, Call) else (node,)
            node, last = Call(sign, (*earlier, self._joined(level + 1, depth))), sign
        return node

    def _single(self, depth: int) -> Node:
        kind, token = self._take()
        if depth > _DEEPEST:
            raise BadLogic(token)
        if kind == "field":
            name, _, option = token[1:-1].removesuffix(")").partition("(")
            return Reference(name.strip(), option.strip() or None)
        if kind in ("text", "number"):
            return token[1:-1] if kind == "text" else float(token)
        if (word := token.lower()) in ("true", "false"):
            return float(word == "true")
        if word == "-":
            return Call("-", (0.0, self._joined(len(_LEVELS) - 1, depth + 1)))
        if word == "(":
            inner = self._joined(0, depth + 1)
            self._take(")")
            return inner
        if word not in _OF_MANY and word not in _ARGUMENTS:
            raise BadLogic(token)
        arguments: list[Node] = []
        while not arguments or self._peek() == ",":
            self._take("," if arguments else "(")
            arguments.append(self._joined(0, depth + 1))
        self._take(")")
        if len(arguments) not in _ARGUMENTS.get(word, [len(arguments)]):
            raise BadLogic(token)
        return Call(word, tuple(arguments))


def parse(text: str) -> Node:
    return _Parser(text).whole()


def references(node: Node) -> Iterator[Reference]:
    if isinstance(node, Reference):
        yield node
    for argument in node.arguments if isinstance(node, Call) else ():
        yield from references(argument)


def _plain(value: Value) -> Value:
    """REDCap quotes its numbers as often as not."""
    if isinstance(value, str):
        return float(value) if _NUMBER.fullmatch(value.strip()) else value.casefold() or None
    return value


def evaluate(node: Node, value_of: Callable[[Reference], Value]) -> Value:
    """Arithmetic on a blank is blank, and a blank is neither above nor below anything."""
    if not isinstance(node, Call):
        return _plain(value_of(node) if isinstance(node, Reference) else node)
    name, values = node.name, [evaluate(each, value_of) for each in node.arguments]
    first, last = values[0], values[-1]
    truths = {
        "and": all(values),
        "or": any(values),
        "not": not first,
        "=": first == last,
        "<>": first != last,
        "isblankormissingcode": first is None,
    }
    if name in truths:
        return float(truths[name])
    if name == "if":
        return values[1] if first else last
    if name in _ORDERS:  # Dates are texts, which sort as they should.
        return float(first is not None and type(first) is type(last) and _ORDERS[name](first, last))
    return _computed(name, values)


def _computed(name: str, values: list[Value]) -> Value:
    numbers = [value for value in values if isinstance(value, float)]
    if name in _OF_MANY:
        return _OF_MANY[name](numbers) if numbers else None
    if len(numbers) < len(values):
        return None
    try:
        result = _ARITHMETIC[name](*numbers[:2])
        for number in numbers[2:]:
            result = _ARITHMETIC[name](result, number)
    except (ArithmeticError, ValueError):
        return None
    return result if isinstance(result, float) and isfinite(result) else None
