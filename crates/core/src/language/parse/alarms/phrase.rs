//! All of a sentence about an alarm or a reminder but its verb: the noun, its name, its times, its room and its music.
//! Every word must be accounted for, and "the smoke alarm" is no clock.

use super::times::{Hours, Times};
use crate::{
    home::{
        Area, AreaId,
        words::{self, Word},
    },
    language::{
        Situation,
        english::{self, EN, Phrases},
        parse::{
            days::is_possessive,
            sentence::{join, quote},
        },
    },
    plan::{AlarmChoice, AlarmKind},
};

const LONGEST_NAME: usize = 3;
const LONGEST_TITLE: usize = 10;

#[derive(Clone, Default)]
pub(super) struct Phrase {
    /// What its noun names.
    pub(super) kind: Option<AlarmKind>,
    /// Its noun is "it", or the like.
    pub(super) refers: bool,
    pub(super) times: Times,
    pub(super) name: Option<String>,
    pub(super) area: Option<AreaId>,
    /// How the area was said, if with no "in".
    pub(super) place_name: Option<String>,
    /// That may be only a name, as in "a gym alarm".
    pub(super) may_be_a_name: bool,
    pub(super) music: Option<String>,
    /// "My alarm", "an alarm" and "the alarm clock" are never the house's.
    pub(super) is_plainly_a_clock: bool,
    pub(super) all: bool,
    pub(super) everywhere: bool,
    pub(super) soonest: bool,
    pub(super) latest: bool,
}

impl Phrase {
    /// Goes on from what is known already. `idle` are words that this sort of sentence may have anywhere.
    pub(super) fn read(
        mut self,
        text: &str,
        mut words: &[Word],
        idle: &Phrases,
        situation: &Situation,
    ) -> Option<Self> {
        let mut name = 0;
        while let Some(word) = words.first() {
            if let Some(rest) = self.take_noun(words) {
                (words, name) = (rest, 0);
                continue;
            }
            let mut longest = self.clone();
            let timed = longest.times.take(words, Hours::Bare, situation);
            let manner = self.has_noun().then_some(&EN.alarms.manner);
            let framed = [idle, &EN.alarms.frame]
                .into_iter()
                .chain(manner)
                .filter_map(|list| list.strip(words))
                .min_by_key(|rest| rest.len());
            words = match timed.filter(|rest| framed.is_none_or(|framed| rest.len() < framed.len())) {
                _ if name > 0 && (timed.is_some() || framed.is_some()) => return None,
                Some(rest) => {
                    self = longest;
                    rest
                }
                None if framed.is_some_and(|rest| rest.len() + 1 < words.len()) => framed?,
                None if EN.alarms.before_music.starts(words) && self.ends_freely(text, words, framed, situation) => {
                    return Some(self);
                }
                None if self.is_described(words, situation) => return Some(self),
                None => match self.take_mark(words).or_else(|| self.take_place(text, words, situation)) {
                    Some(rest) => rest,
                    None if self.has_noun() && self.ends_freely(text, words, framed, situation) => return Some(self),
                    None => match framed {
                        Some(rest) => rest,
                        None if self.has_noun()
                            || name == LONGEST_NAME
                            || !may_name(word, &words[1..], name > 0, situation) =>
                        {
                            return None;
                        }
                        None => {
                            name += 1;
                            let said = quote(text, &words[..1]);
                            self.name = Some(self.name.map_or(said.clone(), |first| format!("{first} {said}")));
                            &words[1..]
                        }
                    },
                },
            };
        }
        (name == 0).then_some(self)
    }

    pub(super) fn has_noun(&self) -> bool {
        self.kind.is_some() || self.refers
    }

    /// `last` is what the turn before was about.
    pub(super) fn choice(&self, last: Option<&AlarmChoice>, situation: &Situation) -> Option<AlarmChoice> {
        let mut when = self.times.only().filter(|_| self.music.is_none())?;
        when.date = when.date.or(when.last.map(|_| situation.now.date()));
        when.delay = None;
        let Some(kind) = self.kind else {
            let last = last.filter(|_| self.refers)?;
            let is_another = self.name.is_some() || self.area.is_some() || when.time.is_some() || self.all;
            return match is_another {
                true => Self { kind: Some(last.kind), ..self.clone() }.choice(None, situation),
                false => Some(AlarmChoice { when: last.when.corrected_by(&when), ..last.clone() }),
            };
        };
        let key = |name: &String| join(&EN.reminders.small_words.remove_from(&words::split(name)));
        let words = self.name.as_ref().or(self.place_name.as_ref()).map(key).filter(|words| !words.is_empty());
        let Self { all, everywhere, soonest, latest, .. } = *self;
        let latest = latest && words.is_none() && when == Default::default();
        Some(AlarmChoice {
            words,
            when,
            area: self.area.clone(),
            all,
            everywhere,
            soonest,
            latest,
            ..AlarmChoice::of(kind)
        })
    }

    fn take_noun<'w>(&mut self, words: &'w [Word]) -> Option<&'w [Word]> {
        let nouns = [
            (&EN.alarms.noun, AlarmKind::Clock),
            (&EN.reminders.noun, AlarmKind::Reminder),
            (&EN.alarms.repeating, AlarmKind::Command),
        ];
        let Some((kind, rest)) = nouns.into_iter().find_map(|(names, kind)| Some((kind, names.strip(words)?))) else {
            let rest = EN
                .alarms
                .pronouns
                .strip(words)
                .filter(|rest| !EN.alarms.noun.within(rest) && !EN.reminders.noun.within(rest));
            // "One" is an hour too.
            let rest = rest.filter(|_| !self.has_noun())?;
            self.refers = true;
            self.all |= EN.alarms.plurals.starts(words);
            return Some(rest);
        };
        let said = &words[..words.len() - rest.len()];
        let is_plural = EN.alarms.plurals.within(said) && !said.iter().any(is_possessive);
        self.all |= is_plural;
        self.is_plainly_a_clock |= is_plural || said.len() > 1;
        self.kind.replace(kind).is_none_or(|other| other == kind).then_some(rest)
    }

    fn take_mark<'w>(&mut self, words: &'w [Word]) -> Option<&'w [Word]> {
        let marks = [
            (&EN.alarms.everywhere, &mut self.everywhere),
            (&EN.alarms.all, &mut self.all),
            (&EN.alarms.soonest, &mut self.soonest),
            (&EN.alarms.latest, &mut self.latest),
            (&EN.alarms.own, &mut self.is_plainly_a_clock),
        ];
        let (rest, mark) = marks.into_iter().find_map(|(names, mark)| Some((names.strip(words)?, mark)))?;
        *mark = true;
        Some(rest)
    }

    /// "In the kitchen", "for Emma", and before the noun "Emma's" or "bedroom".
    fn take_place<'w>(&mut self, text: &str, words: &'w [Word], situation: &Situation) -> Option<&'w [Word]> {
        let inside = EN.alarms.before_place.strip(words);
        let led = inside.or(EN.when.for_.strip(words));
        let said = led.map(|rest| EN.common.articles.strip_all(rest)).or((!self.has_noun()).then_some(words))?;
        let (area, rest) = place(said, situation)?;
        let name = &said[..said.len() - rest.len()];
        if self.area.is_some()
            || (led.is_none() && name.iter().any(|word| names_a_device(word, rest.first(), situation)))
        {
            return None;
        }
        self.may_be_a_name = inside.is_none() && !is_bedroom(&area, situation);
        self.place_name = inside.is_none().then(|| quote(text, name));
        self.area = Some(area);
        Some(rest)
    }

    /// Takes "with Radio 2" or "called gym", and the times and the place that follow.
    fn ends_freely(&mut self, text: &str, words: &[Word], framed: Option<&[Word]>, situation: &Situation) -> bool {
        let music = EN.alarms.before_music.strip(words).filter(|rest| {
            self.kind == Some(AlarmKind::Clock)
                && (!EN.common.to.starts(words) || is_music(rest) || self.is_waking(words))
        });
        let Some(free) = music.or(EN.alarms.before_name.strip(words)) else { return false };
        if framed.is_some_and(|rest| rest.len() < free.len()) || EN.alarms.noun.within(free) {
            return false;
        }
        let ended = |length: usize| {
            let (mut ended, mut rest) = (self.clone(), &free[length..]);
            while !rest.is_empty() {
                rest = (ended.times.take(rest, Hours::AfterFor, situation))
                    .or_else(|| ended.take_place(text, rest, situation).filter(|_| EN.alarms.before_place.starts(rest)))
                    .or_else(|| EN.alarms.after_name.strip(rest))?;
            }
            Some((&free[..length], ended))
        };
        let Some((said, ended)) = (1..=free.len().min(LONGEST_TITLE)).find_map(ended) else { return false };
        let is_talk = EN.alarms.not_clocks.within(said)
            || EN.common.articles.spans(said)
            || (music.is_none() && said[0].number().is_some())
            || EN.alarms.no_name.within(said);
        if is_talk && self.kind != Some(AlarmKind::Reminder) {
            return false;
        }
        *self = ended;
        match music {
            Some(_) => self.music = Some(quote(text, said)),
            None => {
                self.name =
                    Some(quote(text, EN.common.articles.strip(said).filter(|rest| !rest.is_empty()).unwrap_or(said)))
            }
        }
        true
    }

    /// Takes "that gets louder", and the times that follow.
    fn is_described(&mut self, words: &[Word], situation: &Situation) -> bool {
        let is_new = self.kind == Some(AlarmKind::Clock) && self.is_plainly_a_clock;
        let Some(free) = EN.alarms.before_description.strip(words).filter(|_| is_new) else { return false };
        let is_time = |at: &usize| Times::default().take(&free[*at..], Hours::AfterFor, situation).is_some();
        let (said, rest) = free.split_at((0..free.len()).find(is_time).unwrap_or(free.len()));
        let times =
            if rest.is_empty() { Some(self.times.clone()) } else { self.times.with(rest, Hours::AfterFor, situation) };
        let Some(times) = times.filter(|_| EN.alarms.of_sound.within(said) && !EN.alarms.no_name.within(said)) else {
            return false;
        };
        self.times = times;
        true
    }

    /// "Wake me to Radio 2", where "an alarm to take my pills" has a name.
    fn is_waking(&self, words: &[Word]) -> bool {
        self.refers && !words.get(1..).is_some_and(|rest| EN.alarms.aims.starts(rest))
    }
}

fn is_music(words: &[Word]) -> bool {
    EN.alarms.music.within(words)
}

/// With `goes_on`, the name has begun: "bus stop".
fn may_name(word: &Word, rest: &[Word], goes_on: bool, situation: &Situation) -> bool {
    let said = std::slice::from_ref(word);
    let grammar = [&EN.alarms.not_clocks, &EN.alarms.no_name, &EN.aside.subjects, &EN.aside.verbs, &EN.aside.denials];
    let is_of_a_reminder = EN.reminders.noun.within(rest) && !EN.alarms.set.has(&word.text);
    !grammar[usize::from(is_of_a_reminder)..].iter().any(|list| list.within(said))
        && (!english::is_known(&word.text) || goes_on || is_of_a_reminder || EN.alarms.names.within(said))
        && word.number().is_none()
        && !names_a_device(word, rest.first(), situation)
}

/// Whether the home has a "garage alarm".
fn names_a_device(word: &Word, next: Option<&Word>, situation: &Situation) -> bool {
    next.is_some_and(|next| EN.alarms.noun.has(&next.text) && situation.home.names.has_pair(&word.stem(), &next.stem()))
}

/// The one area, or the owner of a room, with which `words` start.
pub(super) fn place<'w>(words: &'w [Word], situation: &Situation) -> Option<(AreaId, &'w [Word])> {
    let named = |length: usize| match situation.home.names.place(&words::key(&join(&words[..length])))? {
        [area] if !EN.common.the.within(&words[..length]) => Some((area.clone(), &words[length..])),
        _ => None,
    };
    let owned = || Some((room_of(words.first()?, situation)?, EN.alarms.rooms.strip_all(&words[1..])));
    (1..=words.len().min(4)).rev().find_map(named).or_else(owned)
}

/// "Emma's Room", for "Emma".
pub(super) fn room_of(person: &Word, situation: &Situation) -> Option<AreaId> {
    let is_theirs = |name: &String| match &words::split(name)[..] {
        [owner, room @ ..] => {
            let is_a_person =
                owner.text.ends_with('s') || situation.home.named_with(&owner.stem()).any(|it| it.domain() == "person");
            (owner.stem() == person.stem() || owner.stem() == person.text) && is_a_person && EN.alarms.rooms.is(room)
        }
        [] => false,
    };
    let mut areas = situation.home.layout.areas.iter();
    areas.find(|(_, area)| area.aliases.iter().chain([&area.name]).any(is_theirs)).map(|(id, _)| id.clone())
}

pub(super) fn is_bedroom(area: &AreaId, situation: &Situation) -> bool {
    let is_one = |area: &Area| {
        let name = words::split(&area.name);
        EN.alarms.bedrooms.within(&name)
            || (area.name.contains(['\'', '’']) && EN.alarms.rooms.strip_end(&name).is_some())
    };
    situation.home.area(area).is_some_and(is_one)
}
