"""The bridge under load, with a demo home and a virtual microphone. Everything listens on loopback."""

import asyncio
import contextlib
import json
import os
import sqlite3
from pathlib import Path
from typing import Any

import aiohttp

from tools.host import SCRIPTS, free_port
from tools.rig.programs import Programs, stop
from tools.rig.servers import HomeAssistant, VirtualAudio
from tools.rig.stage import until

TOKEN = "load"
TURN_SECONDS = 40


class Target:
    def __init__(self, binary: Path, programs: Programs, session: aiohttp.ClientSession) -> None:
        self._binary, self._programs, self.session = binary, programs, session
        self._address = f"127.0.0.1:{free_port()}"
        self.url = f"http://{self._address}"
        self._spoken: list[Any] = []

    async def prepare(self, home: HomeAssistant) -> None:
        audio = VirtualAudio(self._programs)
        await audio.start()
        self._environment = {name: value for name, value in os.environ.items() if "API_KEY" not in name} | {
            **audio.variables,
            "HA_URL": home.url,
            "HA_TOKEN": home.token,
            "VOICE_BRIDGE_API_TOKEN": TOKEN,
            "VOICE_BRIDGE_DATA_DIR": str(self._programs.folder / "data"),
            "VOICE_BRIDGE_SERVER__LISTEN": self._address,
            "VOICE_BRIDGE_ROOM__AREA": "Office",
            "VOICE_BRIDGE_WAKE__WORD": "alexa",
            # Making them takes memory for the first minute, which would pass for a leak.
            "VOICE_BRIDGE_SPEECH__READY_REPLIES": "0",
        }

    async def start(self, wanted: str = "/health") -> None:
        """Returns once `wanted` gives 200."""
        self._process = await self._run("bridge", self._binary, "--config", "/dev/null", "--json", "run")
        self._reader = asyncio.create_task(self._read_turns(self._process))
        await self._programs.until_answers("bridge", self._process, self.url + wanted, TOKEN)

    async def kill(self) -> None:
        await stop(self._process)

    def megabytes(self) -> float:
        pages = Path(f"/proc/{self._process.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE") / 1e6

    def integrity(self) -> str:
        with contextlib.closing(sqlite3.connect(self._programs.folder / "data/voice-bridge.db")) as database:
            return str(database.execute("PRAGMA integrity_check").fetchone()[0])

    async def history(self) -> dict[str, Any]:
        turns: dict[str, Any] = {}
        query = {"limit": "200"}
        while True:
            async with self.session.get(f"{self.url}/api/v1/turns", params=query, raise_for_status=True) as reply:
                page = await reply.json()
            turns |= {turn["id"]: turn for turn in page["turns"]}
            if not page["next"]:
                return turns
            query["before"] = page["next"]

    async def synthesise(self, name: str, text: str) -> Path:
        file = self._programs.folder / f"{name}.wav"
        await (await self._run("piper", SCRIPTS / "demo-home", "say", text, file)).wait()
        return file

    async def speak(self, file: Path) -> Any:
        """The turn that the room made of it, or None."""
        await self._until_idle()
        self._spoken.clear()
        await (await self._run("player", "paplay", "--device=microphone", file)).wait()
        return self._spoken[0] if await until(lambda: self._spoken, TURN_SECONDS) else None

    async def _until_idle(self) -> None:
        async with asyncio.timeout(TURN_SECONDS):
            while True:
                async with self.session.get(f"{self.url}/api/v1/rooms") as reply:
                    idle = (await reply.json())["rooms"][0]["state"] == "idle"
                # The wake word's model needs a moment of silence too.
                await asyncio.sleep(1.5)
                if idle:
                    return

    async def _run(self, name: str, *command: str | Path) -> asyncio.subprocess.Process:
        return await self._programs.start(name, *command, env=self._environment)

    async def _read_turns(self, process: asyncio.subprocess.Process) -> None:
        while process.stdout and (line := await process.stdout.readline()):
            # Only the room's turns have an area, and a kill may cut a line short.
            if line.endswith(b"\n") and (turn := json.loads(line))["area"]:
                self._spoken.append(turn)
