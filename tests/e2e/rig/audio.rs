//! Synthetic speech, and a private sound server with a microphone to speak into and a speaker to listen to.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    os::unix::net::UnixStream,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use tempfile::TempDir;

use super::{Process, script, wait_until};

const RATE: usize = 16_000;
/// The speaker is judged in windows of 40 ms.
const WINDOW: usize = RATE / 25;
/// Spelt "Okay Nabu.", Piper's last syllable swells as a new word does, and now and then goes with the command.
pub const WAKE_WORD: &str = "Okay, Naboo.";

/// A WAV file of Piper saying this, kept between runs.
pub fn speech(text: &str) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let file = folder.join(format!("speech-{:x}.wav", hasher.finish()));
    if !file.exists() {
        let part = tempfile::NamedTempFile::new_in(folder).unwrap();
        Process::run(script("demo-home").args(["say", text]).arg(part.path()));
        part.persist(&file).unwrap();
    }
    file
}

/// Says the wake word and a command into each microphone at the same time, at that many decibels.
pub fn together(commands: &[(&SoundCard, &str, i32)]) {
    for (card, text, decibels) in commands {
        let graph = format!("concat=v=0:a=1,adelay=1s,volume={decibels}dB");
        let mut mix = Command::new("ffmpeg");
        mix.arg("-y").arg("-i").arg(speech(WAKE_WORD)).arg("-i").arg(speech(text));
        Process::run(mix.args(["-v", "error", "-filter_complex", &graph]).arg(card.path("together.wav")));
        card.wait_for_listener();
    }
    let play = |card: &SoundCard| {
        Process::start(card.client("paplay").arg("--device=microphone").arg(card.path("together.wav")))
    };
    let players: Vec<_> = commands.iter().map(|(card, ..)| play(card)).collect();
    players.into_iter().for_each(|player| drop(player.finish()));
}

pub struct SoundCard {
    /// The recorder of the speaker, and the server.
    processes: Vec<Process>,
    folder: TempDir,
}

impl SoundCard {
    pub fn new() -> Self {
        let mut card = Self { processes: Vec::new(), folder: tempfile::tempdir().unwrap() };
        card.start();
        card
    }

    pub fn start(&mut self) {
        let server = Process::start(script("virtual-audio").arg(self.folder.path()));
        wait_until("PulseAudio listens", || UnixStream::connect(self.path("socket")).is_ok());
        let mut record = self.client("parec");
        record.args(["--device=speaker.monitor", "--raw", "--format=s16le", "--channels=1", "--latency-msec=50"]);
        let recorder = Process::start(record.arg(format!("--rate={RATE}")).arg(self.path("speaker.raw")));
        self.processes = vec![recorder, server];
    }

    pub fn stop(&mut self) {
        self.processes.clear();
    }

    /// From now on the microphone hears the speaker at its full level.
    pub fn echo(&self) {
        let route = ["source=speaker.monitor", "sink=microphone", "latency_msec=100"];
        Process::run(self.client("pactl").args(["load-module", "module-loopback"]).args(route));
    }

    pub fn server(&self) -> String {
        format!("unix:{}", self.path("socket").display())
    }

    pub fn alsa_config(&self) -> PathBuf {
        self.path("asound.conf")
    }

    /// Says the wake word and then the command into the microphone.
    pub fn command(&self, text: &str) {
        self.say(&[WAKE_WORD, text]);
    }

    /// The same, with so many milliseconds of silence between the command's two parts.
    pub fn command_with_pause(&self, parts: [&str; 2], pause: usize) {
        let [first, rest] = parts.map(|part| audible(&speech(part)));
        std::fs::write(self.path("paused.wav"), wav(&[first, vec![0; pause * RATE / 1000], rest].concat())).unwrap();
        self.play(vec![speech(WAKE_WORD), self.path("paused.wav")]);
    }

    /// Says these one straight after another, once something is listening.
    pub fn say(&self, sentences: &[&str]) {
        self.play(sentences.iter().map(|sentence| speech(sentence)).collect());
    }

    fn wait_for_listener(&self) {
        let listeners = || self.client("pactl").args(["list", "short", "source-outputs"]).output().unwrap().stdout;
        // The recorder of the speaker is one of the two.
        wait_until("the microphone is open", || String::from_utf8_lossy(&listeners()).lines().count() >= 2);
    }

    fn play(&self, files: Vec<PathBuf>) {
        self.wait_for_listener();
        // A second of silence, which the wake word model needs before it can fire.
        std::thread::sleep(Duration::from_secs(1));
        files.iter().for_each(|file| self.play_now(file));
    }

    /// Plays a file into the microphone, whether or not anything listens.
    pub fn play_now(&self, file: &Path) {
        Process::run(self.client("paplay").arg("--device=microphone").arg(file));
    }

    /// Waits until the speaker has said more than a chime, and fallen silent.
    pub fn spoken_reply(&self) {
        wait_until("a reply has been spoken", || {
            self.has_spoken() && !self.speaker().chunks(WINDOW).rev().take(25).any(is_loud)
        });
    }

    /// Waits for a reply, and tells whether it has the very waveform of Piper saying this.
    /// Whisper would be a judge that errs. It goes piece by piece, since a busy machine leaves gaps in the sound.
    pub fn said(&self, text: &str) -> bool {
        self.spoken_reply();
        let expected = audible(&speech(text));
        let mut heard = self.speaker();
        heard.dedup_by(|next, sample| *next == 0 && *sample == 0);
        let is_voiced = |piece: &&[i16]| piece.chunks(WINDOW / 2).all(|part| part.iter().any(|&sample| sample > 3_000));
        let pieces: Vec<_> = expected.chunks_exact(2 * WINDOW).filter(is_voiced).collect();
        let is_heard = |piece: &[i16]| heard.windows(piece.len()).any(|part| likeness(piece, part) > 0.85);
        let found = pieces.iter().filter(|piece| is_heard(piece)).count();
        println!("{found} of {} pieces of {text:?} were played", pieces.len());
        2 * found > pieces.len()
    }

    /// Whether the speaker has said more than a chime.
    pub fn has_spoken(&self) -> bool {
        self.speaker().chunks(WINDOW).filter(|window| is_loud(window)).count() >= 22
    }

    pub fn seconds_of_sound(&self) -> f32 {
        (self.speaker().chunks(WINDOW).filter(|window| is_loud(window)).count() * WINDOW) as f32 / RATE as f32
    }

    /// Whether the speaker has played a pure note of this pitch.
    pub fn played(&self, hertz: f32) -> bool {
        self.speaker().windows(WINDOW).step_by(WINDOW / 4).any(|window| is_loud(window) && purity(window, hertz) > 0.8)
    }

    fn speaker(&self) -> Vec<i16> {
        let bytes = std::fs::read(self.path("speaker.raw")).unwrap_or_default();
        bytes.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect()
    }

    fn client(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("PULSE_SERVER", self.server()).env("HOME", self.folder.path());
        command
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

/// A microphone like a real card's: no sound server, and nothing but 48 kHz stereo. Once it is opened, each channel
/// says the wake word and a command of its own.
pub struct StereoMicrophone(TempDir);

impl StereoMicrophone {
    pub fn saying(commands: [&str; 2]) -> Self {
        let microphone = Self(tempfile::tempdir().unwrap());
        let [plugin, sound] = ["card.so", "sound.raw"].map(|name| microphone.0.path().join(name));
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/rig/stereo_card.c");
        Process::run(Command::new("cc").args(["-shared", "-fPIC", "-DPIC", source, "-lasound", "-o"]).arg(&plugin));

        let mut mix = Command::new("ffmpeg");
        for text in [WAKE_WORD, commands[0], WAKE_WORD, commands[1]] {
            mix.arg("-i").arg(speech(text));
        }
        // The delay is the second of silence that the wake word model needs.
        let graph =
            "[0][1]concat=v=0:a=1,apad[left]; [2][3]concat=v=0:a=1,apad[right]; [left][right]amerge,adelay=1s|1s";
        Process::run(mix.args(["-filter_complex", graph, "-t", "10", "-ar", "48000", "-f", "s16le"]).arg(&sound));

        let config = format!(
            "pcm_type.stereo_card.lib {plugin:?}\n\
             pcm.!default {{ type file, slave.pcm {{ type stereo_card }}, infile {sound:?}, file \"/dev/null\" }}\n"
        );
        std::fs::write(microphone.alsa_config(), config).unwrap();
        microphone
    }

    pub fn alsa_config(&self) -> PathBuf {
        self.0.path().join("asound.conf")
    }
}

/// A file's samples, without the silence at either end.
pub fn audible(file: &Path) -> Vec<i16> {
    let mut convert = Command::new("ffmpeg");
    convert.args(["-nostdin", "-i"]).arg(file).args(["-f", "s16le", "-ac", "1", "-ar", &RATE.to_string(), "-"]);
    let samples: Vec<_> =
        convert.output().unwrap().stdout.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
    let loud = |sample: &i16| is_loud(&[*sample]);
    samples[samples.iter().position(loud).unwrap()..samples.iter().rposition(loud).unwrap()].to_vec()
}

fn is_loud(window: &[i16]) -> bool {
    window.iter().any(|sample| sample.unsigned_abs() > 500)
}

/// The correlation of two sounds, from a sample of them.
fn likeness(one: &[i16], other: &[i16]) -> f32 {
    let (mut both, mut first, mut second, mut at) = (0.0, 0.0, 0.0, 0);
    while at < one.len() {
        let (one, other) = (f32::from(one[at]), f32::from(other[at]));
        (both, first, second, at) = (both + one * other, first + one * one, second + other * other, at + 17);
    }
    both / (first * second).sqrt()
}

/// The share of a window's energy that is at one pitch.
fn purity(window: &[i16], hertz: f32) -> f32 {
    let (mut sine, mut cosine, mut energy) = (0.0, 0.0, 0.0);
    for (index, sample) in window.iter().map(|&sample| f32::from(sample)).enumerate() {
        let phase = std::f32::consts::TAU * hertz * index as f32 / RATE as f32;
        sine += sample * phase.sin();
        cosine += sample * phase.cos();
        energy += sample * sample;
    }
    2.0 * (sine * sine + cosine * cosine) / (energy * window.len() as f32)
}

/// A WAV file of these samples, mono at 16 kHz.
pub fn wav(samples: &[i16]) -> Vec<u8> {
    let (length, rate) = (2 * samples.len() as u32, RATE as u32);
    let format = [16, 0x0001_0001, rate, 2 * rate, 0x0010_0002].map(u32::to_le_bytes).concat();
    let data: Vec<_> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    [b"RIFF", &(36 + length).to_le_bytes()[..], b"WAVEfmt ", &format, b"data", &length.to_le_bytes(), &data].concat()
}
