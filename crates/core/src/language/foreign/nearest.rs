//! The sentences of the graph that sound most like what was heard, one for each meaning.
//! It is Dijkstra's search over pairs of a node and a place in the sound, and its work is bounded.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
    rc::Rc,
};

use super::{
    Sentences, Spoken,
    graph::{Edge, Fingerprint, Gap, Label, fingerprint},
    heard::{Heard, Match},
    names::{Kind, Name},
    sounds::{Cost, SOUND},
};

/// A beginning is dropped once it costs this much more than the best that has come as far.
const BEAM: Cost = 7 * SOUND / 2;
/// How much further from the sound than the nearest sentence its rivals may be.
const RIVALS: Cost = 5 * SOUND / 2;
pub(super) const MOST_SENTENCES: usize = 7;
/// Of those. There is one near any sound, so without a limit they would leave no room.
const MOST_DECOYS: usize = 3;
const MOST_MEANINGS_AT_A_NODE: usize = 4;
const MOST_STEPS: usize = 30_000;

/// One word, name or number of a sentence.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub(super) text: &'a str,
    pub(super) is_spaced: bool,
    /// How many sounds it has.
    pub(super) length: usize,
    pub(super) heard_as: Match,
    pub(super) role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Word,
    Number,
    Name,
    /// A denial, or a name that the home lacks.
    Decoy,
}

pub(super) struct Path<'a> {
    pub(super) parts: Vec<Part<'a>>,
    pub(super) intent: usize,
}

impl Path<'_> {
    pub(super) fn has(&self, role: Role) -> bool {
        self.parts.iter().any(|part| part.role == role)
    }
}

/// What may be heard from some sound on, with what it adds to the meaning.
type Options<'a> = Rc<[(Part<'a>, Fingerprint)]>;

#[derive(Clone, Copy)]
struct Step<'a> {
    node: usize,
    at: usize,
    meaning: Fingerprint,
    cost: Cost,
    part: Option<Part<'a>>,
    before: Option<usize>,
}

pub(super) struct Search<'a> {
    sentences: &'a Sentences,
    heard: &'a Heard<'a>,
    names: Vec<&'a Name>,
    /// For each sound, and there for each of the graph's words.
    words: Vec<Vec<Option<Options<'a>>>>,
    /// For each sound, and there for each of `names`.
    named: Vec<Vec<Option<Vec<Match>>>>,
    steps: Vec<Step<'a>>,
    waiting: BinaryHeap<Reverse<(Cost, usize)>>,
    /// For each sound, the most that a beginning which has come so far may cost.
    limits: Vec<Cost>,
}

impl<'a> Search<'a> {
    pub(super) fn new(sentences: &'a Sentences, names: Vec<&'a Name>, heard: &'a Heard<'a>) -> Self {
        let places = 0..=heard.sounds.len();
        Self {
            words: places.clone().map(|_| vec![None; sentences.words.len()]).collect(),
            named: places.clone().map(|_| vec![None; names.len()]).collect(),
            limits: places.map(|at| 2 * SOUND + at as Cost * SOUND / 3).collect(),
            sentences,
            heard,
            names,
            steps: Vec::new(),
            waiting: BinaryHeap::new(),
        }
    }

    /// The nearest first.
    pub(super) fn run(mut self) -> Vec<Path<'a>> {
        let (graph, end) = (&self.sentences.graph, self.heard.sounds.len());
        let asides: Vec<_> = (0..=end).map(|at| self.asides(at)).collect();
        let (mut seen, mut found) = (HashMap::<_, Vec<_>>::new(), Vec::<(_, Path)>::new());
        self.wait(Step { node: 0, at: 0, meaning: 0, cost: 0, part: None, before: None });
        for _ in 0..MOST_STEPS {
            let Some(Reverse((_, id))) = self.waiting.pop().filter(|_| found.len() < MOST_SENTENCES) else { break };
            let step = self.steps[id];
            let meanings = seen.entry(step.node * (end + 1) + step.at).or_default();
            let is_known = meanings.contains(&step.meaning) || meanings.len() >= MOST_MEANINGS_AT_A_NODE;
            if is_known || step.cost > self.limits[step.at] {
                continue;
            }
            meanings.push(step.meaning);
            self.limit(step.at, step.cost + BEAM);
            self.go_on(id, step.node, 0, &asides[step.at]);
            for edge in &graph.nodes[step.node] {
                let meaning = step.meaning.wrapping_add(edge.meaning);
                match edge.label {
                    Label::End(intent) if step.at == end && found.iter().all(|(own, _)| *own != meaning) => {
                        self.limit(end, step.cost + RIVALS);
                        let path = self.path(id, intent);
                        if !path.has(Role::Decoy)
                            || found.iter().filter(|(_, own)| own.has(Role::Decoy)).count() < MOST_DECOYS
                        {
                            found.push((meaning, path));
                        }
                    }
                    _ => self.follow(id, edge),
                }
            }
        }
        found.into_iter().map(|(_, path)| path).collect()
    }

    fn follow(&mut self, id: usize, &Edge { label, to, meaning }: &Edge) {
        let step = self.steps[id];
        match label {
            Label::End(_) => {}
            Label::Nothing => {
                let meaning = step.meaning.wrapping_add(meaning);
                self.wait(Step { node: to, meaning, part: None, before: Some(id), ..step });
            }
            Label::Word(word) => {
                let (spoken, heard) = (&self.sentences.words[word], self.heard);
                let options =
                    self.words[step.at][word].get_or_insert_with(|| options(spoken, heard, step.at).collect());
                let options = options.clone();
                self.go_on(id, to, meaning, &options);
            }
            Label::Gap { gap, is_spaced } => {
                let mut options = self.fillings(gap, step.at);
                for (part, own) in &mut options {
                    (part.is_spaced, *own) = (is_spaced, own.wrapping_mul(meaning | 1));
                }
                self.go_on(id, to, 0, &options);
            }
        }
    }

    fn go_on(&mut self, id: usize, node: usize, meaning: Fingerprint, options: &[(Part<'a>, Fingerprint)]) {
        let step = self.steps[id];
        for &(part, own) in options {
            let (at, cost) = (part.heard_as.end, step.cost + part.heard_as.cost);
            if cost <= self.limits[at] {
                // Of words that sound the same, the one that was written wins.
                let is_respelt = self.heard.word_at(step.at).is_none_or(|word| !is_same_word(word.text, part.text));
                let meaning = step.meaning.wrapping_add(meaning).wrapping_add(own);
                let cost = cost + Cost::from(is_respelt);
                self.wait(Step { node, at, meaning, cost, part: Some(part), before: Some(id) });
            }
        }
    }

    fn wait(&mut self, step: Step<'a>) {
        self.waiting.push(Reverse((step.cost, self.steps.len())));
        self.steps.push(step);
    }

    fn limit(&mut self, up_to: usize, cost: Cost) {
        if cost < self.limits[up_to] {
            self.limits[..=up_to].iter_mut().for_each(|limit| *limit = cost.min(*limit));
        }
    }

    /// Politeness and denials, which may stand anywhere.
    fn asides(&self, at: usize) -> Vec<(Part<'a>, Fingerprint)> {
        let is_close = |(part, _): &(Part, _)| part.heard_as.end > at && is_within(part, 4);
        let each = |all: &'a [Spoken]| all.iter().flat_map(|own| options(own, self.heard, at)).filter(is_close);
        let denials = each(&self.sentences.denials).map(|(part, _)| (Part { role: Role::Decoy, ..part }, 1));
        each(&self.sentences.politeness).chain(denials).collect()
    }

    fn fillings(&mut self, gap: Gap, at: usize) -> Vec<(Part<'a>, Fingerprint)> {
        if let Gap::Number(range) = gap {
            let fits = |text: &str| text.replace(',', ".").parse().is_ok_and(|n| (range.from..=range.to).contains(&n));
            return self
                .numbers(at)
                .filter(|part| fits(part.text))
                .map(|part| (part, fingerprint(part.text)))
                .collect();
        }
        let mut all = Vec::new();
        for (number, name) in self.names.iter().enumerate() {
            let fits = match (gap, &name.kind) {
                (Gap::Name(domains), Kind::Thing(Some(domain))) => {
                    let allowed = &self.sentences.graph.domains[domains];
                    allowed.is_empty() || allowed.contains(domain)
                }
                (Gap::Name(_), Kind::Thing(None)) | (Gap::Area, Kind::Area) | (Gap::Floor, Kind::Floor) => true,
                _ => false,
            };
            if fits {
                let (text, length) = (name.text.as_str(), name.sounds.len());
                let role = if name.is_decoy { Role::Decoy } else { Role::Name };
                let matches = self.named[at][number].get_or_insert_with(|| self.heard.matches(&name.sounds, at));
                let parts = matches.iter().map(|&heard_as| Part { text, is_spaced: true, length, heard_as, role });
                all.extend(parts.filter(|part| part.heard_as.end > at).map(|part| (part, number as Fingerprint + 1)));
            }
        }
        all
    }

    /// Digits as they were written, or a number's word if it was heard all but exactly.
    fn numbers(&self, at: usize) -> impl Iterator<Item = Part<'a>> {
        let heard = self.heard;
        let digits = heard.word_at(at).filter(|word| word.text.starts_with(|c: char| c.is_ascii_digit())).map(|word| {
            let heard_as = Match { end: word.sounds.end, cost: 0 };
            Part { text: word.text, is_spaced: true, length: word.sounds.len(), heard_as, role: Role::Number }
        });
        let starts_here = move |own: &&Spoken| heard.sounds.get(at) == own.sounds.first();
        let words = self.sentences.numbers.iter().filter(starts_here).flat_map(move |own| options(own, heard, at));
        words.map(|(part, _)| Part { role: Role::Number, ..part }).filter(|part| is_within(part, 6)).chain(digits)
    }

    fn path(&self, last: usize, intent: usize) -> Path<'a> {
        let steps = std::iter::successors(Some(last), |&id| self.steps[id].before);
        let mut parts: Vec<_> = steps.filter_map(|id| self.steps[id].part).collect();
        parts.reverse();
        Path { parts, intent }
    }
}

fn options<'a>(
    spoken: &'a Spoken,
    heard: &Heard,
    at: usize,
) -> impl Iterator<Item = (Part<'a>, Fingerprint)> + use<'a> {
    let (text, is_spaced, length) = (spoken.text.trim_start(), spoken.text.starts_with(' '), spoken.sounds.len());
    let matches = heard.matches(&spoken.sounds, at).into_iter();
    matches.map(move |heard_as| (Part { text, is_spaced, length, heard_as, role: Role::Word }, 0))
}

/// Whether at most one sound in `so_many` was misheard.
fn is_within(part: &Part, so_many: usize) -> bool {
    usize::from(part.heard_as.cost) * so_many <= part.length * usize::from(SOUND)
}

fn is_same_word(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}
