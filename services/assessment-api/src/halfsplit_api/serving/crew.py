"""The processes of one server: workers, which give tests, and a back office for heavy work.

Python runs one thread at a time, so in a worker an export or an import would hold up every step.
The process that was started is worker 0. It starts the others, and starts again any that dies.
"""

import asyncio
import ctypes
import logging
import multiprocessing
import os
import secrets
import socket
import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from multiprocessing.process import BaseProcess
from multiprocessing.sharedctypes import RawArray
from typing import Self

from starlette.types import ASGIApp

from halfsplit_api.base.settings import Settings
from halfsplit_api.serving.listening import FINISHING_SECONDS, listen
from halfsplit_api.serving.relay import Door

logger = logging.getLogger(__name__)

_PLACES = 2**20
_WATCH_SECONDS = 0.1
# A forked process shares the imported code. Only on Linux is that safe, and only with no threads.
_AT_FIRST = "fork" if sys.platform == "linux" else "spawn"


@dataclass(frozen=True)
class Crew:
    """What they share. Members are numbered from 0, and the last is the back office."""

    settings: Settings
    listener: socket.socket
    doors: list[Door]
    is_ready: ctypes.Array[ctypes.c_bool]
    # By part of a session's id: the worker whose engine has it, plus one. A clash costs a rebuild.
    holders: ctypes.Array[ctypes.c_uint8]

    @classmethod
    def of(cls, settings: Settings, listener: socket.socket, workers: int) -> Self:
        size, secret = workers + 1, secrets.token_bytes()
        share = max(settings.database_connections // size, min(settings.database_connections, 2))
        return cls(
            settings.model_copy(update={"database_connections": share}),
            listener,
            [Door(listen("127.0.0.1", 0), secret) for _ in range(size)],
            RawArray(ctypes.c_bool, size),
            RawArray(ctypes.c_uint8, _PLACES),
        )

    @property
    def back_office(self) -> int:
        return len(self.doors) - 1

    def name(self, member: int) -> str:
        return "back-office" if member == self.back_office else f"worker-{member}"

    @asynccontextmanager
    async def on_duty(self, member: int, app: ASGIApp) -> AsyncIterator[None]:
        async with self.doors[member].open_to(app):
            self.is_ready[member] = True
            try:
                yield
            finally:
                self.is_ready[member] = False


Work = Callable[[Crew, int], None]


def _work_while_the_server_lives(work: Work, crew: Crew, member: int) -> None:
    def follow() -> None:
        if server := multiprocessing.parent_process():
            server.join()
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
    work(crew, member)


class Others:
    """All members but worker 0. Make this before any thread is started."""

    def __init__(self, crew: Crew, work: Work) -> None:
        self._crew, self._work, self._are_told = crew, work, False
        self._processes = {n: self._start(n, _AT_FIRST) for n in range(1, len(crew.doors))}

    def _start(self, member: int, how: str) -> BaseProcess:
        process: BaseProcess = multiprocessing.get_context(how).Process(  # type: ignore[attr-defined]
            target=_work_while_the_server_lives, args=(self._work, self._crew, member)
        )
        process.start()
        return process

    async def keep_running(self, is_stopping: Callable[[], bool]) -> None:
        while not is_stopping():
            for member, process in self._processes.items():
                if (status := process.exitcode) is not None:
                    self._crew.is_ready[member] = False
                    name = self._crew.name(member)
                    logger.error("The %s ended with status %s, and starts again.", name, status)
                    self._processes[member] = self._start(member, "spawn")
            await asyncio.sleep(_WATCH_SECONDS)
        self._tell_to_stop()

    def _tell_to_stop(self) -> None:
        """Once, since a second signal would cut their last work short."""
        if not self._are_told:
            self._are_told = True
            for process in self._processes.values():
                process.terminate()

    def close(self) -> None:
        self._tell_to_stop()
        for process in self._processes.values():
            process.join(self._crew.settings.drain_seconds + 2 * FINISHING_SECONDS)
            process.kill()
