"""The soak. benches/soak installs what it needs, and then runs this file."""

import argparse
import asyncio
import os
import random
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median

from tools.benches.soak.running import WATCHDOG_SECONDS, Running
from tools.benches.soak.servers import Claude, SoundServer
from tools.demo_home.api import DemoError
from tools.host import SCRIPTS
from tools.rig.programs import Programs
from tools.rig.servers import HomeAssistant
from tools.rig.stage import until

# Far more than any turn takes, so that a busy machine makes a command slow and not failed.
TURN_SECONDS = 60
SLOW_SECONDS = 5
REPLY_SECONDS = 15
REOPEN_SECONDS = 15
# Home Assistant writes its settings some seconds late, and a kill before that would lose the demo's token.
SAVE_SECONDS = 15
MOST_GROWTH = {"memory, MB": 10, "threads": 1, "descriptors": 2}


@dataclass(frozen=True)
class Command:
    text: str
    entity: str
    state: str
    by: str = "rules"


FOR_CLAUDE = Command(
    "I am feeling very tired this morning, so please help me out.", "switch.coffee_maker", "on", "claude"
)
COMMANDS = (
    Command("Turn on the kitchen light.", "light.kitchen", "on"),
    Command("Turn off the porch light.", "light.porch", "off"),
    Command("Turn on the bedroom fan.", "fan.bedroom", "on"),
    FOR_CLAUDE,
)


class Soak:
    def __init__(self, programs: Programs, seed: int) -> None:
        self.programs, self.random, self.bridge = programs, random.Random(seed), Running(programs)
        self.home, self.sound, self.claude = HomeAssistant(programs), SoundServer(programs), Claude(programs)
        self.began = time.monotonic()
        self.failures: list[str] = []
        self.kills: Counter[str] = Counter()
        self.spoken = 0
        self.delays: list[float] = []
        self.loads: list[float] = []
        self.usage: list[dict[str, float]] = []

    async def start(self, binary: Path) -> None:
        await self.home.start()
        saved = asyncio.create_task(asyncio.sleep(SAVE_SECONDS))
        for command in COMMANDS:
            say = (SCRIPTS / "demo-home", "say", f"Alexa, {command.text}", self.file(command))
            if await (await self.programs.start("piper", *say)).wait():
                raise self.programs.failure("piper")
        await asyncio.gather(self.sound.restart(), self.claude.restart(), saved)
        home = {"HA_URL": self.home.url, "HA_TOKEN": self.home.token}
        claude = {"ANTHROPIC_BASE_URL": self.claude.url, "CLAUDE_API_KEY": "stand-in"}
        await self.bridge.start(binary, self.sound.variables | home | claude)
        self.began = time.monotonic()

    async def run(self, minutes: float) -> None:
        for command in COMMANDS:
            await self.must_work(command)
        # Dealt like cards, so that a short soak meets each of them too.
        deck: list[HomeAssistant | SoundServer | Claude] = []
        while time.monotonic() < self.began + 60 * minutes:
            deck = deck or self.random.sample([self.home, self.sound, self.claude], 3)
            victim = deck.pop()
            await self.outage(victim)
            await self.must_work(FOR_CLAUDE if victim is self.claude else self.random.choice(COMMANDS))
            for command in self.random.choices(COMMANDS, k=self.random.randint(1, 3)):
                await self.must_work(command)
            self.usage.append(self.bridge.usage())

    async def outage(self, victim: HomeAssistant | SoundServer | Claude) -> None:
        """It dies before, during or after a command, which then may fail."""
        openings = self.bridge.logged("listening for")
        command = FOR_CLAUDE if victim is self.claude else self.random.choice(COMMANDS)
        speaking = asyncio.create_task(self.speak(command, patience=REPLY_SECONDS))
        await asyncio.sleep(self.random.uniform(0, 8))
        self.say(f"killing {victim.name}")
        await victim.kill()
        self.kills[victim.name] += 1
        await speaking
        await asyncio.sleep(self.random.uniform(0, 10))
        await victim.restart()
        if victim is self.sound and not await until(
            lambda: self.bridge.logged("listening for") > openings, REOPEN_SECONDS
        ):
            self.fail("the microphone was not opened again")

    async def must_work(self, command: Command) -> None:
        await self.home.put(command.entity, "off" if command.state == "on" else "on")
        wakes, turns = self.bridge.logged("woke with"), len(self.bridge.turns)
        self.spoken += 1
        last_word = await self.speak(command, TURN_SECONDS)
        self.loads.append(os.getloadavg()[0])
        if len(self.bridge.turns) == turns:
            return self.fail(
                f"{command.text!r} {'made no turn' if self.bridge.logged('woke with') > wakes else 'did not wake it'}"
            )
        at, turn = self.bridge.turns[-1]
        got = (turn["outcome"], turn["understood_by"], await self.home.state(command.entity))
        if got != ("done", command.by, command.state):
            return self.fail(f"{command.text!r} was heard as {turn['text']!r} and gave {got}: {turn['reply']}")
        self.delays.append(max(0, at - last_word))
        return self.say(f"{command.text!r} worked after {self.delays[-1]:.1f} s")

    async def speak(self, command: Command, patience: float) -> float:
        """Returns when its last word was, once the reply is over."""
        if self.bridge.process.returncode is not None:
            raise self.programs.failure("bridge")
        await until(lambda: time.monotonic() > self.sound.last_sound + 2, TURN_SECONDS)
        # The wake word's model needs a moment of silence.
        await asyncio.sleep(1)
        turns = len(self.bridge.turns)
        await self.sound.play(self.file(command))
        last_word = time.monotonic()
        if await until(lambda: len(self.bridge.turns) > turns, patience):
            await until(lambda: self.sound.last_sound > self.bridge.turns[-1][0], REPLY_SECONDS)
        return last_word

    def file(self, command: Command) -> Path:
        return self.programs.folder / f"{command.entity}.wav"

    def say(self, news: str) -> None:
        print(
            f"{(time.monotonic() - self.began) / 60:5.1f} min, load {os.getloadavg()[0]:4.1f}: {news}", file=sys.stderr
        )

    def fail(self, why: str) -> None:
        self.failures.append(why)
        self.say(f"FAILED: {why}")

    def report(self) -> None:
        print(f"Kills: {', '.join(f'{name} {count}' for name, count in self.kills.items())}")
        print(f"Load on {os.process_cpu_count()} cores: median {median(self.loads):.1f}, most {max(self.loads):.1f}")
        slow = sum(delay > SLOW_SECONDS for delay in self.delays)
        print(f"Commands that worked: {len(self.delays)} of {self.spoken}; {slow} took over {SLOW_SECONDS} s")
        gap = max(later - earlier for earlier, later in pairwise([self.began, *self.bridge.beats, time.monotonic()]))
        print(f"Longest wait of the watchdog: {gap:.1f} s")
        if gap > WATCHDOG_SECONDS:
            self.fail("systemd would have restarted it")
        third = max(1, len(self.usage) // 3)
        for name, most in MOST_GROWTH.items() if self.usage else ():
            first, last = (
                median(sample[name] for sample in part) for part in (self.usage[:third], self.usage[-third:])
            )
            print(f"Median {name}: {first:.0f} in the first third, {last:.0f} in the last")
            if last - first > most:
                self.fail(f"growth in {name}")
        print("\n".join(f"Failed: {why}" for why in self.failures) or "Passed")


async def main(arguments: argparse.Namespace, folder: Path) -> bool:
    print(f"Seed: {arguments.seed}")
    folder.mkdir(parents=True, exist_ok=True)
    soak = Soak(Programs(folder.resolve()), arguments.seed)
    try:
        await soak.start(arguments.binary.resolve())
        await soak.run(arguments.minutes)
        soak.report()
    finally:
        await soak.home.stop()
        await soak.programs.stop()
    return not soak.failures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="benches/soak")
    parser.add_argument("binary", type=Path, metavar="BINARY")
    parser.add_argument("--minutes", type=float, default=30, metavar="N", help="default: 30")
    parser.add_argument("--seed", type=int, default=random.randrange(1000), metavar="N", help="for the order of events")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a new folder to leave the logs in")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            sys.exit(not asyncio.run(main(given, given.keep or Path(scratch))))
        except (DemoError, OSError) as error:
            sys.exit(f"error: {error}")
