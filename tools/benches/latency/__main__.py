"""The latency benchmark. benches/latency installs what it needs, and then runs this file."""

import argparse
import asyncio
import os
import re
import sys
import tempfile
import time
from itertools import islice, product, zip_longest
from pathlib import Path

import aiohttp

from tools.benches.latency import pauses, report
from tools.benches.latency.assist import Assist, Piped
from tools.benches.latency.bridge import WAKE_WORD, Bridge
from tools.demo_home import api
from tools.host import CACHE
from tools.rig import sound
from tools.rig.programs import Programs
from tools.rig.servers import HomeAssistant
from tools.rig.stage import Stage, describe_home

MAKES_NO_CALL = re.compile(r"^(is|what|how|status|nevermind)\b|timer")
WARM_UP = "Turn off the standing light."
SPOKEN_LETTERS_A_SECOND = 14


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benches/latency", epilog="The bridge's settings come from the environment.")
    add = parser.add_argument
    add("data", type=Path, metavar="DATA")
    add("binary", type=Path, metavar="BINARY")
    add("--clips", type=int, default=18, metavar="N", help="recordings to play; 0 for the pauses alone (default: 18)")
    add("--pauses", type=int, default=12, metavar="N", help="commands with a pause, up to 84 (default: 12)")
    add("--only", default="", metavar="TEXT", help="only the recordings and paused commands that hold this text")
    add("--side", choices=("bridge", "assist"), help="only this side")
    add("--pipeline", action="store_true", help="reach the bridge through an Assist pipeline, not its microphone")
    add("--condition", choices=("clean", "noise"), help="only this condition")
    add("--entities", type=int, default=0, metavar="N", help="fill the home up to this many, at most 5,000")
    add("--threads", type=int, default=min(4, os.process_cpu_count() or 1), metavar="N", help="for both Whispers")
    add("--minutes", type=float, default=8, metavar="N", help="start no recording after this long (default: 8)")
    return parser.parse_args()


def recordings(data: Path, only: str) -> list[Path]:
    """The order that a sample is taken in: the humans, each beside a synthetic command, and questions last."""

    def folder(name: str) -> list[Path]:
        files = [file for file in (data / "commands" / name).glob("*.wav") if not file.stem.startswith("oov")]
        chosen = [file for file in files if only.lower() in file.stem.lower()]
        # Sorted by their endings, and then taken in strides, so that a sample is of many kinds.
        chosen.sort(key=lambda file: file.stem[::-1])
        strided = [file for first in range(4) for file in chosen[first::4]]
        return sorted(strided, key=lambda file: bool(MAKES_NO_CALL.search(file.stem)))

    return [file for pair in zip_longest(folder("human"), folder("synthetic")) for file in pair if file]


async def compare(sides: list[Bridge | Assist], file: Path, conditions: list[str]) -> list[report.Trial]:
    samples, trials = sound.read(file), []
    typed = [await side.type(file.stem) for side in sides]
    for condition in conditions:
        take = sound.take(samples, file.stem if condition == "noise" else None)
        for side, reference in zip(sides, typed, strict=True):
            heard = await side.hear(take)
            trials.append(report.Trial(side.name, condition, file.stem, heard, reference))
            say(trials[-1])
            # The bridge's reply may play while Assist listens, but not while it works.
            if isinstance(side, Bridge) and side is not sides[-1]:
                await asyncio.sleep(len(heard.reply) / SPOKEN_LETTERS_A_SECOND - take.seconds_of_speech)
    return trials


async def try_pause(bridge: Bridge, stage: Stage, command: pauses.Paused, take: sound.Take) -> report.PauseTrial:
    await stage.restore()
    before = await stage.states()
    turn = await bridge.hear(take, to_the_end=True)
    trial = report.PauseTrial(command.is_met(turn, before, await stage.states()), stage.corrected())
    verdict = ("as intended" if trial.intended else "NOT AS INTENDED") + ", corrected" * trial.corrected
    say(f"{command.before} ... {command.after}: {verdict}: {report.summary(turn)}")
    return trial


async def measure(arguments: argparse.Namespace, stage: Stage, programs: Programs, deadline: float) -> None:
    voice = sound.Voice()
    files = recordings(arguments.data, arguments.only)[: arguments.clips]
    await stage.open(describe_home(arguments.data / "commands/home.yaml", arguments.entities))
    bridge, assist = (
        Bridge(stage, programs, arguments.binary.resolve(), voice.say(f"{WAKE_WORD}.")),
        Assist(stage, programs),
    )
    sides: list[Bridge | Assist] = []
    if arguments.side != "assist":
        await bridge.start(arguments.threads)
        if arguments.pipeline:
            piped = Piped(stage, programs)
            await piped.join(bridge.wyoming_port)
        sides.append(piped if arguments.pipeline else bridge)
    if arguments.side != "bridge" and files:
        await assist.start(CACHE / "faster-whisper", arguments.threads)
        sides.append(assist)
    for side in sides:
        say(f"{side.name}, first turn: {report.summary(await side.hear(sound.take(voice.say(WARM_UP))))}")

    commands = [each for each in pauses.COMMANDS if arguments.only.lower() in f"{each.before} {each.after}".lower()]
    rounds = islice(product(pauses.PACES, commands), arguments.pauses if bridge in sides else 0)
    paused = [await try_pause(bridge, stage, command, command.take(voice, pace)) for pace, command in rounds]

    trials: list[report.Trial] = []
    for number, file in enumerate(files):
        if time.monotonic() > deadline:
            say(f"Out of time after {number} of {len(files)} recordings; raise --minutes for the rest")
            break
        trials += await compare(sides, file, [arguments.condition] if arguments.condition else ["clean", "noise"])
    if trials:
        print(report.comparison(trials), end="\n\n")
    if paused:
        print(report.pauses(paused))


async def run(arguments: argparse.Namespace, folder: Path) -> None:
    deadline = time.monotonic() + 60 * arguments.minutes
    programs = Programs(folder)
    home = HomeAssistant(programs)
    try:
        await home.start()
        async with aiohttp.ClientSession(timeout=api.DEADLINE) as session:
            await measure(arguments, Stage(session, home.url, home.token), programs, deadline)
    finally:
        await programs.stop()
        await home.stop()


def say(progress: object) -> None:
    print(progress, file=sys.stderr)


def main() -> None:
    arguments = parse_arguments()
    for needed in (arguments.data / "commands/home.yaml", arguments.binary):
        if not needed.is_file():
            sys.exit(f"error: there is no {needed}")
    with tempfile.TemporaryDirectory() as folder:
        try:
            asyncio.run(run(arguments, Path(folder)))
        except api.DemoError as error:
            sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
