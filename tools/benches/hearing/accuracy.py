"""Scores `hear` against the same words typed. benches/accuracy starts the Home Assistant that this needs."""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import urllib.request
from pathlib import Path
from typing import Any

from tools.benches.hearing import material, sets
from tools.host import CACHE

Turn = dict[str, Any]

QUESTIONS = ("clarify", "confirm")
CHANGES = ("done", "planned", "scheduled", "confirm")


def score(name: str, own: sets.Set, every: int, verbose: bool) -> None:
    load(own.home)
    sentences, typed = own.sentences[::every], {}
    if own.are_commands:
        typed = dict(zip(sentences, turns("ask", sentences, own.area), strict=True))
    # People's recordings are few, so all of them count.
    if name.split("/")[0] in sets.PARTS:
        sentences = [text for text in sentences if typed[text]["outcome"] in (*CHANGES, "answered")]
    heard = turns("hear", [file for _, file in own.clips(sentences)], own.area)
    verdicts = [verdict(said, turn, typed.get(said)) for said, turn in zip(sentences, heard, strict=True)]
    report(name, sentences, heard, verdicts, verbose)


def report(name: str, sentences: list[str], heard: list[Turn], verdicts: list[str], verbose: bool) -> None:
    for said, turn, result in zip(sentences, heard, verdicts, strict=True):
        if result == "wrong" or (verbose and result != "right"):
            print(f"  {result}: {said!r} as {turn['text']!r}: {turn['reply']}")
    right, asked, wrong = (verdicts.count(result) for result in ("right", "asked", "wrong"))
    counts = f"{right} of {len(heard)} right ({right / len(heard):.0%}), {asked} asked, {wrong} wrong actions"
    print(f"{name}: {counts}; {times(heard)}", flush=True)


def verdict(said: str, heard: Turn, typed: Turn | None) -> str:
    """With no `typed` turn it was no command, and it is right to change nothing. A timer makes no call."""
    if typed and (words(heard["text"]) == words(said) or all(heard[key] == typed[key] for key in ("calls", "reply"))):
        return "right"
    # A dry run plans a question about a timer too.
    if heard["outcome"] in CHANGES and not heard["reply"].startswith("I would say what is left"):
        return "missed" if typed and heard["calls"] and heard["calls"] == typed["calls"] else "wrong"
    if heard["calls"]:
        return "asked"
    return "missed" if typed else "right"


def size(data: Path, every: int) -> None:
    """The sizes take turns, so that a busy spell slows all."""
    own = sets.all_sets(data)["recordings/kitchen"]
    files = [file for _, file in own.clips(own.sentences[::every])]
    by_size: dict[int, list[Turn]] = {200: [], 2000: [], 5000: []}
    for entities in [*by_size, *reversed(by_size)]:
        load(material.home(data, entities))
        by_size[entities] += turns("hear", files, own.area)
    for entities, all_turns in by_size.items():
        print(f"{entities} entities: {times(all_turns)}")


def turns(command: str, inputs: list[Any], area: str) -> list[Turn]:
    """One turn for each input. After a question the bridge starts afresh, or the next input would answer it."""
    done: list[Turn] = []
    while rest := [str(each) for each in inputs[len(done) :]]:
        flags = ["--config", "/dev/null", "--json", "--area", area, "--dry-run"]
        arguments = [os.environ["VOICE_BRIDGE_BINARY"], *flags, command, *(rest if command == "hear" else ["-"])]
        with (
            tempfile.TemporaryDirectory() as folder,
            subprocess.Popen(
                arguments,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                env=os.environ | {"VOICE_BRIDGE_DATA_DIR": folder, "VOICE_BRIDGE_MODELS_DIR": models()},
            ) as bridge,
        ):
            assert bridge.stdin and bridge.stdout
            bridge.stdin.write("\n".join(rest) + "\n" if command == "ask" else "")
            bridge.stdin.close()
            for _ in rest:
                done.append(json.loads(bridge.stdout.readline()))
                if done[-1]["outcome"] in QUESTIONS:
                    break
            bridge.kill()
    return done


def models() -> str:
    return os.environ.get("VOICE_BRIDGE_MODELS_DIR") or str(CACHE / "models")


def load(home: dict[str, Any]) -> None:
    url = f"{os.environ['HA_URL']}/api/services/demo_home/load"
    headers = {"Authorization": f"Bearer {os.environ['HA_TOKEN']}"}
    urllib.request.urlopen(urllib.request.Request(url, json.dumps(home).encode(), headers), timeout=120).close()


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower().replace("%", " percent").replace("'", ""))


def times(all_turns: list[Turn]) -> str:
    totals = [turn["timings_ms"]["total"] for turn in all_turns]
    return f"median {statistics.median(totals):.0f} ms, mean {statistics.mean(totals):.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/accuracy")
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", metavar="SET", default=["held-out", "people", "no-command"])
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth clip")
    parser.add_argument("--verbose", action="store_true", help="list every miss")
    arguments = parser.parse_intermixed_args()
    if arguments.sets == ["size"]:
        return size(arguments.data, arguments.every)
    known = sets.all_sets(arguments.data)
    for name in sets.chosen(known, arguments.sets):
        score(name, known[name], arguments.every, arguments.verbose)
    return None


if __name__ == "__main__":
    main()
