"""`halfsplit backup`, `restore`, `reviewer` and `rotate-key`."""

import asyncio
from pathlib import Path
from typing import Annotated

import typer

from halfsplit_api.base.terminal import plain_errors, read_secret

commands = typer.Typer()

PassphraseStdin = Annotated[
    bool, typer.Option("--passphrase-stdin", help="Read the passphrase from standard input.")
]


@commands.command()
def backup(file: Path, passphrase_stdin: PassphraseStdin = False) -> None:
    """Write everything, with the key, to one encrypted file. Tests may be running."""
    from halfsplit_api.base.settings import read_settings
    from halfsplit_api.operations.maintenance.backup import back_up

    with plain_errors():
        back_up(read_settings(), file, read_secret("Passphrase", passphrase_stdin))
    typer.echo(f"Wrote {file}. It cannot be read without the passphrase.")


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    passphrase_stdin: PassphraseStdin = False,
    current: Annotated[
        bool,
        typer.Option(
            "--current",
            help="No server has run since the backup, as in a move, so nothing needs a review.",
        ),
    ] = False,
) -> None:
    """Fill an empty installation, on either database, from a backup. Stop its server first."""
    from halfsplit_api.base.settings import read_settings
    from halfsplit_api.operations.maintenance import restore as restoring

    with plain_errors():
        passphrase = read_secret("Passphrase", passphrase_stdin, confirm=False)
        restored = asyncio.run(restoring.restore(read_settings(), file, passphrase, current))
    typer.echo(f"Restored {file}.")
    if not restored.same_key:
        typer.echo("This installation keeps its own key, so sign-ins and links must be made anew.")
    if restored.holds:
        typer.echo(
            "Whatever was revoked or erased after the backup is back, so everything is on hold "
            "until an administrator signs in and reviews it."
        )
    for hold in restored.holds:
        who = f"only {hold.reviewer} can sign in" if hold.reviewer else "nobody can sign in yet"
        typer.echo(f"  {hold.organisation}: {who}.")
    if restored.holds:
        typer.echo("Choose someone who is still an administrator with `halfsplit reviewer EMAIL`.")


@commands.command()
def reviewer(email: str) -> None:
    """Name the one administrator who may sign in to review their organisation's restore."""
    from pydantic import TypeAdapter

    from halfsplit_api.access.users.schemas import Email
    from halfsplit_api.base.settings import read_settings
    from halfsplit_api.operations.maintenance.restore import choose_reviewer

    with plain_errors():
        email = TypeAdapter(Email).validate_python(email)
        asyncio.run(choose_reviewer(read_settings(), email))
    typer.echo(f"{email} can now sign in and review the restore.")


@commands.command("rotate-key")
def rotate_key(
    new_key_stdin: Annotated[
        bool, typer.Option("--new-key-stdin", help="Read the new key from standard input.")
    ] = False,
) -> None:
    """Encrypt everything under a new key, which ends all sign-ins and links. Stop servers first."""
    from halfsplit_api.base.settings import read_settings
    from halfsplit_api.operations.maintenance.rotation import rotate

    with plain_errors():
        settings = read_settings()
        count = asyncio.run(rotate(settings, read_secret("Key", True) if new_key_stdin else None))
    typer.echo(f"Encrypted {count:,} values under the new key.")
    if settings.secret_key:
        typer.echo("Set HALFSPLIT_SECRET_KEY to it before starting a server.")
