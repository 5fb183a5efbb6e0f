"""The demo Home Assistant that both sides act on, and what happens in it. All times are the wall clock's."""

import asyncio
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count, islice, product
from pathlib import Path
from typing import Any

import aiohttp
import yaml

from tools.demo_home import api

SPEAKER_AREA = "Kitchen"
# home.yaml gives only names and domains.
DETAILS: dict[str, dict[str, Any]] = {
    "Bed Light": {"area": "kitchen", "attributes": {"supported_color_modes": ["hs"]}},
    "Standing Light": {"area": "office"},
    "New York": {"state": "sunny", "attributes": {"temperature": 18, "humidity": 55}},
    "EcoBee": {"area": "office", "state": "heat", "attributes": {"temperature": 21, "current_temperature": 20}},
    "Garage Door": {"state": "closed", "attributes": {"device_class": "garage"}},
    "Sliding Door": {"area": "office", "state": "open", "attributes": {"device_class": "door"}},
    "Front Door": {"state": "locked"},
    "TV": {"area": "office", "state": "playing", "attributes": {"device_class": "tv"}},
    "Party Time": {"config": {"sequence": [{"delay": 0}]}},
    "Mood Lighting": {"config": {"entities": {"light.bed_light": {"state": "on", "brightness": 51}}}},
    "Outdoor Humidity": {"state": 55, "attributes": {"device_class": "humidity", "unit_of_measurement": "%"}},
}
FILLER_WORDS = (
    ("Attic", "Cellar", "Garden", "Guest", "Hall", "Laundry", "Library", "Nursery", "Pantry", "Porch", "Studio"),
    ("North", "South", "East", "West", "Upper", "Lower", "Inner", "Outer", "Left", "Right", "Middle", "Corner"),
    ("Ceiling", "Wall", "Shelf", "Window", "Mirror", "Table", "Bench", "Stair", "Cabinet", "Alcove"),
    ("Lamp", "Plug", "Fan", "Meter"),
)
FILLER_DOMAINS = {"Lamp": "light", "Plug": "switch", "Fan": "fan", "Meter": "sensor"}


@dataclass
class Turn:
    """What one side made of one command. The times are seconds after the last sample of speech."""

    text: str = ""
    reply: str = ""
    succeeded: bool = False
    calls: list[str] = field(default_factory=list)
    outcomes: list[str] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)


def describe_home(file: Path, size: int) -> dict[str, Any]:
    fixtures = yaml.safe_load(file.read_text())["fixtures"]
    named = [(entity["domain"], entity["name"]) for entity in fixtures["entities"]]
    filler = islice(product(*FILLER_WORDS), max(0, size - len(named)))
    named += [(FILLER_DOMAINS[words[-1]], " ".join(words)) for words in filler]
    return {
        "expose_all": True,
        "areas": fixtures["areas"],
        "devices": [{"id": "speaker", "name": "Satellite", "area": SPEAKER_AREA.lower()}],
        "entities": [
            {"id": f"{domain}.{name.replace(' ', '_')}", "name": name, **DETAILS.get(name, {})}
            for domain, name in named
        ],
    }


async def until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        await asyncio.sleep(0.05)
    return True


class Stage:
    def __init__(self, session: aiohttp.ClientSession, url: str, token: str) -> None:
        self.session, self.url, self.token = session, url, token
        self.speaker_id = ""
        self._ids = count(1)
        self._results: dict[int, asyncio.Future[Any]] = {}
        self._events: dict[int, list[Any]] = {}

    async def connect(self) -> None:
        self.socket = await self.session.ws_connect(f"{self.url}/api/websocket", max_msg_size=1 << 26)
        await self.socket.receive_json(timeout=api.DEADLINE.total)
        await self.socket.send_json({"type": "auth", "access_token": self.token})
        await self.socket.receive_json(timeout=api.DEADLINE.total)
        self._reader = asyncio.create_task(self._read())

    async def open(self, home: dict[str, Any]) -> None:
        await self.connect()
        self.speaker_id = (await self._demo("load", home))["devices"]["speaker"]
        self._calls = await self.subscribe("subscribe_events", event_type="call_service")
        self._changes = await self.subscribe("subscribe_events", event_type="state_changed")

    async def command(self, kind: str, **fields: Any) -> Any:
        return await self._send(next(self._ids), kind, fields)

    async def subscribe(self, kind: str, **fields: Any) -> list[Any]:
        """A list that grows as the events come."""
        number = next(self._ids)
        events = self._events[number] = []
        await self._send(number, kind, fields)
        return events

    async def restore(self) -> None:
        await self._demo("restore", {})
        self._calls.clear()
        self._changes.clear()

    async def states(self) -> dict[str, Any]:
        return dict((await self._demo("snapshot", {}))["entities"])

    def note_calls(self, turn: Turn, last_word: float | None = None) -> None:
        """The calls that could change something since the home was restored, and when the first came."""
        events = [event for event in self._calls if _acts(event["data"])]
        turn.calls = sorted({_spelled(event["data"]) for event in events})
        if events and last_word is not None:
            turn.seconds["call"] = moment(events[0]["time_fired"]) - last_word

    def corrected(self) -> bool:
        """Whether two calls have changed the same entity since the home was restored."""
        changes = {(event["data"]["entity_id"], event["context"]["id"]) for event in self._changes}
        entities = [entity for entity, _ in changes if not entity.startswith(("tts.", "sensor.voice_"))]
        return len(entities) > len(set(entities))

    async def _demo(self, service: str, data: dict[str, Any]) -> Any:
        fields = {"domain": "demo_home", "service": service, "service_data": data, "return_response": True}
        return (await self.command("call_service", **fields))["response"]

    async def _send(self, number: int, kind: str, fields: dict[str, Any]) -> Any:
        result = self._results[number] = asyncio.get_running_loop().create_future()
        await self.socket.send_json({"id": number, "type": kind, **fields})
        reply = await asyncio.wait_for(result, api.DEADLINE.total)
        if not reply["success"]:
            raise api.DemoError(f"{kind}: {reply['error']['message']}")
        return reply["result"]

    async def _read(self) -> None:
        async for frame in self.socket:
            message = frame.json()
            if message["type"] == "event":
                self._events[message["id"]].append(message["event"])
            else:
                self._results.pop(message["id"]).set_result(message)


def moment(timestamp: str) -> float:
    return datetime.fromisoformat(timestamp).timestamp()


def _acts(call: dict[str, Any]) -> bool:
    return call["domain"] != "demo_home" and not call["service"].startswith(("get_", "update_entity"))


def _spelled(call: dict[str, Any]) -> str:
    return f"{call['domain']}.{call['service']} {json.dumps(call['service_data'], sort_keys=True)}"
