"""One entity's description, with the looseness of the benchmark fixtures taken out."""

import importlib
import re
from dataclasses import dataclass, field
from typing import Any, Self

from .const import Description

ENUM_MEMBER = re.compile(r"([a-z_]+)\.([A-Z]\w+)\.([A-Z0-9_]+)")


@dataclass
class Spec:
    id: str
    name: str
    state: str | None = None
    attributes: dict[str, Any] = field(default_factory=dict)

    area: str | None = None
    device: str | None = None
    aliases: list[str] = field(default_factory=list)
    exposed: bool | None = None
    registered: bool = True
    options: dict[str, Any] = field(default_factory=dict)

    members: list[str] | None = None
    config: dict[str, Any] = field(default_factory=dict)

    fault: str = "none"
    travel_seconds: float = 0
    steps: int | None = None

    @classmethod
    def parse(cls, description: Description) -> Self:
        attributes = {key: _resolve(value) for key, value in (description.get("attributes") or {}).items()}
        exact = {"id": description["id"].lower(), "state": _state(description.get("state")), "attributes": attributes}
        return cls(**description | exact)

    @property
    def domain(self) -> str:
        return self.id.partition(".")[0]

    @property
    def object_id(self) -> str:
        return self.id.partition(".")[2]


def _state(value: Any) -> str | None:
    match value:
        case None:
            return None
        case bool():
            return "on" if value else "off"
        case {"out": state}:
            return _state(state)
    return str(value)


def _resolve(value: Any) -> Any:
    """Turn a name such as `cover.CoverEntityFeature.OPEN` into that member."""
    if isinstance(value, list):
        return [_resolve(item) for item in value]
    if isinstance(value, str) and (name := ENUM_MEMBER.fullmatch(value)):
        return getattr(importlib.import_module(f"homeassistant.components.{name[1]}"), name[2])[name[3]]
    return value
