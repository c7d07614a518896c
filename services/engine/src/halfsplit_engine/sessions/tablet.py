"""The engine as a tablet's browser calls it, under Pyodide.

Documents cross as text in their stored format. So JavaScript never rounds a seed, and a later
release can take up a test that an earlier one began.
"""

from pydantic import ValidationError
from pydantic_core import to_json

from halfsplit_engine.contract import formats
from halfsplit_engine.contract.definitions import Definition, Setup
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.rounding import own_decimals
from halfsplit_engine.contract.service import ItemClock, LoggedStep, Shown
from halfsplit_engine.contract.steps import Step
from halfsplit_engine.instruments.registry import compile_definition
from halfsplit_engine.sessions.session import Session

_PROVISIONAL = {"counts", "complete", "alerts"}


class TabletTest:
    def __init__(self, definition: str, setup: str, history: list[str]) -> None:
        stored = formats.read(Definition, definition)
        self._instrument, self._form = stored.instrument, compile_definition(stored)
        self._setup = formats.read(Setup, setup, self._instrument)
        self._log = [formats.read(LoggedStep, entry, self._instrument) for entry in history]
        self._session = Session(self._form, self._setup, self._log)

    def would_show(self, shown: str) -> bool:
        own = self._session.present()
        return bool(own and own.item == formats.read(Shown, shown, self._instrument).item)

    def step(self, shown: str, step: str, server_ms: float, was_paused: bool) -> str:
        """`StepTaken` of the frontend's `tablet/engine.ts`, or the code of a refusal."""
        answered = formats.read(Shown, shown, self._instrument)
        try:
            entry = LoggedStep.of(answered, Step.model_validate_json(step), server_ms)
            outcome = self._session.apply(entry)
        except (Refused, ValidationError) as error:
            self._session = Session(self._form, self._setup, self._log)
            code = error.code if isinstance(error, Refused) else "invalid_request"
            return to_json({"refused": code}).decode()
        self._log.append(entry)
        following = self._session.present()
        taken = {
            "entry": formats.text(entry),
            "outcome": outcome,
            "clock": ItemClock.after(entry.step, outcome, was_paused),
            "shown": following and formats.text(following),
            "item": following and following.item,
        }
        return to_json(taken).decode()

    def result(self) -> str:
        """`Provisional`, rounded as a report prints it. A score that is no finding is left out."""
        result, printed = self._session.result(), None
        if (score := result.score) and score.usable and score.interval:
            decimals = own_decimals(score)
            printed = score.model_dump(include={"measure", "limits", "cautions"}) | {
                "figures": [round(each, decimals) for each in (score.value, *score.interval)],
                "decimals": decimals,
            }
        return to_json(result.model_dump(include=_PROVISIONAL) | {"score": printed}).decode()
