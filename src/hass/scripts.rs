//! Reads what each script says about itself, and runs one for its result.
//! A selector that is not known here takes no value at all.

use std::{collections::BTreeMap, time::Duration};

use serde_json::Value;

use super::{Client, Fault, Socket, steps::texts};
use crate::{
    home::{EntityId, Field, Script, Takes},
    plan::Call,
};

/// `rows` are the entity registry's, whose unique id is the name of a script's service.
pub(super) async fn read(socket: &Socket, rows: &[Value]) -> Result<BTreeMap<EntityId, Script>, Fault> {
    let scripts: Vec<_> = rows.iter().filter(|row| row["platform"] == "script").collect();
    let services = if scripts.is_empty() { Value::Null } else { socket.ask("get_services").await? };
    let script = |row: &Value| {
        let service = row["unique_id"].as_str()?;
        let about = services["script"].get(service)?;
        let fields = about["fields"].as_object().into_iter().flatten();
        let script = Script {
            service: service.into(),
            description: about["description"].as_str().unwrap_or_default().into(),
            fields: fields.map(|(key, about)| (key.clone(), field(about))).collect(),
        };
        Some((row["entity_id"].as_str()?.into(), script))
    };
    Ok(scripts.into_iter().filter_map(script).collect())
}

fn field(about: &Value) -> Field {
    let selector = about["selector"].as_object().and_then(|selector| selector.iter().next());
    Field {
        description: about["description"].as_str().or(about["name"].as_str()).unwrap_or_default().into(),
        required: about["required"] == true,
        multiple: selector.is_some_and(|(_, options)| options["multiple"] == true),
        takes: selector.map_or(Takes::Anything, |(kind, options)| takes(kind, options)),
    }
}

fn takes(selector: &str, options: &Value) -> Takes {
    let list = |key: &str| options[key].as_array().into_iter().flatten();
    match selector {
        "text" => Takes::Text,
        "boolean" => Takes::Boolean,
        "number" => Takes::Number { min: options["min"].as_f64(), max: options["max"].as_f64() },
        "date" => Takes::Date,
        "time" => Takes::Time,
        "select" => {
            let choices = list("options").filter_map(|option| option.as_str().or(option["value"].as_str()));
            Takes::Choice(choices.map(str::to_owned).collect())
        }
        "entity" => {
            let filters = list("filter").chain([&options["filter"], options]);
            Takes::Entity(filters.flat_map(|filter| texts(&filter["domain"])).map(str::to_owned).collect())
        }
        _ => Takes::Nothing,
    }
}

impl Client {
    /// Runs the call's one script to its end, and gives what it returns.
    pub(crate) async fn script_result(&self, call: &Call, wait: Duration) -> Result<Value, Fault> {
        let service = call.entities.first().and_then(|id| Some(self.home().layout.scripts.get(id)?.service.clone()));
        let service = service.ok_or_else(|| Fault::NotSent("the script is gone".into()))?;
        self.call_service("script", &service, call.data.clone(), true, wait).await
    }
}
