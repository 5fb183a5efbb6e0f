//! What a service call does to one simulated device, and what it responds.

use jiff::{Timestamp, ToSpan, ZonedDateTime, civil::DateTime};
use serde_json::{Value, json};

use super::device::Device;
use crate::eval::case::{items, plain};

impl Device {
    pub(super) fn obey(&mut self, service: &str, data: &Value) {
        let number = |key: &str| data[key].as_f64();
        match (self.id.clone().domain(), service) {
            _ if self.state == "unavailable" => {}
            ("light", "turn_on") => self.light_up(data),
            ("fan", "turn_on") => self.spin(self.number("percentage").filter(|speed| *speed > 0.0).unwrap_or(100.0)),
            ("fan", "turn_off" | "set_percentage") => self.spin(number("percentage").unwrap_or(0.0)),
            (_, "open_cover" | "open_valve") => self.move_to(100.0),
            (_, "close_cover" | "close_valve") => self.move_to(0.0),
            (_, "set_cover_position" | "set_valve_position") => self.move_to(number("position").unwrap_or(0.0)),
            (_, "open_cover_tilt") => self.set("current_tilt_position", 100),
            (_, "close_cover_tilt") => self.set("current_tilt_position", 0),
            (_, "set_cover_tilt_position") => self.set("current_tilt_position", data["tilt_position"].clone()),
            ("climate", "turn_on") => {
                let modes = self.list("hvac_modes");
                let usual = ["heat_cool", "heat", "cool"].into_iter().find(|mode| modes.contains(&(*mode).into()));
                self.state = usual.unwrap_or("auto").into();
            }
            ("water_heater", "turn_on") => {
                self.state = self.list("operation_list").iter().find(|mode| *mode != "off").map_or("on".into(), plain);
            }
            ("media_player", "turn_on") if self.state == "off" => self.state = "idle".into(),
            ("media_player", "turn_on") => {}
            (_, "volume_up") => self.step("volume_level", 0.5, 0.1, 0.0..=1.0),
            (_, "volume_down") => self.step("volume_level", 0.5, -0.1, 0.0..=1.0),
            (_, "media_next_track") => self.step("media_track", 1.0, 1.0, 1.0..=f64::MAX),
            (_, "media_previous_track") => self.step("media_track", 1.0, -1.0, 1.0..=f64::MAX),
            ("scene", _) | (_, "press") => self.state = Timestamp::now().to_string(),
            ("script", "turn_on") => self.set("last_triggered", Timestamp::now().to_string()),
            ("todo", _) => {
                let completed = data["status"] == "completed";
                items(&data["item"]).iter().for_each(|item| self.edit_list(service, plain(item), completed));
            }
            (_, "create_event") => self.add_event(data),
            (_, "turn_on") => self.state = "on".into(),
            (_, "turn_off") => self.state = "off".into(),
            _ => self.take(service, data),
        }
    }

    /// Most services only set a state, or the attributes that their data names.
    fn take(&mut self, service: &str, data: &Value) {
        if let Some(state) = self.domain().services.get(service) {
            self.state.clone_from(state);
        }
        for (key, value) in data.as_object().into_iter().flatten() {
            match key.as_str() {
                "entity_id" => {}
                "hvac_mode" | "operation_mode" | "option" | "value" => self.state = plain(value),
                "cleaning_area_id" => self.set("cleaning_areas", value.clone()),
                "seek_position" => self.set("media_position", value.clone()),
                "media_content_id" => {
                    self.set("media_title", value.clone());
                    self.set("media_content_id", value.clone());
                    self.set("media_artist", Value::Null);
                }
                _ => self.set(key, value.clone()),
            }
        }
    }

    fn light_up(&mut self, data: &Value) {
        let level =
            data["brightness"].as_f64().or(data["brightness_pct"].as_f64().map(|percent| percent * 255.0 / 100.0));
        self.state = if level == Some(0.0) { "off" } else { "on" }.into();
        if let Some(level) = level.filter(|level| *level > 0.0) {
            self.set("brightness", level.round_ties_even() as u64);
        }
        let has_whites = self.list("supported_color_modes").contains(&"color_temp".into());
        match data["color_temp_kelvin"].as_f64() {
            Some(kelvin) if has_whites => {
                self.set("color_temp_kelvin", kelvin as u64);
                self.set("color_mode", "color_temp");
            }
            Some(kelvin) => self.light_up(&json!({"rgb_color": crate::plan::colour::of_kelvin(kelvin)})),
            None if data["rgb_color"].is_array() => {
                self.set("rgb_color", data["rgb_color"].clone());
                self.set("color_mode", "hs");
            }
            None => {}
        }
        if let Some(effect) = data.get("effect") {
            self.set("effect", effect.clone());
        }
    }

    /// A fan rounds up to its next speed.
    fn spin(&mut self, percentage: f64) {
        let speeds = (100.0 / self.number("percentage_step").unwrap_or(1.0)).round();
        self.set("percentage", ((percentage * speeds / 100.0).ceil() * 100.0 / speeds) as u64);
        self.state = if percentage > 0.0 { "on" } else { "off" }.into();
    }

    fn step(&mut self, key: &str, default: f64, by: f64, range: std::ops::RangeInclusive<f64>) {
        let stepped = (self.number(key).unwrap_or(default) + by).clamp(*range.start(), *range.end());
        self.set(key, (stepped * 1e4).round() / 1e4);
    }

    fn edit_list(&mut self, service: &str, item: String, completed: bool) {
        match (service, self.items.iter().position(|(own, _)| *own == item)) {
            ("add_item", _) => self.items.push((item, false)),
            ("remove_item", Some(at)) => drop(self.items.remove(at)),
            ("update_item", Some(at)) => self.items[at].1 = completed,
            _ => {}
        }
    }

    /// A player with no library has whatever is asked for.
    pub(super) fn titles(&self, query: &Value) -> Vec<String> {
        let titles = items(self.config.get("library").unwrap_or(query)).iter().map(plain);
        titles.filter(|title| title.to_lowercase().contains(&plain(query).to_lowercase())).collect()
    }

    fn add_event(&mut self, data: &Value) {
        let moment = |date: &str| data.get(date).unwrap_or(&data[format!("{date}_time")]);
        let event = json!({"summary": data["summary"], "start": moment("start_date"), "end": moment("end_date")});
        self.config["events"] = items(&self.config["events"]).iter().cloned().chain([event]).collect();
    }

    /// `None` if the service gives no response.
    pub(super) fn respond(&self, service: &str, data: &Value, now: &ZonedDateTime) -> Option<Value> {
        Some(match service {
            "get_items" => {
                let status = |completed: bool| if completed { "completed" } else { "needs_action" };
                let rows = self.items.iter().map(|(item, done)| json!({"summary": item, "status": status(*done)}));
                json!({"items": rows.collect::<Value>()})
            }
            "search_media" => {
                let kind = data["media_filter_classes"][0].as_str().unwrap_or("music");
                let row = |title| json!({"title": title, "media_content_id": title, "media_content_type": kind});
                json!({"result": self.titles(&data["search_query"]).into_iter().map(row).collect::<Value>()})
            }
            "get_forecasts" => {
                if data["type"] == "hourly" {
                    let hours = items(&self.config["hourly"]).iter().cloned().zip(0_i64..);
                    let timed = |(mut hour, ahead): (Value, i64)| {
                        let at = now.timestamp().checked_add(ahead.hours()).ok()?;
                        hour.as_object_mut()?.insert("datetime".into(), at.to_string().into());
                        Some(hour)
                    };
                    return Some(json!({"forecast": hours.filter_map(timed).collect::<Value>()}));
                }
                let present = vec![json!({"condition": self.state, "temperature": self.number("temperature")}); 7];
                let days = self.config["daily"].as_array().unwrap_or(&present).iter().cloned().zip(0_i64..);
                let dated = |(mut day, ahead): (Value, i64)| {
                    let date = now.date().checked_add(ahead.days()).ok()?;
                    day.as_object_mut()?.insert("datetime".into(), date.to_string().into());
                    Some(day)
                };
                json!({"forecast": days.filter_map(dated).collect::<Value>()})
            }
            "get_events" => {
                let local = |time: &Value| {
                    let civil: DateTime = time.as_str()?.parse().ok()?;
                    Some(civil.to_zoned_datetime(now.time_zone().clone()).ok()?.timestamp())
                };
                let asked = |key: &str| data[key].as_str()?.parse::<Timestamp>().ok();
                let dated = |event: &Value| match event["in_hours"].as_f64() {
                    Some(hours) => {
                        let start = now.datetime().saturating_add(((hours * 60.0) as i64).minutes());
                        let end = start.saturating_add(1.hour());
                        json!({"summary": event["summary"], "start": start.to_string(), "end": end.to_string()})
                    }
                    None => event.clone(),
                };
                let in_range = |event: Value| {
                    let (start, end) = (local(&event["start"])?, local(&event["end"])?);
                    (start < asked("end_date_time")? && end > asked("start_date_time")?).then_some(event)
                };
                json!({"events": items(&self.config["events"]).iter().map(dated).filter_map(in_range).collect::<Value>()})
            }
            _ => return None,
        })
    }
}
