"""Where the secret key is kept: in HALFSPLIT_SECRET_KEY, or else in a file beside the data."""

from pathlib import Path
from secrets import token_urlsafe

from halfsplit_api.base.problems import CannotStart
from halfsplit_api.base.settings import Settings
from halfsplit_api.base.storage.files import move, written_whole
from halfsplit_api.base.storage.keys import Keys

KEY_FILE = "secret.key"
_MIN_LENGTH = 32


def key_file(settings: Settings) -> Path:
    return settings.data_dir / KEY_FILE


def next_key_file(settings: Settings) -> Path:
    """Holds a new key from just before the database switches to it until just after."""
    return settings.data_dir / f"{KEY_FILE}.next"


def generate() -> str:
    return token_urlsafe(32)


def checked(secret: str, what: str) -> str:
    if len(secret := secret.strip()) < _MIN_LENGTH:
        raise CannotStart(f"{what} is damaged or too short: a key has {_MIN_LENGTH} characters.")
    return secret


def write(file: Path, secret: str) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with written_whole(file) as draft:
        draft.write(f"{secret}\n".encode())


def _read(file: Path) -> str | None:
    try:
        return checked(file.read_text("utf-8"), f"The key file {file}")
    except FileNotFoundError:
        return None
    except (OSError, UnicodeError) as error:
        raise CannotStart(f"Cannot use the key file {file}: {error}.") from error


def configured(settings: Settings) -> str | None:
    if settings.secret_key:
        return settings.secret_key.get_secret_value().strip()
    return _read(key_file(settings))


def adopt_next(settings: Settings, key_id: str) -> None:
    """Finishes a rotation, also one that was cut off after the database had switched."""
    if (waiting := _read(next_key_file(settings))) and Keys(waiting).id.hex() == key_id:
        move(next_key_file(settings), key_file(settings))


def secret_of(settings: Settings, key_id: str) -> str:
    """The secret of a database that has data. It is never made anew."""
    adopt_next(settings, key_id)
    if (secret := configured(settings)) is None:
        raise CannotStart(
            f"The database is encrypted, but its key is missing. Put back {key_file(settings)}, "
            "or set HALFSPLIT_SECRET_KEY to what that file held."
        )
    if Keys(secret).id.hex() != key_id:
        source = "HALFSPLIT_SECRET_KEY" if settings.secret_key else key_file(settings)
        raise CannotStart(f"The database was encrypted with another key than {source}.")
    return secret
