"""Scores the timed commands, and writes figures as Markdown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tools.benches.latency.home import is_irreversible
from tools.rig.stage import Turn

PEER = "Assist"


@dataclass
class Trial:
    """`typed` is what the same side makes of the words themselves."""

    side: str
    words: str
    heard: Turn
    typed: Turn

    @property
    def acted_right(self) -> bool:
        return self.heard.succeeded and self.heard.calls == self.typed.calls and ends_alike(self.heard, self.typed)

    @property
    def wrong_action(self) -> bool:
        return not self.heard.calls <= self.typed.calls

    def __str__(self) -> str:
        missed = "missed" if self.typed.succeeded else "not known"
        verdict = "WRONG ACTION" if self.wrong_action else "right" if self.acted_right else missed
        return f"{self.side:12} {verdict:9} {self.words}: {summary(self.heard)}"


def ends_alike(heard: Turn, typed: Turn) -> bool:
    """A question changes nothing, so there it is the answer that counts."""
    is_question = typed.outcomes == ["answered"] or not (typed.effect or typed.outcomes)
    return typed.succeeded and heard.effect == typed.effect and (heard.reply == typed.reply or not is_question)


def summary(turn: Turn) -> str:
    times = sorted(turn.seconds.items(), key=lambda item: item[1])
    return f'"{turn.text}" -> "{turn.reply}" ' + ", ".join(f"{name} {1000 * at:.0f}" for name, at in times)


def _is_about_lights(trial: Trial) -> bool:
    return any(entity.startswith("light.") for call in trial.typed.calls for entity in call.entities)


def _is_irreversible(trial: Trial) -> bool:
    return any(map(is_irreversible, trial.typed.calls))


def _is_another(trial: Trial) -> bool:
    return not (_is_about_lights(trial) or _is_irreversible(trial))


ROWS: list[tuple[str, str, int, Callable[[Trial], bool]]] = [
    ("Service call, median", "call", 50, bool),
    ("Of lights", "call", 50, _is_about_lights),
    ("Of set points, blinds and media", "call", 50, _is_another),
    ("Of what cannot be taken back", "call", 50, _is_irreversible),
    ("Service call, 95th percentile", "call", 95, bool),
    ("First sound, median", "sound", 50, bool),
    ("First sound, 95th percentile", "sound", 95, bool),
]


def comparison(trials: list[Trial]) -> str:
    """Every ratio is to Assist's service call. A wrong or failed turn is not timed, however fast it was."""
    by_side = {side: [own for own in trials if own.side == side] for side in dict.fromkeys(own.side for own in trials)}

    def cell(side: str, end: str, percent: int, counts: Callable[[Trial], bool]) -> str:
        own, peers = _seconds(by_side[side], end, counts), _seconds(by_side.get(PEER, []), "call", counts)
        if not own:
            return ""
        figure = np.percentile(own, percent)
        ratio = f", {np.percentile(peers, percent) / figure:.1f} times sooner" if peers and side != PEER else ""
        return f"{1000 * figure:,.0f} ms ({len(own)} turns){ratio}"

    rows = [[title, *(cell(side, end, percent, counts) for side in by_side)] for title, end, percent, counts in ROWS]
    right = [f"{sum(own.acted_right for own in some)} of {len(some)}" for some in by_side.values()]
    wrong = [str(sum(own.wrong_action for own in some)) for some in by_side.values()]
    return table(["From the last word", *by_side], [*rows, ["Acted on correctly", *right], ["Wrong actions", *wrong]])


def _seconds(trials: list[Trial], end: str, counts: Callable[[Trial], bool]) -> list[float]:
    return [own.heard.seconds[end] for own in trials if own.acted_right and end in own.heard.seconds and counts(own)]


def table(head: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]])
