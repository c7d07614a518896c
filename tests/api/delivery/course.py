"""A course on a learning platform, and what its users' browsers do."""

from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from tests.api.clinic import Clinic, ok
from tests.api.school import Classroom, Phone
from tests.counterparts.lms import Lms


@dataclass
class Course:
    clinic: Clinic
    lms: Lms
    platform: dict

    @classmethod
    async def add(cls, clinic, lms, by_hand=True):
        clinic.site.allow_loopback()
        course = cls(clinic, lms, ok(await clinic.http.post("/platforms", json={"name": "Moodle"})))
        if by_hand:
            ok(await clinic.http.patch(course.path, json={"registration": lms.details}))
            lms.know(**course.platform["tool"])
        lms.registration.set_tool_key_set(
            ok(await course.browser.get(course.platform["tool"]["keys_url"]))
        )
        return course

    @property
    def path(self):
        return f"/platforms/{self.platform['id']}"

    @property
    def browser(self):
        return self.clinic.site.browser()

    async def set_out(self, user, aim="link", **changes):
        """The platform's form, and the ticket that the browser holds."""
        address = f"/lti/{self.platform['id']}/departure"
        begun = ok(await self.browser.post(address, json=self.lms.login(user, aim)))
        form = self.lms.launch(dict(parse_qsl(urlsplit(begun.pop("url")).query)), **changes)
        return form, begun

    async def post(self, form):
        return await self.browser.post(self.platform["tool"]["launch_url"], data=form)

    async def arrive(self, user, aim="link", **changes):
        form, ticket = await self.set_out(user, aim, **changes)
        assert (reply := await self.post(form)).status_code == 303, reply.text
        return ticket

    async def land(self, user, **changes):
        return await self.browser.post("/lti/landing", json=await self.arrive(user, **changes))

    async def choose(self, bank, **terms):
        body = await self.arrive("teacher", "choose") | {"quiz": bank["id"], **terms}
        self.lms.take_choice(ok(await self.browser.post("/lti/choice", json=body))["jwt"])

    async def pupil(self, user, **changes):
        """Their phone, and the one assignment that it shows."""
        http = self.clinic.site.browser(ok(await self.land(user, **changes))["token"])
        [card] = (home := ok(await http.get("/pupil")))["assignments"]
        return Phone(self.clinic, home, http), card

    async def room(self):
        link = ok(await self.land("teacher"))["results_link"]
        room = Classroom(self.clinic, {"id": link.rpartition("/")[2]})
        [exam] = ok(await self.clinic.http.get(f"{room.path}/assignments"))
        return room, exam | {"path": f"{room.path}/assignments/{exam['id']}"}

    async def grades(self):
        await self.clinic.site.send_what_waits(self.platform)
        return {user: grade for (course, user), grade in self.lms.grades.items() if course == "c1"}
