"""What the read-only role may ask for. A new route that is no GET is shut to it by default."""

from fastapi import Request

from halfsplit_api.base.problems import ApiError

# These give a way to act as a test-taker, or show a test that is under way.
_GIVE_ACCESS = {"list_visit_links", "list_joining_cards", "get_next_item"}
_CHANGE_NOTHING = {"offer_download"}


def check(request: Request) -> None:
    route = request.scope["route"]
    is_own_account = route.path.split("/")[3] == "me"
    only_reads = request.method == "GET" or route.name in _CHANGE_NOTHING
    if not is_own_account and (not only_reads or route.name in _GIVE_ACCESS):
        raise ApiError(403, "read_only", "Your account can read records, and cannot change them.")
