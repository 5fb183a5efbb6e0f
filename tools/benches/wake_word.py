"""Counts missed and false wakes, with the bridge's `wake` command. Its settings come from the environment.

DATA holds wake/, background/, words/, people/orders and commands/. The parts are:

  alexa   people's "alexa": as recorded, and in simulated rooms 5 dB over a kitchen and over a television
  voices  the other built-in words, in Kokoro's voices and the same rooms
  false   every built-in word, on all the backgrounds, words, orders and commands, and on the other wake words

It fails if anything wakes falsely, or if over 5% of "alexa" are missed as recorded, 10% in the kitchen or 25% over
the television. With VOICE_BRIDGE_WAKE__ENGINE=porcupine it counts for alexa, computer and jarvis as recorded, and
fails if over 10% are missed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.benches.hearing import clips, kokoro, scenes
from tools.benches.hearing.scenes import Background, Part
from tools.rig.sound import read

SAID = {"alexa": "Alexa", "okay_nabu": "Okay Nabu", "hey_jarvis": "Hey Jarvis", "hey_mycroft": "Hey Mycroft"}
PORCUPINE_WORDS = ("alexa", "computer", "jarvis")
MOST_MISSED: dict[Background | None, float] = {None: 0.05, "kitchen": 0.1, "television": 0.25}
DECIBELS = 5
ROOMS_FOR_EACH = 3
NO_WAKE_WORD = ("background/*", "background/*/*", "words/*/*", "people/orders/*", "commands/*/*")


def woken(binary: str, word: str, files: list[Path]) -> list[Path]:
    run = subprocess.run([binary, "wake", "--json", "--wake-word", word, *files], capture_output=True, text=True)
    results = [json.loads(line) for line in run.stdout.splitlines()]
    # Or else the figures of whatever stood in would pass for these.
    if run.returncode or "Porcupine failed" in run.stderr or "not checked" in run.stderr:
        sys.exit("\n".join(result["error"] for result in results if "error" in result) or run.stderr or run.returncode)
    return [Path(result["file"]) for result in results if result["detections"]]


def recordings(data: Path, *patterns: str) -> list[Path]:
    files = (file for pattern in patterns for file in data.glob(pattern))
    return sorted(file for file in files if file.suffix in (".flac", ".wav", ".ogg"))


def count_misses(data: Path, binary: str, word: str, sayings: list[Path], part: Part) -> bool:
    passed = True
    for kind, most in MOST_MISSED.items():
        with tempfile.TemporaryDirectory() as folder:
            files = in_rooms(data, sayings, kind, part, Path(folder)) if kind else sayings
            missed = len(files) - len(woken(binary, word, files))
        print(f"{word}, {kind or 'as recorded'}: missed {missed} of {len(files)} ({missed / len(files):.1%})")
        passed &= missed <= most * len(files)
    return passed


def in_rooms(data: Path, sayings: list[Path], kind: Background, part: Part, folder: Path) -> list[Path]:
    for saying in sayings:
        speech = read(saying)
        for number in range(ROOMS_FOR_EACH):
            seed = f"{saying.parent.name} {saying.name} {number}"
            clips.write(folder / f"{seed}.wav", scenes.scene(data, speech, kind, DECIBELS, part, seed, (1.5, 0.5)))
    return sorted(folder.iterdir())


def count_false(data: Path, binary: str, word: str, every: int) -> bool:
    # "Jarvis" is too much of "hey Jarvis" to be another word.
    others = [file for file in recordings(data, "wake/*/*") if file.parent.name not in word]
    files = [*recordings(data, *NO_WAKE_WORD), *others][::every]
    false = woken(binary, word, files)
    print(f"{word}: {len(false)} false wakes in {len(files)} recordings", *(file.relative_to(data) for file in false))
    return not false


def count_porcupine(data: Path, binary: str) -> bool:
    passed, files = True, recordings(data, "wake/*/*", "commands/*/*")
    for word in PORCUPINE_WORDS:
        own = [file for file in files if file.parent.name == word]
        others = [file for file in files if word not in file.parent.name]
        missed, false = len(own) - len(woken(binary, word, own)), len(woken(binary, word, others))
        print(f"{word}: missed {missed} of {len(own)}; {false} false wakes in {len(others)}")
        passed &= missed <= 0.1 * len(own)
    return passed


def main(data: Path, binary: str, only: str | None, tuning: bool, every: int) -> bool:
    if not (alexas := recordings(data, "wake/alexa/*")):
        sys.exit(f"no recordings in {data}/wake/alexa")
    if os.environ.get("VOICE_BRIDGE_WAKE__ENGINE") == "porcupine":
        return count_porcupine(data, binary)
    part: Part = "tuning" if tuning else "held-out"
    first, passed = int(not tuning), True
    if only in (None, "alexa"):
        passed &= count_misses(data, binary, "alexa", alexas[first::2][::every], part)
    if only in (None, "voices"):
        for word in list(SAID)[1:]:
            voices = kokoro.ENGLISH[first::3][::every]
            count_misses(data, binary, word, [clips.spoken(f"kokoro-{it}", [SAID[word]])[0] for it in voices], part)
    if only in (None, "false"):
        for word in SAID:
            passed &= count_false(data, binary, word, every)
    return passed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        prog="benches/wake-word", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", metavar="DATA", type=Path)
    built = os.environ.get("VOICE_BRIDGE_BINARY", "target/release/voice-bridge")
    parser.add_argument("binary", nargs="?", default=built, metavar="BINARY")
    parser.add_argument("--only", choices=("alexa", "voices", "false"), help="one part")
    parser.add_argument("--tuning", action="store_true", help="the speakers and rooms that the check is fitted on")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth recording")
    sys.exit(not main(**vars(parser.parse_args())))
