//! Numbers, money, durations, times and dates as people write them.
//!
//! A text is read under each convention that is not ruled out. If the readings differ, it is ambiguous.

use jiff::civil::Date;

use super::unit::{CURRENCIES, DAY, EPOCH, HOUR, MINUTE, Quantity, Sort, Unit};
use crate::base::typography::MINUS_SIGNS;

/// What is known of how a file writes its values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Conventions {
    pub(crate) has_decimal_comma: Option<bool>,
    pub(crate) has_day_first: Option<bool>,
}

/// The two things that a text could mean: with a decimal point or the month first, and otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ambiguous(pub(crate) [Quantity; 2]);

impl Conventions {
    /// As arcwise writes values.
    pub(crate) const OWN: Self = Self { has_decimal_comma: Some(false), has_day_first: None };

    /// `None` if it is only text.
    pub(crate) fn read(self, text: &str) -> Result<Option<Quantity>, Ambiguous> {
        if let Ok(whole) = text.parse() {
            return Ok(Some(Unit::ONE.of(whole)));
        }
        let (known, readings) = match readings(text) {
            (true, _)
                if self.has_day_first == Some(false)
                    && text.matches('.').count() == 2
                    && !text.ends_with('.') =>
            {
                (Some(false), readings(&text.replace('.', "/")).1)
            }
            (true, dates) => (self.has_day_first, dates),
            (false, amounts) => (self.has_decimal_comma, amounts),
        };
        match (known, readings) {
            (Some(known), _) => Ok(readings[usize::from(known)]),
            (None, [Some(one), Some(other)]) if one != other => Err(Ambiguous([one, other])),
            (None, [one, other]) => Ok(one.or(other)),
        }
    }

    /// Fills in what it does not know from texts that can be read only one way, if they all agree.
    pub(crate) fn informed<'a>(self, texts: impl Iterator<Item = &'a str>) -> Self {
        let mut seen = [[false; 2]; 2];
        for (is_date, [one, other]) in texts.map(readings) {
            if one.is_some() != other.is_some() {
                seen[usize::from(is_date)][usize::from(other.is_some())] = true;
            }
        }
        let [comma, day] = seen.map(|[one, other]| (one != other).then_some(other));
        Self {
            has_decimal_comma: self.has_decimal_comma.or(comma),
            has_day_first: self.has_day_first.or(day),
        }
    }
}

impl Unit {
    /// The steps that a text stands for, if it is one of this unit's values or shows as one.
    pub(crate) fn read(
        self,
        text: &str,
        conventions: Conventions,
    ) -> Result<Option<i64>, Ambiguous> {
        let is_fit = |it: &Quantity| it.unit.is_like(self) || it.steps == 0 && self.sort.is_span();
        let Some(read) = conventions.read(text)?.filter(is_fit) else { return Ok(None) };
        let near = (read.approximate() / self.of(1).approximate()).round() as i64;
        let shows_so = || Conventions::OWN.read(&self.of(near).to_string()) == Ok(Some(read));
        Ok(read.unit.convert(read.steps, self).or_else(|| shows_so().then_some(near)))
    }
}

/// The seconds in a unit of time, by its name in the language or in a cell.
pub(crate) fn time_unit(word: &str) -> Option<u32> {
    Some(match word {
        "s" | "sec" | "secs" | "second" | "seconds" => 1,
        "min" | "mins" | "minute" | "minutes" => MINUTE,
        "h" | "hr" | "hrs" | "hour" | "hours" => HOUR,
        "day" | "days" => DAY,
        "week" | "weeks" => 7 * DAY,
        _ => return None,
    })
}

/// A number of so many seconds each. Whole minutes count in minutes, and whole days in days.
pub(crate) fn duration(number: Quantity, seconds: u32) -> Option<Quantity> {
    let (numerator, denominator) = number.unit.step();
    let exact =
        Unit::whole(Sort::Duration, 1).with_step(numerator * i128::from(seconds), denominator)?;
    let plain = [DAY, MINUTE, 1].into_iter().filter(|&step| step < DAY || seconds >= DAY);
    let mut plain = plain.map(|step| Unit::whole(Sort::Duration, step));
    plain
        .find_map(|unit| Some(unit.of(exact.convert(number.steps, unit)?)))
        .or(Some(exact.of(number.steps)))
}

/// Whether it is a date, and what it is under each convention.
fn readings(text: &str) -> (bool, [Option<Quantity>; 2]) {
    if !text.bytes().any(|byte| byte.is_ascii_digit()) || text.len() > 60 {
        return (false, [None; 2]);
    }
    let text = match text.is_ascii() {
        true => text.trim().to_ascii_lowercase(),
        false => text.trim().to_lowercase().replace(MINUS_SIGNS, "-"),
    };
    let both = |read: fn(&str, bool) -> Option<Quantity>, may_differ: bool| {
        let first = read(&text, false);
        [first, if may_differ { read(&text, true) } else { first }]
    };
    let has = |signs: &[u8; 2]| text.bytes().any(|byte| signs.contains(&byte));
    match both(amount, has(b".,")) {
        [None, None] => (true, both(moment, has(b"/-"))),
        amounts => (false, amounts),
    }
}

fn amount(text: &str, has_comma: bool) -> Option<Quantity> {
    // Accountants put a loss in brackets.
    let loss = text.strip_prefix('-').or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
    let text = loss.unwrap_or(text.strip_prefix('+').unwrap_or(text)).trim_start();
    let percent = || {
        let Quantity { steps, unit } = number(text.strip_suffix('%')?.trim_end(), has_comma)?;
        Some(unit.with_step(1, 100 * unit.step().1)?.of(steps))
    };
    let found = (number(text, has_comma).or_else(percent))
        .or_else(|| clock(text))
        .or_else(|| span(text, has_comma))
        .or_else(|| money(text, has_comma))?;
    Some(found.unit.of(if loss.is_some() { -found.steps } else { found.steps }))
}

fn digits(text: &str) -> Option<i64> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

/// `1,234.50`, `1 234,50` or `1.2e+03`, without a sign. `2E3` is more likely a code.
fn number(text: &str, has_comma: bool) -> Option<Quantity> {
    let is_stray = |byte: u8| {
        byte.is_ascii()
            && !matches!(byte, b'0'..=b'9' | b'.' | b',' | b' ' | b'\'' | b'e' | b'+' | b'-')
    };
    (!text.bytes().any(is_stray)).then_some(())?;
    let (mark, separator) = if has_comma { (',', '.') } else { ('.', ',') };
    let (text, exponent) = match text.split_once('e') {
        Some((text, exponent)) if text.contains(mark) || exponent.starts_with(['+', '-']) => {
            (text, exponent.parse::<i16>().ok()?)
        }
        _ => (text, 0),
    };
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let groups = Vec::from_iter(whole.split([separator, ' ', '\u{A0}', '\u{202F}', '\'', '’']));
    if let [first, middle @ .., last] = &groups[..] {
        // In India, a hundred thousand is 1,00,000.
        let is_even = [3, 2].iter().any(|&width| middle.iter().all(|group| group.len() == width));
        let starts_well = (1..=3).contains(&first.len()) && !first.starts_with('0');
        (starts_well && is_even && last.len() == 3).then_some(())?;
    }
    (!text.ends_with(mark)).then_some(())?;
    let steps = digits(&(groups.concat() + fraction))?;
    let power = |places: i32| 10i64.checked_pow(places.max(0) as u32);
    let places = fraction.len() as i32 - i32::from(exponent);
    Some(Unit::ONE.with_step(1, power(places)?.into())?.of(steps.checked_mul(power(-places)?)?))
}

fn money(text: &str, has_comma: bool) -> Option<Quantity> {
    let is_figure = |c: char| c.is_ascii_digit() || c == '-';
    let (start, end) = (text.find(is_figure)?, text.rfind(is_figure)? + 1);
    let sign = if start == 0 { text[end..].trim() } else { text[..start].trim() };
    (!sign.is_empty() && (start == 0 || end == text.len())).then_some(())?;
    let currency = CURRENCIES
        .iter()
        .position(|known| known.eq_ignore_ascii_case(sign))
        .filter(|&it| it > 0)?;
    let (figure, factor) =
        text[start..end].strip_prefix('-').map_or((&text[start..end], 1), |it| (it, -1));
    let Quantity { steps, unit } = number(figure, has_comma)?;
    Some(unit.with_currency(currency as u8).of(factor * steps))
}

/// `90 min`, `1.5 h`, `1 h 30 min` or `1h30`.
fn span(mut text: &str, has_comma: bool) -> Option<Quantity> {
    (!text.starts_with(char::is_alphabetic)).then_some(())?;
    let (mut total, mut last): (Option<Quantity>, u32) = (None, u32::MAX);
    while !text.is_empty() {
        let (figure, rest) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let (word, rest) =
            rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
        let seconds = match word {
            "" if last == HOUR && figure.len() == 2 => MINUTE,
            "m" if last == HOUR => MINUTE,
            _ => time_unit(word).filter(|&seconds| seconds < last)?,
        };
        let part = duration(number(figure.trim_end(), has_comma)?, seconds)?;
        total = Some(total.map_or(Some(part), |total| added(total, part))?);
        (text, last) = (rest.trim_start(), seconds);
    }
    total
}

fn added(one: Quantity, other: Quantity) -> Option<Quantity> {
    let unit = one.unit.common(other.unit)?;
    let steps = |part: Quantity| part.unit.convert(part.steps, unit);
    Some(unit.of(steps(one)?.checked_add(steps(other)?)?))
}

/// `7:05`, `07:05:30` or `7 pm`.
fn clock(text: &str) -> Option<Quantity> {
    let half = |ends: [&str; 2]| ends.into_iter().find_map(|end| text.strip_suffix(end));
    let (morning, evening) = (half(["am", "a.m."]), half(["pm", "p.m."]));
    let has_half = morning.or(evening).is_some();
    let mut parts = morning.or(evening).unwrap_or(text).trim_end().split(':');
    let hours = digits(parts.next()?).filter(|hours| !has_half || (1..=12).contains(hours))?;
    let hours = if has_half { hours % 12 + 12 * i64::from(evening.is_some()) } else { hours };
    let sixtieths = |part: &str| digits(part).filter(|&it| part.len() == 2 && it < 60);
    let minutes = parts.next().map_or(has_half.then_some(0), sixtieths)?;
    let time = Unit::whole(Sort::Time, MINUTE).of(hours.checked_mul(60)?.checked_add(minutes)?);
    match (parts.next(), parts.next()) {
        (None, _) => Some(time),
        (Some(seconds), None) => {
            sixtieths(seconds.split('.').next()?)?;
            added(time, duration(number(seconds, false)?, 1)?)
        }
        _ => None,
    }
}

/// A date, perhaps with a time after it.
fn moment(text: &str, has_day_first: bool) -> Option<Quantity> {
    let Some(colon) = text.find(':') else { return day(text, has_day_first) };
    let date = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let time = clock(&text[date.len()..]).filter(|time| time.approximate() <= DAY.into())?;
    added(day(date.trim_end_matches(['t', ' ', ',']), has_day_first)?, time)
        .map(|sum| sum.unit.with_sort(Sort::Moment).of(sum.steps))
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// `2027-01-04`, `4.1.2027`, `04/01/2027`, `Mon 4 Jan 2027`, `4-Jan-27` or `January 4th, 2027`.
fn day(text: &str, has_day_first: bool) -> Option<Quantity> {
    let named = |names: &[&str], word: &str| {
        names.iter().position(|name| word.len() >= 3 && name.starts_with(word))
    };
    let mut words =
        Vec::from_iter(text.split(['-', '/', '.', ',', ' ']).filter(|it| !it.is_empty()));
    let weekday = named(&WEEKDAYS, words.first()?).inspect(|_| _ = words.remove(0));
    let [a, b, c] = words[..] else { return None };
    let month = |word| named(&MONTHS, word).map(|place| place as i64 + 1);
    let small = |word: &str| {
        let bare = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end));
        digits(bare.unwrap_or(word)).filter(|_| bare.unwrap_or(word).len() <= 2)
    };
    let year = |word: &str| digits(word).filter(|_| word.len() == 4);
    // Two digits stand for a year from 1970 to 2069.
    let any_year = |word| {
        year(word).or(small(word).filter(|_| word.len() == 2).map(|it| 1970 + (it + 30) % 100))
    };
    let has = |sign| text.matches(sign).count() >= 2;
    let (year, month, day) = match (month(a), month(b)) {
        (Some(month), _) => (any_year(c)?, month, small(b)?),
        (_, Some(month)) if a.len() == 4 && small(a).is_none() => (year(a)?, month, small(c)?),
        (_, Some(month)) => (any_year(c)?, month, small(a)?),
        _ if !(has('-') || has('/') || has('.')) => return None,
        _ if a.len() == 4 => (year(a)?, small(b)?, small(c)?),
        // Dots go with the day first, unless the model says otherwise.
        _ if has('.') => {
            (any_year(c).filter(|_| c.len() == 4 || a.len() + b.len() == 4)?, small(b)?, small(a)?)
        }
        // `27-01-04` may as well start with its year.
        _ if has('-') && c.len() == 2 => return None,
        _ if has_day_first => (any_year(c)?, small(b)?, small(a)?),
        _ => (any_year(c)?, small(a)?, small(b)?),
    };
    let date = Date::new(year as i16, month as i8, day as i8).ok()?;
    weekday.is_none_or(|it| it as i8 == date.weekday().to_monday_zero_offset()).then_some(())?;
    let seconds = date.duration_since(EPOCH.date()).as_secs();
    Some(Unit::whole(Sort::Date, DAY).of(seconds / i64::from(DAY)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Random;

    fn shown(text: &str) -> String {
        match Conventions::default().read(text) {
            Ok(read) => read.map_or("text".into(), |it| it.to_string()),
            Err(Ambiguous([one, other])) => format!("{one} or {other}"),
        }
    }

    #[test]
    fn values_are_read_as_people_mean_them() {
        let cases = "23,6=23.6|1.0=1.0|0,750=0.750|1,500=1500 or 1.500|1.500=1.500 or 1500|1,234.5=1234.5|\
            1.234,5=1234.5|1 234 567=1234567|1,00,000=100000|−2.5=-2.5|1.2E+03=1200|5e-2=0.05|2E3=text|75%=0.75|\
            $1,200.50=$1200.50|12,5 €=€12.50|(£3)=-£3|-$3=-$3|$-3=-$3|CHF 1'200=CHF 1200|1,2,3=text|7b=text|\
            90 min=1 h 30 min|1,5 h=1 h 30 min|1h30=1 h 30 min|2 days=2 days|45 s=45 s|5 m=text|7:05=07:05|\
            07:05:30=07:05:30|12:15 AM=00:15|7 pm=19:00|7:75=text|24:00=24:00|2027-01-04=2027-01-04|\
            4.1.2027=2027-01-04|04.01.27=2027-01-04|1.2.10=text|13/01/2027=2027-01-13|1/13/27=2027-01-13|\
            03/04/2027=2027-03-04 or 2027-04-03|04/04/2027=2027-04-04|31/02/2027=text|4-Jan-27=2027-01-04|\
            Mon 4 Jan 2027=2027-01-04|Tue 4 Jan 2027=text|January 4th, 2027=2027-01-04|27-01-04=text|\
            2027-01-04T14:05:00=2027-01-04 14:05|4.1.2027 6:00 pm=2027-01-04 18:00|1969-12-31 23:59=1969-12-31 23:59|\
            WO-101=text|C01=text|3.=text|-=text|10-12=text";
        for (text, expected) in cases.split('|').filter_map(|case| case.split_once('=')) {
            assert_eq!(shown(text), expected, "{text}");
        }
    }

    #[test]
    fn other_cells_settle_a_doubt_only_if_they_agree() {
        let read = |others: &[&str], text| {
            let conventions = Conventions::default().informed(others.iter().copied());
            conventions.read(text).ok().flatten().map(|it| it.to_string())
        };
        assert_eq!(read(&["2,5", "x"], "1,500").unwrap(), "1.500");
        assert_eq!(read(&["2.5"], "1,500").unwrap(), "1500");
        assert_eq!(read(&["13/01/2027"], "03/04/2027").unwrap(), "2027-04-03");
        assert_eq!(read(&["2,5", "2.5"], "1,500"), None);
        assert_eq!(read(&["2,5", "7"], "03/04/2027"), None);
    }

    #[test]
    fn whatever_is_shown_reads_back() {
        let random = &mut Random::new(71);
        for _ in 0..20_000 {
            let sorts = [Sort::Number, Sort::Duration, Sort::Time, Sort::Date, Sort::Moment];
            let sort = sorts[random.below(5)];
            let (numerator, denominator) = match sort {
                Sort::Number => {
                    (1 + random.below(30), [1, 3, 4, 7, 100, 600, 1000][random.below(7)])
                }
                Sort::Date => (DAY as usize, 1),
                _ => [(1, 1), (60, 1), (900, 1), (3600, 1), (1, 10), (60, 7)][random.below(6)],
            };
            let unit =
                Unit::whole(sort, 1).with_step(numerator as i128, denominator as i128).unwrap();
            let unit =
                unit.with_currency(if sort == Sort::Number { random.below(26) as u8 } else { 0 });
            let steps = random.below(60_000) as i64 - 20_000;
            let text = unit.of(steps).to_string();
            assert_eq!(unit.read(&text, Conventions::OWN), Ok(Some(steps)), "{text} in {unit:?}");
        }
    }
}
