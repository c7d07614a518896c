"""Answers requests from bounded caches, and rebuilds from the log whatever is not in them."""

import asyncio
import hashlib
from collections.abc import Callable
from typing import Literal, TypeVar

from cachetools import LRUCache

from halfsplit_engine.contract.definitions import Definition
from halfsplit_engine.contract.errors import Refused
from halfsplit_engine.contract.results import SessionResult
from halfsplit_engine.contract.service import Progress, SessionRequest, StepReply, StepRequest
from halfsplit_engine.instruments.plugin import Form
from halfsplit_engine.instruments.registry import compile_definition
from halfsplit_engine.sessions.session import Session

Reply = TypeVar("Reply")

_LIGHT_SESSION_BYTES = 1024 * 1024


class NotCached(Exception):
    def __init__(self, missing: list[Literal["definition", "history"]]) -> None:
        self.missing = missing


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
        progress = await _compute(session, lambda: _progress(session, _digest_so_far(request)))
        self._keep(session, progress)
        return progress

    async def submit_step(self, request: StepRequest) -> StepReply:
        session = await self._take(request)

        def step() -> StepReply:
            outcome = session.apply(request.entry)
            digest = _digest(_digest_so_far(request), request.entry.model_dump_json())
            return StepReply(outcome=outcome, **dict(_progress(session, digest)))

        reply = await _compute(session, step)
        self._keep(session, reply)
        return reply

    async def result(self, request: SessionRequest) -> SessionResult:
        session = await self._take(request)
        result = await asyncio.to_thread(session.result)
        self._sessions[_digest_so_far(request)] = session
        return result

    async def _take(self, request: SessionRequest) -> Session:
        """The session leaves the cache while in use, so a failed step leaves no trace."""
        if (session := self._sessions.pop(_digest_so_far(request), None)) is not None:
            return session
        form = self._forms.get(request.definition_hash)
        if form is None and request.definition is not None:
            form = await asyncio.to_thread(_compile, request.definition, request.definition_hash)
            self._forms[request.definition_hash] = form
        missing: list[Literal["definition", "history"]] = [] if form else ["definition"]
        if request.log_digest is not None and request.history is None:
            missing.append("history")
        if form is None or missing:
            raise NotCached(missing)
        return await asyncio.to_thread(Session, form, request.setup, request.history or ())

    def _keep(self, session: Session, progress: Progress) -> None:
        if progress.next is not None:
            self._sessions[progress.log_digest] = session


def _size(session: Session) -> int:
    return session.run.size_in_bytes()


async def _compute(session: Session, work: Callable[[], Reply]) -> Reply:
    """A light step is quicker than the hop to a thread; a heavy one must not hold up the rest."""
    return work() if _size(session) <= _LIGHT_SESSION_BYTES else await asyncio.to_thread(work)


def _compile(definition: Definition, expected_hash: str) -> Form:
    if definition.content_hash() != expected_hash:
        raise Refused("definition_mismatch", "The definition does not have the hash given for it.")
    return compile_definition(definition)


def _progress(session: Session, digest: str) -> Progress:
    shown = session.present()
    result = session.result() if session.has_result(shown) else None
    return Progress(next=shown, result=result, log_digest=digest)


def _digest_so_far(request: SessionRequest) -> str:
    return request.log_digest or _digest(request.definition_hash, request.setup.model_dump_json())


def _digest(before: str, addition: str) -> str:
    return hashlib.sha256((before + addition).encode()).hexdigest()
