"""What outlives a restart of Home Assistant, as real devices do: their states, and the commands that reached them."""

import json
import time
from pathlib import Path

from homeassistant.const import EVENT_CALL_SERVICE, EVENT_STATE_CHANGED
from homeassistant.core import Event, EventStateChangedData, HomeAssistant, callback
from homeassistant.helpers import config_validation as cv

from .const import Description
from .home import Home

LASTING = {"on", "off", "locked", "unlocked", "open", "closed"}


class Journal:
    """A file of JSON lines. It is kept only for a home that is described with `late_seconds`."""

    def __init__(self, hass: HomeAssistant, home: Home) -> None:
        self.is_kept = False
        self._hass, self._home = hass, home
        self._path = Path(hass.config.path("journal.jsonl"))
        # Opened here, since Home Assistant allows no opening of files in its event loop.
        self._file = self._path.open("a", buffering=1)

    def follow(self) -> None:
        self._hass.bus.async_listen(EVENT_STATE_CHANGED, self._changed)
        self._hass.bus.async_listen(EVENT_CALL_SERVICE, self._called)

    def clear(self) -> None:
        self._file.truncate(0)

    def as_it_was_left(self, description: Description) -> Description:
        entries = map(json.loads, self._path.read_text().splitlines())
        states = {entry["entity"]: entry["state"] for entry in entries if "state" in entry}
        entities = [it | {"state": states.get(it["id"], it.get("state"))} for it in description["entities"]]
        return description | {"entities": entities}

    @callback
    def _changed(self, event: Event[EventStateChangedData]) -> None:
        if (state := event.data["new_state"]) and state.state in LASTING:
            self._write(state.entity_id, state=state.state)

    @callback
    def _called(self, event: Event) -> None:
        for entity_id in cv.entity_ids(event.data["service_data"].get("entity_id", [])):
            self._write(entity_id, service=event.data["service"])

    def _write(self, entity_id: str, **what: str) -> None:
        if self.is_kept and entity_id in self._home.devices:
            self._file.write(json.dumps({"at": time.time(), "entity": entity_id, **what}) + "\n")
