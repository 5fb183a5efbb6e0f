"""Media players, and a speech engine that can be made to fail."""

import io
import math
import wave
from array import array
from typing import Any

from homeassistant.components.media_player import MediaPlayerEntity
from homeassistant.components.media_player.browse_media import BrowseMedia, SearchMedia, SearchMediaQuery
from homeassistant.components.media_player.const import (
    MediaClass,
    MediaPlayerEntityFeature,
    MediaPlayerState,
    MediaType,
    RepeatMode,
)
from homeassistant.components.tts import TextToSpeechEntity, TtsAudioType, Voice
from homeassistant.core import HomeAssistant

from .base import Simulated, Values


class MediaPlayer(Simulated, MediaPlayerEntity):
    defaults = {"volume_level": 0.5, "is_volume_muted": False}
    default_features = (
        MediaPlayerEntityFeature.TURN_ON
        | MediaPlayerEntityFeature.TURN_OFF
        | MediaPlayerEntityFeature.PLAY
        | MediaPlayerEntityFeature.PAUSE
        | MediaPlayerEntityFeature.STOP
        | MediaPlayerEntityFeature.NEXT_TRACK
        | MediaPlayerEntityFeature.PREVIOUS_TRACK
        | MediaPlayerEntityFeature.VOLUME_SET
        | MediaPlayerEntityFeature.VOLUME_STEP
        | MediaPlayerEntityFeature.VOLUME_MUTE
        | MediaPlayerEntityFeature.PLAY_MEDIA
        | MediaPlayerEntityFeature.SEARCH_MEDIA
        | MediaPlayerEntityFeature.MEDIA_ANNOUNCE
    )

    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        volume = float(values["volume_level"])
        return {"state": MediaPlayerState(state or "idle"), "volume_level": volume / 100 if volume > 1 else volume}

    def titles(self, query: str) -> list[str]:
        """Search the described library. A player without one has whatever is asked for."""
        return [title for title in self.spec.config.get("library", [query]) if query.casefold() in title.casefold()]

    def others(self, entity_ids: list[str]) -> list["MediaPlayer"]:
        players = [self.platform.entities.get(entity_id) for entity_id in entity_ids]
        return [player for player in players if isinstance(player, MediaPlayer)]

    async def follow(self, other: "MediaPlayer", **values: Any) -> None:
        """Play what the other plays."""
        await self.change(
            state=MediaPlayerState.PLAYING, media_title=other.media_title, media_artist=other.media_artist, **values
        )

    async def async_join_players(self, group_members: list[str]) -> None:
        group = [self.entity_id, *group_members]
        for member in self.others(group_members):
            await member.follow(self, group_members=group)
        await self.change(group_members=group)

    async def async_unjoin_player(self) -> None:
        await self.change(state=MediaPlayerState.IDLE, group_members=[])

    async def async_media_seek(self, position: float) -> None:
        await self.change(media_position=round(position))

    async def async_turn_on(self) -> None:
        await self.change(state=MediaPlayerState.IDLE if self.state is MediaPlayerState.OFF else self.state)

    async def async_turn_off(self) -> None:
        await self.change(state=MediaPlayerState.OFF)

    async def async_media_play(self) -> None:
        await self.change(state=MediaPlayerState.PLAYING)

    async def async_media_pause(self) -> None:
        await self.change(state=MediaPlayerState.PAUSED)

    async def async_media_stop(self) -> None:
        await self.change(state=MediaPlayerState.IDLE)

    async def async_media_next_track(self) -> None:
        await self.change(media_track=(self.media_track or 1) + 1)

    async def async_media_previous_track(self) -> None:
        await self.change(media_track=max(1, (self.media_track or 1) - 1))

    async def async_set_volume_level(self, volume: float) -> None:
        # Integrations truncate to the device's scale, so on one of 100 steps 0.29 becomes 0.28.
        steps = self.spec.steps
        await self.change(volume_level=int(volume * steps) / steps if steps else round(volume, 4))

    async def async_mute_volume(self, mute: bool) -> None:
        await self.change(is_volume_muted=mute)

    async def async_select_source(self, source: str) -> None:
        await self.change(source=source)

    async def async_set_shuffle(self, shuffle: bool) -> None:
        await self.change(shuffle=shuffle)

    async def async_set_repeat(self, repeat: RepeatMode) -> None:
        await self.change(repeat=repeat)

    async def async_play_media(self, media_type: MediaType | str, media_id: str, **kwargs: Any) -> None:
        if kwargs.get("announce") and MediaPlayerEntityFeature.MEDIA_ANNOUNCE in self.supported_features:
            await self.change(last_announcement=media_id)
            return
        await self.change(
            state=MediaPlayerState.PLAYING,
            media_content_type=media_type,
            media_content_id=media_id,
            media_title=media_id.removeprefix("library://"),
            media_artist=None,
        )

    async def async_search_media(self, query: SearchMediaQuery) -> SearchMedia:
        found = [
            BrowseMedia(
                media_class=MediaClass.MUSIC,
                media_content_id=f"library://{title}",
                media_content_type=next(iter(query.media_filter_classes or []), MediaType.MUSIC),
                title=title,
                can_play=True,
                can_expand=False,
            )
            for title in self.titles(query.search_query)
        ]
        return SearchMedia(result=found)


class Speech(Simulated, TextToSpeechEntity):
    """Says everything as a second of one tone. Each language has a voice, named after it."""

    defaults = {"default_language": "en", "supported_languages": ["en"], "supported_options": ["voice"]}

    def async_get_supported_voices(self, language: str) -> list[Voice]:
        return [Voice(f"{language}-tone", "Tone")]

    async def async_get_tts_audio(self, message: str, language: str, options: dict[str, Any]) -> TtsAudioType:
        await self.change()
        self._attr_extra_state_attributes["last_said"] = f"{language} {options.get('voice')}: {message}"
        self.async_write_ha_state()
        rate = 16000
        samples = array("h", (int(8000 * math.sin(math.tau * 600 * index / rate)) for index in range(rate)))
        file = io.BytesIO()
        with wave.open(file, "wb") as output:
            output.setparams((1, 2, rate, 0, "NONE", ""))
            output.writeframes(samples.tobytes())
        return "wav", file.getvalue()
