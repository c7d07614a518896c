"""A sitting, with the examiner who planned it and the device that holds its link."""

import io
from dataclasses import dataclass

import httpx
from pypdf import PdfReader

from tests.api.clinic import Clinic, Tablet, ok

STOP = {"elapsed_ms": 500, "stop": "fatigue"}


def battery(*instruments):
    return [{"instrument": name, "tutorial": False} for name in instruments]


def pages_of(reply):
    assert reply.is_success, reply.text
    pages = PdfReader(io.BytesIO(reply.content)).pages
    return [" ".join(page.extract_text().split()) for page in pages]


@dataclass
class Morning:
    clinic: Clinic
    created: dict
    device: httpx.AsyncClient = None

    @classmethod
    async def plan(cls, clinic, *instruments, taker=None, **details):
        taker = taker or await clinic.add_test_taker()
        body = {"test_taker_id": taker["id"], "tests": battery(*instruments), **details}
        morning = cls(clinic, ok(await clinic.http.post("/sittings", json=body)))
        morning.device = await morning.link()
        return morning

    @property
    def path(self):
        return f"/sittings/{self.created['id']}"

    async def link(self, **wanted):
        made = ok(await self.clinic.http.post(f"{self.path}/link", json=wanted))
        return self.clinic.site.browser(made["token"])

    async def now(self):
        return ok(await self.clinic.http.get(self.path))

    async def change(self, **fields):
        return ok(await self.clinic.http.patch(self.path, json=fields))

    async def door(self):
        return ok(await self.device.get("/sitting"))

    async def open(self):
        ticket, site = ok(await self.device.post("/sitting/test")), self.clinic.site
        return Tablet(site, ticket, site.browser(ticket["token"]))

    async def take(self, person=1):
        tablet = await self.open()
        await tablet.send(await tablet.plan(person))
        return tablet

    async def draft(self, **choices):
        choices = {"audience": "referrer", "language": "en", **choices}
        draft = ok(await self.clinic.http.get(f"{self.path}/report", params=choices))
        return choices | {"digest": draft["digest"]}

    async def sign(self, draft=None, **more):
        ok(await self.clinic.http.patch("/me", json={"name": "A. Clinician"}))
        body = (draft or await self.draft()) | more
        return await self.clinic.http.post(f"{self.path}/signed-reports", json=body)

    async def signed_pdf(self, signed):
        return await self.clinic.http.get(f"{self.path}/signed-reports/{signed['id']}/pdf")
