//! Files of each kind, whole and damaged. ffmpeg makes the compressed ones.

use std::process::Command;

use proptest::prelude::*;

use super::*;

/// 16-bit, with every sample at half of full scale.
fn wav(rate: u32, channels: u16, frames: u32, stated: Option<u32>) -> Vec<u8> {
    let length = frames * 2 * u32::from(channels);
    let header: [&[u8]; 10] = [
        b"RIFF",
        &stated.unwrap_or(length + 36).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0\x01\0",
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * 2 * u32::from(channels)).to_le_bytes(),
        &(2 * channels).to_le_bytes(),
        b"\x10\0data",
        &stated.unwrap_or(length).to_le_bytes(),
        &[0, 0x40].repeat(length as usize / 2),
    ];
    header.concat()
}

fn flaw(bytes: Vec<u8>) -> Flaw {
    read(bytes, Some(RATE), 1).unwrap_err()
}

#[test]
fn any_rate_and_channel_count_becomes_16_khz_mono() {
    let file = tempfile::Builder::new().suffix(".mp3").tempfile().unwrap();
    std::fs::write(&file, wav(44_100, 2, 44_100, None)).unwrap();
    let samples = read_file(file.path()).unwrap();
    assert_eq!(samples.len(), 16_000);
    assert!((samples[8_000] - 0.5).abs() < 0.01);
}

#[test]
fn a_streamed_wav_is_read_to_its_end() {
    for stated in [0, 0x7FFF_F000, u32::MAX] {
        let sound = decode(wav(22_050, 1, 5_000, Some(stated))).unwrap();
        assert_eq!((sound.samples.len(), sound.rate), (5_000, 22_050));
    }
}

#[test]
fn each_kind_of_bad_file_is_named() {
    assert_eq!(flaw(Vec::new()), Flaw::Empty);
    assert_eq!(flaw(wav(16_000, 1, 0, None)), Flaw::Empty);
    assert_eq!(flaw(b"turn on the light".repeat(100)), Flaw::NotAudio);
    assert_eq!(flaw(wav(16_000, 1, 16_000, None)[..20].to_vec()), Flaw::CutOff);
    assert_eq!(flaw(wav(16_000, 1, 16_000, None)[..20_000].to_vec()), Flaw::CutOff);
    assert_eq!(flaw(wav(7, 1, 100, None)), Flaw::Rate(7));
    assert_eq!(flaw(wav(4_000, 1, 4_000 * 61, None)), Flaw::TooLong { minutes: 1 });
}

#[test]
fn a_large_file_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_BYTES + 1).unwrap();
    assert!(read_file(file.path()).unwrap_err().what.ends_with("is larger than 25 MB"));
}

proptest! {
    #[test]
    fn a_damaged_header_gives_an_error_or_sane_sound(at in 0..44_usize, byte: u8) {
        let mut bytes = wav(16_000, 1, 400, None);
        bytes[at] = byte;
        if let Ok(sound) = decode(bytes) {
            prop_assert!(sound.samples.iter().all(|sample| sample.abs() <= 1.0));
        }
    }
}

/// Two seconds of a tone that swells and fades, as ffmpeg saves it with these options.
fn encoded(options: &str) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let tone = "aevalsrc=0.4*sin(PI*t/2)*sin(2*PI*300*t):s=48000:d=2";
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-y", "-f", "lavfi", "-i", tone]).args(options.split(' ')).arg(file.path());
    assert!(ffmpeg.status().expect("ffmpeg is installed").success());
    std::fs::read(file.path()).unwrap()
}

/// A browser writes as it records, so it states the size of no cluster.
fn as_a_browser_saves_it(mut webm: Vec<u8>) -> Vec<u8> {
    let clusters: Vec<_> = (0..webm.len()).filter(|&at| webm[at..].starts_with(b"\x1F\x43\xB6\x75")).collect();
    assert!(clusters.len() > 1);
    for size in clusters.into_iter().map(|at| at + 4) {
        let more_bytes = webm[size].leading_zeros() as usize;
        webm[size] = 0xFF >> more_bytes;
        webm[size + 1..][..more_bytes].fill(0xFF);
    }
    webm
}

#[test]
fn opus_is_read_in_each_of_its_modes_and_containers() {
    let streamed = encoded("-c:a libopus -frame_duration 60 -live 1 -cluster_time_limit 500 -f webm");
    let files = [
        encoded("-c:a libopus -b:a 12k -application voip -f ogg"),
        encoded("-c:a libopus -b:a 24k -application voip -frame_duration 120 -f ogg"),
        encoded("-c:a libopus -b:a 128k -ac 2 -f webm"),
        encoded("-c:a libopus -movflags frag_keyframe+empty_moov -f mp4"),
        as_a_browser_saves_it(streamed),
    ];
    let level = |part: &[f32]| (part.iter().map(|sample| sample * sample).sum::<f32>() / part.len() as f32).sqrt();
    for (number, bytes) in files.into_iter().enumerate() {
        let samples = decode_command(bytes).unwrap();
        assert!((31_500..34_500).contains(&samples.len()), "file {number} has {} samples", samples.len());
        let middle = &samples[12_000..20_000];
        let rises = middle.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
        assert!((148..=152).contains(&rises) && level(middle) > 4.0 * level(&samples[..2_000]), "file {number}");
    }
}

#[test]
fn opus_keeps_the_limits_of_other_files() {
    for container in ["ogg", "webm"] {
        let whole = encoded(&format!("-c:a libopus -f {container}"));
        assert_eq!(flaw(whole[..whole.len() * 3 / 4].to_vec()), Flaw::CutOff, "{container}");
        assert_eq!(read(whole, Some(RATE), 0).unwrap_err(), Flaw::TooLong { minutes: 0 });
        assert_eq!(flaw(encoded(&format!("-c:a libopus -ac 6 -f {container}"))), Flaw::Codec);
    }
}
