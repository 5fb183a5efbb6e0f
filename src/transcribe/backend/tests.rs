//! The bridge's own Whisper against whisper.cpp, with the real base model.

use std::path::PathBuf;

use voice_bridge_whisper::{Clip, Window, log_sum_exp};
use whisper_rs::WhisperContext;

use super::*;

fn base() -> (PathBuf, WhisperFile) {
    let path = crate::models::installed().whisper("base").unwrap();
    (path.clone(), WhisperFile::open(File::open(path).unwrap()).unwrap())
}

/// A voice-like buzz whose pitch and loudness wander.
fn warble(samples: usize) -> Vec<f32> {
    let at = |time: f32| {
        let phase = 900.0 * time + 40.0 * (5.0 * time).sin();
        (1..20).map(|harmonic| (phase * harmonic as f32).sin() / harmonic as f32).sum::<f32>() * (9.0 * time).sin()
            / 8.0
    };
    (0..samples).map(|index| at(index as f32 / 16_000.0)).collect()
}

/// The share of the probability on which they disagree.
fn disagreement([one, other]: [&[f32]; 2]) -> f32 {
    let totals = [one, other].map(log_sum_exp);
    one.iter().zip(other).map(|(one, other)| ((one - totals[0]).exp() - (other - totals[1]).exp()).abs()).sum::<f32>()
        / 2.0
}

#[test]
fn both_back_ends_expect_the_same_tokens() {
    let (path, mut file) = base();
    let vocabulary = Vocabulary::new(file.tokens.clone(), file.shape().vocabulary);
    let (mut own, mut cpp) = (Whisper::load(file.shape(), &mut file, 2).unwrap(), Cpp::load(&path, false, 1).unwrap());
    let start = [task(&vocabulary, "en").unwrap().start, vec![vocabulary.time_zero()]].concat();
    let words = vocabulary.tokenize(" Turn on the kitchen light");
    // At once, one more, a step back, and from the start again.
    let steps = [(0, &start[..]), (4, &words[..3]), (7, &words[3..4]), (5, &words[2..]), (0, &start[..1])];
    for clip in [20_000, 50_001].into_iter().flat_map(|samples| Clip::cut(warble(samples))) {
        own.encode(&clip.samples, &Window::cut(clip.cut_window()), &|| false).unwrap();
        cpp.encode(&clip, &|| false).unwrap();
        for (kept, tokens) in steps {
            own.decode(kept, tokens);
            cpp.decode(kept, tokens).unwrap();
            let differs = disagreement([own.logits(), cpp.logits().unwrap()]);
            assert!(differs < 0.05, "by {differs} in a window of {}, after {kept} and {tokens:?}", clip.cut_window());
        }
    }
}

#[test]
fn sampled_silence_is_nearer_to_the_full_window_than_a_cut_one_of_twice_the_size() {
    let (_, mut file) = base();
    let vocabulary = Vocabulary::new(file.tokens.clone(), file.shape().vocabulary);
    let mut own = Whisper::load(file.shape(), &mut file, 2).unwrap();
    let start = [task(&vocabulary, "en").unwrap().start, vec![vocabulary.time_zero()]].concat();
    let [full, sampled, cut] =
        [Window::cut(1_500), own.sampled_window(96, 16).unwrap(), Window::cut(240)].map(|window| {
            own.encode(&warble(28_000), &window, &|| false).unwrap();
            own.decode(0, &start);
            own.logits().to_vec()
        });
    let [sampled, cut] = [sampled, cut].map(|logits| disagreement([&full, &logits]));
    assert!(sampled < cut / 2.0, "by {sampled} and {cut}");
    assert_eq!(own.encode(&warble(28_000), &Window::cut(96), &|| true), None);
}

#[test]
fn tokens_are_those_of_whisper_cpp() {
    whisper_rs::install_logging_hooks();
    let (path, file) = base();
    let theirs = WhisperContext::new_with_params(path, Default::default()).unwrap();
    let ours = Vocabulary::new(file.tokens.clone(), file.shape().vocabulary);
    assert_eq!(
        [ours.end(), ours.previously(), ours.no_speech(), ours.time_zero()],
        [theirs.token_eot(), theirs.token_prev(), theirs.token_nosp(), theirs.token_beg()]
    );
    let german = vec![theirs.token_sot(), theirs.token_lang(2), theirs.token_transcribe()];
    assert_eq!(task(&ours, "de-AT"), Ok(Task { start: german, is_english: false }));
    for text in [" Smart home voice commands (turn, set, lock):", " Anna's lamp 2", ""] {
        assert_eq!(ours.tokenize(text), theirs.tokenize(text, 100).unwrap_or_default());
    }
    // whisper.cpp takes the longest token each time, and so "Be" and "e", which is not how Whisper was trained.
    let pieces: Vec<_> = ours.tokenize(" EcoBee").iter().map(|&token| ours.text(&[token])).collect();
    assert_eq!(pieces, [" Eco", "B", "ee"]);
    assert_eq!(ours.text(&ours.tokenize(" Küche 灯\0")), " Küche 灯\0");
}

#[test]
fn the_markers_move_with_the_size_of_the_vocabulary() {
    let [english, large] =
        [(50_256, 51_864), (50_257, 51_866)].map(|(texts, size)| Vocabulary::new(vec![vec![]; texts], size));
    assert_eq!((task(&english, "en").unwrap().start, english.time_zero()), (vec![50_257], 50_363));
    assert!(task(&english, "de").is_err());
    assert_eq!(task(&large, "yue").unwrap().start, [50_258, 50_358, 50_360]);
}
