"""One folder an instrument, under the engine's name for it."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Protocol, cast

from halfsplit_engine.contract.errors import Refused
from halfsplit_reporting.context import Context
from halfsplit_reporting.schemas import Section


class InstrumentReport(Protocol):
    """What an instrument's `__init__` module provides.

    One whose score has `mastery` may add `skill_cell(say, key, number)`, to name its keys.
    `brief(context)` gives a `Brief`, without which a referrer reads only the score, and
    `caveats(context)` sentences that hold whatever the answers. `alerts(context)` open a report.
    """

    CATALOGUES: tuple[str, ...]  # Packages whose `locales` it needs beside the common ones

    def sections(self, context: Context) -> list[Section]: ...


@cache
def find(name: str) -> InstrumentReport:
    if name not in {module.name for module in iter_modules(__path__)}:
        raise Refused("unknown_instrument", f"There is no report for the instrument `{name}`.")
    return cast(InstrumentReport, import_module(f"{__name__}.{name}"))
