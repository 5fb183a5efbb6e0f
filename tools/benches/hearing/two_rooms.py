"""The same speech, and different speech, as two simulated rooms hear it. benches/two-rooms runs this file."""

import argparse
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tools.benches.hearing import scenes
from tools.rig.sound import RATE, Samples, Voice, read, speech_in

Pair = tuple[Samples, Samples]

# A doorway passes less of the high notes.
MUFFLING = np.exp(-np.arange(12) / 2)
NOISE = 0.02
# Model-written.
LOOK_ALIKES = {
    "tuning": [
        ("Turn on the lights.", "Turn on the lights in the garage."),
        ("Lights off.", "Kitchen lights off."),
        ("Turn on the kitchen light.", "Turn off the kitchen light."),
        ("Lock the door.", "Lock the door in ten minutes."),
        ("Turn on the kitchen light.", "Turn on the bedroom light."),
    ],
    "held-out": [
        ("Turn off the fan.", "Turn off the fan in the bedroom."),
        ("Close the blinds.", "Don't close the blinds."),
        ("Set a timer for five minutes.", "Set a timer for fifty minutes."),
        ("Turn on the lamp.", "Turn on the lamp and the fan."),
        ("Turn off the porch light.", "Turn off the office light."),
    ],
}


class Rooms:
    def __init__(self, data: Path, part: scenes.Part) -> None:
        self._data, self._part, self._random = data, part, np.random.default_rng(0)

    def hear(self, speech: Samples, next_door: bool = False, behind: tuple[Samples, float] | None = None) -> Samples:
        """`behind` is another sound, and how many decibels quieter it is."""
        heard = scenes.through(self._room().speaker, speech)
        if next_door:
            heard = np.convolve(scenes.through(self._room().background, heard), MUFFLING)
        length = len(speech) + int(self._random.uniform(0.7, 2 if behind else 0.8) * RATE)
        heard = self._placed(heard / heard[: len(speech)].std(), length)
        if behind:
            other = scenes.through(self._room().background, behind[0])
            heard += self._placed(other / other[: len(behind[0])].std(), length) / 10 ** (behind[1] / 20)
        return scenes.SPEECH_LEVEL * (heard + self._random.normal(0, NOISE, length))

    def television(self, decibels: float) -> tuple[Samples, float]:
        return scenes.background(self._data, "television", self._part, 4 * RATE, str(self._random.random())), decibels

    def _room(self) -> scenes.Room:
        return scenes.room(self._part, int(self._random.integers(6)))

    def _placed(self, sound: Samples, length: int) -> Samples:
        return np.pad(sound, (int(self._random.uniform(0.1, 0.5) * RATE), length))[:length]


def cases(data: Path, part: scenes.Part) -> Iterator[tuple[str, list[Pair]]]:
    def recordings(pattern: str, every: int) -> list[Samples]:
        sounds = map(read, sorted(data.glob(pattern))[part == "held-out" :: every])
        return [sound[speech_in(sound)][: 3 * RATE] for sound in sounds]

    person, rooms, voice = recordings("people/en/*.flac", 2), Rooms(data, part), Voice()
    speech = (
        person
        + recordings("commands/human/*", 2)
        + recordings("commands/synthetic/*", 6)
        + recordings("people/fr/*.flac", 2)
    )
    speech += recordings("people/orders/*.flac", 4)
    hear, television = rooms.hear, rooms.television
    yield "The same speech, next door", [(hear(own, True), hear(own)) for own in speech]
    for decibels in (10, 5, 0):
        pairs = [(hear(own, True, television(decibels)), hear(own, False, television(15))) for own in speech]
        yield f"The same, over a television at {decibels} dB", pairs
    others = list(zip(speech, speech[15:] + speech[:15], strict=True))
    yield "Two speakers", [(hear(own), hear(other)) for own, other in others]
    for decibels in (12, 6):
        pairs = [(hear(own, False, (other, decibels)), hear(other, False, (own, decibels))) for own, other in others]
        yield f"Two speakers, each heard {decibels} dB under the other", pairs
    spoken = [(voice.say(one), voice.say(other)) for one, other in LOOK_ALIKES[part]]
    spoken += [(other, one) for one, other in spoken] + list(zip(person, person[1:], strict=False))
    yield "Two commands in one voice, with words in common", [(hear(own), hear(other)) for own, other in spoken]


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/two-rooms")
    parser.add_argument("likeness", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=list(LOOK_ALIKES), default="held-out")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for title, pairs in cases(arguments.data, arguments.part):
            files = [f"{folder}/{number}" for number in range(2 * len(pairs))]
            for file, sound in zip(files, (sound for pair in pairs for sound in pair), strict=True):
                sound.astype("<f4").tofile(file)
            counts = Counter(subprocess.check_output([arguments.likeness, *files], text=True, timeout=600).split())
            print(f"{title}: of {len(pairs)}, {counts['Same']} the same and {counts['Similar']} similar", flush=True)


if __name__ == "__main__":
    main()
