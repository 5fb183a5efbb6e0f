"""The demo Home Assistant that both sides act on, and what happens in it. All times are the wall clock's."""

import asyncio
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from typing import Any, Literal

import aiohttp

from tools.demo_home import api

Switched = Literal["on", "off"]
# A scene's state is when it last ran, and a script's soon ends. Their calls show what happened.
PROGRAMS = ("scene.", "script.")
# Home Assistant works these out from `rgb_color`, which is rounded.
DERIVED = ("hs_color", "xy_color")


@dataclass(frozen=True)
class Call:
    service: str
    entities: tuple[str, ...]
    data: str
    at: float = field(compare=False)


@dataclass
class Turn:
    """What one side made of one command. The times are seconds after the last sample of speech."""

    text: str = ""
    reply: str = ""
    succeeded: bool = False
    calls: set[Call] = field(default_factory=set)
    # What is not as it was: states, lists, programs that ran, timers and delayed commands.
    effect: dict[str, Any] = field(default_factory=dict)
    corrected: bool = False
    outcomes: list[str] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)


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
        self.speaker_id = self.speaker_area = ""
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
        """The home's first device is the `speaker`."""
        await self.connect()
        self.speaker_id = (await self._demo("load", home))["devices"]["speaker"]
        self.speaker_area = home["devices"][0].get("area", "").replace("_", " ")
        self._switches = [own["id"] for own in home["entities"] if own["id"].startswith(("light.", "switch.", "fan."))]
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

    async def restore(self, switched: Switched | None = None) -> None:
        """As it was described, or with every light, plug and fan `switched`."""
        await self._demo("restore", {})
        if switched:
            fields = {"domain": "homeassistant", "service": f"turn_{switched}", "target": {"entity_id": self._switches}}
            await self.command("call_service", **fields)
        self._before = await self._states()
        self._calls.clear()
        self._changes.clear()

    async def note_effect(self, turn: Turn, last_word: float | None = None) -> None:
        """What has happened since the home was restored."""
        turn.effect = {name: now for name, now in (await self._states()).items() if now != self._before.get(name)}
        calls = [_call(event, last_word or 0) for event in self._calls if _acts(event["data"])]
        turn.calls = set(calls)
        turn.effect |= {entity: "ran" for call in calls for entity in call.entities if entity.startswith(PROGRAMS)}
        if calls and last_word is not None:
            turn.seconds["call"] = calls[0].at
        changes = {(event["data"]["entity_id"], event["context"]["id"]) for event in self._changes}
        changed = [entity for entity, _ in changes if entity in self._before]
        turn.corrected = len(changed) > len(set(changed))

    async def _states(self) -> dict[str, Any]:
        snapshot = await self._demo("snapshot", {})
        states = {
            entity: {key: own for key, own in state.items() if key not in DERIVED}
            for entity, state in snapshot["entities"].items()
            if not entity.startswith(PROGRAMS)
        }
        return states | {name: sorted(own["state"].lower().split("; ")) for name, own in snapshot["hidden"].items()}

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


def _call(event: dict[str, Any], since: float) -> Call:
    service, data = f"{event['data']['domain']}.{event['data']['service']}", dict(event["data"]["service_data"])
    # A script can be called by its own name.
    entities = data.pop("entity_id", service)
    entities = [entities] if isinstance(entities, str) else sorted(entities)
    return Call(service, tuple(entities), json.dumps(data, sort_keys=True).lower(), moment(event["time_fired"]) - since)
