"""What can only be read: sensors, people and the weather."""

from datetime import date, datetime, timedelta
from typing import cast

from homeassistant.components.binary_sensor import BinarySensorEntity
from homeassistant.components.sensor import SensorEntity
from homeassistant.components.weather import Forecast, WeatherEntity
from homeassistant.components.weather.const import WeatherEntityFeature
from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from .base import Simulated, Values


class Sensor(Simulated, SensorEntity):
    renamed = {"unit_of_measurement": "native_unit_of_measurement"}

    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        if state is None or state in ("unknown", "unavailable"):
            return {}
        match values.get("device_class"):
            case "date":
                return {"native_value": date.fromisoformat(state)}
            case "timestamp":
                return {"native_value": dt_util.as_local(datetime.fromisoformat(state))}
        return {"native_value": values.get("native_value", state)}


class BinarySensor(Simulated, BinarySensorEntity):
    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        return {"is_on": state == "on"}


class Person(Simulated):
    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        return {"state": state or "home"}


class Weather(Simulated, WeatherEntity):
    renamed = {
        name: f"native_{name}"
        for name in ("temperature", "temperature_unit", "wind_speed", "wind_speed_unit", "pressure", "pressure_unit")
    }
    default_features = WeatherEntityFeature.FORECAST_DAILY | WeatherEntityFeature.FORECAST_HOURLY

    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        return {
            "condition": state or "sunny",
            "native_temperature": float(values.get("native_temperature", 20)),
            "native_temperature_unit": values.get("native_temperature_unit", hass.config.units.temperature_unit),
        }

    async def async_forecast_daily(self) -> list[Forecast]:
        return self._forecast("daily", dt_util.start_of_local_day() + timedelta(hours=12), timedelta(days=1))

    async def async_forecast_hourly(self) -> list[Forecast]:
        return self._forecast("hourly", dt_util.now().replace(minute=0, second=0, microsecond=0), timedelta(hours=1))

    def _forecast(self, kind: str, start: datetime, step: timedelta) -> list[Forecast]:
        """The described periods. With none described, seven days like the present, and no hours."""
        present = {"condition": self.condition, "temperature": self.native_temperature}
        return [
            cast(Forecast, {"datetime": (start + index * step).isoformat()} | period)
            for index, period in enumerate(self.spec.config.get(kind, [present] * 7 if kind == "daily" else []))
        ]
