"""The floors, areas and devices of a description, in Home Assistant's registries."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import floor_registry as fr

from .const import DOMAIN, Description


def clear(hass: HomeAssistant, entry: ConfigEntry) -> None:
    devices, areas, floors = dr.async_get(hass), ar.async_get(hass), fr.async_get(hass)
    for device in dr.async_entries_for_config_entry(devices, entry.entry_id):
        devices.async_remove_device(device.id)
    for area_id in list(areas.areas):
        areas.async_delete(area_id)
    for floor_id in list(floors.floors):
        floors.async_delete(floor_id)


def create_areas(hass: HomeAssistant, description: Description) -> dict[str, str]:
    """Return Home Assistant's id for each area's id in the description."""
    floors, areas = fr.async_get(hass), ar.async_get(hass)
    for floor in description.get("floors", []):
        floors.async_create(floor["name"], aliases=set(floor.get("aliases", [])), level=floor.get("level"))
    ids = {}
    for area in description.get("areas", []):
        floor_id = None
        if name := area.get("floor"):
            floor_id = (floors.async_get_floor_by_name(name) or floors.async_create(name)).floor_id
        created = areas.async_create(area["name"], aliases=set(area.get("aliases", [])), floor_id=floor_id)
        ids[area.get("id", created.id)] = created.id
    return ids


def create_devices(
    hass: HomeAssistant, entry: ConfigEntry, description: Description, areas: dict[str, str]
) -> dict[str, str]:
    """Return Home Assistant's id for each device's id in the description."""
    registry = dr.async_get(hass)
    ids = {}
    for device in description.get("devices", []):
        info = {key: str(value) for key, value in (device.get("info") or {}).items()}
        created = registry.async_get_or_create(
            config_entry_id=entry.entry_id,
            identifiers={(DOMAIN, device["id"])},
            name=device["name"],
            manufacturer=info.get("manufacturer"),
            model=info.get("model"),
            sw_version=info.get("sw_version"),
        )
        area_id = areas[device["area"]] if device.get("area") else None
        registry.async_update_device(created.id, area_id=area_id, name_by_user=None)
        ids[device["id"]] = created.id
    return ids
