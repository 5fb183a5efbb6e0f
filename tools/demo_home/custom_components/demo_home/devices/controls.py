"""Switches, fans, buttons, numbers and selects."""

import math
from typing import Any

from homeassistant.components.button import ButtonEntity
from homeassistant.components.fan import FanEntity, FanEntityFeature
from homeassistant.components.number import NumberEntity
from homeassistant.components.select import SelectEntity
from homeassistant.components.switch import SwitchEntity
from homeassistant.core import HomeAssistant

from .base import OnOff, Simulated, Values


class Switch(OnOff, SwitchEntity):
    pass


class Fan(Simulated, FanEntity):
    default_features = FanEntityFeature.SET_SPEED

    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        return {
            "supported_features": values["supported_features"] | FanEntityFeature.TURN_ON | FanEntityFeature.TURN_OFF,
            "speed_count": self.spec.steps or 100,
            "percentage": 0 if state == "off" else values.get("percentage") or (100 if state == "on" else 0),
        }

    async def async_turn_on(self, percentage: int | None = None, preset_mode: str | None = None, **kwargs: Any) -> None:
        if preset_mode:
            await self.async_set_preset_mode(preset_mode)
        else:
            await self.async_set_percentage((self.percentage or 100) if percentage is None else percentage)

    async def async_turn_off(self, **kwargs: Any) -> None:
        await self.async_set_percentage(0)

    async def async_set_percentage(self, percentage: int) -> None:
        # Integrations round up to the next speed, so of three speeds 67 is the fastest.
        speed = math.ceil(percentage * self.speed_count / 100)
        await self.change(percentage=speed * 100 // self.speed_count, preset_mode=None)

    async def async_set_preset_mode(self, preset_mode: str) -> None:
        await self.change(preset_mode=preset_mode)

    async def async_oscillate(self, oscillating: bool) -> None:
        await self.change(oscillating=oscillating)

    async def async_set_direction(self, direction: str) -> None:
        await self.change(current_direction=direction)


class Button(Simulated, ButtonEntity):
    async def async_press(self) -> None:
        await self.change()


class Number(Simulated, NumberEntity):
    renamed = {
        "min": "native_min_value",
        "max": "native_max_value",
        "step": "native_step",
        "unit_of_measurement": "native_unit_of_measurement",
    }

    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        return {"native_value": float(state or 0)}

    async def async_set_native_value(self, value: float) -> None:
        await self.change(native_value=value)


class Select(Simulated, SelectEntity):
    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        return {"current_option": state or values["options"][0]}

    async def async_select_option(self, option: str) -> None:
        await self.change(current_option=option)
