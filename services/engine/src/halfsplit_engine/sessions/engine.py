"""Answers requests from bounded caches, and rebuilds from the log whatever is not in them."""

import asyncio
import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, TypeVar

from cachetools import LRUCache

from halfsplit_engine.contract.errors import CANNOT_CONTINUE, NotCached, Refused
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.service import (
    LoggedStep,
    Progress,
    Replay,
    Replayed,
    ReplayRequest,
    SessionRequest,
    Shown,
    StepReply,
    StepRequest,
)
from halfsplit_engine.instruments.plugin import Form
from halfsplit_engine.instruments.registry import compile_definition
from halfsplit_engine.sessions.replay import checked
from halfsplit_engine.sessions.session import Session

Reply = TypeVar("Reply")

_LIGHT_SESSION_BYTES = 1024 * 1024


class Engine:
    """Sessions are cached under a digest of their whole log.

    So a cached session is used only for the very log it was built from, even when the caller failed
    to commit a step or another replica took some. The caches are touched only on the event loop.
    """

    def __init__(self, session_bytes: int = 512 * 2**20, form_bytes: int = 512 * 2**20) -> None:
        # A form that is larger than the whole cache is kept alone.
        self._forms: LRUCache[str, Form] = LRUCache(
            form_bytes, lambda form: min(form.size_in_bytes(), form_bytes)
        )
        self._sessions: LRUCache[str, Session] = LRUCache(session_bytes, _size)

    async def next_item(self, request: SessionRequest) -> Progress:
        session = await self._take(request)
        progress = await _compute(
            session,
            lambda: Progress(**_progress(session, session.present(), _digest_so_far(request))),
        )
        self._keep(session, progress)
        return progress

    async def submit_step(self, request: StepRequest) -> StepReply:
        with _no_fault_of_the_step():
            session = await self._take(request)

        def step() -> StepReply:
            outcome = session.apply(request.entry, request.unsupervised)
            digest = _digest(_digest_so_far(request), request.entry.model_dump_json())
            with _no_fault_of_the_step():
                return StepReply(outcome=outcome, **_progress(session, session.present(), digest))

        reply = await _compute(session, step)
        self._keep(session, reply)
        return reply

    async def rescore(self, request: SessionRequest) -> SessionResult:
        """Never from the session cache, which knows a log only under its own definition."""
        return await asyncio.to_thread((await self._rebuild(request)).rescored)

    async def replay(self, request: ReplayRequest) -> Replay:
        return await asyncio.to_thread(_replay, await self._form(request), request)

    async def result(self, request: SessionRequest) -> SessionResult:
        session = await self._take(request)
        result = await asyncio.to_thread(session.result)
        self._sessions[_digest_so_far(request)] = session
        return result

    async def _take(self, request: SessionRequest) -> Session:
        """The session leaves the cache while in use, so a failed step leaves no trace."""
        if (session := self._sessions.pop(_digest_so_far(request), None)) is not None:
            return session
        return await self._rebuild(request)

    async def _rebuild(self, request: SessionRequest) -> Session:
        form = await self._form(request)
        return await asyncio.to_thread(Session, form, request.setup, request.history or ())

    async def _form(self, request: SessionRequest) -> Form:
        """Raises unless the request has all that a rebuild needs."""
        form = self._forms.get(request.definition_hash)
        if form is None and request.definition is not None:
            form = await asyncio.to_thread(compile_definition, request.definition)
            self._forms[request.definition_hash] = form
        missing: list[Literal["definition", "history"]] = [] if form else ["definition"]
        if request.log_digest is not None and request.history is None:
            missing.append("history")
        if form is None or missing:
            raise NotCached(missing)
        return form

    def _keep(self, session: Session, progress: Progress) -> None:
        if progress.next is not None:
            self._sessions[progress.log_digest] = session


def _size(session: Session) -> int:
    return session.run.size_in_bytes()


async def _compute(session: Session, work: Callable[[], Reply]) -> Reply:
    """A light step is quicker than the hop to a thread; a heavy one must not hold up the rest."""
    return work() if _size(session) <= _LIGHT_SESSION_BYTES else await asyncio.to_thread(work)


@contextmanager
def _no_fault_of_the_step() -> Iterator[None]:
    """A device drops a step that is refused, so only the step's own fault may refuse it."""
    try:
        yield
    except Refused as error:
        raise Refused(CANNOT_CONTINUE, f"{error.code}: {error}") from error


def _replay(form: Form, request: ReplayRequest) -> Replay:
    def resume(entries: Sequence[LoggedStep]) -> Session:
        return Session(form, request.setup, [*(request.history or ()), *entries])

    entries, taken = checked(resume, request.log, request.has_ended)
    session, digest, steps = resume([]), _digest_so_far(request), []
    for number, entry in enumerate(entries, 1):
        outcome, digest = session.apply(entry), _digest(digest, entry.model_dump_json())
        shown = entries[number].shown if number < len(entries) else session.present()
        steps.append(Replayed(entry=entry, outcome=outcome, **_progress(session, shown, digest)))
    return Replay(steps=steps, taken=taken)


def _progress(session: Session, shown: Shown | None, digest: str) -> dict[str, Any]:
    """The fields of a `Progress`."""
    result = session.result() if session.has_result(shown) else None
    return {"next": shown, "result": result, "log_digest": digest, "alerts": session.run.alerts}


def _digest_so_far(request: SessionRequest) -> str:
    return request.log_digest or _digest(request.definition_hash, request.setup.model_dump_json())


def _digest(before: str, addition: str) -> str:
    return hashlib.sha256((before + addition).encode()).hexdigest()
