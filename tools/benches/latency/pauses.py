"""Commands with a pause in the middle, each with the state that it should leave the home in."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tools.rig import sound
from tools.rig.stage import Turn

PAUSE_SECONDS = 0.6
# Each further round of the commands is spoken at another pace.
PACES = (1.0, 0.9, 1.1, 0.95, 1.05, 0.85, 1.15)

BED, STANDING, TV = "light.bed_light", "light.standing_light", "media_player.tv"
ON = {"state": "on"}


@dataclass
class Paused:
    before: str
    after: str
    changes: dict[str, dict[str, Any]]
    outcome: str | None = None

    def take(self, voice: sound.Voice, pace: float) -> sound.Take:
        halves = voice.say(f"{self.before},", pace), voice.say(f"{self.after}.", pace)
        return sound.take(np.concatenate([halves[0], sound.silence(PAUSE_SECONDS), halves[1]]))

    def is_met(self, turn: Turn, before: dict[str, Any], after: dict[str, Any]) -> bool:
        wanted = {entity: {"state": state["state"]} for entity, state in before.items()} | self.changes
        states = all(_near(after[entity].get(k), v) for entity, fields in wanted.items() for k, v in fields.items())
        return states and self.outcome in (None, *turn.outcomes)


def _near(found: Any, wanted: Any) -> bool:
    return bool(abs(found - wanted) <= 3 if isinstance(found, int) else found == wanted)


# In every other one, the first half is a whole command by itself.
COMMANDS = (
    Paused("Turn on the lights", "in the office", {STANDING: ON}),
    Paused("Set the bed light to", "fifty percent", {BED: ON | {"brightness": 128}}),
    Paused("Turn on the bed light", "and the standing light", {BED: ON, STANDING: ON}),
    Paused("Turn on the", "standing light", {STANDING: ON}),
    Paused("Turn on the bed light", "in two hours", {}, "scheduled"),
    Paused("Turn off", "the TV", {TV: {"state": "off"}}),
    Paused("Turn on the bed light", "no, the standing light", {STANDING: ON}),
    Paused("Close the", "sliding door", {"cover.sliding_door": {"state": "closed"}}),
    Paused("Turn on the bed light", "at twenty percent", {BED: ON | {"brightness": 51}}),
    Paused("Set the kitchen lights", "to blue", {BED: ON | {"rgb_color": [0, 0, 255]}}),
    Paused("Turn on the standing light", "and pause the TV", {STANDING: ON, TV: {"state": "paused"}}),
    Paused("Turn the lights in the", "office on", {STANDING: ON}),
)
