"""The same commands to the bridge's microphone, to Assist, and to the bridge through a pipeline, by turns."""

import argparse
import asyncio
import os
import sys
from pathlib import Path

from tools.benches.hearing import sets
from tools.benches.latency import home, report
from tools.benches.latency.assist import Assist, Piped
from tools.benches.latency.bridge import READY_REPLIES, WAKE_WORD, Bridge
from tools.host import CACHE, ROOT
from tools.rig import sound
from tools.rig.programs import Programs
from tools.rig.servers import demo_stage
from tools.rig.stage import Stage, Turn

SIDES = ("bridge", "assist", "pipeline")
WARM_UP = "What time is it?"


async def measure(arguments: argparse.Namespace) -> str:
    clips, voice = _clips(arguments), sound.Voice()
    async with demo_stage() as (stage, programs):
        size = arguments.entities
        await stage.open(home.of_recordings(arguments.data, size) if arguments.people else home.family(size))
        sides = await _start(arguments, stage, programs, voice)
        for side in sides:
            first = await side.hear(sound.take(voice.say(WARM_UP)))
            print(f"{side.name}, first turn: {report.summary(first)}", file=sys.stderr)
        heard: list[tuple[Bridge | Assist, str, Turn]] = []
        for words, file in clips:
            take = sound.take(sound.read(file), words if arguments.noise else None)
            for side in sides:
                heard.append((side, words, await side.hear(take, home.switched_for(words))))
                print(f"{side.name:12} {report.summary(heard[-1][2])}", file=sys.stderr)
        # Last, so that typing warms nothing for the spoken turns.
        trials = [
            report.Trial(side.name, words, turn, await side.type(words, home.switched_for(words)))
            for side, words, turn in heard
        ]
    print(*(trial for trial in trials if not trial.acted_right), sep="\n", file=sys.stderr)
    return report.comparison(trials)


def _clips(arguments: argparse.Namespace) -> list[tuple[str, Path]]:
    lines = (ROOT / "benches/sentences/spoken/timed.txt").read_text().splitlines()
    files = [*arguments.data.glob("people/en/*.flac"), *arguments.data.glob("commands/human/*.wav")]
    people = {file.stem: file for file in sorted(files) if not file.stem.startswith("oov")}
    known = people if arguments.people else [line for line in lines if not line.startswith("#")]
    chosen = [words for words in known if arguments.only.lower() in words.lower()][: arguments.count]
    if not chosen:
        sys.exit(f"error: there is no such command; check --only, and the recordings in {arguments.data}")
    return [(words, people[words]) for words in chosen] if arguments.people else sets.in_many_voices("held-out", chosen)


async def _start(
    arguments: argparse.Namespace, stage: Stage, programs: Programs, voice: sound.Voice
) -> list[Bridge | Assist]:
    bridge = Bridge(stage, programs, arguments.binary, voice.say(f"{WAKE_WORD}."))
    assist, piped, wanted = Assist(stage, programs), Piped(stage, programs), arguments.side or SIDES
    if {"bridge", "pipeline"} & {*wanted}:
        await bridge.start(arguments.threads)
    starts = [piped.join(bridge)] if "pipeline" in wanted else []
    starts += [assist.start(CACHE / "faster-whisper", arguments.threads)] if "assist" in wanted else []
    await asyncio.gather(*starts)
    # Or Piper would take the cores from Assist.
    if {"bridge", "pipeline"} & {*wanted} and READY_REPLIES not in os.environ:
        await bridge.until_logged("the usual replies are ready")
    sides: list[Bridge | Assist] = [bridge, assist, piped]
    return [side for name, side in zip(SIDES, sides, strict=True) if name in wanted]
