//! The last synced copy of the registries, which decides names and areas when only REST works.
//! It is never used for another Home Assistant than the one that it came from.

use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;

use super::{Shared, rest::MAX_BYTES};
use crate::{files, home::Layout};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<L> {
    version: u32,
    /// The address may differ between a direct link and a proxy, but a token belongs to one Home Assistant.
    token_hash: String,
    url: String,
    /// Whether that token is an admin's. Finding out over REST costs a refusal, which counts towards a ban.
    admin: bool,
    layout: L,
}

fn token_hash(shared: &Shared) -> String {
    use secrecy::ExposeSecret;
    use sha2::Digest;
    sha2::Sha256::digest(shared.rest.token.expose_secret()).iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}

pub(super) async fn save(shared: &Shared) {
    let Some(path) = shared.copy.clone() else { return };
    let (token_hash, url) = (token_hash(shared), shared.rest.base.clone());
    let mut layout = shared.home.borrow().layout.clone();
    layout.teach(Vec::new());
    layout.contents.retain(|id, _| !id.is_sentence());
    let Ok(bytes) =
        serde_json::to_vec(&Stored { version: VERSION, token_hash, url, admin: shared.rest.may_be_admin(), layout })
    else {
        return;
    };
    // An SD card is spared a write that would change nothing.
    let write = move || match files::read(&path, MAX_BYTES as u64) {
        Ok(old) if old == bytes => Ok(()),
        _ => files::replace(&path, &bytes),
    };
    if let Ok(Err(error)) = spawn_blocking(write).await {
        tracing::warn!("{error}");
    }
}

pub(super) async fn load(shared: &Shared) -> Option<Layout> {
    let path = shared.copy.clone()?;
    let bytes = spawn_blocking(move || files::read(&path, MAX_BYTES as u64)).await.ok()?.ok()?;
    let mut stored: Stored<Layout> = serde_json::from_slice(&bytes)
        .inspect_err(|_| tracing::warn!("the last synced copy of the home is damaged; connect once over WebSocket"))
        .ok()?;
    if stored.token_hash == token_hash(shared) {
        shared.rest.set_admin(stored.admin);
    }
    let read: Vec<_> = stored.layout.contents.keys().cloned().collect();
    read.iter().for_each(|id| stored.layout.doubt(id));
    (stored.version <= VERSION && (stored.url == shared.rest.base || stored.token_hash == token_hash(shared)))
        .then_some(stored.layout)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_opens() {
        let text = r#"{"version":1,"token_hash":"00","url":"http://ha:8123","admin":false,"layout":{
            "floors":{"up":{"name":"Up","aliases":[],"level":1}},
            "areas":{"den":{"name":"Den","aliases":["snug"],"floor_id":"up","temperature_entity_id":null,"humidity_entity_id":null}},
            "entries":{"switch.a":{"aliases":["x"],"area":"den","device":"d","exposed":true,"wrapped_as":"cover.a"}},
            "contents":{"script.s":[{"service":"lock.unlock","entity":null}]}}}"#;
        let stored: Stored<Layout> = serde_json::from_str(text).unwrap();
        assert_eq!(serde_json::to_value(stored).unwrap(), text.parse::<serde_json::Value>().unwrap());
    }
}
