"""One log for a process: JSON lines for a collector, or text for a terminal.

Give a logger ids and constants only. Pass an exception as an argument, never inside the message,
so that it can be scrubbed.
"""

import json
import logging
import sys
import warnings
from contextvars import ContextVar
from datetime import UTC, datetime
from types import TracebackType
from typing import Any, Literal

from halfsplit_engine.kit.monitoring.scrubbing import describe, trace

LogFormat = Literal["json", "text"]
LogLevel = Literal["info", "warning", "error"]

REQUEST_ID_HEADER = "x-request-id"

request_id: ContextVar[str] = ContextVar("request_id", default="")

_OURS = ("halfsplit_api", "halfsplit_engine", "halfsplit_reporting")
_TRUSTED = (*_OURS, "uvicorn.error")

logger = logging.getLogger(__name__)


def _message(record: logging.LogRecord) -> str:
    """Other libraries put values into their messages, so only the place of those is kept."""
    if not record.name.startswith(_TRUSTED):
        return f"A library reported a problem at {record.filename}:{record.lineno}."
    message, *arguments = (
        describe(part) if isinstance(part, BaseException) else part
        for part in (record.msg, *(record.args or ()))
    )
    return str(message) % tuple(arguments) if arguments else str(message)


def _trace(record: logging.LogRecord) -> list[str]:
    error = record.exc_info[1] if record.exc_info else None
    return trace(error) if error else []


class JsonFormatter(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat("T", "milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service,
            "logger": record.name,
            "message": _message(record),
            **getattr(record, "fields", {}),
        }
        if current := request_id.get():
            entry["request_id"] = current
        if lines := _trace(record):
            entry["trace"] = lines
        return json.dumps(entry)


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        words = [self.formatTime(record, "%H:%M:%S"), record.levelname.lower(), _message(record)]
        if code := getattr(record, "fields", {}).get("code"):
            words.append(code)
        if current := request_id.get():
            words.append(f"[{current}]")
        return "\n  ".join([" ".join(words), *_trace(record)])


class _Handler(logging.StreamHandler[Any]):
    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        """The standard one prints the record's arguments, unscrubbed."""
        if not isinstance(sys.exception(), OSError):  # then nothing can be written
            print(f"Cannot log from {record.filename}:{record.lineno}.", file=sys.stderr)


def _log_warning(
    message: object, category: type, filename: str, lineno: int, file: Any = None, line: Any = None
) -> None:
    logger.warning("%s at %s:%s", category.__name__, filename, lineno)


def _log_crash(kind: type, error: BaseException, frames: TracebackType | None) -> None:
    logger.critical("The process failed.", exc_info=error)


def configure(
    service: str, log_format: LogFormat | None = None, level: LogLevel | None = None
) -> None:
    """By default a terminal gets only trouble, as text, and anything else gets it all, as JSON."""
    terminal = sys.stderr.isatty()
    as_text = log_format == "text" if log_format else terminal
    handler = _Handler()
    handler.setFormatter(TextFormatter() if as_text else JsonFormatter(service))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for name in _OURS:
        logging.getLogger(name).setLevel((level or ("warning" if terminal else "info")).upper())
    warnings.showwarning = _log_warning
    sys.excepthook = _log_crash
