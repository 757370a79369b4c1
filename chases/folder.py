"""The data folder, which holds everything that an install stores."""

import os
import secrets
import tempfile
from pathlib import Path

from platformdirs import user_data_path


class CannotStart(Exception):
    """The message is one line that names the fix."""


def data_dir() -> Path:
    chosen = os.environ.get("HEADLONG_DATA_DIR")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("headlong", False)


def database_path() -> Path:
    return data_dir() / "headlong.sqlite3"


def secret_key() -> str:
    """Empty until `prepare` has run: importing the settings creates nothing."""
    path = data_dir() / "secret-key"
    return path.read_text("ascii").strip() if path.exists() else ""


def prepare() -> None:
    folder = data_dir()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise CannotStart(
            f"Can't write to {folder} ({error.strerror}). Choose another folder with --data-dir."
        ) from error
    path = folder / "secret-key"
    try:
        if not path.exists():
            # Written aside (mode 0600) and then renamed, so a crash never leaves half a key.
            with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as draft:
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.fsync(draft.fileno())
            Path(draft.name).replace(path)
        readable = bool(secret_key())
    except (OSError, UnicodeError):
        readable = False
    if not readable:
        raise CannotStart(
            f"Can't read a key from {path}. Make it readable, or delete it to get a new one "
            "(everyone then signs in again)."
        )
