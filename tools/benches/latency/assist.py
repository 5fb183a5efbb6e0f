"""Home Assistant's Assist pipeline with wyoming-faster-whisper, fed as a satellite feeds it after its wake word."""

import asyncio
import time
from pathlib import Path
from typing import Any

from tools.benches.latency.bridge import Bridge
from tools.demo_home import api
from tools.host import free_port
from tools.rig import sound
from tools.rig.programs import START_SECONDS, Programs
from tools.rig.stage import Stage, Switched, Turn, until

CHUNK = sound.RATE // 50
TURN_SECONDS = 60
# The bridge acts once on the same words from a room and from a pipeline, if they come closer together than this.
ONE_SAYING_SECONDS = 6


class Assist:
    name = "Assist"

    def __init__(self, stage: Stage, programs: Programs) -> None:
        self._stage, self._programs = stage, programs

    async def start(self, peer: Path, threads: int) -> None:
        port = free_port()
        await self._programs.start(
            "faster-whisper",
            *(peer / "bin/python", "-m", "wyoming_faster_whisper", "--uri", f"tcp://127.0.0.1:{port}"),
            *("--model", peer / "base-int8", "--data-dir", self._programs.folder, "--local-files-only"),
            *("--stt-library", "faster-whisper", "--compute-type", "int8", "--beam-size", "1"),
            *("--language", "en", "--cpu-threads", str(threads)),
        )
        if not await until(lambda: "Ready" in self._programs.log("faster-whisper"), START_SECONDS):
            raise self._programs.failure("faster-whisper")
        await self._create_pipeline(port, "stt.faster_whisper", "conversation.home_assistant")

    async def _create_pipeline(self, port: int, ears: str, agent: str) -> None:
        flows, token = f"{self._stage.url}/api/config/config_entries/flow", self._stage.token
        flow = await api.post(flows, token, json={"handler": "wyoming"})
        await api.post(f"{flows}/{flow['flow_id']}", token, json={"host": "127.0.0.1", "port": port})
        pipeline = await self._stage.command(
            "assist_pipeline/pipeline/create",
            name=self.name,
            conversation_engine=agent,
            stt_engine=ears,
            **dict.fromkeys(("language", "conversation_language", "stt_language"), "en"),
            **dict.fromkeys(("tts_engine", "tts_language", "tts_voice", "wake_word_entity", "wake_word_id")),
        )
        self._pipeline = {"pipeline": pipeline["id"], "device_id": self._stage.speaker_id}

    async def type(self, text: str, switched: Switched | None = None) -> Turn:
        events = await self._run("intent", {"text": text}, switched)
        return await self._turn(await _ended(events), None)

    async def hear(self, take: sound.Take, switched: Switched | None = None) -> Turn:
        events = await self._run("stt", {"sample_rate": sound.RATE}, switched)
        last_word = await self._stream(take, events)
        ended = await _ended(events)
        if type(self) is Assist and "Traceback" in self._programs.log("faster-whisper"):
            raise self._programs.failure("faster-whisper")
        return await self._turn(ended, last_word)

    async def _run(self, start: str, given: dict[str, Any], switched: Switched | None) -> list[Any]:
        """It ends before the reply is spoken."""
        await self._stage.restore(switched)
        fields = {"start_stage": start, "end_stage": "intent", "input": given, **self._pipeline}
        events = await self._stage.subscribe("assist_pipeline/run", **fields)
        await until(lambda: events, TURN_SECONDS)
        return events

    async def _stream(self, take: sound.Take, events: list[Any]) -> float:
        """Sends each piece when its last sample is due, until Assist stops listening. Gives the last word's time."""
        handler, began = bytes([events[0]["data"]["runner_data"]["stt_binary_handler_id"]]), time.time()
        for end in range(CHUNK, len(take.samples), CHUNK):
            await asyncio.sleep(began + end / sound.RATE - time.time())
            if any(event["type"] in ("stt-vad-end", "stt-end", "error") for event in events):
                break
            await self._stage.socket.send_bytes(handler + sound.pcm(take.samples[end - CHUNK : end]))
        else:
            await self._stage.socket.send_bytes(handler)
        return began + take.seconds_of_speech

    async def _turn(self, ended: dict[str, Any], last_word: float | None) -> Turn:
        turn = Turn()
        if "intent-end" in ended:
            response = ended["intent-end"]["data"]["intent_output"]["response"]
            turn.text = ended["intent-start"]["data"]["intent_input"].strip()
            turn.reply = response["speech"].get("plain", {}).get("speech", "")
            turn.succeeded = response["response_type"] != "error"
        await self._stage.note_effect(turn, last_word)
        return turn


class Piped(Assist):
    """The same pipeline, with the bridge as its speech-to-text and its agent."""

    name = "Pipeline"

    async def join(self, bridge: Bridge) -> None:
        self._bridge = bridge
        await self._create_pipeline(bridge.wyoming_port, "stt.voice_bridge", "conversation.voice_bridge")

    async def hear(self, take: sound.Take, switched: Switched | None = None) -> Turn:
        await asyncio.sleep(self._bridge.last_word + ONE_SAYING_SECONDS - take.seconds_of_speech - time.time())
        return await super().hear(take, switched)

    async def _turn(self, ended: dict[str, Any], last_word: float | None) -> Turn:
        turn = await super()._turn(ended, last_word)
        turn.effect |= await self._bridge.take_schedule()
        return turn


async def _ended(events: list[Any]) -> dict[str, Any]:
    await until(lambda: events[-1]["type"] == "run-end", TURN_SECONDS)
    return {event["type"]: event for event in events}
