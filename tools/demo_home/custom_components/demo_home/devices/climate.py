"""Thermostats, humidifiers and water heaters."""

from typing import Any

from homeassistant.components.climate import ClimateEntity
from homeassistant.components.climate.const import ClimateEntityFeature, HVACMode
from homeassistant.components.humidifier import HumidifierEntity
from homeassistant.components.humidifier.const import HumidifierEntityFeature
from homeassistant.components.water_heater import WaterHeaterEntity, WaterHeaterEntityFeature
from homeassistant.const import UnitOfTemperature
from homeassistant.core import HomeAssistant

from .base import OnOff, Simulated, Values

SET_POINTS = {
    "temperature": "native_target_temperature",
    "target_temp_low": "native_target_temperature_low",
    "target_temp_high": "native_target_temperature_high",
}
TEMPERATURES = SET_POINTS | {
    "target_temperature": "native_target_temperature",
    "current_temperature": "native_current_temperature",
    "target_temp_step": "target_temperature_step",
    "unit_of_measurement": "native_temperature_unit",
    "temperature_unit": "native_temperature_unit",
}


def _unit(hass: HomeAssistant, values: Values) -> UnitOfTemperature:
    return UnitOfTemperature(values.get("native_temperature_unit", hass.config.units.temperature_unit))


class Thermostat(Simulated, ClimateEntity):
    renamed = TEMPERATURES | {"humidity": "target_humidity"}
    defaults = {"hvac_modes": ["off", "heat", "cool"], "fan_modes": ["auto", "low", "high"], "fan_mode": "auto"}
    default_features = (
        ClimateEntityFeature.TARGET_TEMPERATURE | ClimateEntityFeature.TURN_ON | ClimateEntityFeature.TURN_OFF
    )

    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        unit = _unit(hass, values)
        usual, step = (20, 0.5) if unit is UnitOfTemperature.CELSIUS else (68, 1)
        fallback = {
            "native_target_temperature": usual,
            "native_target_temperature_low": usual - 2,
            "native_target_temperature_high": usual + 4,
            "target_temperature_step": step,
        }
        return {key: values.get(key, value) for key, value in fallback.items()} | {
            "native_temperature_unit": unit,
            "hvac_modes": [HVACMode(mode) for mode in values["hvac_modes"]],
            "hvac_mode": HVACMode(state or values.get("hvac_mode", "heat")),
        }

    async def async_set_temperature(self, **kwargs: Any) -> None:
        step = self.target_temperature_step or 1
        values = {field: round(kwargs[key] / step) * step for key, field in SET_POINTS.items() if key in kwargs}
        await self.change(**values, hvac_mode=kwargs.get("hvac_mode", self.hvac_mode))

    async def async_set_hvac_mode(self, hvac_mode: HVACMode) -> None:
        await self.change(hvac_mode=hvac_mode)

    async def async_set_fan_mode(self, fan_mode: str) -> None:
        await self.change(fan_mode=fan_mode)

    async def async_set_preset_mode(self, preset_mode: str) -> None:
        await self.change(preset_mode=preset_mode)

    async def async_set_humidity(self, humidity: int) -> None:
        await self.change(target_humidity=humidity)


class Humidifier(OnOff, HumidifierEntity):
    renamed = {"humidity": "target_humidity"}
    defaults = {"target_humidity": 45, "available_modes": ["normal", "eco"], "mode": "normal"}
    default_features = HumidifierEntityFeature.MODES

    async def async_set_humidity(self, humidity: int) -> None:
        await self.change(target_humidity=humidity)

    async def async_set_mode(self, mode: str) -> None:
        await self.change(mode=mode)


class WaterHeater(Simulated, WaterHeaterEntity):
    renamed = TEMPERATURES
    defaults = {"operation_list": ["eco", "performance", "off"]}
    default_features = (
        WaterHeaterEntityFeature.TARGET_TEMPERATURE
        | WaterHeaterEntityFeature.OPERATION_MODE
        | WaterHeaterEntityFeature.ON_OFF
    )

    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        unit = _unit(hass, values)
        usual = 50 if unit is UnitOfTemperature.CELSIUS else 120
        return {
            "native_temperature_unit": unit,
            "native_target_temperature": values.get("native_target_temperature", usual),
            "current_operation": state or values["operation_list"][0],
        }

    async def async_set_temperature(self, **kwargs: Any) -> None:
        await self.change(native_target_temperature=kwargs["temperature"])

    async def async_set_operation_mode(self, operation_mode: str) -> None:
        await self.change(current_operation=operation_mode)

    async def async_turn_on(self, **kwargs: Any) -> None:
        await self.change(current_operation=next(mode for mode in self.operation_list or [] if mode != "off"))

    async def async_turn_off(self, **kwargs: Any) -> None:
        await self.change(current_operation="off")
