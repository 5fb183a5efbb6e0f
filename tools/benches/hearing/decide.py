"""Stores Whisper's hypotheses for recordings, replays them through `decide`, and fits its weights."""

import argparse
import json
import os
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from tools.benches.hearing import sets
from tools.benches.hearing.accuracy import models
from tools.host import CACHE

Weights = dict[str, float]
# The verdict, the words that were gone by, and the number of passes.
Verdict = tuple[str, str, int]

STORED = CACHE / "hypotheses"
HELD_OUT = ("held-out/", "people/")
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


def bridge(own: sets.Set, scratch: Path, *arguments: str | Path) -> subprocess.Popen[str]:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    (folder / "home.json").write_text(json.dumps(own.home))
    flags = ["--config", "/dev/null", "--area", own.area]
    return subprocess.Popen(
        [os.environ["VOICE_BRIDGE_BINARY"], *flags, "hypotheses", folder / "home.json", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"VOICE_BRIDGE_DATA_DIR": str(folder / "data"), "VOICE_BRIDGE_MODELS_DIR": models()},
    )


def stored(name: str) -> Path:
    return STORED / f"{name}.jsonl"


def store(name: str, own: sets.Set, every: int, scratch: Path) -> None:
    clips = own.clips(own.sentences[::every])
    heard, _ = bridge(own, scratch, "store", *(file for _, file in clips)).communicate()
    pairs = zip(clips, heard.splitlines(), strict=True)
    lines = [json.dumps({"said": said, "passes": json.loads(passes)}) + "\n" for (said, _), passes in pairs]
    stored(name).parent.mkdir(parents=True, exist_ok=True)
    stored(name).write_text("".join(lines))
    print(f"{name}: {len(lines)} clips stored", flush=True)


class Replay:
    """A process for each set, which reads each hypothesis once and then decides with whatever weights it is given."""

    def __init__(self, chosen: dict[str, sets.Set], scratch: Path) -> None:
        self.processes = {name: bridge(own, scratch, "replay", stored(name)) for name, own in chosen.items()}
        self.weights: Weights = {}

    def decide(self, name: str, changed: Weights) -> list[Verdict]:
        process = self.processes[name]
        assert process.stdin and process.stdout
        print(json.dumps(changed), file=process.stdin, flush=True)
        answer = json.loads(process.stdout.readline())
        self.weights = answer["weights"]
        return list(answer["verdicts"])

    def tuned_on(self, weights: Weights) -> list[Verdict]:
        names = [name for name in self.processes if not name.startswith(HELD_OUT)]
        return [verdict for name in names for verdict in self.decide(name, weights)]

    def loss(self, weights: Weights) -> float:
        bolder = weights | {name: weights[name] - SAFETY_MARGIN for name in ("reversible", "irreversible")}
        near = NEAR_WRONG_LOSS * sum(verdict == "wrong" for verdict, _, _ in self.tuned_on(bolder))
        verdicts = self.tuned_on(weights)
        return near + sum(LOSS[verdict] + SECOND_PASS_LOSS * (passes > 1) for verdict, _, passes in verdicts)

    def fit(self) -> Weights:
        """Moves one weight at a time, from those that are built in, until no move is worth making."""
        self.tuned_on({})
        weights, has_moved = self.weights, True
        while has_moved:
            has_moved = False
            for name, now in weights.items():
                values = [now + move * STEP for move in MOVES if now + move * STEP >= 0 or name == "ask"]
                loss, _, best = min((self.loss(weights | {name: to}), abs(to - now), to) for to in values)
                if loss <= self.loss(weights) - LEAST_GAIN:
                    weights[name], has_moved = best, True
        return weights

    def report(self, weights: Weights, verbose: bool) -> None:
        for name, process in self.processes.items():
            tally = Counter[str]()
            sentences = [json.loads(line)["said"] for line in stored(name).read_text().splitlines()]
            for said, (verdict, words, passes) in zip(sentences, self.decide(name, weights), strict=True):
                tally.update([verdict, *["two passes"] * (passes > 1)])
                if verdict == "wrong" or (verbose and verdict != "right"):
                    print(f"  {verdict}: {said!r} as {words!r}")
            print(f"{name}: " + ", ".join(f"{tally[verdict]} {verdict}" for verdict in [*VERDICTS, "two passes"]))
            process.communicate()


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/decide")
    parser.add_argument("data", type=Path)
    parser.add_argument("action", choices=["store", "replay", "fit"])
    parser.add_argument("sets", nargs="*", metavar="SET", default=["tuning", "recordings", "no-command"])
    parser.add_argument("--every", type=int, default=1, metavar="N", help="store every Nth clip")
    parser.add_argument("--verbose", action="store_true", help="list every clip that is not right")
    arguments = parser.parse_intermixed_args()
    known = sets.all_sets(arguments.data)
    chosen = {name: known[name] for name in sets.chosen(known, arguments.sets)}
    with tempfile.TemporaryDirectory() as folder:
        if arguments.action == "store":
            for name, own in chosen.items():
                store(name, own, arguments.every, Path(folder))
            return
        if not (chosen := {name: own for name, own in chosen.items() if stored(name).exists()}):
            parser.error("nothing is stored yet; run store first")
        replay = Replay(chosen, Path(folder))
        weights = replay.fit() if arguments.action == "fit" else {}
        replay.report(weights, arguments.verbose)
        print("".join(f"{name}: {value},\n" for name, value in weights.items()), end="")


if __name__ == "__main__":
    main()
