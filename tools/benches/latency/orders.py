"""People's long sentences with their own pauses, and whether the room stops listening before they are over."""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from tools.benches.latency import report
from tools.benches.latency.bridge import Bridge
from tools.rig import sound


@dataclass
class Order:
    file: Path
    take: sound.Take

    async def play(self, bridge: Bridge) -> None:
        self.heard = await bridge.hear(self.take, to_the_end=True)
        verdict = "CUT SHORT" if self.is_cut_short else "whole"
        print(f"{self.file.stem}: {verdict}: {report.summary(self.heard)}", file=sys.stderr)

    @property
    def is_cut_short(self) -> bool:
        """The room left off listening, or took a turn, before the last word. If that came late, a second turn tells."""
        return self.heard.seconds.get("end", -1) < 0 or len(self.heard.outcomes) > 1


def prepare(arguments: argparse.Namespace) -> list[Order]:
    files = sorted(arguments.data.glob(f"people/orders/*{arguments.only}*.flac"))[: arguments.count]
    if not files:
        sys.exit(f"error: there is no such recording in {arguments.data / 'people/orders'}")
    return [Order(file, sound.take(sound.read(file), file.stem if arguments.noise else None)) for file in files]


def figures(orders: list[Order]) -> str:
    cut, ends = sum(own.is_cut_short for own in orders), [o.heard.seconds["end"] for o in orders if not o.is_cut_short]
    rows = {
        "Cut short": f"{cut} ({cut / len(orders):.1%})",
        "Median from the last word to the end of listening": f"{1000 * median(ends):.0f} ms" if ends else "",
    }
    return report.table(["People's orders", str(len(orders))], rows.items())
