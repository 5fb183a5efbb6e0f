"""A stand-in for two of Music Assistant's services, on the players that have its attribute `mass_player_type`."""

from homeassistant.components.media_player.const import MediaPlayerState
from homeassistant.core import HomeAssistant, ServiceCall
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import config_validation as cv

from .devices.media import MediaPlayer
from .home import Home


def register(hass: HomeAssistant, home: Home) -> None:
    def players(entity_ids: str | list[str]) -> list[MediaPlayer]:
        devices = [home.devices.get(entity_id) for entity_id in cv.entity_ids(entity_ids)]
        return [own for own in devices if isinstance(own, MediaPlayer) and "mass_player_type" in own.spec.attributes]

    async def play_media(call: ServiceCall) -> None:
        for player in players(call.data["entity_id"]):
            titles = player.titles(call.data["media_id"])
            if not titles:
                raise HomeAssistantError(f"Could not resolve {call.data['media_id']} to playable media item")
            await player.change(
                state=MediaPlayerState.PLAYING,
                media_title=titles[0],
                media_artist=call.data.get("artist"),
                media_content_id=f"library://{titles[0]}",
                media_content_type=call.data.get("media_type", "music"),
            )

    async def transfer_queue(call: ServiceCall) -> None:
        sources = players(call.data["source_player"])
        if not sources:
            raise HomeAssistantError("Source player not available.")
        for player in players(call.data["entity_id"]):
            await player.follow(sources[0])
            await sources[0].change(state=MediaPlayerState.IDLE)

    hass.services.async_register("music_assistant", "play_media", play_media)
    hass.services.async_register("music_assistant", "transfer_queue", transfer_queue)
