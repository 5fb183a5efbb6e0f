"""Vacuums and lawn mowers."""

from typing import Any

from homeassistant.components.lawn_mower import LawnMowerEntity
from homeassistant.components.lawn_mower.const import LawnMowerActivity, LawnMowerEntityFeature
from homeassistant.components.vacuum import Segment, StateVacuumEntity
from homeassistant.components.vacuum.const import VacuumActivity, VacuumEntityFeature
from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar

from .base import Simulated, Values


class Vacuum(Simulated, StateVacuumEntity):
    default_features = (
        VacuumEntityFeature.STATE
        | VacuumEntityFeature.START
        | VacuumEntityFeature.STOP
        | VacuumEntityFeature.PAUSE
        | VacuumEntityFeature.RETURN_HOME
        | VacuumEntityFeature.CLEAN_AREA
    )

    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        return {"activity": VacuumActivity("idle" if state == "off" else state or "docked")}

    async def async_start(self) -> None:
        await self.change(activity=VacuumActivity.CLEANING)

    async def async_stop(self, **kwargs: Any) -> None:
        await self.change(activity=VacuumActivity.IDLE)

    async def async_pause(self) -> None:
        await self.change(activity=VacuumActivity.PAUSED)

    async def async_return_to_base(self, **kwargs: Any) -> None:
        await self.change(activity=VacuumActivity.RETURNING)

    async def async_set_fan_speed(self, fan_speed: str, **kwargs: Any) -> None:
        await self.change(fan_speed=fan_speed)

    async def async_get_segments(self) -> list[Segment]:
        return [Segment(area.id, area.name) for area in ar.async_get(self.hass).async_list_areas()]

    async def async_clean_segments(self, segment_ids: list[str], **kwargs: Any) -> None:
        await self.change(activity=VacuumActivity.CLEANING, cleaning_areas=segment_ids)


class LawnMower(Simulated, LawnMowerEntity):
    default_features = LawnMowerEntityFeature.START_MOWING | LawnMowerEntityFeature.PAUSE | LawnMowerEntityFeature.DOCK

    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        return {"activity": LawnMowerActivity(state or "docked")}

    async def async_start_mowing(self) -> None:
        await self.change(activity=LawnMowerActivity.MOWING)

    async def async_pause(self) -> None:
        await self.change(activity=LawnMowerActivity.PAUSED)

    async def async_dock(self) -> None:
        await self.change(activity=LawnMowerActivity.RETURNING)
