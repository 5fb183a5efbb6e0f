"""What every simulated device shares: its description, and the ways in which it can misbehave."""

import asyncio
from enum import IntFlag, StrEnum
from typing import Any, ClassVar

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.device_registry import DeviceInfo
from homeassistant.helpers.entity import Entity

from ..const import DOMAIN
from ..spec import Spec

type Values = dict[str, Any]


class Fault(StrEnum):
    NONE = "none"
    UNAVAILABLE = "unavailable"
    FAILING = "failing"
    DEAF = "deaf"
    SLOW = "slow"
    LATE = "late"
    POLLED = "polled"
    REVERTING = "reverting"
    JAMMED = "jammed"


DEFAULT_SECONDS = {Fault.SLOW: 3.0, Fault.LATE: 1.0, Fault.POLLED: 14.0, Fault.REVERTING: 3.0, Fault.JAMMED: 0.5}


class Simulated(Entity):
    """Values are named as Home Assistant's `_attr_` fields are, without the prefix."""

    _attr_should_poll = False

    defaults: ClassVar[Values] = {}
    # From a state attribute's name to the field that holds it, where they differ.
    renamed: ClassVar[dict[str, str]] = {}
    default_features: ClassVar[IntFlag | None] = None
    when_jammed: ClassVar[Values] = {}

    def __init__(self, hass: HomeAssistant, spec: Spec) -> None:
        self.spec = spec
        self._attr_name = spec.name
        self._attr_unique_id = spec.object_id if spec.registered else None
        self._attr_device_info = DeviceInfo(identifiers={(DOMAIN, spec.device)}) if spec.device else None
        self._attr_extra_state_attributes = {}
        self._fault = Fault(spec.fault)
        self._seconds = DEFAULT_SECONDS.get(self._fault, 0.0)
        self._timer: asyncio.TimerHandle | None = None
        self._unpolled: Values = {}
        self._overwritten: Values = {}
        values = self.defaults | {self.renamed.get(key, key): value for key, value in spec.attributes.items()}
        if self.default_features is not None:
            values["supported_features"] = _features(self.default_features, values.get("supported_features"))
        self._store(values | self.initial(hass, spec.state, values))

    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        """The values that follow from the described state and attributes."""
        return {}

    @property
    def available(self) -> bool:
        return self._fault is not Fault.UNAVAILABLE and self.spec.state != "unavailable"

    def set_fault(self, kind: str, seconds: float | None) -> None:
        self._fault = Fault(kind)
        self._seconds = DEFAULT_SECONDS.get(self._fault, 0.0) if seconds is None else seconds
        self.async_write_ha_state()

    def restore(self) -> None:
        """Go back to the described state."""
        if self._overwritten:
            extra = self._attr_extra_state_attributes
            self._store(self._overwritten)
            for key in [key for key in self._overwritten if key in extra and extra[key] is None]:
                del extra[key]
            self._report({})
            self._overwritten.clear()

    async def change(self, **values: Any) -> None:
        await self.travel({}, values)

    async def travel(self, on_the_way: Values, arrived: Values) -> None:
        """Obey a command, as far as the fault allows. Every command comes through here."""
        match self._fault:
            case Fault.FAILING:
                raise HomeAssistantError(f"{self.spec.name} did not answer")
            case Fault.DEAF:
                pass
            case Fault.SLOW:
                await asyncio.sleep(self._seconds)
                self._report(arrived)
            case Fault.LATE:
                self._report_after(self._seconds, arrived)
            case Fault.POLLED:
                self._unpolled |= arrived
                self._report_after(self._seconds, self._unpolled)
            case Fault.REVERTING:
                before = {key: getattr(self, f"_attr_{key}", None) for key in arrived}
                self._report(arrived)
                self._report_after(self._seconds, before)
            case Fault.JAMMED:
                self._report(on_the_way)
                self._report_after(self._seconds, dict.fromkeys(on_the_way, False) | self.when_jammed)
            case _ if on_the_way and self.spec.travel_seconds:
                self._report(on_the_way)
                self._report_after(self.spec.travel_seconds, dict.fromkeys(on_the_way, False) | arrived)
            case _:
                self._report(dict.fromkeys(on_the_way, False) | arrived)

    async def async_update(self) -> None:
        self._store(self._unpolled)
        self._unpolled.clear()

    async def async_will_remove_from_hass(self) -> None:
        self._cancel_timer()
        await super().async_will_remove_from_hass()

    def _store(self, values: Values) -> None:
        for key, value in values.items():
            if hasattr(type(self), key):
                setattr(self, f"_attr_{key}", value)
            else:
                self._attr_extra_state_attributes[key] = value

    def _report(self, values: Values) -> None:
        self._cancel_timer()
        for key in values:
            self._overwritten.setdefault(key, getattr(self, f"_attr_{key}", self._attr_extra_state_attributes.get(key)))
        self._store(values)
        self.async_write_ha_state()

    def _report_after(self, seconds: float, values: Values) -> None:
        self._cancel_timer()
        self._timer = self.hass.loop.call_later(seconds, self._report, values)

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()


class OnOff(Simulated):
    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        return {"is_on": state == "on"}

    async def async_turn_on(self, **kwargs: Any) -> None:
        await self.change(is_on=True)

    async def async_turn_off(self, **kwargs: Any) -> None:
        await self.change(is_on=False)


def _features(default: IntFlag, described: int | list[str | int] | None) -> IntFlag:
    flags = type(default)
    if described is None:
        return default
    if isinstance(described, int):
        return flags(described)
    return flags(sum({flags[member] if isinstance(member, str) else member for member in described}))
