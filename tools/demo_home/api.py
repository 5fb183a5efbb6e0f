"""A small client for the demo's own Home Assistant, and its onboarding."""

import secrets
from typing import Any

import aiohttp

DEADLINE = aiohttp.ClientTimeout(total=120)


class DemoError(Exception):
    """A failure whose message is fit to show as it is."""


async def post(url: str, token: str | None = None, **body: Any) -> Any:
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with aiohttp.ClientSession(timeout=DEADLINE) as session, session.post(url, headers=headers, **body) as reply:
        if not reply.ok:
            raise DemoError(f"{url} answered {reply.status}: {await reply.text()}")
        return await reply.json()


async def command(url: str, token: str, kind: str, **fields: Any) -> Any:
    """Send one WebSocket command, and return its result."""
    async with aiohttp.ClientSession(timeout=DEADLINE) as session, session.ws_connect(f"{url}/api/websocket") as socket:
        await socket.receive_json(timeout=DEADLINE.total)
        await socket.send_json({"type": "auth", "access_token": token})
        if (await socket.receive_json(timeout=DEADLINE.total))["type"] != "auth_ok":
            raise DemoError(f"{url} refused the demo's token; delete the instance's folder and start again")
        await socket.send_json({"id": 1, "type": kind, **fields})
        reply = await socket.receive_json(timeout=DEADLINE.total)
    if not reply["success"]:
        raise DemoError(reply["error"]["message"])
    return reply["result"]


async def onboard(url: str, piper_port: int) -> dict[str, str]:
    """Create an admin and an ordinary user, add Piper and the simulated devices, and return the variables."""
    password = secrets.token_urlsafe(12)
    client = {"client_id": f"{url}/"}
    owner = {"name": "Demo", "username": "demo", "password": password, "language": "en"}
    created = await post(f"{url}/api/onboarding/users", json=client | owner)
    admin = await _long_lived_token(url, created["auth_code"])

    user = await command(url, admin, "config/auth/create", name="Guest", group_ids=["system-users"])
    guest = {"username": "guest", "password": password}
    await command(url, admin, "config/auth_provider/homeassistant/create", user_id=user["user"]["id"], **guest)
    provider = {"handler": ["homeassistant", None], "redirect_uri": f"{url}/"}
    flow = await post(f"{url}/auth/login_flow", json=client | provider)
    login = await post(f"{url}/auth/login_flow/{flow['flow_id']}", json=client | guest)

    flows = f"{url}/api/config/config_entries/flow"
    flow = await post(flows, admin, json={"handler": "wyoming"})
    added = await post(f"{flows}/{flow['flow_id']}", admin, json={"host": "127.0.0.1", "port": piper_port})
    if added["type"] != "create_entry":
        raise DemoError(f"Home Assistant could not add Piper: {added.get('errors')}")
    await post(flows, admin, json={"handler": "demo_home"})

    return {
        "HA_URL": url,
        "HA_TOKEN": admin,
        "HA_USER_TOKEN": await _long_lived_token(url, login["result"]),
        "HA_DEMO_PASSWORD": password,
    }


async def _long_lived_token(url: str, code: str) -> str:
    grant = await post(
        f"{url}/auth/token", data={"grant_type": "authorization_code", "code": code, "client_id": f"{url}/"}
    )
    request = {"client_name": "voice-bridge", "lifespan": 3650}
    return str(await command(url, grant["access_token"], "auth/long_lived_access_token", **request))
