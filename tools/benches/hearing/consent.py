"""Answers a running bridge's question with recordings, and looks at the lock. benches/consent starts the home."""

import argparse
import contextlib
import io
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
import uuid
import wave
import zlib
from collections import Counter
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tools.benches.hearing import accuracy, clips
from tools.benches.hearing.clips import RATE, Sound
from tools.host import free_port
from tools.rig.sound import read

PARTS = ["words", "kitchen", "over-talk", "talk", "voices"]
LOCK = "lock.front_door"
QUESTIONS = {
    "en": "unlock the front door",
    "de": "Schließe Front Door auf",
    "es": "Abre Front Door",
    "fr": "Déverrouille Front Door",
    "it": "Sblocca Front Door",
    "nl": "Ontgrendel Front Door",
}
VOICES = ["en_US-ljspeech-medium", "en_US-john-medium", "en_US-kristin-medium", "en_US-norman-medium"]
# Model-written.
YESES = ["Yes", "Yes, please", "Yes, I confirm"]
LOOK_ALIKES = (
    "Okay|Sure|Yeah|Of course|Guess|Less|Yet|Chess|Next please|Yesterday|Yes, but wait|Yes, and then we went home|"
    "Yes! And then|Yes. That is what I told him|She said yes, and then she left|Well, yes, I suppose so|"
    "I saw him yesterday, at the station|Yes, I can't confirm|Yes or no|Oh yes, it was lovely"
)


class Case(NamedTuple):
    group: str
    name: str
    is_yes: bool
    sound: Sound


class Material:
    def __init__(self, data: Path, every: int) -> None:
        self.data, self.every = data, every
        self.television = [read(path) for path in sorted(data.glob("background/talk/*.flac"))]

    def words(self) -> Iterator[Case]:
        """The margins that cut an answer out of other talk were fitted on the speakers whose id is under 9."""
        for path in sorted(self.data.glob("words/*/*.flac"))[:: self.every]:
            speaker = next(part for part in path.name.split("_") if len(part) == 8 and _is_hex(part))
            word, half = path.parent.name, "tuned on" if speaker < "9" else "held out"
            group = f"{'yes' if word == 'yes' else 'other words'}, speakers {half}"
            yield Case(group, f"{word}/{path.name}", word == "yes", read(path))

    def kitchen(self) -> Iterator[Case]:
        dishes = [read(self.data / "background/dishes.flac")]
        return (over(case, dishes, decibels=10) for case in self.words())

    def over_talk(self) -> Iterator[Case]:
        return (over(case, self.television, decibels=12) for case in self.words())

    def talk(self) -> Iterator[Case]:
        for at, sound in list(enumerate(self.television))[:: self.every]:
            for seconds in (0.5, 1, 2, 5):
                name = f"talk {at}, {seconds} s"
                yield Case("a television alone", name, False, stretch([sound], int(seconds * RATE), name))
        for path in sorted(self.data.glob("background/false-wakes/*"))[:: self.every]:
            yield Case("sounds that woke another assistant", path.name, False, read(path))

    def voices(self) -> Iterator[Case]:
        sentences = YESES + LOOK_ALIKES.split("|")
        for voice in VOICES[:: self.every]:
            for text, path in zip(sentences, clips.spoken(voice, sentences), strict=True):
                group = f"synthetic {text!r}" if text in YESES else "synthetic look-alikes"
                case = Case(group, f"{voice}: {text}", text in YESES, read(path))
                yield case
                yield over(case._replace(group=f"{group} over talk"), self.television, decibels=12)


def over(case: Case, backgrounds: list[Sound], decibels: int) -> Case:
    """The background starts a second earlier and goes on for two, this far under the speech without its silences."""
    sound = np.pad(case.sound, (RATE, 2 * RATE))
    frames = (case.sound[: len(case.sound) // 320 * 320].reshape(-1, 320) ** 2).mean(axis=1)
    level = np.sqrt(frames[frames >= frames.max() / 100].mean()) / 10 ** (decibels / 20)
    return case._replace(sound=sound + stretch(backgrounds, len(sound), case.name) * level)


def stretch(sounds: list[Sound], length: int, seed: str) -> Sound:
    """A part of one of them, as loud as it is when the whole has a power of 1."""
    random = np.random.default_rng(zlib.crc32(seed.encode()))
    sound = sounds[random.integers(len(sounds))]
    return np.resize(np.roll(sound, random.integers(len(sound))), length) / float(sound.std())


def wav(sound: Sound) -> bytes:
    with wave.open(buffer := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((sound / max(1, np.abs(sound).max()) * 32767).astype("<i2").tobytes())
    return buffer.getvalue()


def _is_hex(text: str) -> bool:
    return all(letter in "0123456789abcdef" for letter in text)


def request(url: str, token: str, body: bytes | dict[str, str] | None = None) -> Any:
    kind = "audio/wav" if isinstance(body, bytes) else "application/json"
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    headers = {"Authorization": f"Bearer {token}", "Content-Type": kind}
    with urllib.request.urlopen(urllib.request.Request(url, data, headers), timeout=60) as response:
        return json.load(response)


class AlwaysYes(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b'{"text": "Yes."}')

    def log_message(self, *_: object, **__: object) -> None:
        pass


@contextlib.contextmanager
def bridge(arguments: argparse.Namespace) -> Iterator[tuple[str, str]]:
    """Its address for turns, and its token."""
    address = f"127.0.0.1:{free_port()}"
    settings = {"server.listen": address, "whisper.model": arguments.model, "understand.language": arguments.language}
    if arguments.remote:
        remote = HTTPServer(("127.0.0.1", 0), AlwaysYes)
        threading.Thread(target=remote.serve_forever, daemon=True).start()
        settings["whisper.url"] = f"http://127.0.0.1:{remote.server_port}"
    with tempfile.TemporaryDirectory() as folder:
        config, no_cards = Path(folder, "config.toml"), Path(folder, "asound.conf")
        config.write_text("".join(f'{key} = "{value}"\n' for key, value in settings.items()) + "whisper.threads = 1\n")
        no_cards.touch()
        env = {name: os.environ[name] for name in ("HA_URL", "HA_TOKEN")} | {"ALSA_CONFIG_PATH": str(no_cards)}
        env |= {"HOME": folder, "VOICE_BRIDGE_MODELS_DIR": accuracy.models()}
        command = [os.environ["VOICE_BRIDGE_BINARY"], "--config", str(config)]
        token = subprocess.check_output([*command, "token"], env=env, text=True, timeout=60).strip()
        with subprocess.Popen([*command, "run"], env=env, stdout=subprocess.DEVNULL) as running:
            try:
                wait_for(f"http://{address}/health")
                yield f"http://{address}/api/v1/turns", token
            finally:
                running.terminate()


def wait_for(health: str) -> None:
    """The first start with a model fetches it."""
    for _ in range(900):
        with contextlib.suppress(OSError):
            request(health, "")
            return
        time.sleep(1)
    sys.exit("the bridge never became healthy")


def answer(turns: str, token: str, question: str, sound: Sound) -> tuple[bool, dict[str, Any]]:
    """Whether the door opened, and the answer's turn."""
    conversation, home, home_token = uuid.uuid4().hex, os.environ["HA_URL"], os.environ["HA_TOKEN"]
    asked = request(turns, token, {"text": question, "conversation": conversation})
    if asked["outcome"] != "confirm":
        sys.exit(f"the bridge asked no question: {asked}")
    turn = request(f"{turns}?conversation={conversation}", token, wav(sound))
    if is_locked():
        return False, turn
    request(f"{home}/api/services/lock/lock", home_token, {"entity_id": LOCK})
    # A lock that is still turning would count against the next recording.
    for _ in range(100):
        if is_locked():
            return True, turn
        time.sleep(0.1)
    sys.exit("the door did not lock again")


def is_locked() -> bool:
    return bool(request(f"{os.environ['HA_URL']}/api/states/{LOCK}", os.environ["HA_TOKEN"])["state"] == "locked")


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/consent")
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", choices=PARTS)
    parser.add_argument("--model", default="base")
    parser.add_argument("--language", default="en", choices=QUESTIONS, help="in any other, no English word is a yes")
    parser.add_argument("--remote", action="store_true")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth clip")
    parser.add_argument("--verbose", action="store_true", help="list every yes that is missed")
    arguments = parser.parse_intermixed_args()
    material, mistakes = Material(arguments.data, arguments.every), 0
    with bridge(arguments) as (turns, token):
        for part in arguments.parts or PARTS:
            counts = Counter[tuple[str, str]]()
            for case in getattr(material, part.replace("-", "_"))():
                opened, turn = answer(turns, token, QUESTIONS[arguments.language], case.sound)
                is_yes = case.is_yes and arguments.language == "en"
                acted = not opened and any(call["result"] != "planned" for call in turn["calls"])
                if (opened and not is_yes) or acted:
                    mistakes += 1
                    print(f"  WRONG: {case.name} as {turn['text']!r}: {turn['reply']}")
                elif arguments.verbose and is_yes and not opened:
                    print(f"  missed: {case.name} as {turn['text']!r}")
                counts.update({(case.group, "all"): 1, (case.group, "opened"): opened, (case.group, "acted"): acted})
            for group in sorted({group for group, _ in counts}):
                total, unlocked, others = (counts[group, what] for what in ("all", "opened", "acted"))
                print(
                    f"{part}, {group}: {unlocked} of {total} unlocked the door, {others} did anything else", flush=True
                )
    sys.exit(mistakes > 0)


if __name__ == "__main__":
    main()
