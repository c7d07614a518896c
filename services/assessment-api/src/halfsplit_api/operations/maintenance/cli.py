"""`halfsplit backup`, `restore` and `rotate-key`."""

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
) -> None:
    """Fill an empty installation, on either database, from a backup. Stop its server first."""
    from halfsplit_api.base.settings import read_settings
    from halfsplit_api.operations.maintenance import restore as restoring

    with plain_errors():
        passphrase = read_secret("Passphrase", passphrase_stdin, confirm=False)
        same_key = asyncio.run(restoring.restore(read_settings(), file, passphrase))
    typer.echo(f"Restored {file}.")
    if not same_key:
        typer.echo("This installation keeps its own key, so sign-ins and links must be made anew.")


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
