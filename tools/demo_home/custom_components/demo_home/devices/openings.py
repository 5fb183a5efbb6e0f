"""What opens and secures a home: covers, valves, locks and alarm panels."""

from typing import Any

from homeassistant.components.alarm_control_panel import AlarmControlPanelEntity
from homeassistant.components.alarm_control_panel.const import (
    AlarmControlPanelEntityFeature,
    AlarmControlPanelState,
    CodeFormat,
)
from homeassistant.components.cover import CoverEntity, CoverEntityFeature
from homeassistant.components.lock import LockEntity, LockEntityFeature
from homeassistant.components.valve import ValveEntity, ValveEntityFeature
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import ServiceValidationError

from .base import Simulated, Values


class Travelling(Simulated):
    """A cover or valve. It reports a position only if it can be sent to one, or was described with one."""

    position_field: str
    _reports_position = False

    def start_at(self, state: str | None, values: Values, settable: bool) -> Values:
        described = values.get(self.position_field)
        self._reports_position = settable or described is not None
        position = int(described or 0)
        if state in ("closed", "off"):
            position = 0
        elif state in ("open", "on"):
            position = position or 100
        return self._at(position)

    async def move_to(self, position: int) -> None:
        now = getattr(self, self.position_field)
        if now is None:
            now = 0 if self.state == "closed" else 100
        on_the_way = {"is_opening": position > now, "is_closing": position < now}
        await self.travel(on_the_way, self._at(position))

    async def halt(self) -> None:
        await self.change(is_opening=False, is_closing=False)

    def _at(self, position: int) -> Values:
        return {"is_closed": position == 0, self.position_field: position if self._reports_position else None}


class Cover(Travelling, CoverEntity):
    position_field = "current_cover_position"
    renamed = {"current_position": position_field, "current_tilt_position": "current_cover_tilt_position"}
    default_features = CoverEntityFeature.OPEN | CoverEntityFeature.CLOSE | CoverEntityFeature.STOP

    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        return self.start_at(state, values, CoverEntityFeature.SET_POSITION in values["supported_features"])

    async def async_open_cover(self, **kwargs: Any) -> None:
        await self.move_to(100)

    async def async_close_cover(self, **kwargs: Any) -> None:
        await self.move_to(0)

    async def async_set_cover_position(self, **kwargs: Any) -> None:
        await self.move_to(kwargs["position"])

    async def async_stop_cover(self, **kwargs: Any) -> None:
        await self.halt()

    async def async_open_cover_tilt(self, **kwargs: Any) -> None:
        await self.change(current_cover_tilt_position=100)

    async def async_close_cover_tilt(self, **kwargs: Any) -> None:
        await self.change(current_cover_tilt_position=0)

    async def async_set_cover_tilt_position(self, **kwargs: Any) -> None:
        await self.change(current_cover_tilt_position=kwargs["tilt_position"])


class Valve(Travelling, ValveEntity):
    position_field = "current_valve_position"
    renamed = {"current_position": position_field}
    default_features = ValveEntityFeature.OPEN | ValveEntityFeature.CLOSE

    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        start = self.start_at(state, values, ValveEntityFeature.SET_POSITION in values["supported_features"])
        return start | {"reports_position": self._reports_position}

    async def async_open_valve(self) -> None:
        await self.move_to(100)

    async def async_close_valve(self) -> None:
        await self.move_to(0)

    async def async_set_valve_position(self, position: int) -> None:
        await self.move_to(position)

    async def async_stop_valve(self) -> None:
        await self.halt()


class Lock(Simulated, LockEntity):
    default_features = LockEntityFeature(0)
    when_jammed = {"is_jammed": True}

    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        return {"is_locked": state in (None, "locked"), "is_jammed": state == "jammed", "is_open": state == "open"}

    async def async_lock(self, **kwargs: Any) -> None:
        await self.travel({"is_locking": True}, {"is_locked": True, "is_open": False, "is_jammed": False})

    async def async_unlock(self, **kwargs: Any) -> None:
        await self.travel({"is_unlocking": True}, {"is_locked": False, "is_open": False, "is_jammed": False})

    async def async_open(self, **kwargs: Any) -> None:
        await self.travel({"is_opening": True}, {"is_locked": False, "is_open": True, "is_jammed": False})


class AlarmPanel(Simulated, AlarmControlPanelEntity):
    default_features = (
        AlarmControlPanelEntityFeature.ARM_HOME
        | AlarmControlPanelEntityFeature.ARM_AWAY
        | AlarmControlPanelEntityFeature.ARM_NIGHT
    )

    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        return {
            "alarm_state": AlarmControlPanelState(state or "disarmed"),
            "code_format": CodeFormat.NUMBER if "code" in self.spec.config else None,
            "code_arm_required": values.get("code_arm_required", False),
        }

    async def async_alarm_disarm(self, code: str | None = None) -> None:
        if code != self.spec.config.get("code", code):
            raise ServiceValidationError("Invalid alarm code")
        await self.change(alarm_state=AlarmControlPanelState.DISARMED)

    async def async_alarm_arm_home(self, code: str | None = None) -> None:
        await self.change(alarm_state=AlarmControlPanelState.ARMED_HOME)

    async def async_alarm_arm_away(self, code: str | None = None) -> None:
        await self.change(alarm_state=AlarmControlPanelState.ARMED_AWAY)

    async def async_alarm_arm_night(self, code: str | None = None) -> None:
        await self.change(alarm_state=AlarmControlPanelState.ARMED_NIGHT)

    async def async_alarm_arm_vacation(self, code: str | None = None) -> None:
        await self.change(alarm_state=AlarmControlPanelState.ARMED_VACATION)
