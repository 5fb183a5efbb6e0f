"""The bridge whose promises are counted, on a clock that can be stepped and a disk that can be filled."""

import contextlib
import os
import subprocess
from pathlib import Path
from typing import Any

from tools.demo_home import api
from tools.demo_home.api import DemoError
from tools.host import MODELS, free_port
from tools.rig.programs import Programs, stop

TOKEN = "the-token-of-the-promises-benchmark"


class Keeper:
    def __init__(self, programs: Programs, binary: Path, url: str, token: str) -> None:
        self._programs, self._binary = programs, binary
        self._disk, self._offset = programs.folder / "disk", programs.folder / "clock"
        self._url = f"http://127.0.0.1:{free_port()}"
        faketime = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
        if faketime is None:
            raise DemoError("libfaketime is missing; install the faketime package")
        self._environment = {
            "PATH": os.environ["PATH"],
            "HA_URL": url,
            "HA_TOKEN": token,
            "ALSA_CONFIG_PATH": "/dev/null",
            "VOICE_BRIDGE_DATA_DIR": str(self._disk),
            "VOICE_BRIDGE_MODELS_DIR": MODELS,
            "VOICE_BRIDGE_SERVER__LISTEN": self._url.removeprefix("http://"),
            "VOICE_BRIDGE_SERVER__TOKEN": TOKEN,
            "LD_PRELOAD": str(faketime),
            "FAKETIME_TIMESTAMP_FILE": str(self._offset),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        }

    def mount(self) -> None:
        self._disk.mkdir()
        self.set_clock(0)
        if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", self._disk], check=False).returncode:
            raise DemoError("a small disk cannot be mounted; run this as root")

    def unmount(self) -> None:
        subprocess.run(["umount", "--lazy", self._disk], check=False)

    async def start(self) -> None:
        command = (self._binary, "--config", "/dev/null", "run")
        self._process = await self._programs.start("bridge", *command, env=self._environment, stdout=subprocess.DEVNULL)
        await self.until_ready()

    async def until_ready(self) -> None:
        await self._programs.until_answers("bridge", self._process, f"{self._url}/health")

    async def kill(self) -> None:
        await stop(self._process)

    async def say(self, text: str) -> Any:
        """Say yes too, if asked."""
        turn = await api.post(f"{self._url}/api/v1/turns", TOKEN, json={"text": text, "conversation": "benchmark"})
        return await self.say("yes") if turn["outcome"] == "confirm" else turn

    def set_clock(self, seconds_ahead: int) -> None:
        fresh = self._offset.with_suffix(".new")
        fresh.write_text(f"{seconds_ahead:+}\n")
        fresh.replace(self._offset)

    def fill_disk(self) -> None:
        """Take the space that the bridge keeps in reserve too."""
        (self._disk / "reserve").unlink(missing_ok=True)
        with contextlib.suppress(OSError), (self._disk / "filler").open("ab", buffering=0) as filler:
            while filler.write(bytes(4096)):
                pass

    def free_disk(self) -> None:
        (self._disk / "filler").unlink(missing_ok=True)
