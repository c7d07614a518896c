"""The `halfsplit` command. Each command imports what it needs, so that the rest start quickly."""

import gc
from collections.abc import Awaitable, Callable
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from halfsplit_api import wiring
from halfsplit_api.base.terminal import plain_errors, read_secret
from halfsplit_api.catalogue.banks.cli import app as bank_commands
from halfsplit_api.catalogue.banks.cli import quiz_contents
from halfsplit_api.operations.maintenance.cli import commands as maintenance_commands

if TYPE_CHECKING:
    from halfsplit_api.base.context import Context

app = typer.Typer(
    help="Halfsplit: adaptive testing.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    # The engine's `simulate` reads question files with this.
    context_settings={"obj": quiz_contents},
)
user_commands = typer.Typer(help="Manage users.", no_args_is_help=True)


class Service(StrEnum):
    api = "api"
    engine = "engine"
    reporting = "reporting"


class Role(StrEnum):
    admin = "admin"
    examiner = "examiner"
    reader = "reader"


Host = Annotated[str, typer.Option(help="0.0.0.0 lets other devices connect.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]
PasswordStdin = Annotated[
    bool, typer.Option("--password-stdin", help="Read the password from standard input.")
]


def _with_context(action: Callable[["Context"], Awaitable[object]]) -> None:
    import asyncio

    from halfsplit_api.base.settings import read_settings
    from halfsplit_api.startup import open_context

    async def run() -> None:
        async with open_context(read_settings()) as context:
            await action(context)

    asyncio.run(run())


@app.command()
def serve(
    host: Host = "127.0.0.1",
    port: Port = 8000,
    only: Annotated[Service | None, typer.Option(help="Run one of the three services.")] = None,
    workers: Annotated[
        int, typer.Option(min=1, max=64, help="Processes that give tests. At most one a core.")
    ] = 1,
) -> None:
    """Bring the database up to date and run the server."""
    from halfsplit_api.base.settings import read_settings
    from halfsplit_api.serving import server

    with plain_errors():
        server.serve(read_settings(), host, port, only.value if only else None, workers)


@app.command()
def migrate() -> None:
    """Bring the database up to date, and check the key. `serve` does this too."""
    import asyncio

    from halfsplit_api.base.settings import read_settings
    from halfsplit_api.startup import prepare_database
    from halfsplit_engine.kit.monitoring import logs

    with plain_errors():
        settings = read_settings()
        logs.configure("migrate", settings.log_format, settings.log_level)
        asyncio.run(prepare_database(settings))
    typer.echo("The database is up to date.")


@app.command("setup-link")
def setup_link() -> None:
    """Print a link that creates the first administrator."""
    from halfsplit_api.access.first_run import service as first_run

    async def show(context: "Context") -> None:
        await first_run.check_needed(context)
        typer.echo(first_run.link(context, context.settings.origin("http://127.0.0.1:8000")))

    with plain_errors():
        _with_context(show)


@app.command()
def demo(host: Host = "127.0.0.1", port: Port = 8000) -> None:
    """Run a throwaway server with simulated people and results."""
    from halfsplit_api.base.settings import Settings
    from halfsplit_api.operations.demo.populate import populate
    from halfsplit_api.serving import server

    typer.echo("Simulating people...")
    with plain_errors(), TemporaryDirectory(prefix="halfsplit-demo-") as folder:
        # Defaults only: the environment may point at a real database.
        settings = Settings.model_construct(data_dir=Path(folder))
        server.serve(settings, host, port, prelude=lambda context: populate(context, wiring))


@user_commands.command("add")
def add_user(
    email: str,
    organisation: Annotated[str, typer.Option(help="Created if there is none of this name.")],
    role: Role = Role.examiner,
    name: Annotated[str | None, typer.Option(help="Shown on reports.")] = None,
    password_stdin: PasswordStdin = False,
) -> None:
    """Add a user."""
    from pydantic import TypeAdapter

    from halfsplit_api.access.users.schemas import NewUser
    from halfsplit_api.access.users.service import add_from_command_line
    from halfsplit_api.base.fields import Name

    with plain_errors():
        organisation = TypeAdapter(Name).validate_python(organisation)
        new = NewUser(
            email=email,
            name=name,
            role=role.value,
            password=read_secret("Password", password_stdin),
        )
        _with_context(lambda context: add_from_command_line(context, organisation, new))
    typer.echo(f"Added {new.email} to {organisation} as {role}.")


@user_commands.command("set-password")
def set_password(email: str, password_stdin: PasswordStdin = False) -> None:
    """Set a user's password, end their sign-ins and lift any throttling of their account."""
    from halfsplit_api.access.users.passwords import set_from_command_line
    from halfsplit_api.access.users.schemas import Account

    with plain_errors():
        account = Account(email=email, password=read_secret("Password", password_stdin))
        _with_context(
            lambda context: set_from_command_line(context, account.email, account.password)
        )
    typer.echo(f"Set the password of {account.email}.")


@user_commands.command("reset-totp")
def reset_totp(email: str) -> None:
    """Turn off two-step sign-in for a user who has lost their app, and end their sign-ins."""
    from pydantic import TypeAdapter

    from halfsplit_api.access.users.authenticators import reset_from_command_line
    from halfsplit_api.access.users.schemas import Email

    with plain_errors():
        email = TypeAdapter(Email).validate_python(email)
        _with_context(lambda context: reset_from_command_line(context, email))
    typer.echo(f"{email} now signs in with the password alone.")


app.add_typer(maintenance_commands)
app.add_typer(user_commands, name="user")
app.add_typer(bank_commands, name="bank")
app.add_typer(wiring.engine_commands())


def main() -> None:
    # By default a sixth of the start-up goes into looking for garbage among imported code.
    gc.set_threshold(20_000)
    app()
