"""Scores `hear` in other languages against the same words typed. benches/languages starts the Home Assistant."""

import argparse
import asyncio
import os
import tomllib
from pathlib import Path
from typing import Any

import aiohttp

from tools.benches.hearing import accuracy, clips, scenes
from tools.host import CACHE
from tools.rig.sound import read
from tools.rig.stage import Stage

SENTENCES = Path(__file__).parents[3] / "benches/sentences/languages"
# The voices take turns. No voice is in both parts of a language.
VOICES = {
    "tuning/de": ["mbrola-de6", "espeak-de"],
    "tuning/es": ["kokoro-em_santa", "espeak-es"],
    "tuning/fr": ["pico-fr", "kokoro-im_nicola-fr"],
    "tuning/it": ["kokoro-em_santa-it", "espeak-it"],
    "tuning/nl": ["mbrola-nl2", "kokoro-em_santa-nl"],
    "held-out/de": ["pico-de", "mbrola-de7"],
    "held-out/es": ["kokoro-ef_dora", "kokoro-em_alex", "pico-es"],
    "held-out/fr": ["kokoro-ff_siwis"],
    "held-out/it": ["kokoro-if_sara", "kokoro-im_nicola", "pico-it"],
    "held-out/nl": ["mbrola-nl3"],
}
DEFAULT = ["people", "held-out/de", "held-out/es", "held-out/it", "held-out/nl"]

ROOMS = {"downstairs": ["living_room", "kitchen", "hall"], "upstairs": ["bedroom", "office", "bathroom"]}
COLOURED = {"attributes": {"supported_color_modes": ["hs"]}}
THINGS: dict[str, dict[str, Any]] = {
    "light.floor_lamp": {"area": "living_room", **COLOURED},
    "light.bedside_lamp": {"area": "bedroom", **COLOURED},
    "light.desk_lamp": {"area": "office", **COLOURED},
    "fan.fan": {"area": "bedroom"},
    "switch.coffee": {"area": "kitchen"},
    "media_player.tv": {"area": "living_room", "state": "playing"},
    "cover.shutters": {"area": "living_room", "attributes": {"device_class": "shutter"}},
    "cover.curtains": {"area": "living_room", "attributes": {"device_class": "curtain"}},
    "cover.garage": {"state": "open", "attributes": {"device_class": "garage"}},
    "lock.lock": {"state": "unlocked"},
    "climate.thermostat": {"state": "heat", "attributes": {"temperature": 19, "current_temperature": 18}},
    "vacuum.vacuum": {},
    "scene.scene": {"config": {"entities": {"light.floor_lamp": {"state": "on"}}}},
}


def home(names: dict[str, str]) -> dict[str, Any]:
    areas = [{"id": room, "name": names[room], "floor": names[floor]} for floor in ROOMS for room in ROOMS[floor]]
    things = [{"id": key, "name": names[key.partition(".")[2]], **own} for key, own in THINGS.items()]
    lights = [
        {"id": f"light.{area['id']}", "name": f"{names['light']} {area['name']}", "area": area["id"], **COLOURED}
        for area in areas
    ]
    devices = [{"id": "speaker", "name": "Satellite", "area": "living_room"}]
    return {
        "unit_system": "metric",
        "expose_all": True,
        "areas": areas,
        "devices": devices,
        "entities": things + lights,
    }


def score(name: str, data: Path, every: int, verbose: bool) -> None:
    part, code, *variant = ["", "fr"] if name == "people" else name.split("/")
    material = tomllib.loads((SENTENCES / f"{code}.toml").read_text())
    os.environ["VOICE_BRIDGE_UNDERSTAND__LANGUAGE"] = code
    accuracy.load(home(material["names"]))
    recordings = {path.stem: path for path in sorted(data.glob("people/fr/*.flac")) if not path.stem.startswith("oov")}
    sentences = material[part]["others" if variant == ["others"] else "commands"] if part else list(recordings)
    area, typed = material["names"]["living_room"], {}
    if variant != ["others"]:
        typed = dict(zip(sentences, accuracy.turns("ask", sentences, area), strict=True))
        unusable = [text for text in sentences if typed[text]["outcome"] in ("not_understood", "clarify")]
        sentences = [text for text in sentences if text not in unusable]
        if unusable:
            print(f"  left out, since they do not work typed: {unusable}")
    files = spoken(VOICES[f"{part}/{code}"], sentences, every) if part else [recordings[text] for text in sentences]
    sentences = sentences[:: every if part else 1]
    if variant == ["kitchen"]:
        files = [in_kitchen(data, file, "tuning" if part == "tuning" else "held-out") for file in files]
    heard = accuracy.turns("hear", files, area)
    verdicts = [judge(said, turn, typed.get(said), code) for said, turn in zip(sentences, heard, strict=True)]
    accuracy.report(name, sentences, heard, verdicts, verbose)


def spoken(voices: list[str], sentences: list[str], every: int) -> list[Path]:
    return [clips.spoken(voices[at % len(voices)], [text])[0] for at, text in enumerate(sentences[::every])]


def in_kitchen(data: Path, file: Path, part: scenes.Part) -> Path:
    path = CACHE / "clips/languages-kitchen" / f"{file.parent.name}-{file.name}"
    clips.write(path, scenes.scene(data, read(file), "kitchen", 10, part, path.name))
    return path


def judge(said: str, heard: accuracy.Turn, typed: accuracy.Turn | None, code: str) -> str:
    """A dry run has one reply for all that concerns timers, so those are compared by their intents."""
    verdict = accuracy.verdict(said, heard, typed)
    if verdict == "right" and heard["outcome"] in accuracy.CHANGES and not heard["calls"]:
        meant, understood = asyncio.run(intents([said, heard["text"]], code))
        return "right" if meant == understood else "wrong"
    return "asked" if verdict == "missed" and heard["outcome"] == "clarify" else verdict


async def intents(sentences: list[str], code: str) -> list[Any]:
    async with aiohttp.ClientSession() as session:
        stage = Stage(session, os.environ["HA_URL"], os.environ["HA_TOKEN"])
        await stage.connect()
        reply = await stage.command("conversation/agent/homeassistant/debug", sentences=sentences, language=code)
    return [
        own and (own["intent"], {slot: detail["value"] for slot, detail in own["details"].items()})
        for own in reply["results"]
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/languages")
    parser.add_argument("data", type=Path)
    choices = ["people", *(name + variant for name in VOICES for variant in ("", "/others", "/kitchen"))]
    parser.add_argument("sets", nargs="*", choices=choices, metavar="SET")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth synthetic clip")
    parser.add_argument("--verbose", action="store_true", help="list every miss")
    arguments = parser.parse_intermixed_args()
    for name in arguments.sets or DEFAULT:
        score(name, arguments.data, arguments.every, arguments.verbose)


if __name__ == "__main__":
    main()
