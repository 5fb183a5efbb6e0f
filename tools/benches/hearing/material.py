"""The homes that recordings are heard in, and what is said in them. Whatever is written here is model-written."""

import itertools
import json
import random
from pathlib import Path
from typing import Any

import yaml

from tools.benches.hearing.scenes import Part
from tools.host import ROOT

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
    "radio, PC, DVD, kettle, porch light, night light, back light, attic lights, chicken lights, "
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
    entities.append(_entity("light", "Basement Light"))
    for area in areas:
        entities.append(_entity("light", f"{area} Ceiling", area=area.lower(), attributes=COLOUR))
        for kind in ("window", "blind", "curtain"):
            attributes = {"device_class": kind, "supported_features": COVER}
            entities.append(_entity("cover", f"{area} {kind.title()}", area=area.lower(), attributes=attributes))
    return filled({"expose_all": True, "areas": [{"name": name} for name in areas], "entities": entities}, size)


def filled(small: dict[str, Any], size: int) -> dict[str, Any]:
    """A home with more wings, until it has `size` entities or 5,000 more."""
    wings = (
        "North South East West Guest Staff Old New Little Great Upper Lower Inner Outer Garden Lake River Stable "
        "Orchard Tower Summer Winter Stone Timber Chapel"
    )
    rooms = ["Library", "Studio", "Gallery", "Nursery", "Workshop", "Laundry", "Lobby", "Gym", "Sauna", "Loft"]
    things = itertools.product(["Corner", "Wall", "Shelf", "Table", "Mirror"], ["light", "fan", "switch", "sensor"])
    more = list(itertools.product(wings.split(), rooms, things))[: max(0, size - len(small["entities"]))]
    areas = [{"name": name} for name in dict.fromkeys(f"{wing} {room}" for wing, room, _ in more)]
    entities = [
        _entity(domain, f"{wing} {room} {spot} {domain.title()}", area=_id(f"{wing} {room}"))
        for wing, room, (spot, domain) in more
    ]
    return small | {"areas": small["areas"] + areas, "entities": small["entities"] + entities}


def family_home() -> dict[str, Any]:
    """The home that SLURP's commands are scored in, with what else a family has."""
    floors = {
        "Downstairs": ["Living Room", "Kitchen", "Hall", "Porch", "Garage", "Dining Room"],
        "Upstairs": ["Bedroom", "Bathroom"],
    }
    areas = [{"name": area, "floor": floor} for floor, own in floors.items() for area in own]
    both = {"supported_color_modes": ["hs", "color_temp"], "brightness": 128}
    lights = [(f"{area['name']} Light", area["name"]) for area in areas]
    lights += [("Reading Lamp", "Bedroom"), ("Floor Lamp", "Living Room"), ("Sophie's Night Light", "Bedroom")]
    plugs = ["Wemo Plug Socket", "Coffee Maker", "Kettle", "Fairy Lights", "Electric Blanket", "Dehumidifier"]
    player = {"supported_features": [*PLAYER, "VOLUME_MUTE"], "volume_level": 0.5}
    degrees = {"device_class": "temperature", "unit_of_measurement": "°C"}

    def cover(kind: str) -> dict[str, Any]:
        return {"device_class": kind, "supported_features": [*COVER, "STOP"], "current_position": 50}

    entities = [
        *(_entity("light", name, area=_id(area), state="on", attributes=both) for name, area in lights),
        *(_entity("switch", name) for name in plugs),
        _entity("vacuum", "Roomba"),
        _entity("lock", "Front Door", state="locked"),
        _entity("fan", "Bedroom Fan", area="bedroom", attributes={"percentage": 0}),
        _entity("climate", "Thermostat", **DETAILS["EcoBee"] | {"area": "living_room"}),
        _entity("cover", "Living Room Blinds", area="living_room", state="open", attributes=cover("blind")),
        _entity("cover", "Bedroom Curtains", area="bedroom", state="open", attributes=cover("curtain")),
        _entity("cover", "Garage Door", area="garage", state="open", attributes=cover("garage")),
        _entity("media_player", "TV", area="living_room", state="playing", attributes=player | {"device_class": "tv"}),
        _entity("media_player", "Kitchen Speaker", area="kitchen", state="playing", attributes=player),
        _entity("sensor", "Bedroom Temperature", area="bedroom", state="18", attributes=degrees),
        _entity("weather", "Home", state="sunny", attributes={"temperature": 12}),
        _entity("todo", "Shopping List"),
        _entity("scene", "Movie Night", config={"entities": {"light.floor_lamp": "off"}}),
        _entity("script", "Bedtime", config={"sequence": []}),
    ]
    return {"expose_all": True, "areas": areas, "entities": entities}


def free_commands(data: Path, part: Part) -> list[str]:
    """A family's commands. The tuning part also has SLURP's home commands, which are in people's own words."""
    lines = (ROOT / f"benches/sentences/spoken/{part}.txt").read_text().splitlines()
    peoples = {row["sentence"] for row in _slurp(data) if row["scenario"] == "iot" and part == "tuning"}
    return sorted(peoples | {line for line in lines if not line.startswith("#")})


def no_commands(data: Path) -> dict[str, list[str]]:
    related = {"iot", "alarm", "audio", "lists", "music", "play"}
    talk = [row["sentence"] for row in _slurp(data) if row["scenario"] not in related]
    absent = [form.format(name) for forms, names in ABSENT.items() for name in names.split(", ") for form in forms]
    negated = [denial.format(command) for command in COMMANDS.split(", ") for denial in DENIALS]
    talk = random.Random(0).sample(talk, 437 - len(absent) - len(negated))
    return {"absent": absent, "negated": negated, "talk": talk}


def _slurp(data: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in (data / "slurp/devel.jsonl").read_text().splitlines()]


def _entity(domain: str, name: str, **details: Any) -> dict[str, Any]:
    return {"id": f"{domain}.{_id(name)}", "name": name, **details}


def _id(name: str) -> str:
    return name.lower().replace("'", "").replace(" ", "_")
