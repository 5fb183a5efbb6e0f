"""A satellite's own timers, kept as ESPHome's are."""

from homeassistant.components.timer_list import InMemoryTimerListEntity
from homeassistant.core import HomeAssistant

from ..spec import Spec
from .base import Simulated


class TimerList(Simulated, InMemoryTimerListEntity):
    def __init__(self, hass: HomeAssistant, spec: Spec) -> None:
        InMemoryTimerListEntity.__init__(self)
        Simulated.__init__(self, hass, spec)
