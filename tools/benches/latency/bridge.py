"""`voice-bridge run` with a virtual microphone and speaker, both of which are listened to from outside."""

import asyncio
import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from tools.host import free_port
from tools.rig import sound
from tools.rig.programs import START_SECONDS, Programs, stop
from tools.rig.servers import VirtualAudio
from tools.rig.stage import SPEAKER_AREA, Stage, Turn, until

# The sound server's own rate, at which samples pass through it unchanged.
CARD_RATE = 48_000
FORMAT = ("--raw", "--format=s16le", "--channels=1", f"--rate={CARD_RATE}")
LOUD = 300
# Piper's "Okay Nabu" wakes that model four times in five, and Assist is not asked to hear a wake word at all.
WAKE_WORD = "Alexa"
TURN_SECONDS = 30
REPLY_SECONDS = 12
# No turn may be coming, if the wake word was missed or one ended during the speech.
DOUBTFUL_TURN_SECONDS = 3
# The wake word's model needs a moment of silence, and after a question the bridge waits 5 s for an answer.
REST_SECONDS = 1.5
REST_AFTER_QUESTION_SECONDS = 6.5
SUCCESSES = ("done", "answered", "scheduled", "cancelled", "confirm")


class Bridge:
    name = "voice-bridge"

    def __init__(self, stage: Stage, programs: Programs, binary: Path, wake_word: sound.Samples | None) -> None:
        """With no `wake_word`, each take has its own."""
        self._stage, self._programs, self._wake_word = stage, programs, wake_word
        self._command = (str(binary), "--config", "/dev/null", "--json", "--area", SPEAKER_AREA)
        self.wyoming_port = free_port()
        self._records: list[tuple[float, Any]] = []
        self._sounds: list[float] = []
        self._microphone = b""
        self._last_samples = b""
        self._last_word: float | None = None

    async def start(self, threads: int) -> None:
        audio = VirtualAudio(self._programs)
        await audio.start()
        # With no key, nothing is sent to Claude.
        inherited = {name: value for name, value in os.environ.items() if "API_KEY" not in name}
        self._environment = inherited | {
            **audio.variables,
            "HA_URL": self._stage.url,
            "HA_TOKEN": self._stage.token,
            "VOICE_BRIDGE_DATA_DIR": str(self._programs.folder / "data"),
            "VOICE_BRIDGE_SERVER__LISTEN": f"127.0.0.1:{free_port()}",
            "VOICE_BRIDGE_UNDERSTAND__MODE": "local",
            "VOICE_BRIDGE_WAKE__WORD": WAKE_WORD.lower(),
            "VOICE_BRIDGE_WYOMING__LISTEN": f"127.0.0.1:{self.wyoming_port}",
            "VOICE_BRIDGE_WHISPER__THREADS": str(threads),
        }
        run = await self._start("bridge", *self._command, "run")
        self._readers = [
            asyncio.create_task(self._read_records(run)),
            asyncio.create_task(self._monitor("microphone", self._find_last_word)),
            asyncio.create_task(self._monitor("speaker", self._note_sound)),
        ]
        await until(lambda: run.returncode or "listening for" in self._programs.log("bridge"), START_SECONDS)
        if "listening for" not in self._programs.log("bridge"):
            raise self._programs.failure("bridge")
        await asyncio.sleep(REST_SECONDS)

    async def type(self, text: str) -> Turn:
        await self._stage.restore()
        return await self._turn([await self._ask(text)], None)

    async def hear(self, take: sound.Take, to_the_end: bool = False) -> Turn:
        """Returns once the reply has begun, or with `to_the_end` once nothing more can come of the command."""
        await self._rest()
        await self._stage.restore()
        self._records.clear()
        wakes = self._wakes()
        player = await self._play(take)
        if not await until(lambda: self._last_word, take.seconds_of_speech + 30) or self._last_word is None:
            raise self._programs.failure("player")
        last_word = self._last_word
        patience = DOUBTFUL_TURN_SECONDS if self._records or self._wakes() == wakes else TURN_SECONDS
        if await until(lambda: self._records and self._records[-1][0] > last_word, patience):
            await until(lambda: self._sounds and self._sounds[-1] > last_word, REPLY_SECONDS)
        await stop(player)
        if to_the_end:
            await self._quiet_for(REST_SECONDS)
        turn = await self._turn([record for _, record in self._records], last_word)
        if self._records and (sounds := [at for at in self._sounds if at > last_word]):
            turn.seconds["sound"] = sounds[0] - last_word
        return turn

    async def _turn(self, records: list[Any], last_word: float | None) -> Turn:
        turn = Turn(" ".join(record["text"] for record in records), outcomes=[record["outcome"] for record in records])
        self._stage.note_calls(turn, last_word)
        if records:
            turn.reply, turn.succeeded = records[-1]["reply"], records[-1]["outcome"] in SUCCESSES
        if records and "call" in turn.seconds:
            timings = records[0]["timings_ms"]
            turn.seconds["words"] = turn.seconds["call"] - timings["understand"] / 1000
            turn.seconds["silence"] = turn.seconds["words"] - timings["transcribe"] / 1000
        # A timer that rang would drown a later command.
        if "timer" in turn.reply.lower():
            await self._ask("cancel all timers")
        return turn

    async def _ask(self, text: str) -> Any:
        return json.loads(await self._programs.output("ask", *self._command, "ask", text, env=self._environment))

    async def _play(self, take: sound.Take) -> asyncio.subprocess.Process:
        wake_word = [] if self._wake_word is None else [self._wake_word * take.level / self._wake_word.std()]
        samples = np.concatenate([sound.silence(0.1), *wake_word, take.samples])
        data = sound.pcm(sound.resample(samples, sound.RATE, CARD_RATE))
        end = 2 * (len(samples) - len(take.samples) + take.last_of_speech) * CARD_RATE // sound.RATE
        self._last_samples, self._last_word = data[end - 512 : end], None
        file = self._programs.folder / "take.raw"
        file.write_bytes(data)
        return await self._start("player", "pacat", "--device=microphone", "--latency-msec=200", *FORMAT, file)

    def _wakes(self) -> int:
        return self._programs.log("bridge").count("woke with")

    async def _rest(self) -> None:
        asked = self._records and self._records[-1][1]["outcome"] in ("confirm", "clarify")
        await self._quiet_for(REST_AFTER_QUESTION_SECONDS if asked else REST_SECONDS)

    async def _quiet_for(self, seconds: float) -> None:
        def latest() -> float:
            return max([0.0, *self._sounds[-1:], *(at for at, _ in self._records)])

        await until(lambda: time.time() > latest() + seconds, 30)

    async def _start(self, name: str, *command: str | Path) -> asyncio.subprocess.Process:
        return await self._programs.start(name, *command, env=self._environment)

    async def _read_records(self, run: asyncio.subprocess.Process) -> None:
        while run.stdout and (line := await run.stdout.readline()):
            self._records.append((time.time(), json.loads(line)))

    async def _monitor(self, sink: str, take_in: Callable[[bytes], None]) -> None:
        recorder = await self._start("recorder", "parec", f"--device={sink}.monitor", "--latency-msec=10", *FORMAT)
        while recorder.stdout and (data := await recorder.stdout.read(1 << 16)):
            take_in(data)

    def _find_last_word(self, data: bytes) -> None:
        self._microphone = self._microphone[-len(self._last_samples) - 1 :] + data
        if self._last_samples and self._last_word is None and (at := self._microphone.find(self._last_samples)) >= 0:
            since = len(self._microphone) - at - len(self._last_samples)
            self._last_word = time.time() - since / 2 / CARD_RATE

    def _note_sound(self, data: bytes) -> None:
        if np.frombuffer(data, "<i2", len(data) // 2).max(initial=0) > LOUD:
            self._sounds.append(time.time())
