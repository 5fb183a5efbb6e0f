"""Counts missed and false wakes.

DATA holds wake/alexa, other words in the other folders of wake/, and other speech under commands/.
Fails if over 5% are missed, or if anything else wakes alexa or okay_nabu. Settings come from the environment.
With VOICE_BRIDGE_WAKE__ENGINE=porcupine it counts for alexa, computer and jarvis, and fails if over 10% are missed.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

OWN_FOLDER = {"alexa": "alexa", "okay_nabu": None, "hey_jarvis": "jarvis", "hey_mycroft": None}
PORCUPINE_WORDS = ("alexa", "computer", "jarvis")


def wakes(binary: str, word: str, files: list[Path]) -> int:
    """How many of the files wake this model."""
    run = subprocess.run([binary, "wake", "--json", "--wake-word", word, *files], capture_output=True, text=True)
    results = [json.loads(line) for line in run.stdout.splitlines()]
    # Or else the built-in engine's figures would pass for Porcupine's.
    if run.returncode or "Porcupine failed" in run.stderr:
        sys.exit("\n".join(result["error"] for result in results if "error" in result) or run.stderr or run.returncode)
    return sum(bool(result["detections"]) for result in results)


def count_porcupine(binary: str, files: list[Path]) -> int:
    passed = True
    for word in PORCUPINE_WORDS:
        own = [file for file in files if file.parent.name == word]
        others = [file for file in files if file.parent.name != word]
        missed = len(own) - wakes(binary, word, own)
        print(f"{word}: missed {missed} of {len(own)}; {wakes(binary, word, others)} false wakes in {len(others)}")
        passed &= missed <= 0.1 * len(own)
    return 0 if passed else 1


def main(data: str, binary: str) -> int:
    files = sorted([*Path(data).glob("wake/*/*"), *Path(data).glob("commands/*/*")])
    alexas = [file for file in files if file.parent.name == "alexa"]
    if not alexas:
        sys.exit(f"no recordings in {data}/wake/alexa")
    if os.environ.get("VOICE_BRIDGE_WAKE__ENGINE") == "porcupine":
        return count_porcupine(binary, files)
    missed = len(alexas) - wakes(binary, "alexa", alexas)
    print(f"alexa: missed {missed} of {len(alexas)} ({missed / len(alexas):.1%})")
    passed = missed <= 0.05 * len(alexas)
    for word, own in OWN_FOLDER.items():
        others = [file for file in files if file.parent.name != own]
        false = wakes(binary, word, others)
        print(f"{word}: {false} false wakes in {len(others)}")
        passed &= false == 0 or word not in ("alexa", "okay_nabu")
    return 0 if passed else 1


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="benches/wake-word", description=__doc__)
    parser.add_argument("data", metavar="DATA")
    parser.add_argument("binary", nargs="?", default="target/release/voice-bridge", metavar="BINARY")
    sys.exit(main(**vars(parser.parse_args())))
