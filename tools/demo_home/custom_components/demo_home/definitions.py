"""Scenes, scripts, groups and helpers: Home Assistant's own, defined the way a user defines them."""

import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from homeassistant.components.group.cover import CoverGroup
from homeassistant.components.group.fan import FanGroup
from homeassistant.components.group.light import LightGroup
from homeassistant.components.group.lock import LockGroup
from homeassistant.components.group.media_player import MediaPlayerGroup
from homeassistant.components.group.switch import SwitchGroup
from homeassistant.components.group.valve import ValveGroup
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity import Entity

from .spec import Spec

GROUPS: dict[str, Callable[[str, str, list[str]], Entity]] = {
    "cover": CoverGroup,
    "fan": FanGroup,
    "light": lambda unique_id, name, members: LightGroup(unique_id, name, members, mode=False),
    "lock": LockGroup,
    "media_player": MediaPlayerGroup,
    "switch": lambda unique_id, name, members: SwitchGroup(unique_id, name, members, mode=False),
    "valve": ValveGroup,
}

IN_FILES: dict[str, Callable[[Spec], dict[str, Any]]] = {
    "group": lambda spec: {"name": spec.name, "entities": spec.members},
    "input_boolean": lambda spec: {"name": spec.name, "initial": spec.state == "on"},
    "input_button": lambda spec: {"name": spec.name},
    "input_number": lambda spec: {"name": spec.name, "min": 0, "max": 100, "initial": float(spec.state or 0)},
    "input_select": lambda spec: {"name": spec.name} | ({"initial": spec.state} if spec.state else {}),
    "scene": lambda spec: {"id": spec.object_id, "name": spec.name, "entities": {}},
    "script": lambda spec: {"alias": spec.name, "sequence": []},
}


async def define(hass: HomeAssistant, domain: str, specs: list[Spec]) -> None:
    """Make these the domain's only definitions."""
    by_id = {spec.object_id: IN_FILES[domain](spec) | spec.config for spec in specs}
    text = json.dumps(list(by_id.values()) if domain == "scene" else by_id, ensure_ascii=False)
    await hass.async_add_executor_job(Path(hass.config.path(f"{domain}s.yaml")).write_text, text, "utf-8")
    await hass.services.async_call(domain, "reload", blocking=True)


async def delete_helpers(hass: HomeAssistant) -> None:
    """Delete the helpers that were made through the API, as the bridge makes its controls."""
    for domain in ("input_boolean", "input_button", "input_number", "input_select"):
        # Home Assistant keeps such a collection nowhere but behind its WebSocket commands.
        handler, _ = hass.data["websocket_api"][f"{domain}/list"]
        collection = inspect.unwrap(handler).__self__.storage_collection
        for helper in collection.async_items():
            await collection.async_delete_item(helper["id"])
