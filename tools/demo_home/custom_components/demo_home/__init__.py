"""A simulated home, which services replace, break and inspect. docs/internals/demo-home.md describes them."""

import asyncio
from http import HTTPStatus
from typing import Any

from aiohttp import web
from homeassistant.config_entries import ConfigEntry
from homeassistant.const import EVENT_CALL_SERVICE
from homeassistant.core import CoreState, Event, HomeAssistant, ServiceCall, ServiceResponse, SupportsResponse, callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.http import KEY_HASS, HomeAssistantView
from homeassistant.helpers.storage import Store
from homeassistant.helpers.typing import ConfigType

from . import music_assistant, scoring
from .const import DOMAIN, Description
from .home import Home
from .journal import Journal

CONFIG_SCHEMA = cv.empty_config_schema(DOMAIN)


class RunningView(HomeAssistantView):
    """Tells a script that has no token yet when start-up is over."""

    url = "/api/demo_home/running"
    name = "api:demo_home:running"
    requires_auth = False

    async def get(self, request: web.Request) -> web.Response:
        running = request.app[KEY_HASS].state is CoreState.running
        return web.Response(status=HTTPStatus.OK if running else HTTPStatus.SERVICE_UNAVAILABLE)


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    hass.http.register_view(RunningView)
    return True


async def async_setup_entry(hass: HomeAssistant, entry: ConfigEntry) -> bool:
    home = Home(hass, entry)
    store = Store[Description](hass, 1, DOMAIN)
    calls: list[Any] = []
    journal = await hass.async_add_executor_job(Journal, hass, home)

    async def load(call: ServiceCall) -> ServiceResponse:
        journal.clear()
        journal.is_kept = "late_seconds" in call.data
        try:
            ids = await home.replace(dict(call.data))
        except (KeyError, ValueError, TypeError, AttributeError) as error:
            raise ServiceValidationError(f"The description cannot be loaded: {error!r}") from error
        store.async_delay_save(lambda: dict(call.data), 1)
        calls.clear()
        return ids if call.return_response else None

    async def fault(call: ServiceCall) -> None:
        try:
            for entity_id in cv.entity_ids(call.data["entity_id"]):
                home.devices[entity_id].set_fault(call.data["kind"], call.data.get("seconds"))
        except (KeyError, ValueError) as error:
            raise ServiceValidationError(f"Give a simulated entity_id and a kind of fault: {error!r}") from error

    async def list_calls(call: ServiceCall) -> ServiceResponse:
        return {"calls": list(calls)}

    @callback
    def record(event: Event) -> None:
        # Saving states changes nothing in the home.
        if event.data["domain"] != DOMAIN and event.data["service"] != "save_persistent_states":
            service = f"{event.data['domain']}.{event.data['service']}"
            calls.append({"service": service, "data": event.data["service_data"]})

    async def load_late(description: Description) -> None:
        await asyncio.sleep(description["late_seconds"])
        await home.replace(await hass.async_add_executor_job(journal.as_it_was_left, description))

    last = await store.async_load()
    if last and "late_seconds" in last:
        journal.is_kept = True
        entry.async_create_background_task(hass, load_late(last), "late devices")
    elif last:
        await home.replace(last)
    journal.follow()
    hass.bus.async_listen(EVENT_CALL_SERVICE, record)
    hass.services.async_register(DOMAIN, "load", load, supports_response=SupportsResponse.OPTIONAL)
    hass.services.async_register(DOMAIN, "fault", fault)
    hass.services.async_register(DOMAIN, "calls", list_calls, supports_response=SupportsResponse.ONLY)
    music_assistant.register(hass, home)
    scoring.register(hass, home, calls)
    return True
