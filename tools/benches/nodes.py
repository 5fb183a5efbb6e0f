"""One bridge with its own microphone, four nodes with theirs, and many idle nodes. benches/nodes runs this file."""

import argparse
import asyncio
import json
import os
import re
import secrets
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from tools.benches.latency.bridge import CARD_RATE, FORMAT, LOUD, TURN_SECONDS, WAKE_WORD
from tools.demo_home import api
from tools.host import free_port
from tools.rig import sound
from tools.rig.programs import START_SECONDS, Programs
from tools.rig.servers import VirtualAudio, demo_stage
from tools.rig.stage import Stage, Turn, until

# The wake word's model needs a moment of silence.
REST_SECONDS = 1.5
AREAS = ("Kitchen", "Bedroom", "Garage", "Office")
HOME = {
    "expose_all": True,
    "areas": [{"name": area} for area in AREAS],
    "devices": [{"id": "speaker", "name": "Satellite"}],
    "entities": [{"id": f"light.{area.lower()}", "name": f"{area} Light", "area": area.lower()} for area in AREAS],
}


class Card(VirtualAudio):
    """A virtual microphone and speaker, and when each was last loud."""

    def __init__(self, programs: Programs, name: str) -> None:
        super().__init__(programs, name)
        self.loud_at = {"microphone": 0.0, "speaker": 0.0}

    async def start(self) -> None:
        await super().start()
        self._watchers = [asyncio.create_task(self._watch(sink)) for sink in self.loud_at]

    def has_replied(self) -> bool:
        """The wake chime is over long before the command is."""
        return self.loud_at["speaker"] > self.loud_at["microphone"]

    async def say(self, samples: sound.Samples) -> None:
        file = self._folder / "take.raw"
        file.write_bytes(sound.pcm(sound.resample(samples, sound.RATE, CARD_RATE)))
        await (await self.client("pacat", "--device=microphone", "--latency-msec=200", *FORMAT, file)).wait()

    async def _watch(self, sink: str) -> None:
        recorder = await self.client("parec", f"--device={sink}.monitor", "--latency-msec=10", *FORMAT)
        while recorder.stdout and (data := await recorder.stdout.read(1 << 16)):
            samples = np.frombuffer(data, "<i2", len(data) // 2)
            if (loud := np.flatnonzero(samples > LOUD)).size:
                self.loud_at[sink] = time.time() - (len(samples) - int(loud[-1])) / CARD_RATE


class House:
    def __init__(self, stage: Stage, programs: Programs, binary: Path) -> None:
        self._stage, self._programs = stage, programs
        self._command, self._address = (binary, "--config", "/dev/null"), f"127.0.0.1:{free_port()}"
        self._variables = {name: value for name, value in os.environ.items() if not re.search("API_KEY|^HA_", name)} | {
            "ALSA_CONFIG_PATH": "/dev/null",
            "VOICE_BRIDGE_DATA_DIR": str(programs.folder / "data"),
            "VOICE_BRIDGE_NODE__TOKEN": secrets.token_hex(),
            "VOICE_BRIDGE_WAKE__WORD": WAKE_WORD.lower(),
        }
        voice = sound.Voice()
        wake_word, gap = voice.say(f"{WAKE_WORD}."), sound.silence(sound.LEAD_SECONDS)
        commands = {area: voice.say(f"Turn on the {area} light.") for area in AREAS}
        self._takes = {area: np.concatenate([gap, wake_word, gap, said, gap]) for area, said in commands.items()}
        self._records: list[Any] = []

    async def start_bridge(self, card: Card) -> int:
        own = {"HA_URL": self._stage.url, "HA_TOKEN": self._stage.token, "VOICE_BRIDGE_SERVER__LISTEN": self._address}
        run = await self._start("bridge", "listening for", card.variables | own, "--json", "--area", AREAS[0], "run")
        self._reader = asyncio.create_task(self._read_records(run))
        return run.pid

    async def start_node(self, name: str, card: Card | None) -> int:
        place = ("--area", name) if card else ("--name", name)
        return (await self._start(name, "joined", card.variables if card else {}, "node", self._address, *place)).pid

    async def command(self, cards: dict[str, Card]) -> tuple[int, Turn]:
        """Each area's card is told at once to turn on that area's light. Counts those that did, and replied."""
        await self._stage.restore()
        self._records.clear()
        await asyncio.gather(*(card.say(self._takes[area]) for area, card in cards.items()))
        await until(lambda: len(self._records) >= len(cards), TURN_SECONDS)
        await until(lambda: all(card.has_replied() for card in cards.values()), TURN_SECONDS)
        await until(lambda: all(time.time() > card.loud_at["speaker"] + REST_SECONDS for card in cards.values()), 60)

        def went_well(area: str) -> bool:
            own = [record for record in self._records if record["area"] == area]
            did = [(record["outcome"], [call["entities"] for call in record["calls"]]) for record in own]
            right, replied = did == [("done", [[f"light.{area.lower()}"]])], cards[area].has_replied()
            if not (right and replied):
                print(f"{area} went wrong, {'with' if replied else 'without'} a reply: {own}", file=sys.stderr)
            return right and replied

        turn = Turn()
        await self._stage.note_effect(turn, max(card.loud_at["microphone"] for card in cards.values()))
        return sum(map(went_well, cards)), turn

    async def _start(self, name: str, ready: str, own: dict[str, str], *arguments: str) -> asyncio.subprocess.Process:
        process = await self._programs.start(name, *self._command, *arguments, env=self._variables | own)
        await until(lambda: process.returncode or ready in self._programs.log(name), START_SECONDS)
        if ready not in self._programs.log(name):
            raise self._programs.failure(name)
        return process

    async def _read_records(self, run: asyncio.subprocess.Process) -> None:
        while run.stdout and (line := await run.stdout.readline()):
            self._records.append(json.loads(line))


def megabytes(pid: int, field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1.024e-3


async def measure(arguments: argparse.Namespace, stage: Stage, programs: Programs) -> bool:
    await stage.open(HOME)
    house, own = House(stage, programs, arguments.binary.resolve()), Card(programs, "own")
    cards = {area: Card(programs, area) for area in AREAS}
    await asyncio.gather(*(card.start() for card in (own, *cards.values())))
    bridge = await house.start_bridge(own)
    node = await house.start_node(AREAS[0], cards[AREAS[0]])
    await asyncio.sleep(REST_SECONDS)

    sides = {"the bridge's microphone": own, "a node": cards[AREAS[0]]}
    delays: dict[str, list[float]] = {side: [] for side in sides}
    # The first round warms up.
    for number in range(arguments.turns + 1):
        for side, card in sides.items():
            right, turn = await house.command({AREAS[0]: card})
            delays[side] += [1000 * turn.seconds["call"]] if right and number else []
    for side, times in delays.items():
        if not times:
            raise api.DemoError(f"no command on {side} went well")
        print(f"From the last word to the call, on {side}: {median(times):.0f} ms, the median of {len(times)}")
    here, there = map(median, delays.values())
    print(f"A node adds {there / here - 1:+.1%}, and has had at most {megabytes(node, 'VmHWM'):.1f} MB resident")
    print(f"Of what it has now, {megabytes(node, 'RssFile'):.1f} MB is the program and its libraries")

    before = megabytes(bridge, "VmRSS")
    await asyncio.gather(*(house.start_node(f"idle-{number}", None) for number in range(arguments.idle)))
    print(f"{arguments.idle} idle nodes add {megabytes(bridge, 'VmRSS') - before:.1f} MB to the bridge")
    await asyncio.gather(*(house.start_node(area, cards[area]) for area in AREAS[1:]))
    await asyncio.sleep(REST_SECONDS)
    correct = sum([(await house.command(cards))[0] for _ in range(arguments.rounds)])
    turns, dropped = len(cards) * arguments.rounds, programs.log("bridge").count("dropped")
    print(
        f"With {len(cards)} speaking at once, {correct} of {turns} turns ended correctly; {dropped} nodes were dropped"
    )
    if correct < turns:
        print(programs.log("bridge")[-4000:], file=sys.stderr)
    return bool(correct == turns and not dropped)


async def run(arguments: argparse.Namespace) -> bool:
    async with demo_stage() as (stage, programs):
        return await measure(arguments, stage, programs)


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/nodes")
    parser.add_argument("binary", type=Path)
    parser.add_argument("--turns", type=int, default=15, help="commands on each side, for the delay")
    parser.add_argument("--idle", type=int, default=50, help="nodes that only stay connected")
    parser.add_argument("--rounds", type=int, default=5, help="times that four nodes speak at once")
    arguments = parser.parse_args()
    try:
        sys.exit(not asyncio.run(run(arguments)))
    except api.DemoError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
