"""Mathematics and instruments of Halfsplit. Nothing here stores anything or needs a server.

The names below are the Python API. Each is imported when first used, so that the command line and
the services that need only the schemas start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from halfsplit_engine.adaptive import Assessment as Assessment
    from halfsplit_engine.calibration.fit import Fit as Fit
    from halfsplit_engine.calibration.models import calibrate as calibrate
    from halfsplit_engine.contract.errors import Refused as Refused
    from halfsplit_engine.irt.estimation import Scoring as Scoring
    from halfsplit_engine.irt.items import Graded as Graded
    from halfsplit_engine.irt.items import Logistic as Logistic
    from halfsplit_engine.irt.items import PartialCredit as PartialCredit
    from halfsplit_engine.irt.policies import adaptive_test as adaptive_test
    from halfsplit_engine.irt.policies import administer as administer
    from halfsplit_engine.irt.stopping import FirstOf as FirstOf
    from halfsplit_engine.irt.stopping import Length as Length
    from halfsplit_engine.irt.stopping import Precision as Precision

_MODULES = {
    "adaptive": ("Assessment",),
    "calibration.fit": ("Fit",),
    "calibration.models": ("calibrate",),
    "contract.errors": ("Refused",),
    "irt.estimation": ("Scoring",),
    "irt.items": ("Graded", "Logistic", "PartialCredit"),
    "irt.policies": ("adaptive_test", "administer"),
    "irt.stopping": ("FirstOf", "Length", "Precision"),
}
_MODULE_OF = {name: module for module, names in _MODULES.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_MODULE_OF)
