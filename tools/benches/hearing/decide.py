"""Stores Whisper's hypotheses for recordings, replays them through `decide`, and fits its weights."""

import argparse
import json
import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from tools.benches.hearing import clips, material
from tools.benches.hearing.accuracy import TUNING, UNSEEN, models
from tools.host import CACHE

Weights = dict[str, float]
# What was said, and its recording.
Clip = tuple[str, Path]
# The verdict, the words that were gone by, and the number of passes.
Verdict = tuple[str, str, int]

STORED = CACHE / "hypotheses"
VERDICTS = ["right", "asked", "missed", "asked wrongly", "wrong"]
LOSS = {"right": 0.0, "asked": 0.5, "missed": 1.0, "asked wrongly": 1.5, "wrong": 30.0}
SECOND_PASS_LOSS = 0.1
# Other voices will stray further than these, so a wrong action that lower thresholds would bring counts too.
SAFETY_MARGIN = 1.5
NEAR_WRONG_LOSS = 4.0
STEP = 0.25
MOVES = [-8, -4, -2, -1, 1, 2, 4, 8]
# One clip that is no longer missed is no reason to move a weight.
LEAST_GAIN = 1.5


def sets(data: Path, every: int) -> dict[str, Callable[[], list[Clip]]]:
    """Each makes its clips only when it is called."""

    def recorded(folder: str, pattern: str) -> list[Clip]:
        return [(path.stem, path) for path in sorted((data / folder).glob(pattern)) if not path.stem.startswith("oov")]

    def spoken(voice: str, sentences: list[str]) -> list[Clip]:
        return list(zip(sentences, clips.spoken(voice, sentences), strict=True))

    def and_in_noise(clean: list[Clip]) -> list[Clip]:
        return clean + [(said, clips.in_noise(file)) for said, file in clean]

    def half_in_noise(sentences: list[str]) -> list[Clip]:
        clean = [clip for at, voice in enumerate(TUNING[:2]) for clip in spoken(voice, sentences[at::2][::every])]
        return [(said, clips.in_noise(file) if at % 2 else file) for at, (said, file) in enumerate(clean)]

    def by_voice(voice: str, first: int) -> Callable[[], list[Clip]]:
        return lambda: and_in_noise(spoken(voice, commands[first % every :: every]))

    def by_turns(sentences: list[str]) -> Callable[[], list[Clip]]:
        return lambda: half_in_noise(sentences)

    recordings = recorded("commands", "*/*.wav")
    commands = sorted({said for said, _ in recordings})
    return {
        "recordings": lambda: and_in_noise(recordings[::every]),
        "people": lambda: recorded("people/en", "*.flac")[::every],
        **{voice: by_voice(voice, at) for at, voice in enumerate(TUNING + UNSEEN)},
        "phrasing": by_turns(material.free_commands(data)),
        **{kind.replace(" ", "-"): by_turns(sentences) for kind, sentences in material.no_commands(data).items()},
    }


def bridge(data: Path, folder: Path, *arguments: str | Path) -> subprocess.Popen[str]:
    (folder / "home.json").write_text(json.dumps(material.home(data)))
    flags = ["--config", "/dev/null", "--area", "Kitchen"]
    return subprocess.Popen(
        [os.environ["VOICE_BRIDGE_BINARY"], *flags, "hypotheses", folder / "home.json", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"VOICE_BRIDGE_DATA_DIR": str(folder / "data"), "VOICE_BRIDGE_MODELS_DIR": models()},
    )


def store(data: Path, folder: Path, name: str, own: list[Clip]) -> None:
    heard, _ = bridge(data, folder, "store", *(file for _, file in own)).communicate()
    pairs = zip(own, heard.splitlines(), strict=True)
    STORED.mkdir(parents=True, exist_ok=True)
    lines = [json.dumps({"said": said, "passes": json.loads(passes)}) + "\n" for (said, _), passes in pairs]
    (STORED / f"{name}.jsonl").write_text("".join(lines))
    print(f"{name}: {len(lines)} clips stored", flush=True)


class Replay:
    """One process, which reads each hypothesis once and then decides with whatever weights it is given."""

    def __init__(self, data: Path, folder: Path, names: list[str]) -> None:
        lines = [(name, line) for name in names for line in (STORED / f"{name}.jsonl").read_text().splitlines()]
        self.cases = [(name, str(json.loads(line)["said"])) for name, line in lines]
        (folder / "cases.jsonl").write_text("\n".join(line for _, line in lines))
        self.process = bridge(data, folder, "replay", folder / "cases.jsonl")

    def decide(self, changed: Weights) -> tuple[Weights, list[Verdict]]:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(changed), file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        return answer["weights"], answer["verdicts"]

    def tuned_on(self, weights: Weights) -> list[Verdict]:
        verdicts = zip(self.cases, self.decide(weights)[1], strict=True)
        return [verdict for (name, _), verdict in verdicts if name not in UNSEEN]

    def loss(self, weights: Weights) -> float:
        bolder = weights | {name: weights[name] - SAFETY_MARGIN for name in ("reversible", "irreversible")}
        near = NEAR_WRONG_LOSS * sum(verdict == "wrong" for verdict, _, _ in self.tuned_on(bolder))
        verdicts = self.tuned_on(weights)
        return near + sum(LOSS[verdict] + SECOND_PASS_LOSS * (passes > 1) for verdict, _, passes in verdicts)

    def fit(self) -> Weights:
        """Moves one weight at a time, from those that are built in, until no move is worth making."""
        weights, _ = self.decide({})
        has_moved = True
        while has_moved:
            has_moved = False
            for name, now in weights.items():
                values = [now + move * STEP for move in MOVES if now + move * STEP >= 0]
                loss, _, best = min((self.loss(weights | {name: to}), abs(to - now), to) for to in values)
                if loss <= self.loss(weights) - LEAST_GAIN:
                    weights[name], has_moved = best, True
        return weights

    def report(self, weights: Weights, verbose: bool) -> None:
        tallies: dict[str, Counter[str]] = {}
        for (name, said), (verdict, words, passes) in zip(self.cases, self.decide(weights)[1], strict=True):
            tallies.setdefault(name, Counter()).update([verdict, *["two passes"] * (passes > 1)])
            if verdict == "wrong" or (verbose and verdict != "right"):
                print(f"  {name}, {verdict}: {said!r} as {words!r}")
        for name, tally in [*tallies.items(), ("all", sum(tallies.values(), Counter[str]()))]:
            counts = ", ".join(f"{tally[verdict]} {verdict}" for verdict in [*VERDICTS, "two passes"])
            print(f"{name}{' (held out)' * (name in UNSEEN)}: {counts}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/decide")
    parser.add_argument("data", type=Path)
    parser.add_argument("action", choices=["store", "replay", "fit"])
    parser.add_argument("sets", nargs="*", metavar="SET")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="store every Nth clip")
    parser.add_argument("--verbose", action="store_true", help="list every clip that is not right")
    arguments = parser.parse_intermixed_args()
    known = sets(arguments.data, arguments.every)
    if unknown := set(arguments.sets) - set(known):
        parser.error(f"there is no set {', '.join(unknown)}; the sets are {', '.join(known)}")
    with tempfile.TemporaryDirectory() as folder:
        if arguments.action == "store":
            for name in arguments.sets or known:
                store(arguments.data, Path(folder), name, known[name]())
            return
        names = [name for name in arguments.sets or known if (STORED / f"{name}.jsonl").exists()]
        if not names:
            parser.error("nothing is stored yet; run store first")
        replay = Replay(arguments.data, Path(folder), names)
        weights = replay.fit() if arguments.action == "fit" else {}
        replay.report(weights, arguments.verbose)
        replay.process.communicate()
        print("".join(f"{name}: {value},\n" for name, value in weights.items()), end="")


if __name__ == "__main__":
    main()
