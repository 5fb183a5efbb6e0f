"""One Home Assistant and its Piper, with everything about them in one folder."""

import asyncio
import json
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import aiohttp

from tools.demo_home import api, configuration
from tools.demo_home.api import DemoError
from tools.demo_home.process import Process
from tools.host import free_port, listens


@dataclass
class Settings:
    port: int
    piper_port: int
    owner: int | None


class Instance:
    def __init__(self, folder: Path, voices: Path, voice: str) -> None:
        self.env_file = folder / "env"
        self._folder = folder
        self._config = folder / "config"
        self._settings_file = folder / "instance.json"
        self._home_assistant = Process(folder, "homeassistant")
        self._piper = Process(folder, "wyoming_piper")
        # Without its random noise Piper says a sentence the same way every time, so tests repeat.
        self._voice = ["--voice", voice, "--data-dir", str(voices), "--noise-scale", "0", "--noise-w-scale", "0"]

    def start(self, port: int | None, owner: int | None, home: dict[str, Any] | None) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._home_assistant.pid():
            self.stop()
            self._choose_ports(port, owner)
        try:
            self._launch()
            if home is not None:
                self.call("load", home)
        except BaseException:
            self.stop()
            raise

    def stop(self) -> None:
        self._home_assistant.stop()
        self._piper.stop()

    def restart(self) -> None:
        self._home_assistant.stop()
        self._launch()

    def call(self, service: str, data: dict[str, Any]) -> None:
        self._command("call_service", domain="demo_home", service=service, service_data=data)

    def _choose_ports(self, port: int | None, owner: int | None) -> None:
        if self.env_file.exists():
            last = self._settings()
            settings = Settings(port or last.port, last.piper_port, owner)
        else:
            # Onboarding that was interrupted cannot be resumed.
            if self._settings_file.exists():
                shutil.rmtree(self._config, ignore_errors=True)
            settings = Settings(port or free_port(), free_port(), owner)
        for taken in filter(listens, (settings.port, settings.piper_port)):
            raise DemoError(f"port {taken} is in use; stop what uses it, or choose another --port or --dir")
        self._settings_file.write_text(json.dumps(asdict(settings)))

    def _launch(self) -> None:
        settings = self._settings()
        url = f"http://127.0.0.1:{settings.port}"
        if not self._home_assistant.pid():
            configuration.write(self._config, settings.port)
        self._piper.start(settings.owner, [*self._voice, "--uri", f"tcp://127.0.0.1:{settings.piper_port}"])
        self._home_assistant.start(settings.owner, ["--config", str(self._config), "--skip-pip"])
        self._piper.wait_until(lambda: listens(settings.piper_port))
        self._home_assistant.wait_until(lambda: asyncio.run(_running(url)))
        variables = self._variables() if self.env_file.exists() else asyncio.run(api.onboard(url, settings.piper_port))
        variables["HA_URL"] = url
        self.env_file.touch(mode=0o600)
        self.env_file.write_text("".join(f"export {name}={value}\n" for name, value in variables.items()))

    def _command(self, kind: str, **fields: Any) -> Any:
        if not self._home_assistant.pid():
            raise DemoError(f"nothing is running in {self._folder}; run `scripts/demo-home start` first")
        variables = self._variables()
        return asyncio.run(api.command(variables["HA_URL"], variables["HA_TOKEN"], kind, **fields))

    def _settings(self) -> Settings:
        if not self._settings_file.exists():
            raise DemoError(f"{self._folder} holds no instance; run `scripts/demo-home start` first")
        return Settings(**json.loads(self._settings_file.read_text()))

    def _variables(self) -> dict[str, str]:
        lines = self.env_file.read_text().splitlines()
        return dict(line.removeprefix("export ").split("=", 1) for line in lines)


async def _running(url: str) -> bool:
    """Whether every integration is set up. This route alone needs no token."""
    try:
        async with aiohttp.request("GET", f"{url}/api/demo_home/running", timeout=api.DEADLINE) as reply:
            return reply.ok
    except aiohttp.ClientError:
        return False
