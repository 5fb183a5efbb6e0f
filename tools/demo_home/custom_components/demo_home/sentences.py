"""The user's own sentences: automations, intent scripts and custom_sentences, written where a user writes them."""

import asyncio
import json
import shutil
from pathlib import Path
from typing import Any

from homeassistant.components.conversation.agent_manager import get_agent_manager
from homeassistant.core import HomeAssistant

from .const import Description

NONE: dict[str, Any] = {"automations": [], "intent_scripts": {}, "custom_sentences": {}}


class Sentences:
    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._defined: dict[str, Any] | None = None

    async def replace(self, description: Description) -> None:
        self._set_fault(description.get("recognition"))
        wanted = {key: description.get(key, empty) for key, empty in NONE.items()}
        # A reload makes Home Assistant read each language afresh, which is slow.
        if wanted == self._defined:
            return
        await self._hass.async_add_executor_job(_write, Path(self._hass.config.path()), wanted)
        for domain in ("automation", "intent_script", "conversation"):
            await self._hass.services.async_call(domain, "reload", blocking=True)
        self._defined = wanted

    def _set_fault(self, fault: str | None) -> None:
        """Only recognition without acting is broken, so that a sentence handed over by mistake would still run."""
        agent: Any = get_agent_manager(self._hass).default_agent
        replaced = vars(agent)
        replaced.pop("async_debug_recognize", None)
        recognize = agent.async_debug_recognize

        async def slowly(sentence: object) -> object:
            await asyncio.sleep(2.5)
            return await recognize(sentence)

        if fault is not None:
            replaced["async_debug_recognize"] = {"slow": slowly, "hanging": _hang, "reshaped": _reshape}[fault]


async def _hang(_sentence: object) -> None:
    await asyncio.sleep(600)


async def _reshape(_sentence: object) -> dict[str, Any]:
    return {"matches": [{"source": "trigger"}]}


def _write(folder: Path, wanted: dict[str, Any]) -> None:
    files = {"automations.yaml": wanted["automations"], "intent_scripts.yaml": wanted["intent_scripts"]}
    for language, sentences in wanted["custom_sentences"].items():
        files[f"custom_sentences/{language}/home.yaml"] = {"language": language} | sentences
    shutil.rmtree(folder / "custom_sentences", ignore_errors=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(content, ensure_ascii=False), "utf-8")
