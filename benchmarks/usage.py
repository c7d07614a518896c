"""What a server's processes use together."""

import threading
from contextlib import suppress

import psutil

from tests.servers import Process

_SAMPLING_SECONDS = 1  # Each look costs the server some milliseconds.


def cpu_seconds(processes: list[psutil.Process]) -> float:
    """With their children that have ended."""
    total = 0.0
    for each in processes:
        with suppress(psutil.NoSuchProcess):
            total += sum(each.cpu_times()[:4])
    return total


def megabytes(server: Process) -> int:
    """Resident memory, in which a page that several processes share counts once."""
    total = 0
    for each in server.family():
        with suppress(psutil.NoSuchProcess):
            total += each.memory_full_info().pss
    return round(total / 1e6)


class PeakMemory:
    def __init__(self, server: Process) -> None:
        self.megabytes, self._server, self._done = megabytes(server), server, threading.Event()

    def _sample(self) -> None:
        while not self._done.wait(_SAMPLING_SECONDS):
            self.megabytes = max(self.megabytes, megabytes(self._server))

    def __enter__(self) -> "PeakMemory":
        self._thread = threading.Thread(target=self._sample)
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._done.set()
        self._thread.join()
