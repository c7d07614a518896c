"""Translated text, with plurals, numbers and dates in the report's language."""

import tomllib
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, tzinfo
from functools import cache
from importlib.resources import files
from typing import Any

from babel import Locale
from babel.dates import format_date, format_time
from babel.lists import format_list
from babel.numbers import format_decimal, format_percent

from halfsplit_engine.contract.base import Language
from halfsplit_engine.contract.rounding import whole_percent

# A text, or one text for each plural category, chosen by the value named `count`.
Message = str | dict[str, str]

_LOCALES = {"en": "en_GB", "it": "it", "uk": "uk"}


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Message]]:
    for name, value in table.items():
        if isinstance(value, str) or {"one", "other"} <= value.keys():
            yield prefix + name, value
        else:
            yield from _flatten(value, f"{prefix}{name}.")


@cache
def catalogue(package: str, language: Language) -> dict[str, Message]:
    """The package's `locales/<language>.toml`, by dotted key."""
    source = files(package).joinpath("locales", f"{language}.toml").read_text(encoding="utf-8")
    return dict(_flatten(tomllib.loads(source)))


class Wording:
    """`say("key", count=3)` gives a sentence. A later package's texts replace an earlier one's."""

    def __init__(self, language: Language, packages: Iterable[str]) -> None:
        self.locale = Locale.parse(_LOCALES[language])
        self._messages: dict[str, Message] = {}
        for package in packages:
            self._messages |= catalogue(package, language)

    def __contains__(self, key: str) -> bool:
        return key in self._messages

    def __call__(self, key: str, /, **values: str | float) -> str:
        message = self._messages[key]
        if not isinstance(message, str):
            # Italian has a category of its own only for millions.
            message = message.get(self.locale.plural_form(float(values["count"])), message["other"])
        return message.format_map({name: self._show(value) for name, value in values.items()})

    def _show(self, value: str | float) -> str:
        if isinstance(value, str):
            return value
        return self.number(value, 0 if isinstance(value, int) else 1)

    def number(self, value: float, decimals: int = 0) -> str:
        pattern = "#,##0." + "0" * decimals if decimals else "#,##0"
        return format_decimal(value, pattern, locale=self.locale)

    def percent(self, share: float) -> str:
        return format_percent(whole_percent(share) / 100, locale=self.locale)

    def chance(self, probability: float) -> str:
        """Never 0% or 100%: a model is not that sure."""
        if probability < 0.01:
            return "<" + self.percent(0.01)
        if probability > 0.99:
            return ">" + self.percent(0.99)
        return self.percent(probability)

    def seconds(self, milliseconds: float | None) -> str:
        return "–" if milliseconds is None else self.number(milliseconds / 1000, 1)

    def listed(self, texts: Iterable[str]) -> str:
        return format_list(list(texts), locale=self.locale)

    def day(self, day: date) -> str:
        return format_date(day, "long", locale=self.locale)

    def moment(self, when: datetime, zone: tzinfo) -> str:
        local = when.replace(tzinfo=when.tzinfo or UTC).astimezone(zone)
        return (
            f"{self.day(local.date())}, {format_time(local, 'short', locale=self.locale)} ({zone})"
        )
