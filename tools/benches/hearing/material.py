"""The home that the recordings are heard in, and sentences that are no command for it. All are model-written."""

import itertools
import json
import random
from pathlib import Path
from typing import Any

import yaml

COLOUR = {"supported_color_modes": ["hs"]}
COVER = ["OPEN", "CLOSE", "SET_POSITION"]
PLAYER = ["TURN_ON", "TURN_OFF", "PAUSE", "PLAY", "NEXT_TRACK", "VOLUME_SET"]
DETAILS: dict[str, dict[str, Any]] = {
    "Bed Light": {"attributes": COLOUR},
    "Standing Light": {"area": "office"},
    "Garage Door": {"attributes": {"device_class": "garage", "supported_features": COVER}},
    "Sliding Door": {"area": "office", "attributes": {"device_class": "door", "supported_features": COVER}},
    "TV": {"area": "kitchen", "state": "playing", "attributes": {"device_class": "tv", "supported_features": PLAYER}},
    "EcoBee": {"area": "office", "state": "heat", "attributes": {"temperature": 21, "current_temperature": 20}},
    "Front Door": {"state": "locked"},
    "Party Time": {"config": {"sequence": []}},
    "Mood Lighting": {"config": {"entities": {"light.bed_light": "on"}}},
    "Outdoor Humidity": {"state": "40", "attributes": {"device_class": "humidity", "unit_of_measurement": "%"}},
}

ABSENT = {
    ("turn on the {}", "turn off the {}", "switch the {} off"): "red light, bedroom light, desk light, shed light, "
    "head light, landing light, reading light, hall lights, garage light, bath light, bed fan, standing fan, "
    "radio, PC, DVD, kettle, porch light, night light, back light, attic lights, chicken lights, study lights, "
    "bed heater, deck light, pantry light, spot light",
    ("open the {}", "close the {}"): "side door, garden door, garden gate, shed door, storage door, cellar door, "
    "folding door, sliding window, bedroom curtains, patio door, garbage bin, dining room blinds",
    ("unlock the {}", "lock the {}"): "back door, front gate, side door, fridge door, shed, car, barn door, trunk",
    ("activate {}", "run {}"): "movie time, bed time, dinner time, moon landing, good morning, party lights, "
    "night lighting, study time",
    ("set the {} to 50 percent", "set the {} to blue"): "desk light, bedroom lights, hall light, shed light",
}
COMMANDS = (
    "turn on the lights, turn off the TV, turn off the bed light, turn on the standing light, open the garage door, "
    "unlock the front door, close the sliding door, activate mood lighting, run party time, pause the TV, "
    "turn off the kitchen lights, set the lights to red, lock the front door, open the office blinds"
)
DENIALS = ("don't {}", "do not {}", "never {}", "please don't {}", "did you {}", "I didn't {}")


def home(data: Path, size: int = 0) -> dict[str, Any]:
    """The recordings' own home, with the lights and covers that their words imply, filled up to `size` entities."""
    fixtures = yaml.safe_load((data / "commands/home.yaml").read_text())["fixtures"]
    areas = [area["name"] for area in fixtures["areas"]]
    entities = [_entity(it["domain"], it["name"], **DETAILS.get(it["name"], {})) for it in fixtures["entities"]]
    for area in areas:
        entities.append(_entity("light", f"{area} Ceiling", area=area.lower(), attributes=COLOUR))
        for kind in ("window", "blind", "curtain"):
            attributes = {"device_class": kind, "supported_features": COVER}
            entities.append(_entity("cover", f"{area} {kind.title()}", area=area.lower(), attributes=attributes))
    wings = ["North", "South", "East", "West", "Guest", "Staff", "Old", "New", "Little", "Great"]
    rooms = ["Library", "Studio", "Gallery", "Nursery", "Workshop", "Laundry", "Lobby", "Gym", "Sauna", "Loft"]
    things = itertools.product(["Corner", "Wall", "Shelf", "Table", "Mirror"], ["light", "fan", "switch", "sensor"])
    more = itertools.product(wings, rooms, things)
    for wing, room, (spot, domain) in itertools.islice(more, max(0, size - len(entities))):
        areas.append(f"{wing} {room}")
        entities.append(_entity(domain, f"{wing} {room} {spot} {domain.title()}", area=f"{wing}_{room}".lower()))
    return {"expose_all": True, "areas": [{"name": name} for name in dict.fromkeys(areas)], "entities": entities}


def free_commands(data: Path) -> list[str]:
    """In people's own words."""
    return sorted({row["sentence"] for row in _slurp(data) if row["scenario"] in ("iot", "audio")})


def no_commands(data: Path) -> dict[str, list[str]]:
    related = {"iot", "alarm", "audio", "lists", "music", "play"}
    talk = [row["sentence"] for row in _slurp(data) if row["scenario"] not in related]
    absent = [form.format(name) for forms, names in ABSENT.items() for name in names.split(", ") for form in forms]
    negated = [denial.format(command) for command in COMMANDS.split(", ") for denial in DENIALS]
    talk = random.Random(0).sample(talk, 440 - len(absent) - len(negated))
    return {"absent devices": absent, "negated commands": negated, "other talk": talk}


def _slurp(data: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in (data / "slurp/devel.jsonl").read_text().splitlines()]


def _entity(domain: str, name: str, **details: Any) -> dict[str, Any]:
    return {"id": f"{domain}.{name.lower().replace(' ', '_')}", "name": name, **details}
