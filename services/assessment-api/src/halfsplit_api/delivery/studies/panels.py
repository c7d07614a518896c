"""What each panel calls its participants' ids, and where it wants them back."""

from uuid import UUID

import httpx

from halfsplit_api.base.storage.keys import Keys
from halfsplit_api.delivery.studies.online_schemas import Ending, LinkSettings, Panel
from halfsplit_api.delivery.studies.tables import walk_ins
from halfsplit_engine.contract.base import Schema

_PARAMETERS: dict[Panel, str] = {
    "prolific": "PROLIFIC_PID",
    "sona": "id",
    "cloudresearch": "participantId",
}
# CloudResearch adds its parameter by itself.
_PLACEHOLDERS: dict[Panel, str] = {"prolific": "{{%PROLIFIC_PID%}}", "sona": "%SURVEY_CODE%"}
_RETURNS: dict[Panel, str] = {
    "prolific": "https://app.prolific.com/submissions/complete?cc={}",
    "cloudresearch": "https://connect.cloudresearch.com/participant/project/{}/complete",
}


class _Member(Schema):
    panel_id: str | None


def sealed_id(keys: Keys, participant_id: UUID, panel_id: str | None) -> bytes:
    return keys.seal(walk_ins.c.member, participant_id, _Member(panel_id=panel_id))


def read_id(keys: Keys, participant_id: UUID, sealed: bytes | None) -> str | None:
    column = walk_ins.c.member
    return keys.open(column, participant_id, sealed, _Member).panel_id if sealed else None


def id_parameter(link: LinkSettings) -> str | None:
    return None if link.panel == "none" else link.id_parameter or _PARAMETERS[link.panel]


def query(link: LinkSettings) -> str:
    placeholder = _PLACEHOLDERS.get(link.panel)
    return f"?{id_parameter(link)}={placeholder}" if placeholder else ""


def ending(link: LinkSettings, visit: int, panel_id: str | None) -> Ending | None:
    """Someone who did not come from the panel is not sent there."""
    if visit > len(link.endings):
        return None
    code, address = link.endings[visit - 1].code, link.endings[visit - 1].redirect_url
    if link.panel != "none" and not panel_id:
        return None
    if code and not address and link.panel in _RETURNS:
        address = _RETURNS[link.panel].format(code)
    address = address and address.replace("{id}", panel_id or "")
    if address and link.panel == "sona":
        address = str(httpx.URL(address).copy_set_param("survey_code", panel_id))
    return Ending(code=code, redirect_url=address) if code or address else None
