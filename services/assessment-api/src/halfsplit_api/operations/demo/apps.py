"""An app's key, and a few of its users."""

from halfsplit_api.access.api_keys.schemas import NewApiKey
from halfsplit_api.access.api_keys.service import App
from halfsplit_api.delivery.apps import keys, minting
from halfsplit_api.delivery.apps.schemas import NewAppSession
from halfsplit_api.operations.demo.room import PastRoom


async def add_app(room: PastRoom) -> str:
    """Returns the key, which reads its users' results."""
    context, caller = room.context, room.caller
    new = NewApiKey(app="Simulated app", instruments=["tower", "matrices"], reads_results=True)
    made = await keys.add(context, caller, new)
    app = App("api_key", made.id, caller.organisation_id, made.app, made.instruments, True, False)
    for number, instrument in enumerate(made.instruments, 1):
        wanted = NewAppSession(user_id=f"user-{number}", instrument=instrument, age_years=30)
        await room.take((await minting.open_session(context, app, wanted, "")).id, "typical")
    return made.key
