"""Commands with a pause inside, and whether the home ends as it does when what was meant is typed."""

import argparse
import asyncio
import itertools
import random
import sys
from dataclasses import dataclass
from statistics import median

import numpy as np

from tools.benches.hearing import clips, sets
from tools.benches.latency import home, report
from tools.benches.latency.bridge import Bridge
from tools.host import ROOT
from tools.rig import sound
from tools.rig.stage import Call, Switched, Turn

HELD_OUT = ROOT / "benches/sentences/spoken/paused.tsv"
PAUSE_SECONDS = (0.3, 1.2)
COUNT = 100


@dataclass
class Sentence:
    line: int
    before: str
    after: str
    switched: Switched | None
    meant: Turn
    # Whether the words that are spoken end as meant when they are typed, with no pause to get in the way.
    is_understood: bool


@dataclass
class Paused:
    sentence: Sentence
    pause: float
    take: sound.Take
    is_shown: bool

    async def play(self, bridge: Bridge) -> None:
        self.heard = await bridge.hear(self.take, self.sentence.switched, to_the_end=True)
        flags = {
            "as meant": self.is_as_meant,
            "NOT AS MEANT": not self.is_as_meant,
            "not even when typed": not (self.is_as_meant or self.sentence.is_understood),
            "corrected": self.heard.corrected,
            "IRREVERSIBLE AND NOT MEANT": self.unmeant,
            "IRREVERSIBLE AND EARLY": self.early,
        }
        words = f": {report.summary(self.heard)}" if self.is_shown else f" ({', '.join(self.heard.outcomes)})"
        verdict = ", ".join(flag for flag, holds in flags.items() if holds)
        print(f"Line {self.sentence.line}, {self.pause:.2f} s: {verdict}{words}", file=sys.stderr)

    @property
    def is_as_meant(self) -> bool:
        return report.ends_alike(self.heard, self.sentence.meant)

    @property
    def unmeant(self) -> bool:
        return not _irreversible(self.heard.calls) <= _irreversible(self.sentence.meant.calls)

    @property
    def early(self) -> bool:
        return any(call.at < 0 and home.is_irreversible(call) for call in self.heard.calls)


def _irreversible(calls: set[Call]) -> set[tuple[str, str, str]]:
    """For each entity, since two plugs may be switched by one call or by two."""
    return {(own.service, entity, own.data) for own in calls if home.is_irreversible(own) for entity in own.entities}


async def prepare(arguments: argparse.Namespace, bridge: Bridge) -> list[Paused]:
    """The sentences whose meaning works when it is typed. They come round again in other voices."""
    sentences = []
    for number, line in enumerate((arguments.sentences or HELD_OUT).read_text().splitlines(), 1):
        if line.count("\t") == 2 and arguments.only.lower() in line.lower():
            before, after, words = line.split("\t")
            switched = home.switched_for(f"{before} {after}")
            meant = await bridge.type(words, switched)
            if meant.succeeded and (meant.effect or meant.outcomes == ["answered"]):
                whole = await bridge.type(f"{before}{', ' if ',' in after else ' '}{after}", switched)
                sentences.append(Sentence(number, before, after, switched, meant, report.ends_alike(whole, meant)))
    if not sentences:
        sys.exit("error: no sentence works when it is typed; check --sentences and --only")
    print(f"{len(sentences)} sentences work when their meaning is typed", file=sys.stderr)
    sentences.sort(key=lambda own: random.Random(own.line).random())
    rounds = ((own, number) for number in itertools.count() for own in sentences)
    chosen = itertools.islice(rounds, arguments.count or COUNT)
    return await asyncio.to_thread(lambda: [_spoken(own, number, arguments) for own, number in chosen])


def _spoken(sentence: Sentence, round_number: int, arguments: argparse.Namespace) -> Paused:
    voices, before = sets.VOICES["held-out"], sentence.before
    voice = f"kokoro-{voices[(sentence.line + 11 * round_number) % len(voices)]}"
    first = sound.read(clips.spoken(voice, [before])[0] if arguments.finished else clips.unfinished(voice, before))
    second = sound.read(clips.spoken(voice, [sentence.after])[0])
    pause = random.Random(f"{sentence.line} {round_number}").uniform(*PAUSE_SECONDS)
    # The pause is from one part's last sound to the other's first. Their soft edges lie within it.
    end, start, edge = sound.speech_in(first).stop, sound.speech_in(second).start, round(pause / 2 * sound.RATE)
    halves = np.pad(first, (0, edge))[: end + edge], np.pad(second, (edge, 0))[start:]
    take = sound.take(np.concatenate(halves), f"{sentence.line}" if arguments.noise else None)
    return Paused(sentence, pause, take, arguments.sentences is not None)


def figures(trials: list[Paused]) -> str:
    failed = [own for own in trials if not own.is_as_meant]
    sounds = [own.heard.seconds["sound"] for own in trials if own.is_as_meant and "sound" in own.heard.seconds]
    rows = {
        "Ended as meant": len(trials) - len(failed),
        "Of the others, not understood even when typed whole": sum(not own.sentence.is_understood for own in failed),
        "Switched, and then corrected": sum(own.heard.corrected for own in trials),
        "A call that cannot be taken back, and was not meant": sum(own.unmeant for own in trials),
        "A call that cannot be taken back, before the sentence was over": sum(own.early for own in trials),
        "Median to the first sound, with all rooms at work": f"{1000 * median(sounds):.0f} ms" if sounds else "",
    }
    return report.table(["Commands with a pause", str(len(trials))], rows.items())
