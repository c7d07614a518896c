"""Documents that hold another, which has no format number of its own."""

from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.formats import holds
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.scores import MainScore
from halfsplit_engine.contract.service import LoggedStep, Shown

holds(Definition, Definition, "content", "assessed")  # what a training plan trains
holds(LoggedStep, Shown, "shown")
holds(SessionResult, MainScore, "score")
holds(SessionResult, MainScore, "speed")
