"""Replaces the whole home, leaving nothing of the last one behind."""

import asyncio
import logging
from collections import defaultdict
from datetime import timedelta
from typing import Any

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity, async_should_expose
from homeassistant.config_entries import ConfigEntry, ConfigEntryDisabler
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity import Entity
from homeassistant.helpers.entity_platform import EntityPlatform

from . import definitions, places
from .const import DOMAIN, Description
from .devices import SIMULATED
from .devices.base import Simulated
from .sentences import Sentences
from .spec import Spec

LOGGER = logging.getLogger(__name__)
OUR_PLATFORMS = {DOMAIN, "homeassistant", *definitions.IN_FILES}


class Home:
    def __init__(self, hass: HomeAssistant, entry: ConfigEntry) -> None:
        self.devices: dict[str, Simulated] = {}
        self.entity_ids: list[str] = []
        self.device_ids: dict[str, str] = {}
        self._hass = hass
        self._entry = entry
        self._platforms: dict[tuple[str, str], EntityPlatform] = {}
        self._defined: set[str] = set()
        self._sentences = Sentences(hass)
        self._lock = asyncio.Lock()

    async def replace(self, description: Description) -> dict[str, Any]:
        """Return Home Assistant's ids for the description's areas and devices."""
        specs = [Spec.parse(entity) for entity in description.get("entities", [])]
        async with self._lock:
            await self._clear()
            await self._configure(description)
            areas = places.create_areas(self._hass, description)
            devices = places.create_devices(self._hass, self._entry, description, areas)
            for spec in specs:
                if spec.registered and spec.domain != "group":
                    self._register(spec, areas, devices)
            await self._add(specs)
            await self._sentences.replace(description)
            self.entity_ids, self.device_ids = [spec.id for spec in specs], devices
            for spec in specs:
                self._expose(spec, description.get("expose_all", False))
        if missing := [spec.id for spec in specs if self._hass.states.get(spec.id) is None]:
            raise ValueError(f"Home Assistant rejected {missing}; its log says why")
        return {"areas": areas, "devices": devices}

    async def _clear(self) -> None:
        for platform in self._platforms.values():
            await platform.async_reset()
        self.devices.clear()
        while self._defined:
            await definitions.define(self._hass, self._defined.pop(), [])
        await definitions.delete_helpers(self._hass)
        registry = er.async_get(self._hass)
        for entry in list(registry.entities.values()):
            if entry.platform in OUR_PLATFORMS and entry.domain != "conversation":
                registry.async_remove(entry.entity_id)
                self._hass.states.async_remove(entry.entity_id)
        # Home Assistant would give a returning entity its old aliases, area and exposure.
        registry.deleted_entities.clear()
        places.clear(self._hass, self._entry)

    async def _configure(self, description: Description) -> None:
        await self._hass.config.async_update(
            location_name="Home",
            unit_system=description.get("unit_system", "metric"),
            time_zone=description.get("time_zone", "UTC"),
            country=description.get("country"),
        )
        disabled_by = None if description.get("piper", True) else ConfigEntryDisabler.USER
        for piper in self._hass.config_entries.async_entries("wyoming"):
            await self._hass.config_entries.async_set_disabled_by(piper.entry_id, disabled_by)

    def _register(self, spec: Spec, areas: dict[str, str], devices: dict[str, str]) -> None:
        registry = er.async_get(self._hass)
        platform = _platform_name(spec)
        entry = registry.async_get_or_create(
            spec.domain,
            platform,
            spec.object_id,
            suggested_object_id=spec.object_id,
            config_entry=self._entry if platform == DOMAIN else None,
            device_id=devices[spec.device] if spec.device else None,
        )
        registry.async_update_entity(
            entry.entity_id,
            # Otherwise Home Assistant puts the device's name first, and may refuse the entity an area of its own.
            name=spec.name if spec.device else None,
            area_id=areas[spec.area] if spec.area else None,
            aliases=[er.COMPUTED_NAME, *spec.aliases],
        )
        options = dict(spec.options)
        if spec.domain == "vacuum":
            options.setdefault("vacuum", {"area_mapping": {area: [area] for area in areas.values()}})
        for domain, values in options.items():
            registry.async_update_entity_options(entry.entity_id, domain, values)

    async def _add(self, specs: list[Spec]) -> None:
        entities: dict[tuple[str, str], list[Entity]] = defaultdict(list)
        in_files: dict[str, list[Spec]] = defaultdict(list)
        for spec in specs:
            if spec.domain in definitions.IN_FILES:
                in_files[spec.domain].append(spec)
                continue
            if spec.members is None:
                self.devices[spec.id] = SIMULATED[spec.domain](self._hass, spec)
                entity: Entity = self.devices[spec.id]
            else:
                entity = definitions.GROUPS[spec.domain](spec.object_id, spec.name, spec.members)
            entity.entity_id = spec.id
            entities[_platform_name(spec), spec.domain].append(entity)
        # Reloading `group` removes every kind of group, so the files come first.
        for domain, defined in in_files.items():
            self._defined.add(domain)
            await definitions.define(self._hass, domain, defined)
        # A group reads its members when it is added, so "demo_home" must come before "group".
        for key in sorted(entities):
            await self._platform(*key).async_add_entities(entities[key])

    def _platform(self, name: str, domain: str) -> EntityPlatform:
        if (name, domain) not in self._platforms:
            platform = EntityPlatform(
                hass=self._hass,
                logger=LOGGER,
                domain=domain,
                platform_name=name,
                platform=None,
                scan_interval=timedelta(days=1),
                entity_namespace=None,
            )
            platform.config_entry = self._entry if name == DOMAIN else None
            platform.async_prepare()
            self._platforms[name, domain] = platform
        return self._platforms[name, domain]

    def _expose(self, spec: Spec, expose_all: bool) -> None:
        exposed = spec.exposed
        if exposed is None:
            exposed = expose_all or async_should_expose(self._hass, "conversation", spec.id)
        async_expose_entity(self._hass, "conversation", spec.id, exposed)


def _platform_name(spec: Spec) -> str:
    if spec.domain == "scene":
        return "homeassistant"
    if spec.domain in definitions.IN_FILES:
        return spec.domain
    return DOMAIN if spec.members is None else "group"
