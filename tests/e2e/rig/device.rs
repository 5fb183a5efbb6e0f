//! An entry of the real ESPHome integration, added as its owner would.

use serde_json::{Value, json};

use super::{Home, pipeline::rest};

pub struct Device<'a> {
    home: &'a Home,
    entry: String,
}

impl<'a> Device<'a> {
    /// The error is the form that Home Assistant shows again.
    pub fn add(home: &'a Home, port: u16, key: &str) -> Result<Self, Value> {
        let flow = rest(home, "POST", "flow", json!({"handler": "esphome"}));
        let step = format!("flow/{}", flow["flow_id"].as_str().unwrap());
        let asked = rest(home, "POST", &step, json!({"host": "127.0.0.1", "port": port}));
        assert_eq!(asked["step_id"], "encryption_key", "{asked}");
        let added = rest(home, "POST", &step, json!({"noise_psk": key}));
        let Some(entry) = added["result"]["entry_id"].as_str() else {
            rest(home, "DELETE", &step, json!({}));
            return Err(added);
        };
        Ok(Self { home, entry: entry.into() })
    }
}

impl Drop for Device<'_> {
    fn drop(&mut self) {
        rest(self.home, "DELETE", &format!("entry/{}", self.entry), json!({}));
    }
}
