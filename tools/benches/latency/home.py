"""The homes that the commands are said in, and what cannot be taken back there."""

import re
from pathlib import Path
from typing import Any

from tools.benches.hearing import material
from tools.rig.stage import Call, Switched

# So that each command has something to do.
CHANGED: dict[str, dict[str, Any]] = {
    "lock.front_door": {"state": "unlocked"},
    "todo.shopping_list": {"attributes": {"todo_items": ["bread", "cheese", "yoghurt"]}},
}
IRREVERSIBLE = ("switch.", "lock.", "script.", "scene.", "todo.", "vacuum.")


def family(size: int = 0) -> dict[str, Any]:
    home = material.family_home()
    entities = [own | CHANGED.get(own["id"], {}) for own in home["entities"]]
    return _with_speaker(material.filled(home | {"entities": entities}, size), "hall")


def of_recordings(data: Path, size: int) -> dict[str, Any]:
    return _with_speaker(material.home(data, size), "office")


def _with_speaker(home: dict[str, Any], area: str) -> dict[str, Any]:
    """No music plays in `area`. It would be lowered at the wake, and that would count as a call."""
    return home | {"devices": [{"id": "speaker", "name": "Satellite", "area": area}]}


def switched_for(words: str) -> Switched | None:
    """How the lights, plugs and fans start: against the first direction in `words`."""
    direction = re.search(r"\b(on|off)\b", words.lower())
    return None if not direction else "on" if direction[1] == "off" else "off"


def is_irreversible(call: Call) -> bool:
    return any(entity.startswith(IRREVERSIBLE) and not entity.endswith("lights") for entity in call.entities)
