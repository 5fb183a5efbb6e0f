"""Times the encoder beside CTranslate2's and whisper.cpp's. benches/encoder runs it in faster-whisper's Python."""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np

from tools.benches.kernels.probe import FRAME, THREADS, started

# A command of about two seconds, and Whisper's own 30: the positions, and the runs in each turn.
WINDOWS = {160: 4, 1500: 1}
TURNS = 5
# Until the threads of the side before have stopped spinning.
REST_SECONDS = 0.25
MEL_BANDS = 80


def encode_with_ctranslate2(model: Any, features: Any) -> float:
    began = time.perf_counter()
    model.encode(features)
    return time.perf_counter() - began


def medians(sides: list[Callable[[], float]], runs: int) -> list[float]:
    """In milliseconds. The sides take turns, so that a busy spell slows all."""
    times: list[list[float]] = [[] for _ in sides]
    for side in sides:
        side()
    for _ in range(TURNS):
        for side, own in zip(sides, times, strict=True):
            time.sleep(REST_SECONDS)
            own += [side() for _ in range(runs)]
    return [1000 * statistics.median(own) for own in times]


def compare(name: str, ggml: str, converted: str, probe: str, samples: Path) -> bool:
    """Prints a row for each window, and says whether the bridge was the fastest in all."""
    peer = ctranslate2.models.Whisper(converted, device="cpu", compute_type="int8", intra_threads=THREADS)
    random, is_fastest = np.random.default_rng(1), True
    with started([probe], "own", ggml) as own, started([probe], "whisper.cpp", ggml) as cpp:
        for positions, runs in WINDOWS.items():
            random.normal(0, 0.1, positions * FRAME).astype("<f4").tofile(samples)
            spectrogram = random.uniform(-1, 1, (1, MEL_BANDS, 2 * positions)).astype(np.float32)
            sides: list[Callable[[], float]] = [
                partial(own.encode, positions, samples),
                partial(encode_with_ctranslate2, peer, ctranslate2.StorageView.from_array(spectrogram)),
                partial(cpp.encode, positions, samples),
            ]
            ours, *others = medians(sides, runs)
            cells = " | ".join(f"{other:,.0f} ms, {other / ours:.1f} times" for other in others)
            print(f"| `{name}` | {positions:,} | {ours:,.0f} ms | {cells} |", flush=True)
            is_fastest &= ours <= min(others)
    return is_fastest


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", nargs=3, action="append", required=True, metavar=("NAME", "GGML", "CONVERTED"))
    parser.add_argument("probe")
    arguments = parser.parse_args()
    with started([arguments.probe], "own", arguments.model[0][1]) as own:
        print(f"{THREADS} threads, {own.runs_on}, CTranslate2 {ctranslate2.__version__}\n")
    print("| Model | Positions | voice-bridge | CTranslate2, int8 | whisper.cpp, q8_0 |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        samples = Path(folder, "noise")
        wins = [compare(name, ggml, converted, arguments.probe, samples) for name, ggml, converted in arguments.model]
    if not all(wins):
        raise SystemExit("error: another encoder was faster")


if __name__ == "__main__":
    main()
