"""The worker process. It reads one job from standard input and writes its parts to the output."""

import os
import signal
import sys
import threading
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

_NICENESS = 10
_PROGRESS_SECONDS = 0.2


def _give_way() -> None:
    """To running tests, for the processor and for memory."""
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    with suppress(OSError):  # only Linux has it
        Path("/proc/self/oom_score_adj").write_text("1000")


def _exit_with_the_server() -> None:
    """It keeps our input open for as long as it lives."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _work(kind: str, output: BinaryIO) -> None:
    # Imported here, so that even the importing gives way.
    from halfsplit_engine.contract.calibration import CalibrationPhase
    from halfsplit_engine.contract.errors import Refused
    from halfsplit_engine.contract.jobs import JobProgress, JobRefusal, Part, read_head
    from halfsplit_engine.jobs.kinds import JOBS
    from halfsplit_engine.kit.monitoring import logs

    logs.configure("worker")

    def write(part: Part) -> None:
        output.writelines([part.head, part.data])
        output.flush()

    reported_at = 0.0

    def on_progress(phase: CalibrationPhase, done: float) -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at >= _PROGRESS_SECONDS:
            reported_at = time.monotonic()
            progress = JobProgress(phase=phase, done=min(max(done, 0), 1))
            write(Part("progress", progress.model_dump_json().encode()))

    given = defaultdict(list)
    for name, size in iter(lambda: read_head(sys.stdin.buffer.readline()), ("end", 0)):
        given[name].append(sys.stdin.buffer.read(size))
    threading.Thread(target=_exit_with_the_server, daemon=True).start()
    try:
        for part in [*JOBS[kind](given, on_progress), Part("end")]:
            write(part)
    except Refused as error:
        detail = str(error).encode(errors="replace").decode()
        write(
            Part("refused", JobRefusal(code=error.code, detail=detail).model_dump_json().encode())
        )


if __name__ == "__main__":
    _give_way()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then ends us.
    parts_output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library's print must not pass for a part.
    _work(sys.argv[1], parts_output)
