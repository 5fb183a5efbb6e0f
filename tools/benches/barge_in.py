"""People's words over replies that echo, in a bridge's own room and on nodes at once. benches/barge-in runs this."""

import argparse
import asyncio
import os
import random
import re
import secrets
import sys
import tempfile
from pathlib import Path
from statistics import median

import aiohttp
import numpy as np

from tools.benches.hearing import accuracy, scenes
from tools.demo_home import api
from tools.host import free_port
from tools.rig import sound
from tools.rig.echo import EchoingRoom
from tools.rig.programs import START_SECONDS, Programs
from tools.rig.sound import RATE, Samples
from tools.rig.stage import until

RECORDINGS = {"stop": ["words/stop"], "wake": ["wake/alexa"], "others": ["words/on", "words/up", "words/other"]}
ROOMS = 4
IN_TIME_SECONDS = 0.7
# It brings Piper's voice to about the level of a person in the scenes.
ECHO_GAIN = 0.4
TELEVISION_DECIBELS = 12
# Model-written. They have no pause in them, which could be taken for their end.
LONG_REPLIES = [
    "The kitchen light and the lamp in the living room are both on and so is the fan in the bedroom upstairs.",
    "Tomorrow will be mostly sunny with a high of eighteen degrees and a light wind from the west in the evening.",
    "Your shopping list has milk and eggs and a loaf of bread and six apples and some coffee for the weekend.",
]
SUBJECTS = ["The kitchen light", "The vacuum cleaner", "Alexa", "The stop timer", "The garage door"]
SENTENCES = [
    "{} has stopped.",
    "Stop. {} is on. Stop.",
    "{} is done. Say stop to stop it.",
    "Alexa. {} is off. Alexa, stop.",
    "Yes. {} is quiet. That's enough.",
]


class Room(EchoingRoom):
    """`voice` is the way from a person to the microphone."""

    def __init__(self, programs: Programs, number: int, arguments: argparse.Namespace) -> None:
        self.kind, scene = arguments.echo[number % len(arguments.echo)], scenes.room(arguments.part, number)
        reverberant = scene.background / np.linalg.norm(scene.background)
        response = {"wire": np.ones(1), "room": reverberant, "none": np.zeros(1)}[self.kind]
        self.voice = scene.speaker if self.kind == "room" else np.ones(1)
        behind = None
        if arguments.television:
            talk = scenes.background(arguments.data, "television", arguments.part, 60 * RATE, str(number))
            behind = scenes.through(self.voice, talk)
            behind *= scenes.SPEECH_LEVEL / behind.std() / 10 ** (TELEVISION_DECIBELS / 20)
        super().__init__(programs, f"node-{number}" if number else "local", response * ECHO_GAIN, behind)

    def quiet_for(self, seconds: float) -> bool:
        return self.now > self.last_loud + seconds * RATE


class House:
    def __init__(self, programs: Programs) -> None:
        self._programs, self._address, self._token = programs, f"127.0.0.1:{free_port()}", secrets.token_hex()
        self._variables = {name: value for name, value in os.environ.items() if "API_KEY" not in name} | {
            "VOICE_BRIDGE_API_TOKEN": self._token,
            "VOICE_BRIDGE_NODE__TOKEN": self._token,
            "VOICE_BRIDGE_DATA_DIR": str(programs.folder / "data"),
            "VOICE_BRIDGE_MODELS_DIR": accuracy.models(),
            "VOICE_BRIDGE_SERVER__LISTEN": self._address,
            "VOICE_BRIDGE_WAKE__WORD": "alexa",
        }

    async def start(self, room: Room) -> None:
        await room.start()
        role = ["run"] if room.name == "local" else ["node", self._address, "--name", room.name]
        command = (os.environ["VOICE_BRIDGE_BINARY"], "--config", "/dev/null", *role)
        process = await self._programs.start(room.name, *command, env=self._variables | room.variables)

        def is_ready() -> bool:
            log = self._programs.log(room.name)
            return room.now > RATE and "listening for" in log and (room.name == "local" or "joined" in log)

        await until(lambda: process.returncode or is_ready(), START_SECONDS)
        if not is_ready():
            raise self._programs.failure(room.name)

    async def say(self, room: Room, text: str) -> int:
        """Returns once the reply has begun to sound, with when that was."""
        room.start_over()
        url, headers = (
            f"http://{self._address}/api/v1/rooms/{room.name}/say",
            {"Authorization": f"Bearer {self._token}"},
        )
        async with aiohttp.request("POST", url, headers=headers, json={"text": text}, timeout=api.DEADLINE) as reply:
            reply.raise_for_status()
        if not await until(lambda: room.first_loud, 30) or room.first_loud is None:
            raise self._programs.failure("local")
        return room.first_loud

    def counts(self, room: Room) -> np.ndarray:
        """How often it has been stopped, and woken."""
        log = self._programs.log("local")
        return np.array([len(re.findall(own, log)) for own in (f"{room.name} was told", f"woke with.* {room.name}")])

    async def speak_over(self, room: Room, word: Samples, seed: str) -> float | None:
        """The seconds from the end of the word to the end of the reply, if the word ended it."""
        chance, before = random.Random(seed), self.counts(room)
        start = await self.say(room, chance.choice(LONG_REPLIES)) + chance.uniform(0.5, 1.3) * RATE
        await until(lambda: room.now > start, 10)
        speech, level = sound.speech_in(word), scenes.SPEECH_LEVEL if room.kind == "none" else room.echo_level()
        heard = scenes.through(room.voice, word)
        first = max(0, speech.start - RATE // 10)
        room.add(heard[first:] * level / heard[speech].std())
        end = room.now + speech.stop - first
        await until(lambda: room.now > end, 10)
        end += room.lag()
        await until(lambda: room.now > end and room.quiet_for(0.6), 30)
        stops, wakes = self.counts(room) - before
        delay = (room.last_loud - end) / RATE
        if wakes:
            # The room waits for a command, and the last sound was its chime.
            await until(lambda: room.quiet_for(6), 30)
        return delay if stops or wakes else None


def recordings(arguments: argparse.Namespace, part: str) -> dict[Path, Samples]:
    files = [file for folder in RECORDINGS[part] for file in sorted((arguments.data / folder).iterdir())]
    return {file: sound.read(file) for file in files[:: arguments.every]}


def was_tuned_on(file: Path) -> bool:
    return "words" in file.parts and bool(re.search(r"(^|_)[0-7][0-9a-f]{7}_", file.name))


async def speak(house: House, rooms: list[Room], files: dict[Path, Samples], title: str, verbose: bool) -> None:
    delays: dict[Path, float | None] = {}

    async def serve(room: Room, own: list[Path]) -> None:
        for file in own:
            delay = delays[file] = await house.speak_over(room, files[file], file.name)
            if verbose:
                print(
                    f"  {room.name}, {room.kind}, {file.name}: {delay} s, with a lag of {room.lag()} samples",
                    flush=True,
                )

    await asyncio.gather(*(serve(room, list(files)[at :: len(rooms)]) for at, room in enumerate(rooms)))
    for group, own in (("all", list(files)), ("held-out speakers", [file for file in files if not was_tuned_on(file)])):
        ended = [delay for file in own if (delay := delays[file]) is not None]
        in_time = sum(delay <= IN_TIME_SECONDS for delay in ended)
        typical = f", at a median of {median(ended):.2f} s" if ended else ""
        print(f"{title}, {group}: {len(ended)} of {len(own)} ended the reply{typical}; {in_time} in time", flush=True)


async def listen_to_itself(house: House, rooms: list[Room], every: int) -> bool:
    replies = [sentence.format(subject) for subject in SUBJECTS for sentence in SENTENCES][::every]

    async def serve(room: Room, first: int) -> np.ndarray:
        before = house.counts(room)
        for reply in replies[first:] + replies[:first]:
            await house.say(room, reply)
            await until(lambda: room.quiet_for(1.2), 30)
        return np.asarray(house.counts(room) - before)

    stops, wakes = np.sum(await asyncio.gather(*(serve(room, at) for at, room in enumerate(rooms))), axis=0)
    print(f"Of {len(replies) * len(rooms)} replies, {stops} stopped themselves and {wakes} woke the room", flush=True)
    return not stops and not wakes


async def warm_up_speech() -> None:
    url, request = os.environ["HA_URL"], {"engine_id": "tts.piper", "message": LONG_REPLIES[0]}
    made = await api.post(f"{url}/api/tts_get_url", os.environ["HA_TOKEN"], json=request)
    async with aiohttp.request("GET", url + made["path"], timeout=api.DEADLINE) as reply:
        await reply.read()


async def run(arguments: argparse.Namespace, programs: Programs) -> bool:
    house, rooms, is_safe = House(programs), [Room(programs, at, arguments) for at in range(ROOMS)], True
    # Reading them later would stall the rooms' sound, and so would the voice's first start.
    words = {part: recordings(arguments, part) for part in arguments.parts if part in RECORDINGS}
    await warm_up_speech()
    try:
        await house.start(rooms[0])
        await asyncio.gather(*map(house.start, rooms[1:]))
        for part in arguments.parts:
            if part == "replies":
                is_safe &= await listen_to_itself(house, rooms, arguments.every)
                continue
            files, alike = words[part], {own.kind: list[Room]() for own in rooms}
            for room in rooms:
                alike[room.kind].append(room)
            titled = {f"{part}, echo: {kind}": own for kind, own in alike.items()}
            await asyncio.gather(*(speak(house, own, files, title, arguments.verbose) for title, own in titled.items()))
        if arguments.verbose:
            print(programs.log("local"))
    finally:
        for room in rooms:
            room.stop()
        await programs.stop()
    return is_safe


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/barge-in")
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="+", choices=[*RECORDINGS, "replies"])
    parser.add_argument("--echo", nargs="+", choices=["wire", "room", "none"], default=["wire", "room"])
    parser.add_argument("--television", action="store_true", help="talk goes on 12 dB under the speaker")
    parser.add_argument("--part", choices=["tuning", "held-out"], default="held-out", help="of the rooms and the talk")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth recording and reply")
    parser.add_argument("--verbose", action="store_true", help="list every recording, and print the bridge's log")
    with tempfile.TemporaryDirectory() as folder:
        try:
            sys.exit(not asyncio.run(run(parser.parse_args(), Programs(Path(folder)))))
        except api.DemoError as error:
            sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
