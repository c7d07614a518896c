"""Every route in the spec, and a well-formed request for each."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

from tests.api.clinic import SKIP
from tests.api.school import sums

# Parameters and fields that name no record.
PLAIN = {
    "download_id": "00000000-0000-4000-8000-000000000000",  # opened by a cookie
    "seq": 1,
    "visit": 1,
    "test_key": 1,
    "name": "sus",
    "language": "en",
    "secret": "x",
}

# Where the least that the schema asks for is not valid.
_QUESTION = {
    "kind": "single",
    "text": "1 + 1",
    "options": [{"text": "2", "correct": True}, {"text": "3", "correct": False}],
}
_WINDOW = {"opens_at": "2020-01-01T00:00:00Z", "closes_at": "2099-01-01T00:00:00Z"}
BODIES = {
    "submit_step": SKIP,
    "hand_over_late_steps": {"seq": 1, "steps": [{"step": SKIP}]},
    "add_question": _QUESTION,
    "move_question": {"before": None},
    "acknowledge_alert": {"alerted_at": "2030-01-01T00:00:00Z"},
    "change_question": {"revision": 1, "question": _QUESTION},
    "move_visit_window": _WINDOW,
    "override_mark": {"percent": 50, "reason": "On paper"},
    "add_webhook": {"url": "https://hooks.invalid/", "events": ["person.erased"]},
    "set_sign_on": {"issuer": "https://provider.invalid"},
    "preview_task": {"instrument": "sopt", "tutorial": False},
    "find_app_user": {"user_id": "user-1"},
    "link_own_account": {"current_password": "not it"},
    "add_observation": {"text": "Seen."},
    "pack_blank_place": {"tests": [{"instrument": "plt"}]},
    "save_battery": {"tests": [{"instrument": "plt"}]},
    **{f"share_{each}": {"access": "shared"} for each in ("test_taker", "class", "study")},
}
FILES = {"preview_roster": "code,age\nR1,30", "enrol_roster": "code,age\nR1,30"}
FILES |= dict.fromkeys(("preview_class_list", "import_class_list"), "name\nRossi")

ABOUT_THE_QUIZ = {"get_own_result", "get_own_answers", "get_quiz_result", "get_shown_picture"}


@dataclass
class Route:
    method: str
    path: str
    operation: dict
    schemas: dict
    is_for_app: bool = False  # It then names the app's own user and session.

    def __str__(self):
        return f"{self.method} {self.path.removeprefix('/api/v1')}"

    @property
    def name(self):
        return self.operation["operationId"]

    def is_among(self, patterns):
        return any(fnmatchcase(str(self), pattern) for pattern in patterns)

    def ids_in(self, world):
        """The world's records that this route can name, as (in the path, elsewhere)."""
        ids = {
            **world.ids,
            **({"session_id": world.quiz_id} if self.name in ABOUT_THE_QUIZ else {}),
        }
        ids |= world.of_app if self.is_for_app else {}
        names = [each["name"] for each in self._parameters("path") if each["name"] not in PLAIN]
        unknown = set(names) - ids.keys()
        assert not unknown, f"{self}: give the world a record for {unknown}"
        fields = {each["name"] for each in self._parameters("query")}
        fields |= self._body().get("properties", {}).keys()
        if self.name in ("open_app_session", "find_app_user"):
            fields.remove("user_id")  # the app's own, which is any text
        ids["pupil_ids"] = ids["pupil_id"]
        elsewhere = {name: ids[name] for name in sorted(fields & ids.keys())}
        return {name: ids[name] for name in names}, elsewhere

    async def call(self, http, world, **named):
        """With the world's ids wherever one is required, except for those given."""
        in_path, elsewhere = self.ids_in(world)
        values = {**PLAIN, **elsewhere, **in_path, **named}

        values |= {name: [it] for name, it in values.items() if name.endswith("_ids")}

        def fill(schemas, required):
            wanted = (name for name in schemas if name in required or name in named)
            return {name: values.get(name) or self._least(schemas[name]) for name in wanted}

        query = {each["name"]: each["schema"] for each in self._parameters("query")}
        needed = [each["name"] for each in self._parameters("query") if each.get("required")]
        request = {"params": fill(query, needed)}
        if body := self._body():
            needed = body.get("required", []) + ["test_taker_id"] * (self.name == "create_session")
            fields = fill(body.get("properties", {}), needed)
            request["json"] = fields | BODIES.get(self.name, {})
        elif "requestBody" in self.operation:
            request["content"] = FILES.get(self.name, sums(1))
        address = http.base_url.copy_with(path=self.path.format(**values))
        return await http.request(self.method, address, **request)

    def _parameters(self, place):
        return [each for each in self.operation.get("parameters", []) if each["in"] == place]

    def _body(self):
        content = self.operation.get("requestBody", {}).get("content", {})
        return self._resolved(content.get("application/json", {}).get("schema", {}))

    def _resolved(self, schema):
        schema = schema.get("anyOf", [schema])[0]
        return self.schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema

    def _least(self, schema):
        schema = self._resolved(schema)
        if "enum" in schema:
            return schema["enum"][0]
        number = max(1, int(schema.get("minimum", 1)))
        by_type = {"integer": number, "number": number, "boolean": False, "array": [], "object": {}}
        return by_type.get(schema.get("type"), "x")


def all_routes(app):
    """Deletions come last, and those of a part before those of its whole."""
    spec = app.openapi()
    routes = [
        Route(method.upper(), path, operation, spec["components"]["schemas"])
        for path, operations in spec["paths"].items()
        for method, operation in operations.items()
    ]

    def turn(route):
        is_a_person = route.path.endswith("{test_taker_id}")
        return (route.method == "DELETE") * (999 if is_a_person else 999 - len(route.path))

    return sorted(routes, key=turn)
