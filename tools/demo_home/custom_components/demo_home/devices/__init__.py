"""In-memory devices on Home Assistant's real base classes."""

from .base import Simulated
from .climate import Humidifier, Thermostat, WaterHeater
from .controls import Button, Fan, Number, Select, Switch
from .light import Light
from .lists import Calendar, TodoList
from .media import MediaPlayer, Speech
from .openings import AlarmPanel, Cover, Lock, Valve
from .robots import LawnMower, Vacuum
from .satellites import Phone, Satellite
from .sensors import BinarySensor, Person, Sensor, Weather
from .timers import TimerList

SIMULATED: dict[str, type[Simulated]] = {
    "alarm_control_panel": AlarmPanel,
    "assist_satellite": Satellite,
    "binary_sensor": BinarySensor,
    "button": Button,
    "calendar": Calendar,
    "climate": Thermostat,
    "cover": Cover,
    "fan": Fan,
    "humidifier": Humidifier,
    "lawn_mower": LawnMower,
    "light": Light,
    "lock": Lock,
    "media_player": MediaPlayer,
    "notify": Phone,
    "number": Number,
    "person": Person,
    "select": Select,
    "sensor": Sensor,
    "switch": Switch,
    "timer_list": TimerList,
    "todo": TodoList,
    "tts": Speech,
    "vacuum": Vacuum,
    "valve": Valve,
    "water_heater": WaterHeater,
    "weather": Weather,
}
