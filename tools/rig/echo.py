"""A virtual room, whose microphone hears its own speaker."""

import asyncio
import os

import numpy as np

from tools.rig import sound
from tools.rig.programs import Programs
from tools.rig.servers import VirtualAudio
from tools.rig.sound import RATE, Samples

FORMAT = ("--raw", "--format=s16le", "--channels=1", f"--rate={RATE}")
PIECE = RATE // 50
USUAL_LAG = RATE // 8
LOUD = 0.01
HISS = 1e-4


class EchoingRoom(VirtualAudio):
    """Times are counts of the speaker's samples. The microphone gets what is added a little later."""

    def __init__(self, programs: Programs, name: str, response: Samples, behind: Samples | None = None) -> None:
        """`response` is the way from the speaker to the microphone, and `behind` sounds there over and over."""
        super().__init__(programs, name)
        self.name, self._response, self._behind = name, response, behind
        self.now = self.last_loud = self._backlog = 0
        self.first_loud: int | None = None
        self._echoes: list[Samples] = []
        self._coming = np.zeros(0)
        self._sent, self._arrived = np.zeros(3 * RATE), np.zeros(RATE // 10)
        self._is_open = asyncio.Event()
        self._loops: list[asyncio.Task[None]] = []

    async def start(self) -> None:
        await super().start()
        self._loops = [asyncio.create_task(own) for own in (self._watch_microphone(), self._feed_back())]

    def stop(self) -> None:
        for loop in self._loops:
            loop.cancel()

    def start_over(self) -> None:
        """Each stall of the machine has left a backlog in the loop, which is dropped now."""
        self.first_loud, self._echoes, self._backlog = None, [], self.lag() - USUAL_LAG

    def echo_level(self) -> float:
        """Since the speaker's first sound."""
        return float(np.concatenate(self._echoes).std())

    def lag(self) -> int:
        """How much later the microphone gets it just now."""
        # By signs alone, so that hiss counts as much as the speech before it.
        sent, arrived = np.sign(np.diff(self._sent)), np.sign(np.diff(self._arrived))
        match = np.fft.rfft(sent, len(self._sent)) * np.fft.rfft(arrived, len(self._sent)).conj()
        found = int(np.fft.irfft(match / (np.abs(match) + 1e-20)).argmax())
        return max(0, len(self._sent) - found - len(self._arrived))

    def add(self, samples: Samples) -> None:
        """To what the microphone hears from now on."""
        self._coming = np.pad(self._coming, (0, max(0, len(samples) - len(self._coming))))
        self._coming[: len(samples)] += samples

    async def _record(self, sink: str) -> asyncio.StreamReader:
        recorder = await self.client("parec", f"--device={sink}.monitor", "--latency-msec=10", *FORMAT)
        assert recorder.stdout
        return recorder.stdout

    async def _watch_microphone(self) -> None:
        microphone = await self._record("microphone")
        while True:
            self._arrived = np.concatenate([self._arrived[PIECE:], await _piece(microphone)])
            self._is_open.set()

    async def _feed_back(self) -> None:
        # A sink that nobody has used takes seconds to start, which would stay in the loop as a delay.
        await self._is_open.wait()
        speaker = await self._record("speaker")
        command = ("pacat", "--device=microphone", "--latency-msec=60", *FORMAT)
        options = {"stdin": asyncio.subprocess.PIPE, "env": os.environ | self.variables}
        player = await self._programs.start("sound-client", *command, **options)
        assert player.stdin
        random = np.random.default_rng(0)
        while True:
            heard = self._hear(await _piece(speaker)) + random.normal(0, HISS, PIECE)
            if self._backlog > PIECE and not self.first_loud:
                self._backlog -= PIECE
                continue
            self._sent = np.concatenate([self._sent[PIECE:], heard])
            player.stdin.write(sound.pcm(heard))

    def _hear(self, played: Samples) -> Samples:
        if (loud := np.flatnonzero(np.abs(played) > LOUD)).size:
            self.first_loud = self.first_loud or self.now + int(loud[0])
            self.last_loud = self.now + int(loud[-1])
        self.add(np.asarray(np.convolve(played, self._response), np.float64) if played.any() else played)
        heard, self._coming = np.split(self._coming, [PIECE])
        if self.first_loud:
            self._echoes.append(heard)
        if self._behind is not None:
            heard = heard + self._behind.take(np.arange(PIECE) + self.now, mode="wrap")
        self.now += PIECE
        return heard


async def _piece(recording: asyncio.StreamReader) -> Samples:
    return np.frombuffer(await recording.readexactly(2 * PIECE), "<i2").astype(np.float64) / 32768
