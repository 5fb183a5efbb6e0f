"""To-do lists and calendars."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any
from uuid import uuid4

from homeassistant.components.calendar import CalendarEntity, CalendarEvent
from homeassistant.components.calendar.const import CalendarEntityFeature
from homeassistant.components.todo import TodoItem, TodoListEntity
from homeassistant.components.todo.const import TodoItemStatus, TodoListEntityFeature
from homeassistant.core import HomeAssistant
from homeassistant.util import dt as dt_util

from .base import Simulated, Values


class TodoList(Simulated, TodoListEntity):
    default_features = (
        TodoListEntityFeature.CREATE_TODO_ITEM
        | TodoListEntityFeature.UPDATE_TODO_ITEM
        | TodoListEntityFeature.DELETE_TODO_ITEM
    )

    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        return {"todo_items": [_item(item) for item in values.get("todo_items", [])]}

    async def async_create_todo_item(self, item: TodoItem) -> None:
        await self.change(todo_items=[*(self.todo_items or []), replace(item, uid=uuid4().hex)])

    async def async_update_todo_item(self, item: TodoItem) -> None:
        await self.change(todo_items=[item if old.uid == item.uid else old for old in self.todo_items or []])

    async def async_delete_todo_items(self, uids: list[str]) -> None:
        await self.change(todo_items=[item for item in self.todo_items or [] if item.uid not in uids])


class Calendar(Simulated, CalendarEntity):
    default_features = CalendarEntityFeature.CREATE_EVENT

    def initial(self, hass: HomeAssistant, state: str | None, values: Values) -> Values:
        self._events = [_event(event) for event in self.spec.config.get("events", [])]
        return {}

    @property
    def event(self) -> CalendarEvent | None:
        coming = (event for event in self._events if event.end_datetime_local > dt_util.now())
        return min(coming, key=lambda event: event.start_datetime_local, default=None)

    async def async_get_events(
        self, hass: HomeAssistant, start_date: datetime, end_date: datetime
    ) -> list[CalendarEvent]:
        return [
            event
            for event in self._events
            if event.start_datetime_local < end_date and event.end_datetime_local > start_date
        ]

    async def async_create_event(self, **kwargs: Any) -> None:
        await self.change()
        self._events.append(CalendarEvent(kwargs["dtstart"], kwargs["dtend"], kwargs["summary"]))
        self.async_write_ha_state()


def _item(described: str | Values) -> TodoItem:
    fields = {"summary": described} if isinstance(described, str) else described
    return TodoItem(fields["summary"], uuid4().hex, TodoItemStatus(fields.get("status", "needs_action")))


def _event(described: Values) -> CalendarEvent:
    if "in_hours" in described:
        start = dt_util.now().replace(microsecond=0) + timedelta(hours=described["in_hours"])
        return CalendarEvent(start, start + timedelta(hours=1), described["summary"])
    return CalendarEvent(_moment(described["start"]), _moment(described["end"]), described["summary"])


def _moment(text: str) -> date | datetime:
    return dt_util.parse_date(text) or dt_util.as_local(datetime.fromisoformat(text))
