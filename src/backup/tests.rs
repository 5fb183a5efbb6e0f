use std::io::{Cursor, Read, Write};

use serde_json::{Value, json};
use tempfile::TempDir;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::*;
use crate::home::Teaches;

const SETTINGS: &str = "[home_assistant]\nurl = 'ha.local'\ntoken = 'file-secret'";

async fn bridge(name: &str) -> (Store, TempDir) {
    let dir = tempfile::tempdir().unwrap();
    let store = Store::new(Ok(dir.path().into()));
    store.add_lesson(name.into(), Teaches::Means("a".into()), None).await.unwrap();
    let console =
        json!({"wake.word": name, "home_assistant.url": name, "home_assistant.token": format!("{name}-secret")});
    store.remember("settings.json", &console).await.unwrap();
    std::fs::write(dir.path().join("api-token"), format!("{name}-secret")).unwrap();
    (store, dir)
}

fn entries(backup: &[u8]) -> Vec<(String, String)> {
    let mut zip = ZipArchive::new(Cursor::new(backup)).unwrap();
    let names: Vec<_> = zip.file_names().map(|name| name.unwrap().into_owned()).collect();
    let read = |name: String| {
        let mut text = String::new();
        zip.by_name(&name).unwrap().read_to_string(&mut text).unwrap();
        (name, text)
    };
    names.into_iter().map(read).collect()
}

/// The same backup, with sound checksums, after a change to one entry.
fn edited(backup: &[u8], entry: &str, edit: impl Fn(String) -> String) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries(backup) {
        zip.start_file(&name, SimpleFileOptions::default()).unwrap();
        zip.write_all(if name == entry { edit(text) } else { text }.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[tokio::test]
async fn secrets_go_along_only_if_asked_for_and_those_that_stay_keep_their_address() {
    let ((old, _dir), (new, dir)) = (bridge("old").await, bridge("new").await);
    let restore = async |with_secrets| {
        let bytes = make(&old, Some(SETTINGS.into()), with_secrets).await.unwrap();
        let secrets = entries(&bytes).into_iter().filter(|(_, text)| text.contains("-secret")).count();
        let restarts = Backup::read(bytes).await.unwrap().restore(&new, false).await.unwrap().restarts;
        let token = std::fs::read_to_string(dir.path().join("api-token")).unwrap();
        let console: Value = new.recall("settings.json");
        let set =
            ["wake.word", "home_assistant.url", "home_assistant.token"].map(|name| console[name].as_str().unwrap());
        format!("{secrets} {restarts} {token} {}", set.join(" "))
    };
    assert_eq!(restore(false).await, "0 true new-secret old new new-secret");
    assert_eq!(restore(false).await, "0 false new-secret old new new-secret");
    assert_eq!(restore(true).await, "3 true old-secret old old old-secret");
}

#[tokio::test]
async fn later_changes_go_but_this_machines_devices_stay_and_a_running_bridge_cannot_overwrite_the_rooms() {
    let ((old, _old_dir), (new, _new_dir)) = (bridge("old").await, bridge("new").await);
    old.remember("settings.json", &json!({"audio.input": "old", "whisper.model": "huge"})).await.unwrap();
    old.remember("volumes.json", &json!({"den": 20})).await.unwrap();
    new.remember("settings.json", &json!({"audio.input": "new", "wake.word": "alexa"})).await.unwrap();
    new.remember("adjustments.json", &json!({"den": {"muted": true}})).await.unwrap();
    Backup::read(make(&old, None, false).await.unwrap()).await.unwrap().restore(&new, false).await.unwrap();
    new.remember("volumes.json", &json!({"den": 90})).await.unwrap();
    take_on_rooms(&new);
    let files = ["settings.json", "volumes.json", "adjustments.json"].map(|name| new.recall::<Value>(name));
    assert_eq!(files, [json!({"audio.input": "new"}), json!({"den": 20}), json!({})]);
}

#[tokio::test]
async fn a_room_that_has_become_a_device_since_keeps_its_id_unless_its_port_is_taken() {
    let ((old, _old_dir), (new, _new_dir)) = (bridge("old").await, bridge("new").await);
    let [local, den, hall, attic] = [0, 1, 1, 2].map(|place| json!({"place": place}));
    old.remember("devices.json", &json!({"local": local, "den": den})).await.unwrap();
    new.remember("devices.json", &json!({"hall": hall, "attic": attic})).await.unwrap();
    Backup::read(make(&old, None, false).await.unwrap()).await.unwrap().restore(&new, false).await.unwrap();
    take_on_rooms(&new);
    assert_eq!(new.recall::<Value>("devices.json"), json!({"local": local, "den": den, "attic": attic}));
}

#[tokio::test]
async fn a_backup_that_is_cut_short_altered_too_large_or_newer_is_refused() {
    let (store, _dir) = bridge("old").await;
    let good = make(&store, None, true).await.unwrap();
    let refused = |bytes: &[u8], why: &str| {
        let what = archive::unpack(bytes).err().map(|error| error.what).unwrap_or_default();
        assert!(what.contains(why), "{why}: {what}");
    };
    refused(b"", "not a backup");
    refused(&good[..good.len() - 30], "not a backup");
    refused(&vec![0; MAX_BYTES + 1], "too large");
    refused(&edited(&good, "backup.json", |text| text.replace("\"format\":1", "\"format\":2")), "newer");
    refused(&edited(&good, "backup.json", |text| text.replace("\"schema\":", "\"schema\":9")), "newer");
    refused(&edited(&good, "settings.json", |_| "{".into()), "damaged");
    refused(&edited(&good, "settings.json", |text| text + &" ".repeat(1 << 20)), "damaged");
    refused(&edited(&good, "api-token", |_| "\n".into()), "damaged");

    // Some bytes, such as an entry's date, mean nothing.
    let whole = archive::unpack(&good).unwrap().files;
    for at in (0..good.len()).step_by(3) {
        let mut flipped = good.clone();
        flipped[at] ^= 4;
        if let Ok(backup) = archive::unpack(&flipped) {
            assert!(backup.files == whole, "byte {at}");
            assert_eq!(backup.restore(&store, true).await.unwrap().tally, Tally { lessons: 1, ..Tally::default() });
        }
    }
}
