"""Drives crates/probe, which runs one implementation of Whisper step by step."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Literal

import numpy as np
from numpy.typing import NDArray

# The samples in one position of the encoder's window.
FRAME = 320
THREADS = int(os.environ.get("VOICE_BRIDGE_WHISPER__THREADS") or min(4, len(os.sched_getaffinity(0))))


class Probe:
    def __init__(self, requests: IO[str], answers: IO[str]) -> None:
        self.requests, self.answers = requests, answers
        self.runs_on = self._answer()

    def encode(self, positions: int, samples: Path) -> float:
        """The seconds that it took."""
        return float(self._ask(f"encode {positions} {samples}"))

    def decode(self, kept: int, tokens: list[int]) -> NDArray[np.float64]:
        """Each token's probability of coming next."""
        self._ask(f"decode {kept} {' '.join(map(str, tokens))}")
        logits = np.array(self._ask("logits").split(), np.float64)
        odds = np.exp(logits - logits.max())
        return np.asarray(odds / odds.sum())

    def _ask(self, request: str) -> str:
        print(request, file=self.requests, flush=True)
        return self._answer()

    def _answer(self) -> str:
        if not (line := self.answers.readline()):
            raise SystemExit("error: the probe has stopped, for the reason given above")
        return line.strip()


@contextmanager
def started(command: list[str], side: Literal["own", "whisper.cpp"], model: str) -> Iterator[Probe]:
    arguments = [*command, side, model, str(THREADS)]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin and process.stdout
        yield Probe(process.stdin, process.stdout)
