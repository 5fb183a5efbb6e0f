"""The programs that the benchmark starts. None of them outlives it."""

import asyncio
import contextlib
from pathlib import Path
from typing import Any

import aiohttp

from tools.demo_home.api import DemoError

START_SECONDS = 300


class Programs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._started: list[asyncio.subprocess.Process] = []

    async def start(self, name: str, *command: str | Path, **options: Any) -> asyncio.subprocess.Process:
        options = {"stdin": asyncio.subprocess.DEVNULL, "stdout": asyncio.subprocess.PIPE} | options
        with self._log_file(name).open("a") as log:
            guarded = ("setpriv", "--pdeathsig", "KILL", *command)
            process = await asyncio.create_subprocess_exec(*guarded, stderr=log, **options)
        self._started.append(process)
        return process

    async def output(self, name: str, *command: str | Path, **options: Any) -> str:
        process = await self.start(name, *command, **options)
        printed, _ = await asyncio.wait_for(process.communicate(), START_SECONDS)
        if not printed:
            raise self.failure(name)
        return printed.decode()

    async def until_answers(self, name: str, process: asyncio.subprocess.Process, url: str, token: str = "") -> None:
        """Wait until the program that was started as `name` gives 200 for `url`."""
        headers = {"Authorization": f"Bearer {token}"} if token else None
        async with asyncio.timeout(START_SECONDS):
            while process.returncode is None:
                with contextlib.suppress(aiohttp.ClientError):
                    async with aiohttp.request("GET", url, headers=headers) as reply:
                        if reply.ok:
                            return
                await asyncio.sleep(0.05)
        raise self.failure(name)

    def log(self, name: str) -> str:
        return self._log_file(name).read_text()

    def failure(self, name: str) -> DemoError:
        return DemoError(f"{name} failed; its log ends with:\n{self.log(name)[-2000:]}")

    async def stop(self) -> None:
        for process in reversed(self._started):
            await stop(process)

    def _log_file(self, name: str) -> Path:
        return self.folder / f"{name}.log"


async def stop(process: asyncio.subprocess.Process) -> None:
    with contextlib.suppress(ProcessLookupError):
        process.kill()
    await asyncio.wait_for(process.wait(), START_SECONDS)
