"""Two trials of the API. Each prints what it saw, and the exit status is 1 if either broke a promise."""

import argparse
import asyncio
import contextlib
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from itertools import count
from pathlib import Path
from typing import Any

import aiohttp

from tools.benches.load.target import TOKEN, Target
from tools.demo_home.api import DemoError
from tools.rig.programs import Programs
from tools.rig.servers import HomeAssistant

SENTENCES = (
    "turn on the porch light",
    "turn off the porch light",
    "set the floor lamp to 40 percent",
    "is the front door locked",
    "which lights are on",
    "order a pizza",
)
# From the first fifth of the turns to the last. Caches fill during the first 5,000 or so.
MOST_GROWTH_MEGABYTES = 10


async def send(target: Target, number: int) -> tuple[int, Any]:
    """Every third turn is not waited for, and every second has a key."""
    async with target.session.post(
        f"{target.url}/api/v1/turns",
        params={"wait": "true" if number % 3 else "false"},
        headers={"Idempotency-Key": f"turn-{number}"} if number % 2 else {},
        json={"text": random.Random(number).choice(SENTENCES), "conversation": f"client {number % 1000}"},
    ) as reply:
        body = await reply.json()
    if reply.status == 429:
        await asyncio.sleep(int(reply.headers["Retry-After"]))
    elif reply.status not in (200, 202):
        raise DemoError(f"turn {number} got {reply.status}: {body}")
    return reply.status, body


def count_lost(acknowledged: list[Any], history: dict[str, Any]) -> int:
    """Those that are not stored with an outcome, or with another than the client was told."""
    stored = [history.get(turn["id"], {}).get("outcome") for turn in acknowledged]
    return sum(not kept or turn["outcome"] not in (None, kept) for turn, kept in zip(acknowledged, stored, strict=True))


async def kills(target: Target, how_many: int, clients: int) -> bool:
    acknowledged: list[Any] = []
    numbers, delays = count(1_000_000), random.Random(1)

    async def client() -> None:
        with contextlib.suppress(aiohttp.ClientError):
            while True:
                status, turn = await send(target, next(numbers))
                acknowledged.extend([turn] if status != 429 else [])

    async def kill_soon(enough: int) -> None:
        while len(acknowledged) < enough:
            await asyncio.sleep(0.01)
        await asyncio.sleep(delays.uniform(0, 0.3))
        await target.kill()

    for _ in range(how_many):
        await target.start("/api/v1/turns")
        async with asyncio.timeout(120):
            await asyncio.gather(kill_soon(len(acknowledged) + 20), *(client() for _ in range(clients)))
    await target.start("/api/v1/turns")
    history = await target.history()
    await target.kill()
    lost, integrity = count_lost(acknowledged, history), target.integrity()
    cut_off = sum("interrupted" in turn.get("reply", "") for turn in history.values())
    print(f"{how_many} kills: {len(acknowledged)} turns acknowledged, {lost} lost or changed")
    print(f"  {cut_off} stored as cut off; SQLite's integrity check: {integrity}")
    return lost == 0 and integrity == "ok"


async def crowd(target: Target, turns: int, clients: int) -> bool:
    files = [await target.synthesise(word, f"Alexa, turn {word} the kitchen light.") for word in ("on", "off")]
    await target.start()
    spoken = [await target.speak(files[0])]
    acknowledged: list[Any] = []
    statuses: Counter[int] = Counter()
    memory: list[float] = []
    numbers, began = iter(range(turns)), time.monotonic()

    async def client() -> None:
        for number in numbers:
            while True:
                status, turn = await send(target, number)
                statuses[status] += 1
                if status != 429:
                    break
            acknowledged.append(turn)
            memory.append(target.megabytes())

    load = asyncio.gather(*(client() for _ in range(clients)))
    while not load.done():
        turn = await target.speak(files[len(spoken) % 2])
        # One that ended after the load shows nothing, unless it failed.
        spoken += [turn] if not load.done() or not turn or turn["outcome"] != "done" else []
    await load
    seconds = time.monotonic() - began
    await asyncio.sleep(2)
    lost = count_lost(acknowledged, await target.history())
    fifths = [statistics.median(memory[turns * at // 5 : turns * (at + 1) // 5]) for at in range(5)]
    obeyed = [turn["timings_ms"]["total"] for turn in spoken if turn and turn["outcome"] == "done"]
    print(f"{clients} clients, {turns} turns within {seconds:.0f} s: statuses {dict(statuses)}, {lost} with no outcome")
    print(f"  resident MB in each fifth: {', '.join(f'{fifth:.1f}' for fifth in fifths)}")
    print(f"  spoken commands done: {len(obeyed)} of {len(spoken)}, in ms (the first before the load): {obeyed}")
    return lost == 0 and fifths[-1] - fifths[0] < MOST_GROWTH_MEGABYTES and len(obeyed) == len(spoken) > 1


async def run(arguments: argparse.Namespace, folder: Path) -> bool:
    programs = Programs(folder)
    home = HomeAssistant(programs)
    try:
        await home.start()
        headers, unlimited = {"Authorization": f"Bearer {TOKEN}"}, aiohttp.TCPConnector(limit=0)
        async with aiohttp.ClientSession(headers=headers, connector=unlimited) as session:
            target = Target(arguments.binary, programs, session)
            await target.prepare(home)
            survived = not arguments.kills or await kills(target, arguments.kills, arguments.clients)
            return (not arguments.turns or await crowd(target, arguments.turns, arguments.clients)) and survived
    finally:
        await programs.stop()
        await home.stop()


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/load", description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--kills", type=int, default=50, help="0 leaves that trial out")
    parser.add_argument("--turns", type=int, default=25_000, help="0 leaves that trial out")
    parser.add_argument("--clients", type=int, default=50)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        try:
            sys.exit(0 if asyncio.run(run(arguments, Path(folder))) else 1)
        except DemoError as error:
            sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
