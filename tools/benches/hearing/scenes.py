"""A recording as a microphone across a simulated room hears it, with a real background behind it.

Rooms and backgrounds come in two parts that share nothing. Whoever fits anything uses only the tuning part.
"""

import functools
import itertools
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from tools.rig.sound import RATE, Samples, read, silence, speech_in

Part = Literal["tuning", "held-out"]
Background = Literal["kitchen", "music", "television"]

# The seeds of each part's rooms. Whoever reads the errors of the held-out part gives it another.
ROOMS: dict[Part, str] = {"tuning": "tuning", "held-out": "unseen"}
SPEED_OF_SOUND = 343.0
# High notes die away sooner, so the response is made in two bands that meet here.
CROSSOVER_HERTZ = 2_000
HIGH_BAND_DECAY = 0.7
# The level of the speaker's words at the microphone, -26 dBFS.
SPEECH_LEVEL = 0.05
MICROPHONE_HISS = 1e-4


@dataclass(frozen=True)
class Room:
    """The impulse responses to one microphone, from a person and from what sounds behind them."""

    speaker: Samples
    background: Samples


@functools.cache
def room(part: Part, number: int) -> Room:
    """A living room of 10 to 38 square metres that rings for 0.3 to 0.6 s, with both sources 1.5 to 3.5 m away."""
    random = _random(f"room {ROOMS[part]} {number}")
    size, rings = random.uniform([3.5, 3.0, 2.4], [7.0, 5.5, 2.8]), random.uniform(0.3, 0.6)
    microphone = random.uniform([0.3, 0.3, 0.7], [size[0] - 0.3, 0.8, 1.2])
    places = (random.uniform([0.4, 0.4, 1.0], [size[0] - 0.4, size[1] - 0.4, 1.7]) for _ in itertools.count())
    sources = (place for place in places if 1.5 <= np.linalg.norm(place - microphone) <= 3.5)
    return Room(*(_response(size, rings, next(sources), microphone, random) for _ in range(2)))


def through(response: Samples, sound: Samples) -> Samples:
    """It is longer than `sound` by the room's ringing, and no later."""
    length = len(sound) + len(response) - 1
    padded = 1 << length.bit_length()
    return np.fft.irfft(np.fft.rfft(sound, padded) * np.fft.rfft(response, padded))[:length]


def background(data: Path, kind: Background, part: Part, length: int, seed: str) -> Samples:
    """Some stretch of it, with a level of 1 and no room."""
    whole = _whole_background(data, kind, part)
    stretch = whole.take(np.arange(length) + _random(seed).integers(len(whole)), mode="wrap")
    return np.asarray(stretch / stretch.std())


def scene(
    data: Path,
    speech: Samples,
    kind: Background | None,
    decibels: float,
    part: Part,
    seed: str,
    margins: tuple[float, float] = (1.0, 1.0),
) -> Samples:
    """`speech` in one of the part's rooms, over a background that is `decibels` under the level of its words.

    The background also sounds for `margins` seconds before and after `speech`. The seed chooses the room and the
    stretch of background.
    """
    own = room(part, int(_random(seed).integers(12)))
    padded = np.concatenate([silence(margins[0]), speech, silence(margins[1])])
    heard = through(own.speaker, padded)[: len(padded)]
    heard *= SPEECH_LEVEL / heard[len(silence(margins[0])) :][speech_in(speech)].std()
    if kind:
        behind = through(own.background, background(data, kind, part, len(heard) + RATE, seed))[RATE:][: len(heard)]
        heard += behind * SPEECH_LEVEL / behind.std() / 10 ** (decibels / 20)
    return heard + _random(seed).normal(0, MICROPHONE_HISS, len(heard))


@functools.cache
def _whole_background(data: Path, kind: Background, part: Part) -> Samples:
    folder, half = data / "background", int(part == "held-out")
    if kind == "television":
        readers = [read(file) for file in sorted((folder / "talk").iterdir())[half::2]]
        return np.concatenate([sound[speech_in(sound)] / sound.std() for sound in readers])
    files = ["dishes.flac"] if kind == "kitchen" else ["song.ogg", "jazz.ogg"]
    halves = [np.array_split(read(folder / file), 2)[half] for file in files]
    return np.concatenate([sound / sound.std() for sound in halves])


def _response(
    size: Samples, rings: float, source: Samples, microphone: Samples, random: np.random.Generator
) -> Samples:
    """By the image-source method. Each image is moved a little, since no real room is an empty box."""
    reach = SPEED_OF_SOUND * rings * 0.75
    offsets = []
    for side, own, heard in zip(size, source, microphone, strict=True):
        bounces = np.arange(-int(reach / side) - 1, int(reach / side) + 2)
        offsets.append(bounces * side + np.where(bounces % 2, side - own, own) - heard)
    metres = np.sqrt(sum(axis**2 for axis in np.ix_(*offsets))).ravel()
    metres = np.sort(metres[metres < reach])
    metres[1:] += random.uniform(0, 0.2, len(metres) - 1)
    seconds = (metres - metres[0]) / SPEED_OF_SOUND
    signs = np.concatenate([[1], random.choice([-1, 1], len(metres) - 1)])
    # A wall takes a share of each reflection, which over the mean free path makes the room's decay.
    free_path = 2 * size.prod() / (size @ np.roll(size, 1)) / SPEED_OF_SOUND
    travelled = np.concatenate([[0], np.maximum(seconds[1:] + metres[0] / SPEED_OF_SOUND, free_path)])
    bands = [
        np.fft.rfft(np.bincount((seconds * RATE).astype(int), signs / metres * 1e-3 ** (travelled / decay)), RATE)
        for decay in (rings, rings * HIGH_BAND_DECAY)
    ]
    low = 1 / (1 + (np.fft.rfftfreq(RATE, 1 / RATE) / CROSSOVER_HERTZ) ** 2)
    return np.fft.irfft(bands[0] * low + bands[1] * (1 - low))[: int(rings * RATE)]


def _random(seed: str) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(seed.encode()))
