"""A Prefect server of Vedette's own, on loopback, with its database in the data folder."""

import os
import runpy
import secrets
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread

import httpx

from vedette.errors import VedetteError

_START_SECONDS = 180
_STOP_SECONDS = 30
_RESTART_SECONDS = 5


def password_file(folder: Path) -> Path:
    return folder / "password"


def client_settings(folder: Path, port: int) -> dict[str, str]:
    """Whoever can reach the API can make it run code, so even on loopback it has a password."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = password_file(folder)
    if not file.exists() or not file.read_text().strip():
        file.touch(mode=0o600)
        file.write_text(f"vedette:{secrets.token_urlsafe(18)}\n")
    direct = ",".join(filter(None, (os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), "127.0.0.1")))
    return {
        "PREFECT_HOME": str(folder),
        "PREFECT_API_URL": f"http://127.0.0.1:{port}/api",
        "PREFECT_API_AUTH_STRING": file.read_text().strip(),
        "NO_PROXY": direct,
        "no_proxy": direct,
    }


@contextmanager
def running_server(folder: Path, port: int) -> Iterator[None]:
    """It is started again if it dies, and ends with this process however that ends."""
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise VedetteError(f"cannot use port {port} ({cause}); choose another with --port") from None
    processes, stopping = [_start(folder, port)], Event()

    def keep_alive() -> None:
        while not stopping.wait(_RESTART_SECONDS):
            if processes[-1].poll() is not None:
                print("The Prefect server stopped; starting it again.", file=sys.stderr)
                processes[-1] = _start(folder, port)

    try:
        _wait_until_up(processes[0], folder, port)
        Thread(target=keep_alive, daemon=True).start()
        yield
    finally:
        stopping.set()
        try:
            processes[-1].communicate(timeout=_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            processes[-1].kill()


def _start(folder: Path, port: int) -> subprocess.Popen[bytes]:
    settings = client_settings(folder, port)
    settings |= {
        "PREFECT_SERVER_API_AUTH_STRING": settings["PREFECT_API_AUTH_STRING"],
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(folder / "ui"),
        "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    }
    with (folder / "server.log").open("ab") as log:
        return subprocess.Popen(
            [sys.executable, "-m", __name__, "server", "start", "--host", "127.0.0.1", "--port", str(port)],
            env=os.environ | settings,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,  # Ctrl-C must leave it up until the runs have said how they ended.
        )


def _wait_until_up(process: subprocess.Popen[bytes], folder: Path, port: int) -> None:
    deadline = time.monotonic() + _START_SECONDS
    with httpx.Client(trust_env=False) as http:
        while process.poll() is None and time.monotonic() < deadline:
            try:
                if http.get(f"http://127.0.0.1:{port}/api/health").is_success:
                    return
            except httpx.TransportError:
                pass
            time.sleep(0.5)
    raise VedetteError(f"the Prefect server did not start; see {folder / 'server.log'}")


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    Thread(target=_stop_with_parent, daemon=True).start()
    runpy.run_module("prefect", run_name="__main__")
