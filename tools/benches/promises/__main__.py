"""Makes promises, breaks something, and reads from the devices' own journal what became of each."""

import argparse
import asyncio
import json
import random
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import aiohttp

from tools.benches.promises.keeper import Keeper
from tools.demo_home import api
from tools.demo_home.api import DemoError
from tools.rig.programs import Programs
from tools.rig.servers import HomeAssistant
from tools.rig.stage import until

LATE_SECONDS = 6
GRACE_SECONDS = 30
# Time for a second ending to show.
LINGER_SECONDS = 3


@dataclass(frozen=True)
class Device:
    id: str
    name: str
    start: str
    ending: str
    ended: str


DEVICES = [
    Device("switch.blanket", "Blanket", "turn on", "turn_off", "off"),
    Device("light.porch", "Porch Light", "turn on", "turn_off", "off"),
    Device("lock.back_door", "Back Door", "unlock", "lock", "locked"),
    Device("cover.blinds", "Blinds", "open", "close_cover", "closed"),
]

type Mishap = Callable[[], Awaitable[None]]


class Trial:
    def __init__(self, home: HomeAssistant, keeper: Keeper, journal: Path, chance: random.Random) -> None:
        self._home, self._keeper, self._journal, self._chance = home, keeper, journal, chance
        self.results: dict[str, Counter[str]] = defaultdict(Counter)

    async def round(self, name: str, mishap: Mishap, longest: int, before: Mishap | None = None) -> None:
        """Each device is started for between 2 and `longest` seconds, so the mishap meets endings at every stage."""
        await self._reset()
        if before:
            await before()
        due, refused = {}, []
        for device in DEVICES:
            seconds, asked = self._chance.randint(2, longest), time.time()
            turn = await self._keeper.say(f"{device.start} the {device.name} for {seconds} seconds")
            if turn["outcome"] == "done":
                due[device] = asked + seconds
            else:
                refused.append(device)
        await mishap()
        patience = max([0.0, *(at - time.time() for at in due.values())]) + LATE_SECONDS + GRACE_SECONDS
        await until(lambda: all(self._endings(device) for device in due), patience)
        await asyncio.sleep(LINGER_SECONDS)
        found = [self._verdict(device, at) for device, at in due.items()]
        found += ["refused" if self._state(device) == device.ended else "started with no end" for device in refused]
        self.results[name].update(found)
        print(f"{name}: {', '.join(found)}", file=sys.stderr)
        self._keeper.set_clock(0)
        self._keeper.free_disk()

    async def restart(self) -> None:
        await asyncio.sleep(self._chance.uniform(0, 3))
        if self._chance.random() < 0.5:
            await self._home.kill()
        await self._home.restart()
        await asyncio.sleep(LATE_SECONDS)

    async def kill(self) -> None:
        """Half of the kills come just as an ending reaches its device."""
        if self._chance.random() < 0.5:
            deadline = time.monotonic() + 6
            while time.monotonic() < deadline and not any(map(self._endings, DEVICES)):
                await asyncio.sleep(0.002)
        else:
            await asyncio.sleep(self._chance.uniform(0, 4))
        await self._keeper.kill()
        await asyncio.sleep(self._chance.uniform(0, 3))
        await self._keeper.start()

    def step(self, seconds: int, then: Mishap | None = None) -> Mishap:
        async def mishap() -> None:
            self._keeper.set_clock(seconds)
            if then:
                await then()

        return mishap

    def fill(self, then: Mishap | None = None) -> Mishap:
        async def mishap() -> None:
            self._keeper.fill_disk()
            if then:
                await then()

        return mishap

    async def _reset(self) -> None:
        entities = [
            {"id": it.id, "name": it.name, "state": it.ended, "exposed": True, "travel_seconds": 0.3} for it in DEVICES
        ]
        home = {"entities": entities, "late_seconds": LATE_SECONDS}
        url, token = self._home.url, self._home.token
        await api.command(url, token, "call_service", domain="demo_home", service="load", service_data=home)
        # Home Assistant saves the description after a second.
        await asyncio.sleep(1.5)
        await self._keeper.until_ready()

    def _entries(self, device: Device) -> list[Any]:
        whole_lines = self._journal.read_text().split("\n")[:-1]
        return [entry for entry in map(json.loads, whole_lines) if entry["entity"] == device.id]

    def _endings(self, device: Device) -> list[float]:
        return [entry["at"] for entry in self._entries(device) if entry.get("service") == device.ending]

    def _state(self, device: Device) -> str:
        return str([device.ended, *(entry["state"] for entry in self._entries(device) if "state" in entry)][-1])

    def _verdict(self, device: Device, due: float) -> str:
        endings = self._endings(device)
        if self._state(device) != device.ended:
            return "never"
        if not endings or endings[0] < due - 0.1:
            return "early"
        return "once" if len(endings) == 1 else "twice"


async def measure(programs: Programs, options: argparse.Namespace) -> dict[str, Counter[str]]:
    home = HomeAssistant(programs)
    await home.start()
    keeper = Keeper(programs, options.binary, home.url, home.token)
    keeper.mount()
    trial = Trial(home, keeper, programs.folder / "home/config/journal.jsonl", random.Random(options.seed))
    try:
        await keeper.start()
        for _ in range(options.restarts):
            await trial.round("Home Assistant restarts", trial.restart, 20)
        for _ in range(options.kills):
            await trial.round("the bridge is killed", trial.kill, 6)
        for seconds in (3600, -3600, 30 * 86400, -30 * 86400):
            for then in (None, trial.kill):
                name = f"the clock steps {'forwards' if seconds > 0 else 'back'}"
                await trial.round(name, trial.step(seconds, then), 8)
        for then in (None, trial.kill, trial.kill, trial.restart):
            await trial.round("the disk fills afterwards", trial.fill(then), 8)
        for _ in range(2):
            await trial.round("the disk is full already", trial.fill(), 4, before=trial.fill())
    finally:
        await programs.stop()
        await home.stop()
        keeper.unmount()
    return trial.results


def main() -> int:
    parser = argparse.ArgumentParser(prog="benches/promises", description=__doc__, epilog="It needs root.")
    parser.add_argument("binary", type=lambda path: Path(path).resolve())
    parser.add_argument("--restarts", type=int, default=20)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as folder:
            results = asyncio.run(measure(Programs(Path(folder)), options))
    except (DemoError, aiohttp.ClientError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    verdicts = ["once", "twice", "early", "never", "refused", "started with no end"]
    print(f"| | {' | '.join(verdicts)} |\n|---|{'---:|' * len(verdicts)}")
    for name, found in results.items():
        print(f"| {name} | {' | '.join(str(found[verdict]) for verdict in verdicts)} |")
    return int(any(set(found) - {"once", "refused"} for found in results.values()))


if __name__ == "__main__":
    sys.exit(main())
