"""Calls to the engine and reporting services, in this process or over the network."""

import logging
from functools import lru_cache

import httpx
from pydantic import BaseModel

from halfsplit_api.base.clients.spreading import AFFINITY
from halfsplit_api.base.problems import ApiError, Unavailable
from halfsplit_engine.contract.errors import CANNOT_CONTINUE
from halfsplit_engine.kit.monitoring.logs import REQUEST_ID_HEADER, request_id

logger = logging.getLogger(__name__)

_JSON = {"Content-Type": "application/json"}


class InternalClient:
    service: str

    def __init__(self, http: httpx.AsyncClient) -> None:
        self.http = http
        # httpx would parse and join the address anew on every step.
        self._url = lru_cache(lambda path: http.base_url.join(path.lstrip("/")))

    async def _call(
        self, path: str, body: BaseModel | None = None, affinity: object = None
    ) -> httpx.Response:
        """A success or a 409. Anything else is raised as the problem that our caller gets."""
        try:
            reply = await self._send(path, body, affinity)
        except httpx.HTTPError as error:
            logger.error("The %s service did not answer %s: %r", self.service, path, error)
            raise Unavailable(self.service) from error
        if reply.is_success or reply.status_code == 409:
            return reply
        if reply.status_code == 422:
            problem = reply.json()
            is_unreadable_step = path == "/submit-step" and problem["code"] == "invalid_request"
            code = CANNOT_CONTINUE if is_unreadable_step else problem["code"]
            raise self._problem(code, problem["detail"])
        hint = " Is HALFSPLIT_SERVICE_TOKEN the same on both?" if reply.status_code == 401 else ""
        logger.error(
            "The %s service gave %s for %s.%s", self.service, reply.status_code, path, hint
        )
        raise Unavailable(self.service)

    def _problem(self, code: str, detail: str) -> ApiError:
        """A device must keep a step that fails by our fault, as during an upgrade."""
        if code != CANNOT_CONTINUE:
            return ApiError(422, code, detail.encode(errors="replace").decode())
        logger.error("The %s service cannot carry a session on.", self.service)
        return Unavailable(self.service)

    async def _send(self, path: str, body: BaseModel | None, affinity: object) -> httpx.Response:
        url = self._url(path)
        request = (
            self.http.build_request("POST", url, content=body.model_dump_json(), headers=_JSON)
            if body
            else self.http.build_request("GET", url)
        )
        request.headers[REQUEST_ID_HEADER] = request_id.get()
        request.extensions[AFFINITY] = affinity
        try:
            return await self.http.send(request)
        except (httpx.RemoteProtocolError, httpx.ReadError, httpx.WriteError):
            # A kept connection dies with its replica. Both services are pure, so a repeat is safe.
            return await self.http.send(request)
