"""The services with which `voice-bridge eval` looks at the home and puts it back between sentences."""

from datetime import timedelta
from typing import Any

from homeassistant.components.intent.const import TIMER_DATA
from homeassistant.components.intent.timers import TimerManager
from homeassistant.components.todo import TodoListEntity
from homeassistant.core import HomeAssistant, ServiceCall, ServiceResponse, SupportsResponse

from .const import DOMAIN
from .home import Home


def register(hass: HomeAssistant, home: Home, calls: list[Any]) -> None:
    async def snapshot(call: ServiceCall) -> ServiceResponse:
        states = filter(None, map(hass.states.get, home.entity_ids))
        entities: dict[str, Any] = {state.entity_id: {**state.attributes, "state": state.state} for state in states}
        return {"entities": entities, "hidden": _hidden(hass, home, calls)}

    async def restore(call: ServiceCall) -> ServiceResponse:
        for device in home.devices.values():
            # Or the bridge would take it for a device that went back by itself.
            device.async_set_context(call.context)
            device.restore()
        await _replace_timers(hass.data[TIMER_DATA], home.device_ids, call.data.get("timers", []))
        calls.clear()
        return await snapshot(call)

    hass.services.async_register(DOMAIN, "snapshot", snapshot, supports_response=SupportsResponse.ONLY)
    hass.services.async_register(DOMAIN, "restore", restore, supports_response=SupportsResponse.OPTIONAL)


def _hidden(hass: HomeAssistant, home: Home, calls: list[Any]) -> dict[str, Any]:
    """What no state shows: the items of lists, and Assist's timers, delayed commands and announcements."""
    hidden: dict[str, Any] = {}
    for entity_id, device in home.devices.items():
        if isinstance(device, TodoListEntity):
            items = [f"{i.summary}{' (completed)' * (i.status == 'completed')}" for i in device.todo_items or []]
            hidden[f"items of {entity_id}"] = {"state": "; ".join(items)}
    for timer in hass.data[TIMER_DATA].timers.values():
        length = 3600 * (timer.start_hours or 0) + 60 * (timer.start_minutes or 0) + (timer.start_seconds or 0)
        name = "delayed command" if timer.conversation_command else f"timer of {length} s"
        state = timer.conversation_command or ("running" if timer.is_active else "paused")
        hidden[name] = {"state": state, "name": timer.name, "seconds_left": timer.seconds_left}
    for call in calls:
        if call["service"] == "assist_satellite.announce":
            hidden["announcement"] = {"state": call["data"]["message"]}
    return hidden


async def _replace_timers(manager: TimerManager, devices: dict[str, str], timers: list[dict[str, Any]]) -> None:
    for timer_id in list(manager.timers):
        await manager.async_cancel_timer(timer_id)
    # Assist keeps timers only for a device that says it can ring.
    manager.handlers.clear()
    for device_id in devices.values():
        manager.register_handler(device_id, lambda event, timer: None)
    for timer in timers:
        timer_id = manager.start_timer(devices[timer["device"]], None, None, timer["seconds"], "en", timer["name"])
        await manager.async_add_time(timer_id, timedelta(seconds=timer["seconds_left"] - timer["seconds"]))
        if timer["paused"]:
            await manager.async_pause_timer(timer_id)
