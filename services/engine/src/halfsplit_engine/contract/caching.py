"""`cached_property` as Python 3.12 has it.

In 3.11 all instances share one lock for each property. Two threads whose properties read each
other's then deadlock, even on different objects, and take the event loop with them.
"""

from contextlib import nullcontext
from functools import cached_property as _locking  # noqa: TID251
from typing import TYPE_CHECKING

__all__ = ["cached_property"]

if TYPE_CHECKING:
    from functools import cached_property  # noqa: TID251
else:

    class cached_property(_locking):  # noqa: N801
        def __init__(self, function: object) -> None:
            super().__init__(function)
            self.lock = nullcontext()
