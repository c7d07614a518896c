"""A learning platform: lti1p3platform, with the rules of Moodle and Canvas that it lacks."""

from datetime import datetime
from functools import cache
from html import escape
from types import SimpleNamespace
from urllib.parse import urlencode

import jwt
from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.registration import Registration

from tests.counterparts.stub import Stub

ROLES = "http://purl.imsglobal.org/vocab/lis/v2/"
SCORE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
SUBMISSION = "https://canvas.instructure.com/lti/submission"


@cache
def key_pair(name):
    key = JWK.generate(kty="RSA", size=2048, kid=name)
    return key.export_to_pem().decode(), key.export_to_pem(True, None).decode()


class _Platform(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, registration):
        self._registration = registration

    def get_registration_by_params(self):
        return self._registration


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


def posting(address, **fields):
    inputs = "".join(
        f'<input type="hidden" name="{n}" value="{escape(v)}">' for n, v in fields.items()
    )
    form = f'<form method="post" action="{address}">{inputs}</form>'
    return f"{form}<script>document.forms[0].submit()</script>"


class Lms(Stub):
    host = "localhost"  # another site than the tool's 127.0.0.1

    def __init__(self, like="moodle"):
        self.like, self.is_down, self.loses_replies = like, False, False
        self.item, self.grades, self.graded_at, self.used_assertions = {}, {}, {}, set()
        self.submissions = 0

    def __enter__(self):
        super().__enter__()
        self.registration = (
            Registration().set_iss(self.url).set_client_id("client-1").set_deployment_id("7")
        )
        self.sign_with("platform")
        self.platform = _Platform(registration=self.registration)
        self.details = {
            "issuer": self.url,
            "client_id": "client-1",
            "deployment_ids": ["7"],
            "sites": [self.url],
            **{f"{name}_url": f"{self.url}/{name}" for name in ("authorization", "token", "keys")},
        }
        return self

    def sign_with(self, name):
        public, private = key_pair(name)
        self.registration.set_platform_public_key(public).set_platform_private_key(private)

    def know(self, login_url, launch_url, keys_url, **_):
        self.registration.set_oidc_login_url(login_url).set_tool_key_set_url(keys_url)
        self.registration.set_launch_url(launch_url).set_deeplink_launch_url(launch_url)

    def login(self, user, aim="link"):
        return {
            "iss": self.url,
            "client_id": "client-1",
            "login_hint": user,
            "lti_message_hint": aim,
        }

    def launch(self, asked, course="c1", **claims):
        """The form that answers an authentication request."""
        fixed = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
        }
        assert (
            asked.items() >= (fixed | {"redirect_uri": self.registration.get_launch_url()}).items()
        )
        user, launch = asked["login_hint"], _Launch(SimpleNamespace(get_data=asked), self.platform)
        role = {"teacher": "Instructor", "parent": "Mentor"}.get(user, "Learner")
        roles = [f"{ROLES}membership#{role}", f"{ROLES}institution/person#Instructor"]
        launch.set_user_data(user, roles, "Zelda Quux", "zelda@school.example")
        launch.set_launch_context_claim(course, context_title="History <7B>")
        if asked["lti_message_hint"] == "choose":
            launch.set_dl(f"{self.url}/chosen")
        else:
            launch.set_resource_link_claim("link-1", title="Week 3")
            launch.set_custom_parameters_claim({**self.item.get("custom", {}), "who": "Zelda Quux"})
            launch.set_ags(f"{self.url}/items", f"{self.url}/items/{course}?type_id=1")
        launch.set_extra_claims(claims)
        made = launch.lti_launch()
        return {"id_token": made["id_token"], "state": made["state"]}

    def take_choice(self, token):
        [self.item] = self.platform.validate_deeplinking_resp({"JWT": token})
        claims = jwt.decode(token, options={"verify_signature": False})
        assert (claims["iss"], claims["aud"]) == ("client-1", self.url) and claims["nonce"]
        assert all(isinstance(value, str) for value in self.item["custom"].values())

    def _token(self, form):
        granted = self.platform.get_access_token(form)
        claims = jwt.decode(form["client_assertion"], options={"verify_signature": False})
        is_ours = (claims["iss"], claims["sub"], claims["aud"]) == (
            "client-1",
            "client-1",
            f"{self.url}/token",
        )
        is_new = claims["jti"] not in self.used_assertions
        self.used_assertions.add(claims["jti"])
        return (200, granted) if is_ours and is_new else (401, {})

    def _score(self, asked):
        score, is_moodle = asked.json, self.like == "moodle"
        if not self.platform.validate_token(asked.headers["authorization"].split()[1], [SCORE]):
            return 401
        if asked.headers["content-type"] != "application/vnd.ims.lis.v1.score+json":
            return 415
        if asked.query != {"type_id": "1"} or (
            "scoreGiven" in score and "scoreMaximum" not in score
        ):
            return 400
        if score["userId"] == "dropout":
            return 400 if is_moodle else 422
        key, at = (
            (asked.path.split("/")[2], score["userId"]),
            datetime.fromisoformat(score["timestamp"]),
        )
        if last := self.graded_at.get(key):
            if is_moodle and int(at.timestamp()) <= int(last.timestamp()):
                return 409
            if not is_moodle and at < last:
                return 400
        self.submissions += score.get(SUBMISSION, {}).get("new_submission", True)
        is_graded = score["gradingProgress"] == "FullyGraded" and score["activityProgress"]
        self.grades[key] = 100 * score["scoreGiven"] / score["scoreMaximum"] if is_graded else None
        self.graded_at[key] = at
        return 504 if self.loses_replies else 200

    def _register(self, asked):
        if asked.headers.get("authorization") != "Bearer once":
            return 401, {}
        self.asked_for = sent = asked.json
        self.know(sent["initiate_login_uri"], sent["redirect_uris"][0], sent["jwks_uri"])
        return 200, {"client_id": "client-1", TOOL: {"deployment_id": "7"}}

    def answer(self, asked):
        if self.is_down:
            return (503,)
        match asked.path.split("/")[1:]:
            case ["keys"]:
                return 200, self.platform.get_jwks()
            case ["token"]:
                return self._token(asked.form)
            case ["items", _, "scores"]:
                return (self._score(asked),)
            case ["configuration"]:
                ends = {
                    f"{it}_endpoint": f"{self.url}/{it}"
                    for it in ("authorization", "token", "registration")
                }
                return 200, {"issuer": self.url, "jwks_uri": f"{self.url}/keys", **ends}
            case ["registration"]:
                return self._register(asked)
            case ["course"]:
                inside = escape(asked.query.get("frame") or f"/login?{urlencode(asked.query)}")
                fit = '<meta name="viewport" content="width=device-width">'
                return 200, f'{fit}<iframe src="{inside}" width="760" height="900"></iframe>'
            case ["login"]:
                return 200, posting(
                    self.registration.get_oidc_login_url(), **self.login(**asked.query)
                )
            case ["authorization"]:
                return 200, posting(asked.query["redirect_uri"], **self.launch(asked.query))
            case ["chosen"]:
                self.take_choice(asked.form["JWT"])
                return 200, "<h1>Added</h1>"
        return (200,)
