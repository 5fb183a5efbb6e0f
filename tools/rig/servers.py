"""The demo home and the sound server that a benchmark runs the bridge against."""

import asyncio
import contextlib
import os
import signal
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

import aiohttp

from tools.demo_home import api
from tools.host import SCRIPTS, listens
from tools.rig.programs import START_SECONDS, Programs
from tools.rig.stage import Stage, until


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


@contextlib.asynccontextmanager
async def demo_stage() -> AsyncIterator[tuple[Stage, Programs]]:
    """A Home Assistant in a temporary folder. It ends with the block, as does all that `Programs` has started."""
    with tempfile.TemporaryDirectory() as folder:
        programs = Programs(Path(folder))
        home = HomeAssistant(programs)
        try:
            await home.start()
            async with aiohttp.ClientSession(timeout=api.DEADLINE) as session:
                yield Stage(session, home.url, home.token), programs
        finally:
            await programs.stop()
            await home.stop()


class VirtualAudio:
    """A microphone and a speaker, for any program that has these `variables`."""

    def __init__(self, programs: Programs, name: str = "audio") -> None:
        self._programs, self._folder = programs, programs.folder / name
        self.variables = {
            "PULSE_SERVER": f"unix:{self._folder}/socket",
            "PULSE_COOKIE": f"{self._folder}/cookie",
            "ALSA_CONFIG_PATH": f"{self._folder}/asound.conf",
        }

    async def start(self) -> None:
        self._server = await self._programs.start("sound-server", SCRIPTS / "virtual-audio", self._folder)
        if not await until(lambda: listens(self._folder / "socket"), START_SECONDS):
            raise self._programs.failure("sound-server")

    async def client(self, *command: str | Path) -> asyncio.subprocess.Process:
        return await self._programs.start("sound-client", *command, env=os.environ | self.variables)
