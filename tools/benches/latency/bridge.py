"""`voice-bridge run` with a virtual microphone and speaker, both of which are listened to from outside."""

import asyncio
import contextlib
import json
import os
import secrets
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import aiohttp
import numpy as np

from tools.host import free_port
from tools.rig import sound
from tools.rig.programs import START_SECONDS, Programs, stop
from tools.rig.servers import VirtualAudio
from tools.rig.stage import Stage, Switched, Turn, moment, until

# The sound server's own rate, at which samples pass through it unchanged.
CARD_RATE = 48_000
FORMAT = ("--raw", "--format=s16le", "--channels=1", f"--rate={CARD_RATE}")
LOUD = 300
# Piper's "Okay Nabu" wakes that model four times in five, and Assist is not asked to hear a wake word at all.
WAKE_WORD = "Alexa"
WAKE_TRIES = 3
TURN_SECONDS = 40
# The room listens for a continuation for less long than this after the last word.
CONTINUATION_SECONDS = 2.7
# The wake word's model needs a moment of silence.
REST_SECONDS = 0.7
SUCCESSES = ("done", "answered", "scheduled", "cancelled", "confirm")
READY_REPLIES = "VOICE_BRIDGE_SPEECH__READY_REPLIES"
SECOND_OPINION = "VOICE_BRIDGE_WHISPER__SECOND_OPINION"


class Bridge:
    name = "voice-bridge"

    def __init__(self, stage: Stage, programs: Programs, binary: Path, wake_word: sound.Samples | None) -> None:
        """With no `wake_word`, each take has its own."""
        self._stage, self._programs, self._binary, self._wake_word = stage, programs, binary, wake_word
        self._address, self._token, self.wyoming_port = f"127.0.0.1:{free_port()}", secrets.token_hex(), free_port()
        self._headers = {"Authorization": f"Bearer {self._token}"}
        # Each of these has the time at which it came, and goes back to the start of the last take.
        self._records: list[tuple[float, Any]] = []
        self._states: list[tuple[float, str]] = []
        self._sounds: list[float] = []
        self._microphone = self._last_samples = b""
        self.last_word = 0.0

    async def start(self, threads: int, **settings: str) -> None:
        """The environment overrules `settings`."""
        self._audio = VirtualAudio(self._programs)
        await self._audio.start()
        # With no key, nothing is sent to Claude.
        inherited = settings | {name: value for name, value in os.environ.items() if "API_KEY" not in name}
        environment = inherited | {
            **self._audio.variables,
            "HA_URL": self._stage.url,
            "HA_TOKEN": self._stage.token,
            "VOICE_BRIDGE_API_TOKEN": self._token,
            "VOICE_BRIDGE_DATA_DIR": str(self._programs.folder / "data"),
            "VOICE_BRIDGE_SERVER__LISTEN": self._address,
            "VOICE_BRIDGE_UNDERSTAND__MODE": "local",
            "VOICE_BRIDGE_WAKE__WORD": WAKE_WORD.lower(),
            "VOICE_BRIDGE_WYOMING__LISTEN": f"127.0.0.1:{self.wyoming_port}",
            "VOICE_BRIDGE_WHISPER__THREADS": str(threads),
        }
        command = (self._binary, "--config", "/dev/null", "--area", self._stage.speaker_area, "run")
        self._run = await self._programs.start("bridge", *command, env=environment, stdout=asyncio.subprocess.DEVNULL)
        await self.until_logged("listening for")
        self._readers = [
            asyncio.create_task(self._follow_events()),
            asyncio.create_task(self._monitor("microphone", self._find_last_word)),
            asyncio.create_task(self._monitor("speaker", self._note_sound)),
        ]
        if SECOND_OPINION not in environment:
            await self.until_logged("second opinion")
        # A sink that nobody has used takes a while to start.
        await until(lambda: self._microphone, START_SECONDS)

    async def until_logged(self, words: str) -> None:
        await until(lambda: self._run.returncode or words in self._programs.log("bridge"), START_SECONDS)
        if words not in self._programs.log("bridge"):
            raise self._programs.failure("bridge")

    async def type(self, text: str, switched: Switched | None = None) -> Turn:
        """Its reply is not spoken."""
        await self._stage.restore(switched)
        return await self._turn([await self._ask("POST", "turns", {"text": text, "area": self._stage.speaker_area})])

    async def hear(self, take: sound.Take, switched: Switched | None = None, to_the_end: bool = False) -> Turn:
        """Returns once the reply has begun, or with `to_the_end` once nothing more can come of the command."""
        for _ in range(1 if self._wake_word is None else WAKE_TRIES):
            await until(self._is_at_rest, TURN_SECONDS)
            await self._stage.restore(switched)
            player = await self._play(take)
            await until(lambda: self._is_at_rest() or (self._has_replied() and not to_the_end), TURN_SECONDS)
            await stop(player)
            if self._states:
                break
            print("The wake word was missed", file=sys.stderr)
        turn = await self._turn([record for _, record in self._records], self.last_word)
        if self._has_replied():
            turn.seconds["sound"] = next(at for at in self._sounds if at > self.last_word) - self.last_word
        ends = [at for at, state in self._states if state != "listening"] + [at for at, _ in self._records]
        if ends:
            turn.seconds["end"] = min(ends) - self.last_word
        return turn

    async def take_schedule(self) -> dict[str, Any]:
        """The timers, and the delayed commands with their minutes. All are cancelled."""
        schedule = await self._ask("GET", "schedule")
        for kind in ("timers", "delayed"):
            for own in schedule[kind]:
                await self._ask("DELETE", f"schedule/{kind}/{own['id']}")
        timers = [((own["name"] or "").lower(), own["length_ms"]) for own in schedule["timers"]]
        delayed = [(own["description"], round((moment(own["due"]) - time.time()) / 60)) for own in schedule["delayed"]]
        return {kind: sorted(waiting) for kind, waiting in (("timers", timers), ("delayed", delayed)) if waiting}

    async def _turn(self, records: list[Any], last_word: float | None = None) -> Turn:
        turn = Turn(" | ".join(own["text"] for own in records), outcomes=[own["outcome"] for own in records])
        await self._stage.note_effect(turn, last_word)
        turn.effect |= await self.take_schedule()
        if records:
            turn.reply, turn.succeeded = records[-1]["reply"], records[-1]["outcome"] in SUCCESSES
        return turn

    async def _ask(self, method: str, route: str, body: Any = None) -> Any:
        url = f"http://{self._address}/api/v1/{route}"
        async with self._stage.session.request(method, url, headers=self._headers, json=body) as reply:
            reply.raise_for_status()
            return await reply.json(content_type=None) if reply.status == 200 else None

    async def _play(self, take: sound.Take) -> asyncio.subprocess.Process:
        """Returns once the last word has passed the microphone."""
        wake_word = [] if self._wake_word is None else [self._wake_word * take.level / self._wake_word.std()]
        samples = np.concatenate([sound.silence(0.1), *wake_word, take.samples])
        data = sound.pcm(await asyncio.to_thread(sound.resample, samples, sound.RATE, CARD_RATE))
        end = 2 * (len(samples) - len(take.samples) + take.last_of_speech) * CARD_RATE // sound.RATE
        self._last_samples, self.last_word = data[end - 512 : end], 0.0
        self._records, self._states, self._sounds = [], [], []
        file = self._programs.folder / "take.raw"
        file.write_bytes(data)
        player = await self._audio.client("pacat", "--device=microphone", "--latency-msec=200", *FORMAT, file)
        if not await until(lambda: self.last_word, take.seconds_of_speech + 30):
            raise self._programs.failure("sound-client")
        return player

    def _has_replied(self) -> bool:
        latest = [own[-1] for own in (self._sounds, [at for at, _ in self._records]) if own]
        return len(latest) == 2 and min(latest) > self.last_word

    def _is_at_rest(self) -> bool:
        latest = max([0.0, *self._sounds[-1:], *(at for at, _ in self._records + self._states)])
        is_idle = not self._states or self._states[-1][1] == "idle"
        return is_idle and time.time() > max(latest + REST_SECONDS, self.last_word + CONTINUATION_SECONDS)

    async def _follow_events(self) -> None:
        url, kind = f"http://{self._address}/api/v1/events", ""
        async with self._stage.session.get(url, headers=self._headers, timeout=aiohttp.ClientTimeout()) as stream:
            with contextlib.suppress(aiohttp.ClientError):
                async for line in stream.content:
                    name, _, value = line.decode().strip().partition(": ")
                    kind = value if name == "event" else kind
                    if (name, kind) == ("data", "turn"):
                        self._records.append((time.time(), json.loads(value)))
                    elif (name, kind) == ("data", "room"):
                        self._states.append((time.time(), json.loads(value)["state"]))

    async def _monitor(self, sink: str, take_in: Callable[[bytes], None]) -> None:
        recorder = await self._audio.client("parec", f"--device={sink}.monitor", "--latency-msec=10", *FORMAT)
        while recorder.stdout and (data := await recorder.stdout.read(1 << 16)):
            take_in(data)

    def _find_last_word(self, data: bytes) -> None:
        self._microphone = self._microphone[-len(self._last_samples) - 1 :] + data
        if self._last_samples and not self.last_word and (at := self._microphone.find(self._last_samples)) >= 0:
            since = len(self._microphone) - at - len(self._last_samples)
            self.last_word = time.time() - since / 2 / CARD_RATE

    def _note_sound(self, data: bytes) -> None:
        if np.frombuffer(data, "<i2", len(data) // 2).max(initial=0) > LOUD:
            self._sounds.append(time.time())
