import asyncio
import socket

import pytest
from typer.testing import CliRunner

from halfsplit_api.cli import app as cli
from tests.api.access.accounts.phone import Phone
from tests.api.clinic import ok
from tests.servers import PASSWORD


@pytest.fixture
def halfsplit(tmp_path):
    def run(command, stdin=None):
        env = {"HALFSPLIT_DATA_DIR": str(tmp_path)}
        return CliRunner().invoke(cli, command, input=stdin, env=env)

    return run


def test_a_user_added_on_the_command_line_can_sign_in_and_be_reset(halfsplit, open_site):
    async def role(password):
        async with open_site(None) as site:
            tokens = ok(await site.sign_in("a@example.org", password))
            return ok(await site.browser(tokens["access_token"]).get("/me"))["role"]

    add = "user add A@example.org --organisation Clinic --role admin --password-stdin"
    assert halfsplit(add, f"{PASSWORD}\r\n").exit_code == 0
    assert asyncio.run(role(PASSWORD)) == "admin"
    assert "already has an account" in halfsplit(add, PASSWORD).output

    assert (
        halfsplit("user set-password a@example.org --password-stdin", PASSWORD * 2).exit_code == 0
    )
    assert asyncio.run(role(PASSWORD * 2)) == "admin"

    async def turn_on_totp():
        async with open_site(None) as site:
            tokens = ok(await site.sign_in("a@example.org", PASSWORD * 2))
            await Phone.enrol(site, site.browser(tokens["access_token"]), PASSWORD * 2)
            assert (await site.sign_in("a@example.org", PASSWORD * 2)).status_code == 401

    asyncio.run(turn_on_totp())
    assert halfsplit("user reset-totp A@example.org").exit_code == 0
    assert asyncio.run(role(PASSWORD * 2)) == "admin"


@pytest.mark.parametrize(
    ("command", "stdin", "message"),
    [
        ("user add a@example.org --organisation Typo --password-stdin", PASSWORD, "named Typo"),
        ("user add a@example.org --organisation Clinic --password-stdin", "short", "password:"),
        ("user set-password b@example.org --password-stdin", PASSWORD, "no such user"),
        ("serve --only engine", None, "HALFSPLIT_SERVICE_TOKEN"),
        ("serve --only api", None, "HALFSPLIT_ENGINE_URL"),
    ],
)
def test_a_mistake_gets_one_plain_line(halfsplit, command, stdin, message):
    result = halfsplit(command, stdin)

    assert (result.exit_code, result.output.count("\n")) == (1, 1)
    assert message in result.output


def test_a_port_in_use_is_named_and_no_link_is_printed(halfsplit):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = halfsplit(f"serve --port {taken.getsockname()[1]}")

    assert result.exit_code == 1
    assert "--port" in result.output
    assert "token" not in result.output
