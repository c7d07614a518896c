"""A study on an in-process API, and the moves that tests make there."""

from dataclasses import dataclass

import httpx

from tests.api.clinic import Clinic, Tablet, ok

STOP = {"elapsed_ms": 500, "stop": "fatigue"}
CONSENT = {"version": "2.1", "text": "You may stop at any time."}


def protocol(*instruments, policy="counterbalanced", **more):
    battery = [
        {"instrument": name, "policy": policy, "tutorial": False}
        for name in instruments or ("sternberg", "sopt")
    ]
    visits = [
        {"opens_day": 0, "closes_day": 10, "battery": battery},
        {"opens_day": 7, "closes_day": 30, "battery": battery},
    ]
    return {"language": "en", "consent": CONSENT, "visits": visits, **more}


async def new_lab(clinic, design=None):
    body = {"title": "Memory study", "protocol": design or protocol()}
    return Lab(clinic, ok(await clinic.http.post("/studies", json=body))["id"])


@dataclass
class Lab:
    clinic: Clinic
    id: str

    async def ask(self, method, path="", **request):
        return await self.clinic.http.request(method, f"/studies/{self.id}{path}", **request)

    async def get(self, path="", **query):
        return ok(await self.ask("GET", path, params=query))

    async def upload(self, roster, route="/roster"):
        return await self.ask("POST", route, content=roster)

    async def enrol(self, code="P1", **fields):
        ok(await self.ask("POST", "/participants", json={"code": code, "age_years": 30, **fields}))
        return f"/participants/{(await self.get('/participants', search=code))['items'][0]['id']}"

    async def link(self, person, visit=1):
        return self.follow((await self.get(person))["links"][visit - 1])

    def follow(self, link):
        site = self.clinic.site
        return Link(site, site.browser(link["link"].partition("#")[2]))

    async def states(self, person):
        return [visit["state"] for visit in (await self.get(person))["visits"]]


@dataclass
class Link:
    site: object
    http: httpx.AsyncClient

    async def home(self):
        return ok(await self.http.get("/visit"))

    async def consent(self):
        version = (await self.home())["consent"]["version"]
        ok(await self.http.post("/visit/consent", json={"version": version}))
        return self

    async def ask_for_task(self):
        return await self.http.post("/visit/task")

    async def task(self):
        ticket = ok(await self.ask_for_task())
        return Tablet(self.site, ticket, self.site.browser(ticket["token"]))

    async def stop_tasks(self, count):
        for _ in range(count):
            await (await self.task()).send([STOP])
