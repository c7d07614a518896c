"""What the commands share: errors as one line, and secrets that stay off the command line."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer


@contextmanager
def plain_errors() -> Iterator[None]:
    from pydantic import ValidationError

    from halfsplit_api.base.problems import ApiError, CannotStart

    try:
        yield
    except (CannotStart, ApiError, ValidationError) as error:
        message = error.detail if isinstance(error, ApiError) else str(error)
        if isinstance(error, ValidationError):
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"])) or "value"
            message = f"{place}: {first['msg'].removeprefix('Value error, ')}."
        typer.echo(f"Error: {message}", err=True)
        raise typer.Exit(1) from None


def read_secret(name: str, from_stdin: bool, confirm: bool = True) -> str:
    if from_stdin:
        return sys.stdin.readline().rstrip("\r\n")
    return str(typer.prompt(name, hide_input=True, confirmation_prompt=confirm))
