//! Times `voice-bridge transcribe` against plain whisper-rs with its default 30-second window: same model file,
//! threads and clips, in one run. A clip is named by its words. Loading and reading files are never timed.
//!
//! `cargo bench --bench transcribe -- [--name=NAME]... CLIP_OR_FOLDER...`, with ffmpeg installed.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;
use whisper_rs::{FullParams, SamplingStrategy, WhisperContext, WhisperState};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const AUDIO: [&str; 5] = ["wav", "flac", "mp3", "ogg", "m4a"];

struct Heard {
    text: String,
    ms: f64,
}

fn main() -> Result<()> {
    let (options, paths): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    // `cargo test --all-targets` runs this too, without `--bench`.
    if paths.is_empty() && !options.iter().any(|option| option == "--bench") {
        return Ok(());
    }
    let names: Vec<_> = options.into_iter().filter(|option| option.starts_with("--name=")).collect();
    let clips = clips(&paths)?;
    let threads = threads()?;
    let model = model()?;
    println!("{} clips, {threads} threads, {}", clips.len(), model.display());

    let ours = ours(&clips, &names, threads)?;
    let plain = plain(&clips, &model, threads)?;
    for ((clip, ours), plain) in clips.iter().zip(&ours).zip(&plain) {
        println!("{}\n  {:>6.0} ms  {}\n  {:>6.0} ms  {}", clip.display(), ours.ms, ours.text, plain.ms, plain.text);
    }
    let ours = summarise("voice-bridge", &clips, &ours);
    let plain = summarise("whisper-rs, default window", &clips, &plain);
    println!("{:.1} times as fast", plain / ours);
    Ok(())
}

fn clips(paths: &[String]) -> Result<Vec<PathBuf>> {
    let mut clips = Vec::new();
    for path in paths.iter().map(PathBuf::from) {
        if path.is_dir() {
            let files = path.read_dir()?.flatten().map(|entry| entry.path());
            clips.extend(
                files.filter(|file| file.extension().is_some_and(|end| AUDIO.iter().any(|known| end == *known))),
            );
        } else {
            clips.push(path);
        }
    }
    clips.sort();
    if clips.is_empty() { Err("name some recordings, or a folder of them, after `--`".into()) } else { Ok(clips) }
}

fn threads() -> Result<usize> {
    let wanted = std::env::var("VOICE_BRIDGE_WHISPER__THREADS").map_or(Ok(4), |threads| threads.parse())?;
    Ok(wanted.min(std::thread::available_parallelism()?.get()))
}

fn bridge() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_voice-bridge"));
    command.arg("--json").stderr(Stdio::inherit());
    command
}

fn lines_of(command: &mut Command) -> Result<Vec<Value>> {
    let output = command.output()?;
    let lines = String::from_utf8(output.stdout)?;
    if !output.status.success() {
        return Err(format!("voice-bridge failed: {lines}").into());
    }
    Ok(lines.lines().map(serde_json::from_str).collect::<serde_json::Result<_>>()?)
}

fn model() -> Result<PathBuf> {
    let models = lines_of(bridge().args(["models", "pull"]))?;
    let whisper = models.iter().find(|model| model["kind"] == "whisper").and_then(|model| model["path"].as_str());
    Ok(whisper.ok_or("`models pull` named no Whisper model")?.into())
}

fn ours(clips: &[PathBuf], names: &[String], threads: usize) -> Result<Vec<Heard>> {
    let mut command = bridge();
    command.env("VOICE_BRIDGE_WHISPER__THREADS", threads.to_string()).arg("transcribe").args(names).args(clips);
    let heard = |line: &Value| {
        Ok(Heard { text: line["text"].as_str().unwrap_or_default().into(), ms: line["ms"].as_f64().ok_or("no time")? })
    };
    lines_of(&mut command)?.iter().map(heard).collect()
}

fn plain(clips: &[PathBuf], model: &Path, threads: usize) -> Result<Vec<Heard>> {
    whisper_rs::install_logging_hooks();
    let mut state = WhisperContext::new_with_params(model, Default::default())?.create_state()?;
    // Warmed up, as the bridge is.
    full(&mut state, &clips[0], threads)?;
    clips.iter().map(|clip| full(&mut state, clip, threads)).collect()
}

fn full(state: &mut WhisperState, clip: &Path, threads: usize) -> Result<Heard> {
    let samples = samples(clip)?;
    let mut parameters = FullParams::new(SamplingStrategy::Greedy { best_of: 1 });
    parameters.set_n_threads(threads as i32);
    parameters.set_language(Some("en"));
    parameters.set_print_progress(false);
    let started = Instant::now();
    state.full(parameters, &samples)?;
    let ms = started.elapsed().as_secs_f64() * 1000.0;
    let text: String = state.as_iter().map(|segment| segment.to_string()).collect();
    Ok(Heard { text: text.trim().into(), ms })
}

fn samples(clip: &Path) -> Result<Vec<f32>> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-i"]).arg(clip).args(["-ac", "1", "-ar", "16000", "-f", "f32le", "-"]);
    let output = ffmpeg.stderr(Stdio::inherit()).output().map_err(|cause| format!("cannot run ffmpeg: {cause}"))?;
    Ok(output.stdout.as_chunks().0.iter().map(|&sample| f32::from_le_bytes(sample)).collect())
}

/// Prints one side's line, and returns its mean time.
fn summarise(side: &str, clips: &[PathBuf], heard: &[Heard]) -> f64 {
    let mut times: Vec<_> = heard.iter().map(|heard| heard.ms).collect();
    times.sort_by(f64::total_cmp);
    let (mean, median) = (times.iter().sum::<f64>() / times.len() as f64, times[times.len() / 2]);
    let is_exact = |(clip, heard): &(&PathBuf, &Heard)| {
        words(&clip.file_stem().unwrap_or_default().to_string_lossy()) == words(&heard.text)
    };
    let exact = clips.iter().zip(heard).filter(is_exact).count();
    println!("{side:<27} mean {mean:>5.0} ms, median {median:>5.0} ms, exact {exact} of {}", clips.len());
    mean
}

/// Ignores letter case, punctuation, spacing, and whether small numbers and "percent" are spelt out.
fn words(text: &str) -> String {
    const NUMBERS: [&str; 11] = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let text = text.to_lowercase().replace('%', " percent");
    let digits = |word: &str| NUMBERS.iter().position(|&n| n == word).map_or(word.into(), |number| number.to_string());
    text.split(|letter: char| !letter.is_alphanumeric()).map(digits).collect()
}
