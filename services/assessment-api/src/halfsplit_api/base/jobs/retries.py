"""When to try again to reach another system."""

from datetime import datetime, timedelta

KEEP_TRYING = timedelta(days=1)
_FIRST_WAIT = timedelta(seconds=10)
_LONGEST_WAIT = timedelta(hours=3)


def next_try(now: datetime, queued_at: datetime, failures: int) -> datetime | None:
    """None once it is time to give up."""
    if now - queued_at >= KEEP_TRYING:
        return None
    return now + min(_FIRST_WAIT * (1 << min(failures - 1, 20)), _LONGEST_WAIT)
