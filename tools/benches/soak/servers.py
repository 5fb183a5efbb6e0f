"""The three servers that the bridge depends on. Each can be killed without warning, and started again."""

import asyncio
import os
import signal
import socket
import sys
import time
from pathlib import Path

import aiohttp
import numpy as np

from tools.demo_home import api
from tools.rig.programs import SCRIPTS, START_SECONDS, Programs, free_port, stop
from tools.rig.stage import until

LOUD = 300


class HomeAssistant:
    name = "Home Assistant"

    def __init__(self, programs: Programs) -> None:
        self._programs, self._folder = programs, programs.folder / "home"
        self.url = self.token = ""

    async def start(self) -> None:
        printed = await self._programs.output("demo-home", *self._command("start"), "--owner", str(os.getpid()))
        variables = dict(line.removeprefix("export ").split("=", 1) for line in printed.splitlines())
        self.url, self.token = variables["HA_URL"], variables["HA_TOKEN"]

    async def kill(self) -> None:
        os.kill(int((self._folder / "homeassistant.pid").read_text()), signal.SIGKILL)

    async def restart(self) -> None:
        if await (await self._programs.start("demo-home", *self._command("restart"))).wait():
            raise self._programs.failure("demo-home")

    async def stop(self) -> None:
        await (await self._programs.start("demo-home", *self._command("stop"))).wait()

    async def put(self, entity: str, state: str) -> None:
        await api.post(f"{self.url}/api/services/homeassistant/turn_{state}", self.token, json={"entity_id": entity})

    async def state(self, entity: str) -> str:
        url, headers = f"{self.url}/api/states/{entity}", {"Authorization": f"Bearer {self.token}"}
        async with aiohttp.request("GET", url, headers=headers, timeout=api.DEADLINE) as reply:
            return str((await reply.json())["state"])

    def _command(self, action: str) -> tuple[str | Path, ...]:
        return SCRIPTS / "demo-home", action, "--dir", self._folder


class SoundServer:
    name = "the sound server"

    def __init__(self, programs: Programs) -> None:
        self._programs, self._folder = programs, programs.folder / "audio"
        self.last_sound = 0.0
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self._folder),
            "PULSE_SERVER": f"unix:{self._folder}/socket",
            "ALSA_CONFIG_PATH": f"{self._folder}/asound.conf",
        }

    async def restart(self) -> None:
        self._server = await self._programs.start("sound-server", SCRIPTS / "virtual-audio", self._folder)
        if not await until(lambda: _listens(socket.AF_UNIX, f"{self._folder}/socket"), START_SECONDS):
            raise self._programs.failure("sound-server")
        self._recorder = asyncio.create_task(self._record())

    async def kill(self) -> None:
        await stop(self._server)

    async def play(self, *files: Path) -> None:
        for file in files:
            await (await self._client("paplay", "--device=microphone", file)).wait()

    async def _record(self) -> None:
        recorder = await self._client(
            "parec", "--device=speaker.monitor", "--raw", "--format=s16le", "--latency-msec=50"
        )
        while recorder.stdout and (data := await recorder.stdout.read(1 << 16)):
            if np.frombuffer(data, "<i2", len(data) // 2).max(initial=0) > LOUD:
                self.last_sound = time.monotonic()

    async def _client(self, *command: str | Path) -> asyncio.subprocess.Process:
        return await self._programs.start("sound-client", *command, env=self.environment)


class Claude:
    name = "Claude"

    def __init__(self, programs: Programs) -> None:
        self._programs, self._port = programs, free_port()
        self.url = f"http://127.0.0.1:{self._port}"

    async def restart(self) -> None:
        script = Path(__file__).with_name("stand_in.py")
        self._server = await self._programs.start("claude", sys.executable, script, str(self._port))
        if not await until(lambda: _listens(socket.AF_INET, ("127.0.0.1", self._port)), START_SECONDS):
            raise self._programs.failure("claude")

    async def kill(self) -> None:
        await stop(self._server)


def _listens(family: socket.AddressFamily, address: str | tuple[str, int]) -> bool:
    with socket.socket(family) as probe:
        return probe.connect_ex(address) == 0
