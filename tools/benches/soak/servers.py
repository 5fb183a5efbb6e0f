"""The sound server and the stand-in for Claude. Each can be killed without warning, and started again."""

import asyncio
import sys
import time
from pathlib import Path

import numpy as np

from tools.host import free_port, listens
from tools.rig.programs import START_SECONDS, Programs, stop
from tools.rig.servers import VirtualAudio
from tools.rig.stage import until

LOUD = 300


class SoundServer(VirtualAudio):
    name = "the sound server"
    last_sound = 0.0

    async def restart(self) -> None:
        await self.start()
        self._recorder = asyncio.create_task(self._record())

    async def kill(self) -> None:
        await stop(self._server)

    async def play(self, *files: Path) -> None:
        for file in files:
            await (await self.client("paplay", "--device=microphone", file)).wait()

    async def _record(self) -> None:
        recorder = await self.client(
            "parec", "--device=speaker.monitor", "--raw", "--format=s16le", "--latency-msec=50"
        )
        while recorder.stdout and (data := await recorder.stdout.read(1 << 16)):
            if np.frombuffer(data, "<i2", len(data) // 2).max(initial=0) > LOUD:
                self.last_sound = time.monotonic()


class Claude:
    name = "Claude"

    def __init__(self, programs: Programs) -> None:
        self._programs, self._port = programs, free_port()
        self.url = f"http://127.0.0.1:{self._port}"

    async def restart(self) -> None:
        script = Path(__file__).with_name("stand_in.py")
        self._server = await self._programs.start("claude", sys.executable, script, str(self._port))
        if not await until(lambda: listens(self._port), START_SECONDS):
            raise self._programs.failure("claude")

    async def kill(self) -> None:
        await stop(self._server)
