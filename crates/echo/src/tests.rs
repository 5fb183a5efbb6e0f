//! Made-up voices in a made-up room. `benches/barge-in` has real ones.

use std::f32::consts::TAU;

use super::*;

/// Syllables of a fifth of a second, each with its own gliding pitch and colour.
fn voice(seed: u64, syllables: usize) -> Vec<f32> {
    let (mut random, length) = (fastrand::Rng::with_seed(seed), RATE / 5);
    let mut sound = Vec::new();
    for _ in 0..syllables {
        let (pitch, glide) = (100.0 + 120.0 * random.f32(), 0.4 * random.f32() - 0.2);
        let colour: Vec<_> = (1..=24_u8).map(|harmonic| (f32::from(harmonic), random.f32())).collect();
        let (mut phase, mut jitter) = (0.0, 0.0);
        for share in (0..length).map(|at| at as f32 / length as f32) {
            jitter = 0.99 * jitter + 0.02 * (random.f32() - 0.5);
            phase = (phase + TAU * pitch * (1.0 + glide * share + jitter) / RATE as f32) % TAU;
            let buzz: f32 = colour.iter().map(|(harmonic, level)| level * (harmonic * phase).sin() / harmonic).sum();
            sound.push(0.2 * (buzz + 0.1 * (random.f32() - 0.5)) * (TAU / 2.0 * share).sin());
        }
    }
    sound
}

fn add(microphone: &mut [f32], sound: &[f32], at: usize, gain: f32) {
    microphone[at..].iter_mut().zip(sound).for_each(|(heard, sample)| *heard += gain * sample);
}

fn echo(reply: &[f32], delay: usize, gain: f32) -> Vec<f32> {
    let (mut random, mut microphone) = (fastrand::Rng::with_seed(1), vec![0.0; reply.len() + 3 * RATE]);
    add(&mut microphone, reply, delay, 0.6 * gain);
    for later in (1..60).map(|number| 50 * number + random.usize(..50)).collect::<Vec<_>>() {
        add(&mut microphone, reply, delay + later, gain * (random.f32() - 0.5) * (-(later as f32) / 900.0).exp());
    }
    microphone.iter_mut().for_each(|sample| *sample += 2e-4 * (random.f32() - 0.5));
    microphone
}

fn hear(canceller: &mut Canceller, reply: &[f32], microphone: &[f32]) -> (Vec<f32>, Vec<Phrase>) {
    canceller.start(reply.into());
    let (clean, phrases): (Vec<_>, Vec<_>) = microphone.chunks(500).map(|piece| canceller.push(piece)).unzip();
    assert!(!canceller.is_active());
    (clean.concat(), phrases.into_iter().flatten().collect())
}

fn decibels(sound: &[f32], over: &[f32]) -> f32 {
    10.0 * (energy(sound) / energy(over)).log10()
}

#[test]
fn a_word_over_the_very_first_reply_is_found_and_freed_of_the_echo() {
    let (reply, word, at) = (voice(1, 15), voice(2, 2), 2 * RATE);
    for (delay, gain) in [(900, 1.0), (11_111, -1.0), (900, 0.0)] {
        let mut microphone = echo(&reply, delay, gain);
        add(&mut microphone, &word, at, 1.0);
        let (clean, phrases) = hear(&mut Canceller::default(), &reply, &microphone);
        assert_eq!(clean.len(), microphone.len());
        assert!(matches!(&phrases[..], [one] if one.began.abs_diff(at) < RATE / 10 && one.is_clear), "{delay}");
        let error: Vec<_> = clean[at..].iter().zip(&word).map(|(clean, word)| clean - word).collect();
        assert!(decibels(&word, &error) > 15.0, "{delay}: {}", decibels(&word, &error));
    }
}

#[test]
fn the_room_is_remembered_though_the_delay_the_volume_and_the_pace_change() {
    let mut canceller = Canceller::default();
    for (seed, (delay, gain, parts_per_million)) in (1..).zip([(900, 1.0, 0.0), (4_321, 0.4, 0.0), (2_000, 1.0, 100.0)])
    {
        let (reply, pace) = (voice(seed, 15), BLOCK as f64 * (1.0 + parts_per_million / 1e6));
        let played = (0..reply.len() / BLOCK).flat_map(|block| reference::read(&reply, block as f64 * pace, pace)[1]);
        let microphone = echo(&Vec::from_iter(played), delay, gain);
        let (clean, _) = hear(&mut canceller, &reply, &microphone);
        let early = delay + RATE / 2..delay + 2 * RATE;
        let removed = decibels(&microphone[early.clone()], &clean[early]);
        assert!(seed == 1 || removed > 25.0, "{seed}: {removed}");
        assert!(canceller.last_heard().unwrap().abs_diff(delay + reply.len()) < 100);
    }
}

#[test]
fn a_reply_that_drops_out_distorts_or_is_cut_short_is_never_clearly_a_person() {
    for seed in 0..4 {
        let (reply, at) = (voice(seed, 15), RATE + 3_000 * seed as usize);
        let stuttering = [&reply[..at], &[0.0; 1_234], &reply[at..]].concat();
        let skipping = [&reply[..at], &reply[at + 700..]].concat();
        let distorted = reply.iter().map(|sample| (4.0 * sample).tanh() / 4.0).collect();
        for (kind, played) in [stuttering, skipping, distorted, reply[..at].into(), reply.clone()].iter().enumerate() {
            let mut microphone = echo(played, 2_000, 1.0);
            microphone.resize(6 * RATE, 0.0);
            let (_, phrases) = hear(&mut Canceller::default(), &reply, &microphone);
            assert!(!phrases.iter().any(|phrase| phrase.is_clear), "{seed}: {kind}");
        }
    }
}

#[test]
fn nothing_but_a_person_is_more_than_echo() {
    let (reply, mut canceller) = (voice(1, 15), Canceller::default());
    let mut microphone = echo(&reply, 900, 1.0);
    add(&mut microphone, &voice(2, 3), 2 * RATE, 1.0);
    canceller.start(reply);
    let mut is_only_echo = |piece: &[f32]| {
        canceller.push(piece);
        canceller.is_only_echo(RATE)
    };
    assert_eq!(Vec::from_iter(microphone[..3 * RATE].chunks(RATE).map(&mut is_only_echo)), [true, true, false]);
}

#[test]
fn silence_and_full_scale_leave_numbers() {
    let mut canceller = Canceller::default();
    for (played, heard) in [(0.0, 0.0), (1.0, 1.0), (0.0, 1.0), (1.0, 0.0)] {
        let (reply, microphone) = ([played, -played].repeat(RATE / 2), [heard, -heard].repeat(2 * RATE));
        let (clean, phrases) = hear(&mut canceller, &reply, &microphone);
        assert!(clean.iter().all(|sample| sample.is_finite()) && phrases.is_empty());
    }
}
