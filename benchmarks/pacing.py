"""Devices that send steps at their own pace, and how long they wait."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from tests.wire import Line

TIMEOUT_SECONDS = 15


@dataclass
class Waits:
    seconds: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)

    async def send(self, line: Line, requests: Iterable[tuple[float, bytes]]) -> None:
        """A wait counts from when its step was due, so a server that falls behind cannot hide."""
        for due, request in requests:
            await asyncio.sleep(due - time.monotonic())
            try:
                async with asyncio.timeout(TIMEOUT_SECONDS):
                    status, _ = await line.send(request)
                if status != 200:
                    self.errors[str(status)] += 1
            except (OSError, EOFError) as error:
                self.errors[type(error).__name__] += 1
            self.seconds.append(time.monotonic() - due)

    def __str__(self) -> str:
        p50, p99, longest = 1000 * np.percentile(self.seconds, [50, 99, 100])
        return (
            f"{len(self.seconds)} steps, errors: {dict(self.errors) or 'none'}; "
            f"p50 {p50:.0f} ms, p99 {p99:.0f} ms, longest {longest:.0f} ms"
        )
