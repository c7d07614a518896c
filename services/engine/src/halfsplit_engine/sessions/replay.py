"""Checking a tablet's log against what this engine would have shown."""

from collections.abc import Callable, Sequence

from halfsplit_engine.contract.service import LoggedStep
from halfsplit_engine.contract.steps import make_step
from halfsplit_engine.sessions.session import Session


def checked(
    resume: Callable[[Sequence[LoggedStep]], Session], log: Sequence[LoggedStep], has_ended: bool
) -> tuple[list[LoggedStep], int]:
    """The entries to store, and how many of the log's steps they hold.

    Where the tablet showed another item, the answer is scored on the item that the person saw.
    """
    session, entries = resume([]), list[LoggedStep]()
    first_difference = None
    try:
        for given in log:
            if (own := session.present()) and own.item == given.shown.item:
                entry = given.model_copy(update={"shown": own})
            else:
                entry = given.doubted("differs")
                first_difference = len(entries) if first_difference is None else first_difference
            session.apply(entry)
            entries.append(entry)
        if first_difference is not None:
            session.result()
        if not (has_ended and session.present()):
            return entries, len(entries)
    except Exception:  # An item from elsewhere can break any assumption of an instrument.
        entries = entries[:first_difference]
    return _broken_off(resume(entries), entries, log[0]), len(entries)


def _broken_off(session: Session, entries: list[LoggedStep], first: LoggedStep) -> list[LoggedStep]:
    last = (entries[-1] if entries else first).doubted("differs")
    if (shown := session.present()) is None:
        return [*entries[:-1], last] if entries else []
    stop = LoggedStep.of(shown, make_step(0, stop="technical"), last.server_ms)
    return [*entries, stop.doubted(*last.offline or ())]
