"""A background server that outlives the command which started it, and is found again by its pid file."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from tools.demo_home.api import DemoError

LAUNCHER = Path(__file__).with_name("launch.py")
START_SECONDS = 300
STOP_SECONDS = 30


class Process:
    def __init__(self, folder: Path, name: str) -> None:
        self.name = name
        self.log = folder / f"{name}.log"
        self._pid_file = folder / f"{name}.pid"

    def pid(self) -> int | None:
        """The process id while it runs. Ids are reused, so its command line must name our pid file."""
        try:
            pid = int(self._pid_file.read_text())
            arguments = Path(f"/proc/{pid}/cmdline").read_bytes().split(b"\0")
        except (OSError, ValueError):
            return None
        return pid if bytes(self._pid_file) in arguments else None

    def start(self, owner: int | None, arguments: list[str]) -> None:
        if self.pid():
            return
        with self.log.open("w") as log:
            child = subprocess.Popen(
                [sys.executable, "-I", LAUNCHER, self._pid_file, str(owner or 0), self.name, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._pid_file.write_text(str(child.pid))

    def wait_until(self, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            time.sleep(0.2)
            if not self.pid() or time.monotonic() > deadline:
                ending = "\n".join(self.log.read_text().splitlines()[-15:])
                raise DemoError(f"{self.name} did not start; {self.log} ends with:\n{ending}")

    def stop(self) -> None:
        for request in (signal.SIGTERM, signal.SIGKILL):
            if pid := self.pid():
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(pid, request)
            deadline = time.monotonic() + STOP_SECONDS
            while self.pid() and time.monotonic() < deadline:
                time.sleep(0.05)
        self._pid_file.unlink(missing_ok=True)
