"""The bridge under the soak, seen from outside: its turns, its watchdog and what it holds."""

import asyncio
import json
import os
import socket
import time
from pathlib import Path
from typing import Any

from tools.host import MODELS, free_port
from tools.rig.programs import START_SECONDS, Programs
from tools.rig.stage import until

WATCHDOG_SECONDS = 30


class Running:
    def __init__(self, programs: Programs) -> None:
        self._programs = programs
        self.turns: list[tuple[float, Any]] = []
        self.beats: list[float] = []

    async def start(self, binary: Path, environment: dict[str, str]) -> None:
        folder = self._programs.folder
        notify = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        notify.bind(str(folder / "notify"))
        asyncio.get_running_loop().add_reader(notify, lambda: self._notified(notify.recv(4096)))
        environment = environment | {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "NOTIFY_SOCKET": str(folder / "notify"),
            "WATCHDOG_USEC": f"{WATCHDOG_SECONDS}000000",
            "VOICE_BRIDGE_DATA_DIR": str(folder / "data"),
            "VOICE_BRIDGE_MODELS_DIR": MODELS,
            "VOICE_BRIDGE_SERVER__LISTEN": f"127.0.0.1:{free_port()}",
        }
        command = (binary, "--config", "/dev/null", "--json", "--wake-word", "alexa", "run")
        self.process = await self._programs.start("bridge", *command, env=environment)
        self._reader = asyncio.create_task(self._read_turns())
        await until(lambda: self.logged("listening for") or self.process.returncode is not None, START_SECONDS)
        if not self.logged("listening for"):
            raise self._programs.failure("bridge")

    def logged(self, words: str) -> int:
        return self._programs.log("bridge").count(words)

    def usage(self) -> dict[str, float]:
        folder = Path(f"/proc/{self.process.pid}")
        status = dict(line.split(":", 1) for line in (folder / "status").read_text().splitlines())
        return {
            "memory, MB": int(status["VmRSS"].split()[0]) / 1024,
            "threads": int(status["Threads"]),
            "descriptors": len(os.listdir(folder / "fd")),
        }

    def _notified(self, message: bytes) -> None:
        if b"WATCHDOG=1" in message:
            self.beats.append(time.monotonic())

    async def _read_turns(self) -> None:
        while self.process.stdout and (line := await self.process.stdout.readline()):
            self.turns.append((time.monotonic(), json.loads(line)))
