"""Asks a running Piper for speech."""

import asyncio
import wave
from pathlib import Path

from wyoming.audio import AudioChunk, AudioStop
from wyoming.client import AsyncTcpClient
from wyoming.tts import Synthesize

from api import DemoError


async def synthesise(port: int, text: str, file: Path) -> None:
    chunks = []
    async with asyncio.timeout(120), AsyncTcpClient("127.0.0.1", port) as client:
        await client.write_event(Synthesize(text).event())
        while (event := await client.read_event()) and not AudioStop.is_type(event.type):
            if AudioChunk.is_type(event.type):
                chunks.append(AudioChunk.from_event(event))
    if not chunks:
        raise DemoError(f"Piper made no sound for {text!r}")
    with wave.open(str(file), "wb") as output:
        output.setframerate(chunks[0].rate)
        output.setsampwidth(chunks[0].width)
        output.setnchannels(chunks[0].channels)
        output.writeframes(b"".join(chunk.audio for chunk in chunks))
