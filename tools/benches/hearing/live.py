"""A person's wake word and a command, through the microphone, over a background that goes on before and after."""

import argparse
import asyncio
import os
import random
import statistics
from pathlib import Path

import numpy as np

from tools.benches.hearing import material, scenes, sets
from tools.benches.latency.bridge import Bridge
from tools.benches.latency.report import Trial
from tools.rig import sound
from tools.rig.programs import Programs
from tools.rig.servers import demo_stage
from tools.rig.stage import Stage

SPEAKER_AREA = "Kitchen"
LEAD_SECONDS = 2.5
GAP_SECONDS = (0.2, 0.8)


def take(arguments: argparse.Namespace, text: str, chance: random.Random) -> sound.Take:
    wake_words = sorted((arguments.data / "wake/alexa").iterdir())[sets.PARTS.index(arguments.part) :: 2]
    files = (chance.choice(wake_words), sets.in_many_voices(arguments.part, [text])[0][1])
    word, command = (own[sound.speech_in(own)] for own in map(sound.read, files))
    speech = np.concatenate([word / word.std(), sound.silence(chance.uniform(*GAP_SECONDS)), command / command.std()])
    margins = (LEAD_SECONDS, sound.TAIL_SECONDS)
    heard = scenes.scene(arguments.data, speech, arguments.behind, arguments.decibels, arguments.part, text, margins)
    return sound.Take(heard, len(sound.silence(LEAD_SECONDS)) + len(speech), scenes.SPEECH_LEVEL)


async def measure(arguments: argparse.Namespace, stage: Stage, programs: Programs) -> None:
    speaker = {"id": "speaker", "name": "Satellite", "area": SPEAKER_AREA.lower()}
    home = material.family_home() | {"devices": [speaker]}
    # Music would be lowered at the wake, and that would count as a call.
    home["entities"] = [own | {"state": "paused"} if own.get("state") == "playing" else own for own in home["entities"]]
    await stage.open(home)
    bridge = Bridge(stage, programs, arguments.binary.resolve(), None)
    await bridge.start(min(4, os.process_cpu_count() or 1))
    chance, sentences = random.Random(0), material.free_commands(arguments.data, arguments.part)
    trials: list[Trial] = []
    for text in chance.sample(sentences, len(sentences)):
        if len(trials) < arguments.commands and (typed := await bridge.type(text)).outcomes == ["done"] and typed.calls:
            heard = await bridge.hear(take(arguments, text, chance))
            trials.append(Trial(bridge.name, text, heard, typed))
            print(trials[-1], flush=True)
    delays = sorted(trial.heard.seconds["call"] for trial in trials if trial.heard.calls == trial.typed.calls)
    unheard, wrong = sum(not trial.heard.outcomes for trial in trials), sum(trial.wrong_action for trial in trials)
    print(f"{len(delays)} of {len(trials)} done, {wrong} wrong actions, {unheard} with no turn")
    if delays:
        print(f"From the last word to the call: median {statistics.median(delays):.2f} s, most {delays[-1]:.2f} s")


async def run(arguments: argparse.Namespace) -> None:
    async with demo_stage() as (stage, programs):
        await measure(arguments, stage, programs)


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/live")
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("binary", type=Path, metavar="BINARY")
    parser.add_argument("--commands", type=int, default=30, metavar="N", help="how many (default: 30)")
    parser.add_argument("--behind", choices=["television", "kitchen", "music"], default="television")
    parser.add_argument("--decibels", type=float, default=12, help="how far under the speaker (default: 12)")
    parser.add_argument("--part", choices=sets.PARTS, default="held-out")
    asyncio.run(run(parser.parse_args()))


if __name__ == "__main__":
    main()
