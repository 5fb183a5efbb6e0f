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

from tools.benches.hearing import clips, material
from tools.host import CACHE

Turn = dict[str, Any]

TUNING = ["en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high", "espeak-en-us", "espeak-en-gb"]
TUNING += ["flite-slt", "flite-rms", "flite-awb", "festival-cmu_us_slt_arctic_hts", "festival-kal_diphone"]
TUNING += ["en_US-norman-medium"]
# Whoever tunes on one of these moves it to the list above.
UNSEEN = ["en_US-kristin-medium"]
PARTS = ["recordings", "tuning", "unseen", "phrasing", "others", "size"]


class Bench:
    def __init__(self, data: Path, every: int, verbose: bool) -> None:
        self.data, self.every, self.verbose = data, every, verbose
        self.human, self.synthetic = (
            sorted(path for path in data.glob(f"commands/{kind}/*.wav") if not path.stem.startswith("oov"))
            for kind in ("human", "synthetic")
        )
        self.sentences = sorted({path.stem for path in self.human + self.synthetic})
        load(material.home(data))
        self.typed = dict(zip(self.sentences, turns("ask", self.sentences), strict=True))

    def recordings(self) -> None:
        for name, files in (("human", self.human), ("synthetic", self.synthetic[:: self.every])):
            self.score(name, [path.stem for path in files], files)

    def tuning(self) -> None:
        self.voices(TUNING)

    def unseen(self) -> None:
        self.voices(UNSEEN)

    def phrasing(self) -> None:
        """Only the sentences that lead to a call when they are typed."""
        sentences = material.free_commands(self.data)
        self.typed |= zip(sentences, turns("ask", sentences), strict=True)
        sentences = [text for text in sentences if acted(self.typed[text])][:: self.every]
        for voice in TUNING[:2]:
            self.score(f"free phrasing by {voice}", sentences, clips.spoken(voice, sentences))

    def voices(self, voices: list[str]) -> None:
        for voice in voices:
            self.score(voice, self.sentences[:: self.every], clips.spoken(voice, self.sentences[:: self.every]))

    def score(self, name: str, sentences: list[str], files: list[Path]) -> None:
        for condition, heard in (("clean", files), ("10 dB", [clips.in_noise(file) for file in files])):
            right = asked = wrong = 0
            all_turns = turns("hear", heard)
            for said, turn in zip(sentences, all_turns, strict=True):
                same_calls, same_reply = (turn[key] == self.typed[said][key] for key in ("calls", "reply"))
                is_right = words(turn["text"]) == words(said) or (same_calls and same_reply)
                is_wrong = not is_right and not same_calls and acted(turn)
                asked += not is_right and same_calls and bool(turn["calls"]) and not acted(turn)
                right, wrong = right + is_right, wrong + is_wrong
                if is_wrong or (self.verbose and not is_right):
                    print(f"  {'WRONG' if is_wrong else 'missed'}: {said!r} as {turn['text']!r}")
            counts = f"{right} of {len(files)} right, {asked} rightly asked, {wrong} wrong actions"
            print(f"{name}, {condition}: {counts}; {times(all_turns)}")

    def others(self) -> None:
        """Two voices take turns, and each has every other clip in noise."""
        kinds = {"no speech": [(f"sound {seed}", clips.no_speech(seed)) for seed in range(0, 60, self.every)]}
        for kind, sentences in material.no_commands(self.data).items():
            for at, voice in enumerate(TUNING[:2]):
                said = sentences[at::2][:: self.every]
                files = [clips.in_noise(file) if n % 2 else file for n, file in enumerate(clips.spoken(voice, said))]
                kinds.setdefault(kind, []).extend(zip(said, files, strict=True))
        for kind, cases in kinds.items():
            all_turns = turns("hear", [file for _, file in cases])
            actions = [(said, turn) for (said, _), turn in zip(cases, all_turns, strict=True) if acted(turn)]
            for words_said, turn in actions:
                print(f"  ACTED: {words_said!r} as {turn['text']!r}")
            asked = sum(bool(turn["calls"]) for turn in all_turns) - len(actions)
            print(f"{kind}: {len(actions)} of {len(cases)} led to a call, {asked} to a guess; {times(all_turns)}")

    def size(self) -> None:
        """The sizes take turns, so that a busy spell slows both."""
        files = [clip for file in (self.human + self.synthetic)[:: self.every] for clip in (file, clips.in_noise(file))]
        by_size: dict[int, list[Turn]] = {200: [], 2000: []}
        for size in (200, 2000, 2000, 200):
            load(material.home(self.data, size))
            by_size[size] += turns("hear", files)
        for size, all_turns in by_size.items():
            print(f"{size} entities: {times(all_turns)}")
        load(material.home(self.data))


def turns(command: str, inputs: list[Any]) -> list[Turn]:
    """One turn for each input. After a question the bridge starts afresh, or the next input would answer it."""
    done: list[Turn] = []
    while rest := [str(each) for each in inputs[len(done) :]]:
        flags = ["--config", "/dev/null", "--json", "--area", "Kitchen", "--dry-run"]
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
                if done[-1]["outcome"] == "clarify":
                    break
            bridge.kill()
    return done


def acted(turn: Turn) -> bool:
    """A guess lists its calls too, but only asks."""
    return bool(turn["calls"]) and turn["outcome"] != "clarify"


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
    parser.add_argument("parts", nargs="*", choices=PARTS)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth clip")
    parser.add_argument("--verbose", action="store_true", help="list every miss")
    arguments = parser.parse_intermixed_args()
    bench = Bench(arguments.data, arguments.every, arguments.verbose)
    for part in arguments.parts or PARTS:
        getattr(bench, part)()


if __name__ == "__main__":
    main()
