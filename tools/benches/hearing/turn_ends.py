"""How unfinished speech sounds to Whisper at its pauses and its ends, which sets the limits in utterance/wait.rs."""

import argparse
import itertools
import json
import os
import tempfile
from pathlib import Path

import numpy as np
import onnxruntime

from tools.benches.hearing import accuracy, clips, decide, material, sets
from tools.rig import sound
from tools.rig.sound import Samples

LIMITS = (0.03, 0.04, 0.07, 0.1)
# These are the listener's: Silero's frame and the sound before it, its two thresholds, and a pause in frames.
FRAME, CONTEXT = 512, 64
STARTS, STOPS = 0.5, 0.35
PAUSE = 4


def before_each_pause(recording: Samples, silero: onnxruntime.InferenceSession) -> list[Samples]:
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(recording, (CONTEXT, 0)), CONTEXT + FRAME)[::FRAME]
    state = np.zeros((1, 1, 128), np.float32)
    chances = silero.run(None, {"input": frames.astype(np.float32), "h": state, "c": state})[0].ravel()
    speaks = itertools.accumulate(chances, lambda was, chance: chance >= (STOPS if was else STARTS), initial=False)
    spoken = np.flatnonzero(list(speaks)[1:])
    return [recording[: (last + 1 + PAUSE) * FRAME] for last in spoken[:-1][np.diff(spoken) > PAUSE]]


def doubts(own: sets.Set, sounds: list[Samples]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / f"{number}.wav" for number in range(len(sounds))]
        for file, samples in zip(files, sounds, strict=True):
            clips.write(file, samples)
        heard, _ = decide.bridge(own, Path(folder), "store", *files).communicate()
    return [passes[0]["goes_on"] for passes in map(json.loads, heard.splitlines()) if passes]


def main(data: Path) -> None:
    os.environ["VOICE_BRIDGE_WHISPER__SECOND_OPINION"] = "off"
    silero = onnxruntime.InferenceSession(Path(accuracy.models()) / "silero_vad_16k_sequence.onnx")
    own, voice = sets.all_sets(data)["tuning/close"], sound.Voice()
    orders, commands = (
        [sound.read(file) for file in sorted(data.glob(f"people/{it}/*.flac"))] for it in ("orders", "en")
    )
    sentences = material.free_commands(data, "tuning")[::4]
    kinds = {
        "Pauses in people's orders": [part for order in orders for part in before_each_pause(order, silero)],
        "Piper's commands, with a comma": [voice.say(f"{text},") for text in sentences],
        "Ends of people's orders": orders,
        "A person's commands": commands,
        "Piper's commands": [voice.say(f"{text}.") for text in sentences],
        "Kokoro's commands": [sound.read(file) for _, file in own.clips(sentences)],
    }
    print("| Over |", " | ".join(map(str, LIMITS)), "|\n" + "|---" * (1 + len(LIMITS)) + "|")
    for kind, sounds in kinds.items():
        found = doubts(own, [np.pad(samples, sound.RATE // 3) for samples in sounds])
        counts = (str(sum(doubt > limit for doubt in found)) for limit in LIMITS)
        print(f"| {kind}, of {len(found)} |", " | ".join(counts), "|", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="benches/turn-ends", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("binary", metavar="BINARY")
    arguments = parser.parse_args()
    os.environ["VOICE_BRIDGE_BINARY"] = arguments.binary
    main(arguments.data)
