"""Taking turns at a host. The turns are kept in files, so that all of Vedette's processes share them."""

import hashlib
import time
from pathlib import Path

from filelock import FileLock

from vedette.guard.egress import Endpoint


def host_file(folder: Path, host: Endpoint, suffix: str) -> Path:
    """Named by a hash, since a fetched link chooses the host."""
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{hashlib.sha256(repr(host).encode()).hexdigest()[:20]}.{suffix}"


def take_turn(folder: Path, host: Endpoint, pace: float, within: float, queue: str = "") -> float | None:
    """The seconds until this request's turn; None, with no turn taken, if that is not `within` seconds."""
    file = host_file(folder, host, f"{queue}turn")
    with FileLock(host_file(folder, host, "lock")):
        try:
            next_turn = float(file.read_text())
        except (FileNotFoundError, ValueError):
            next_turn = 0
        wait = max(next_turn - time.time(), 0)
        if wait >= within:
            return None
        if pace:
            file.write_text(str(time.time() + wait + pace))
    return wait
