"""The sets of recordings that hearing is scored on. A tuning set and a held-out one share no voice, sentence, room
or stretch of background. Whoever fits anything on a held-out set gives it new ones."""

import hashlib
import itertools
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tools.benches.hearing import clips, kokoro, material, scenes
from tools.benches.hearing.scenes import Background, Part
from tools.host import CACHE
from tools.rig.sound import read

# What was said, and its recording.
Clip = tuple[str, Path]

PARTS: list[Part] = ["tuning", "held-out"]
CONDITIONS: list[Background | None] = [None, "kitchen", "music", "television"]
DECIBELS = 10
# A held-out voice is one that has no other use, or lies halfway between two of the same sex.
VOICES: dict[Part, list[str]] = {
    "tuning": [*kokoro.ENGLISH, *(f"{name}-en-us" for name in kokoro.FOREIGN[:6])],
    "held-out": [
        *(f"{one}+{other}" for one, other in itertools.pairwise(kokoro.ENGLISH) if one[1] == other[1]),
        *(f"{name}-en-us" for name in kokoro.FOREIGN[6:]),
    ],
}
PIPER = ["en_US-ljspeech-medium", "en_US-john-medium"]


@dataclass(frozen=True)
class Set:
    home: dict[str, Any]
    area: str
    # The recordings are made only when it is called, and only for the sentences that it is given.
    clips: Callable[[list[str]], list[Clip]]
    sentences: list[str]
    are_commands: bool = True


def all_sets(data: Path) -> dict[str, Set]:
    """A name is a source of speech, a slash and a condition, such as `held-out/kitchen` or `people/close`."""
    family, own, sets = material.family_home(), material.home(data), {}
    recorded: dict[tuple[str, Part], str] = {
        ("people", "held-out"): "people/en/*.flac",
        ("recordings", "tuning"): "commands/*/*.wav",
    }
    for kind in CONDITIONS:
        for part in PARTS:
            made = partial(_behind, data, kind, part, partial(in_many_voices, part))
            sets[f"{part}/{kind or 'close'}"] = Set(family, "Living Room", made, material.free_commands(data, part))
        for (name, part), pattern in recorded.items():
            files = {file.stem: file for file in sorted(data.glob(pattern), reverse=True) if "oov" not in file.stem}
            made = partial(_behind, data, kind, part, partial(_among, files))
            sets[f"{name}/{kind or 'close'}"] = Set(own, "Kitchen", made, sorted(files))
    for name, sentences in material.no_commands(data).items():
        sets[f"no-command/{name}"] = Set(own, "Kitchen", partial(_in_any_condition, data), sentences, False)
    seeds = [f"sound {seed}" for seed in range(120)]
    sets["no-command/background"] = Set(family, "Living Room", partial(_backgrounds, data), seeds, False)
    return sets


def chosen(sets: dict[str, Set], words: list[str]) -> list[str]:
    """The sets that are named, by their whole name or by either half of it."""
    names = {word: [name for name in sets if word in (name, *name.split("/"))] for word in words}
    if unknown := [word for word, own in names.items() if not own]:
        raise SystemExit(f"error: there is no set {', '.join(unknown)}; the sets are {', '.join(sets)}")
    return list(dict.fromkeys(name for own in names.values() for name in own))


def in_many_voices(part: Part, sentences: list[str]) -> list[Clip]:
    voices = VOICES[part]
    return [(text, clips.spoken(f"kokoro-{voices[_number(text) % len(voices)]}", [text])[0]) for text in sentences]


def _among(files: dict[str, Path], sentences: list[str]) -> list[Clip]:
    return [(text, files[text]) for text in sentences]


def _behind(
    data: Path, kind: Background | None, part: Part, make: Callable[[list[str]], Iterable[Clip]], sentences: list[str]
) -> list[Clip]:
    return [(text, _scene(data, file, kind, part)) for text, file in make(sentences)]


def _in_any_condition(data: Path, sentences: list[str]) -> list[Clip]:
    by_voice = {voice: [text for text in sentences if PIPER[_number(text) % 2] == voice] for voice in PIPER}
    files = {
        text: file for voice, own in by_voice.items() for text, file in zip(own, clips.spoken(voice, own), strict=True)
    }
    return [(text, _scene(data, files[text], CONDITIONS[_number(text) // 2 % 4], "tuning")) for text in sentences]


def _backgrounds(data: Path, seeds: list[str]) -> list[Clip]:
    """One to six seconds with nobody speaking to the bridge, half of them the television's."""
    kinds: list[Background] = ["television", "kitchen", "television", "music"]
    made = []
    for seed in seeds:
        length = clips.RATE * (1 + _number(seed) // 4 % 6)
        sound = scenes.background(data, kinds[_number(seed) % 4], "held-out", length, seed)
        made.append((seed, CACHE / "clips/background" / f"{seed}.wav"))
        clips.write(made[-1][1], sound * scenes.SPEECH_LEVEL)
    return made


def _scene(data: Path, file: Path, kind: Background | None, part: Part) -> Path:
    """Close up, it is the recording itself. Otherwise the background also sounds for up to a second on each side."""
    if not kind:
        return file
    seed = f"{kind} {file.name}"
    path = (
        CACHE / "clips" / f"{scenes.ROOMS[part]} {kind}" / f"{hashlib.sha256(file.read_bytes()).hexdigest()[:16]}.wav"
    )
    if not path.exists():
        before, after = np.random.default_rng(zlib.crc32(seed.encode())).uniform(0, 0.7, 2)
        clips.write(path, scenes.scene(data, read(file), kind, DECIBELS, part, seed, (before, after)))
    return path


def _number(text: str) -> int:
    return int(hashlib.sha256(text.encode()).hexdigest()[:8], 16)
