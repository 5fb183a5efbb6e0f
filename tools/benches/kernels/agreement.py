"""Holds the bridge's kernels to whisper.cpp at each token of its transcript. scripts/check-kernels runs it."""

import argparse
import shlex
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tools.benches.kernels.probe import FRAME, Probe, started

# The multilingual models' tokens for: transcribe English, from the start of the clip.
START = [50258, 50259, 50359, 50364]
# Those before it are text.
END = 50257
MOST_TOKENS = 24
SPARE_POSITIONS = 48
# Rounding to 8 bits makes whisper.cpp disagree with itself once the sound is louder by this factor, which is shown too.
LOUDER = 1.001
# The share of the probability on which two may disagree: on average beyond that, and at any one token.
MEAN_MARGIN = 0.02
LARGEST_TOLERANCE = 0.12


@dataclass
class Transcript:
    """whisper.cpp's first segment, and the probabilities that it gave before each token and after the last."""

    samples: Path
    positions: int
    tokens: list[int]
    steps: list[NDArray[np.float64]]


def transcribe(cpp: Probe, samples: Path) -> Transcript:
    positions = max(128, samples.stat().st_size // 4 // FRAME + SPARE_POSITIONS)
    cpp.encode(positions, samples)
    tokens: list[int] = []
    steps = [cpp.decode(0, START)]
    # A timestamp's probability is spread over its neighbours, so they compete as one.
    while len(tokens) < MOST_TOKENS and steps[-1][:END].max() > steps[-1][END:].sum():
        tokens.append(int(steps[-1][:END].argmax()))
        steps.append(cpp.decode(len(START) + len(tokens) - 1, tokens[-1:]))
    if not tokens:
        raise SystemExit(f"error: whisper.cpp hears no words in {samples.name}; choose another recording")
    return Transcript(samples, positions, tokens, steps)


def louder(transcript: Transcript) -> Transcript:
    samples = Path(f"{transcript.samples}, louder")
    (np.fromfile(transcript.samples, "<f4") * LOUDER).tofile(samples)
    return replace(transcript, samples=samples)


def follow(probe: Probe, transcripts: list[Transcript], title: str) -> tuple[float, float]:
    """Feeds it the same tokens, prints its row of the table, and gives its mean and largest disagreement."""
    same: list[bool] = []
    differences: list[float] = []
    for transcript in transcripts:
        probe.encode(transcript.positions, transcript.samples)
        steps = [probe.decode(0, START)]
        steps += [probe.decode(kept, [token]) for kept, token in enumerate(transcript.tokens, len(START))]
        same += [int(step[:END].argmax()) == token for step, token in zip(steps, transcript.tokens, strict=False)]
        differences += [np.abs(own - theirs).sum() / 2 for own, theirs in zip(steps, transcript.steps, strict=True)]
    mean, largest = float(np.mean(differences)), float(np.max(differences))
    print(f"| {title} | {sum(same)} of {len(same)} | {mean:.1%} | {largest:.1%} |", flush=True)
    return mean, largest


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", action="append", required=True)
    parser.add_argument("--also", action="append", default=[], type=shlex.split, help="another probe's command")
    parser.add_argument("probe")
    parser.add_argument("recordings", nargs="+", type=Path)
    arguments = parser.parse_args()
    agrees = True
    print("| Model | Kernel | The same token | Mean disagreement | Largest |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{at}-{file.stem}") for at, file in enumerate(arguments.recordings)]
        for recording, file in zip(arguments.recordings, files, strict=True):
            convert = ["ffmpeg", "-nostdin", "-v", "error", "-i", recording, "-ac", "1", "-ar", "16000", "-f", "f32le"]
            subprocess.run([*convert, file], check=True, timeout=60)
        for model in arguments.model:
            name = Path(model).stem
            with started([arguments.probe], "whisper.cpp", model) as cpp:
                transcripts = [transcribe(cpp, file) for file in files]
                control = [louder(transcript) for transcript in transcripts]
                rounding, _ = follow(cpp, control, f"{name} | whisper.cpp, a little louder")
            for command in [[arguments.probe], *arguments.also]:
                with started(command, "own", model) as own:
                    mean, largest = follow(own, transcripts, f"{name} | {own.runs_on}")
                agrees &= mean < rounding + MEAN_MARGIN and largest < LARGEST_TOLERANCE
    if not agrees:
        raise SystemExit("error: a kernel disagrees with whisper.cpp by more than rounding explains")


if __name__ == "__main__":
    main()
