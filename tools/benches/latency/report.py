"""Scores the turns, and writes the figures as Markdown."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tools.rig.stage import Turn

STAGES = (
    ("Waiting for the end of speech", None, "silence"),
    ("Transcribing", "silence", "words"),
    ("Understanding, up to the call", "words", "call"),
    ("From the call to the first sound", "call", "sound"),
)


@dataclass
class Trial:
    side: str
    condition: str
    words: str
    heard: Turn
    typed: Turn

    @property
    def heard_right(self) -> bool:
        same_effect = (self.heard.calls, self.heard.reply) == (self.typed.calls, self.typed.reply)
        # Two failures to understand share a reply, whatever was heard.
        return _words(self.heard.text) == _words(self.words) or (same_effect and self.typed.succeeded)

    @property
    def acted_right(self) -> bool:
        return self.heard_right and self.heard.succeeded and self.heard.calls == self.typed.calls

    @property
    def wrong_action(self) -> bool:
        return not set(self.heard.calls) <= set(self.typed.calls)

    def __str__(self) -> str:
        verdict = "WRONG ACTION" if self.wrong_action else "right" if self.heard_right else "misheard"
        return f"{self.side:12} {self.condition:5} {verdict:8} {self.words}: {summary(self.heard)}"


@dataclass
class PauseTrial:
    intended: bool
    corrected: bool


def summary(turn: Turn) -> str:
    times = sorted(turn.seconds.items(), key=lambda item: item[1])
    return f'"{turn.text}" -> "{turn.reply}" ' + ", ".join(f"{name} {1000 * at:.0f}" for name, at in times)


def comparison(trials: list[Trial]) -> str:
    sides = list(dict.fromkeys(trial.side for trial in trials))
    conditions = list(dict.fromkeys(trial.condition for trial in trials))

    def of(side: str, condition: str = "both") -> list[Trial]:
        return [trial for trial in trials if trial.side == side and condition in (trial.condition, "both")]

    delays = [
        row
        for title, end in (("Service call", "call"), ("First sound", "sound"))
        for condition in (*conditions, *["both"] * (len(conditions) > 1))
        for row in _delay_rows(f"{title}, {condition}", [_spans(of(side, condition), None, end) for side in sides])
    ]
    calling = [[trial for trial in of(side) if "call" in trial.heard.seconds] for side in sides]
    stages = [[title, *(_both(_spans(some, start, end)) for some in calling)] for title, start, end in STAGES]
    scores = [[f"{side}, {condition}", *_scores(of(side, condition))] for condition in conditions for side in sides]
    return "\n\n".join(
        [
            _table(["From the last word to", "", *sides, *["Ratio"] * (len(sides) > 1)], delays),
            _table(["Stage: median, 95th percentile", *sides], stages),
            _table(["", "Recordings", "Heard right", "Acted on correctly", "Wrong actions"], scores),
        ]
    )


def pauses(trials: list[PauseTrial]) -> str:
    counts = len(trials), sum(trial.intended for trial in trials), sum(trial.corrected for trial in trials)
    return _table(["Commands with a pause", "Ended as intended", "Switched, then corrected"], [map(str, counts)])


def _spans(trials: list[Trial], start: str | None, end: str) -> list[float]:
    """In milliseconds. A wrong or failed turn is not timed, however fast it was."""
    times = [trial.heard.seconds for trial in trials if trial.acted_right]
    return [1000 * (at[end] - (at[start] if start else 0)) for at in times if end in at and start in (None, *at)]


def _delay_rows(title: str, sides: list[list[float]]) -> Iterable[list[str]]:
    for name, percent in (("Median", 50), ("95th percentile", 95)):
        values = [float(np.percentile(spans, percent)) if spans else None for spans in sides]
        cells = ["" if value is None else f"{value:,.0f} ms" for value in values]
        if percent == 50:
            cells = [f"{cell} ({len(spans)} turns)".strip() for cell, spans in zip(cells, sides, strict=True)]
        ratio = [f"{theirs / values[0]:.1f}" if theirs and values[0] else "" for theirs in values[1:]]
        yield [title if percent == 50 else "", name, *cells, *ratio]


def _both(spans: list[float]) -> str:
    return f"{np.median(spans):,.0f}, {np.percentile(spans, 95):,.0f} ms" if spans else ""


def _scores(trials: list[Trial]) -> list[str]:
    verdicts = [(True, trial.heard_right, trial.acted_right, trial.wrong_action) for trial in trials]
    return [str(sum(column)) for column in zip(*verdicts, strict=True)]


def _table(head: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]])


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower().replace("%", " percent").replace("nevermind", "never mind"))
