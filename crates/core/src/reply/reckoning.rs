//! The answer to a sum, a conversion or the like. It says the question back, so that a misheard number is noticed.

use jiff::{ZonedDateTime, civil::Date, tz::TimeZone};

use super::phrase::{self, amount, list};
use crate::{
    home::{Locale, Scale},
    reckon::{AboutDay, Conversion, Dial, Kind, Oven, Reckoning, Sum, Term, Unit},
};

/// `drawn` are the random numbers that it asked for.
pub(super) fn answer(reckoning: &Reckoning, drawn: &[i64], locale: &Locale, now: &ZonedDateTime) -> Option<String> {
    Some(match reckoning {
        Reckoning::Sum(sum) => say!("reckon.is", given = terms(sum), result = sum_result(sum)?),
        Reckoning::Tip { percent, bill } => {
            let tip = bill * percent / 100.0;
            say!("reckon.tip", percent, bill = money(*bill), tip = money(tip), total = money(bill + tip))
        }
        Reckoning::Share { part, whole } => say!("reckon.share", part, whole, percent = figure(100.0 * part / whole)),
        Reckoning::TimesTable(number) => {
            let multiples = (1..=12).map(|times| (times * u32::from(*number)).to_string()).collect();
            say!("reckon.table", number, multiples = list(multiples, "and"))
        }
        Reckoning::Conversion(conversion) => converted(conversion, locale)?,
        Reckoning::Oven(oven) => oven_settings(oven),
        Reckoning::Day { date: (year, month, day), name, asked } => {
            about_day(Date::new(*year, *month, *day).ok()?, name.as_deref(), *asked, now)
        }
        Reckoning::TimeIn { zone, place } => {
            let there = now.with_time_zone(TimeZone::get(zone).ok()?);
            let day = (there.date() != now.date()).then(|| format!(" {}", there.strftime(&say!("time.weekday"))));
            say!("reckon.time_in", time = phrase::clock(&there) + &day.unwrap_or_default(), place)
        }
        Reckoning::Spelling(word) => say!("reckon.spelled", word, letters = letters(word)),
        Reckoning::Coin if *drawn.first()? == 0 => say!("reckon.heads"),
        Reckoning::Coin => say!("reckon.tails"),
        Reckoning::Dice { count: 1, .. } => say!("reckon.rolled", number = drawn.first()?),
        Reckoning::Dice { .. } => {
            let numbers = list(drawn.iter().map(i64::to_string).collect(), "and");
            say!("reckon.rolled_several", numbers, total = drawn.iter().sum::<i64>())
        }
        Reckoning::Number { .. } => say!("reckon.picked", number = drawn.first()?),
    })
}

/// The result with no word around it, for a language that has no phrases for it.
pub(super) fn bare(reckoning: &Reckoning, drawn: &[i64], locale: &Locale, now: &ZonedDateTime) -> Option<Vec<String>> {
    Some(vec![match reckoning {
        Reckoning::Sum(sum) => decimals(sum.value().ok()?, 4),
        Reckoning::Conversion(conversion) => decimals(conversion.value(locale).ok()?, 2),
        Reckoning::Day { date: (year, month, day), .. } => {
            (Date::new(*year, *month, *day).ok()? - now.date()).get_days().to_string()
        }
        Reckoning::TimeIn { zone, .. } => now.with_time_zone(TimeZone::get(zone).ok()?).strftime("%-H:%M").to_string(),
        _ => return Some(drawn.iter().map(i64::to_string).collect()),
    }])
}

fn decimals(value: f64, places: i32) -> String {
    // Adding zero turns minus zero into zero.
    ((value * 10f64.powi(places)).round() / 10f64.powi(places) + 0.0).to_string()
}

/// In full if it has no more than `exact` decimal places, and else to `rounded` of them, or to two digits that count.
fn about(value: f64, exact: i32, rounded: i32) -> String {
    if decimals(value, exact) == decimals(value, 8) && (value == 0.0 || decimals(value, exact) != "0") {
        return decimals(value, exact);
    }
    let places = if value.abs() < 1.0 { 1 - value.abs().log10().floor() as i32 } else { rounded };
    say!("reckon.about", number = decimals(value, places.min(10)))
}

fn figure(value: f64) -> String {
    about(value, 4, 2)
}

fn money(value: f64) -> String {
    format!("{value:.2}").trim_end_matches(".00").into()
}

fn fraction(above: f64, below: f64) -> String {
    let (whole, above) =
        if below > 1.0 && above > below { ((above / below).floor(), above % below) } else { (0.0, above) };
    let names = super::book::get("fraction", &below.to_string()).and_then(|names| names.split_once('|'));
    let part = match names {
        Some((one, _)) if above == 1.0 => one.into(),
        Some((_, several)) => format!("{above} {several}"),
        None => say!("reckon.over", above, below),
    };
    match (whole > 0.0, above == 0.0) {
        (true, true) => whole.to_string(),
        (true, false) => say!("reckon.mixed", whole, part),
        (false, _) => part,
    }
}

fn terms(sum: &Sum) -> String {
    let word = |term: &Term| match *term {
        Term::Number(number) => decimals(number, 8),
        Term::Fraction(above, below) => fraction(above, below),
        Term::Plus => say!("term.plus"),
        Term::Minus => say!("term.minus"),
        Term::Times => say!("term.times"),
        Term::DividedBy => say!("term.divided_by"),
        Term::Remainder => say!("term.remainder"),
        Term::Of => say!("term.of"),
        Term::Power => say!("term.power"),
        Term::Squared => say!("term.squared"),
        Term::Cubed => say!("term.cubed"),
        Term::Percent => say!("term.percent"),
        Term::SquareRoot => say!("term.square_root"),
        Term::CubeRoot => say!("term.cube_root"),
    };
    let in_place = |at: usize| match sum.terms[at..] {
        [Term::Fraction(1.0, 2.0), Term::Of, ..] => say!("term.half"),
        _ => word(&sum.terms[at]),
    };
    (0..sum.terms.len()).map(in_place).collect::<Vec<_>>().join(" ")
}

/// A sum of fractions is answered with one too.
fn sum_result(sum: &Sum) -> Option<String> {
    let value = sum.value().ok()?;
    let result = sum.unit.as_ref().map_or(figure(value), |unit| measure(figure(value), unit));
    let of_fractions = sum.terms.iter().any(|term| matches!(term, Term::Fraction(..)));
    let is_whole = |number: f64| (number - number.round()).abs() < 1e-6;
    let below = (1..=64).map(f64::from).find(|below| is_whole(value * below));
    Some(match below.filter(|below| of_fractions && *below > 1.0 && value > 0.0) {
        Some(below) => say!("reckon.or", result, other = fraction((value * below).round(), below)),
        None => result,
    })
}

fn measure(number: String, unit: &str) -> String {
    let is_one = number.rsplit(' ').next() == Some("1");
    format!("{number} {}", Unit::named(unit).filter(|_| is_one).map_or(unit, |unit| &unit.one))
}

/// "11 stone 4 pounds", if the unit has parts and the amount is not whole.
fn in_parts(value: f64, unit: &str) -> Option<String> {
    let (count, part) = Unit::named(unit)?.parts.as_ref()?;
    let parts = (value * count).round();
    let (whole, rest) = ((parts / count).floor(), parts % count);
    ((1.0..30.0).contains(&whole) && rest > 0.0)
        .then(|| format!("{} {}", measure(whole.to_string(), unit), measure(rest.to_string(), part)))
}

/// As a cook would want it: whole grams, and a tenth of an ounce.
fn rounded(conversion: &Conversion, locale: &Locale) -> Option<String> {
    let (value, unit) = (conversion.value(locale).ok()?, Unit::named(&conversion.to)?);
    let places = match value.abs() {
        ..110.0 if unit.kind == Kind::Temperature => 1,
        ..3.0 => 2,
        ..100.0 => 1,
        _ => 0,
    };
    let result = measure(about(value, places.max(if value.abs() < 100.0 { 2 } else { 0 }), places), &conversion.to);
    Some(in_parts(value, &conversion.to).map_or(result.clone(), |other| say!("reckon.or", result, other)))
}

fn converted(conversion: &Conversion, locale: &Locale) -> Option<String> {
    let Conversion { amount, from, of, .. } = conversion;
    let is_round = decimals(*amount, 2) == decimals(*amount, 8);
    let given = in_parts(*amount, from).filter(|_| !is_round).unwrap_or_else(|| measure(decimals(*amount, 2), from));
    if conversion.weighs() && of.is_none() {
        let for_one = |of: &str| {
            let result = rounded(&Conversion { of: Some(of.into()), ..conversion.clone() }, locale)?;
            Some(say!("reckon.of", given = result, of))
        };
        let results = ["water", "flour", "sugar"].into_iter().map(for_one).collect::<Option<_>>()?;
        return Some(say!("reckon.depends", given, results = list(results, "or")));
    }
    let given = of.as_ref().map_or(given.clone(), |of| say!("reckon.of", given, of));
    let answer = say!("reckon.is", given, result = rounded(conversion, locale)?);
    let is_american = conversion.is_american(locale);
    let elsewhere = Conversion { american: Some(!is_american), ..conversion.clone() }.value(locale).ok()?;
    // It is worth saying only where a recipe from elsewhere would come out wrong.
    let differs = (elsewhere / conversion.value(locale).ok()? - 1.0).abs() > 0.05;
    Some(match (differs, is_american) {
        (true, true) if locale.country() != "US" => say!("reckon.american", answer),
        (true, false) if locale.country() != "AU" => say!("reckon.british", answer),
        _ => answer,
    })
}

fn oven_settings(oven: &Oven) -> String {
    let said = |setting: f64, dial| match dial {
        Dial::GasMark => say!("oven.gas_mark", setting),
        Dial::Plain(Scale::Celsius) => say!("oven.celsius", setting),
        Dial::Plain(Scale::Fahrenheit) => say!("oven.fahrenheit", setting),
        Dial::Fan(Scale::Celsius) => say!("oven.fan", setting),
        Dial::Fan(Scale::Fahrenheit) => say!("oven.convection", setting),
    };
    let results = oven.to.iter().map(|dial| said(oven.on(*dial), *dial)).collect();
    say!("reckon.is", given = said(oven.setting, oven.from), result = list(results, "or"))
}

fn about_day(date: Date, name: Option<&str>, asked: AboutDay, now: &ZonedDateTime) -> String {
    let ahead = (date - now.date()).get_days();
    let format = if date.year() == now.year() { say!("day.date") } else { say!("day.date_and_year") };
    let (full, days) = (date.strftime(&format).to_string(), amount(ahead.abs().into(), "d"));
    let length = match (asked, ahead / 7, ahead % 7) {
        (AboutDay::WeeksUntil, weeks @ 1.., 0) => measure(weeks.to_string(), "weeks"),
        (AboutDay::WeeksUntil, weeks @ 1.., rest) => {
            list(vec![measure(weeks.to_string(), "weeks"), amount(rest.into(), "d")], "and")
        }
        _ => days,
    };
    match (asked, name, ahead) {
        (AboutDay::DaysInMonth, ..) => say!("day.in_month", month = date.strftime("%B"), days = date.days_in_month()),
        (_, Some(name), 0) => say!("day.feast_today", name),
        (_, None, 0) => say!("day.today", date = full),
        (_, Some(name), 1..) => say!("day.feast", name, length, date = full),
        (_, Some(name), _) => say!("day.feast_past", name, length, date = full),
        (AboutDay::Date, None, 1) => say!("day.tomorrow", date = full),
        (AboutDay::Date, None, -1) => say!("day.yesterday", date = full),
        (AboutDay::Date, None, 1..) => say!("day.is", date = full),
        (_, None, 1..) => say!("day.until", length, date = full),
        (_, None, _) => say!("day.past", length, date = full),
    }
}

fn letters(words: &str) -> String {
    let letter = |letter: char| match letter {
        '\'' | '’' => say!("reckon.apostrophe"),
        '-' => say!("reckon.hyphen"),
        ' ' => say!("reckon.space"),
        _ => letter.to_uppercase().collect(),
    };
    words.chars().map(letter).collect::<Vec<_>>().join(", ")
}
