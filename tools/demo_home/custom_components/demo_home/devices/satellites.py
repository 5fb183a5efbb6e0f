"""Home Assistant's own voice devices. Each shows the last thing that it was given to say."""

from homeassistant.components.assist_pipeline import PipelineEvent
from homeassistant.components.assist_satellite import (
    AssistSatelliteAnnouncement,
    AssistSatelliteConfiguration,
    AssistSatelliteEntity,
    AssistSatelliteEntityFeature,
)
from homeassistant.components.notify import NotifyEntity

from .base import Simulated


class Satellite(Simulated, AssistSatelliteEntity):
    default_features = AssistSatelliteEntityFeature.ANNOUNCE

    async def async_announce(self, announcement: AssistSatelliteAnnouncement) -> None:
        await self.change(said=announcement.message, source=announcement.original_media_id)

    def async_get_configuration(self) -> AssistSatelliteConfiguration:
        return AssistSatelliteConfiguration(available_wake_words=[], active_wake_words=[], max_active_wake_words=0)

    async def async_set_configuration(self, config: AssistSatelliteConfiguration) -> None:
        pass

    def on_pipeline_event(self, event: PipelineEvent) -> None:
        pass


class Phone(Simulated, NotifyEntity):
    async def async_send_message(self, message: str, title: str | None = None) -> None:
        await self.change(said=message)
