//! Finds the sets under a folder by their format, at any depth. Files of any other kind are passed over.

use std::path::{Path, PathBuf};

use serde_json::{Value, from_str};

use super::{
    case::{Case, Set},
    conversations, datasets, intents, slurp,
};
use crate::{
    error::{Error, Result},
    files,
};

const FIXTURES: &str = "_fixtures.yaml";
const MOST_ENTRIES: usize = 100_000;
const MOST_SENTENCES: usize = 100_000;
const MAX_YAML_BYTES: u64 = 4 << 20;
const MAX_JSONL_BYTES: u64 = 64 << 20;

pub(crate) fn find(dir: &Path) -> Result<Vec<Set>> {
    let mut sets: Vec<Set> = Vec::new();
    for path in files_under(dir)? {
        for (name, cases) in read(&path).map_err(Error::into_usage)? {
            match sets.iter_mut().find(|set| set.name == name) {
                Some(set) => set.cases.extend(cases),
                None => sets.push(Set { name, cases }),
            }
        }
        if sets.iter().map(Set::sentences).sum::<usize>() > MOST_SENTENCES {
            return Err(Error::usage(format!("{} has over 100,000 sentences", dir.display()), "name a folder in it"));
        }
    }
    sets.retain(|set| set.sentences() > 0);
    if sets.is_empty() {
        return Err(Error::usage(
            format!("there are no labelled sentences under {}", dir.display()),
            "name a folder with sets in one of the formats of docs/reference/eval.md",
        ));
    }
    Ok(sets)
}

/// The file's cases, under the names of their sets.
fn read(path: &Path) -> Result<Vec<(String, Vec<Case>)>> {
    let above = |levels| {
        let name = path.ancestors().nth(levels).and_then(Path::file_name);
        name.unwrap_or_default().to_string_lossy().into_owned()
    };
    let (source, fixtures) = (format!("{}/{}", above(1), above(0)), path.with_file_name(FIXTURES));
    let cases = match path.extension().and_then(|extension| extension.to_str()) {
        Some("jsonl") => {
            let lines = files::read_text(path, MAX_JSONL_BYTES)?;
            let beside =
                |name: &str| files::read_text(&path.with_file_name(name), MAX_YAML_BYTES).map_err(|error| error.what);
            let has_key = |key: &str| lines.lines().any(|line| from_str(line).is_ok_and(|v: Value| !v[key].is_null()));
            let sets = match (has_key("say"), has_key("scenario")) {
                (true, _) => {
                    conversations::read(&lines, beside).map(|cases| vec![(source.replace(".jsonl", ""), cases)])
                }
                (_, true) => slurp::read(&lines, &source),
                _ => Ok(Vec::new()),
            };
            return sets.map_err(|why| invalid(path, &why));
        }
        Some("yaml" | "yml") if path == fixtures => return Ok(Vec::new()),
        Some("yaml" | "yml") if fixtures.exists() => datasets::read(&yaml(&fixtures)?, &yaml(path)?, &source),
        Some("yaml" | "yml") if above(1).starts_with("Hass") => intents::read(&above(1), &yaml(path)?, &source),
        _ => return Ok(Vec::new()),
    };
    Ok(vec![(above(2), cases.map_err(|why| invalid(path, &why))?)])
}

fn files_under(dir: &Path) -> Result<Vec<PathBuf>> {
    let unreadable = |path: &Path, cause| Error::file("read", path, &cause).into_usage();
    let mut waiting = vec![dir.canonicalize().map_err(|cause| unreadable(dir, cause))?];
    let (mut files, mut entries) = (Vec::new(), 0);
    while let Some(path) = waiting.pop() {
        if path.is_file() {
            files.push(path);
        } else if path.is_dir() {
            for entry in path.read_dir().map_err(|cause| unreadable(&path, cause))? {
                let entry = entry.map_err(|cause| unreadable(&path, cause))?;
                waiting.extend((!entry.file_name().to_string_lossy().starts_with('.')).then(|| entry.path()));
                entries += 1;
                if entries > MOST_ENTRIES {
                    let what = format!("{} has over 100,000 files", dir.display());
                    return Err(Error::usage(what, "name the folder that holds the sets"));
                }
            }
        }
    }
    files.sort();
    Ok(files)
}

fn yaml(path: &Path) -> Result<Value> {
    // Otherwise a bare `on` or `no` would stop being a word.
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    serde_saphyr::from_str_with_options(&files::read_text(path, MAX_YAML_BYTES)?, options)
        .map_err(|cause| invalid(path, &cause.to_string()))
}

fn invalid(path: &Path, why: &str) -> Error {
    Error::usage(
        format!("cannot use {}: {why}", path.display()),
        "mend it or move it; docs/reference/eval.md has the formats",
    )
}
