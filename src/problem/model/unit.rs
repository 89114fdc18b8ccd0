//! Decimals, money, times and dates. Each is a whole number of steps, so engines see only integers.

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};
use num_integer::Integer;

use super::Kind;

pub(crate) const MINUTE: u32 = 60;
pub(crate) const HOUR: u32 = 60 * MINUTE;
pub(crate) const DAY: u32 = 24 * HOUR;
/// Dates and moments count from here.
pub(crate) const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);

/// The signs and codes of money. The first stands for none.
pub(crate) const CURRENCIES: [&str; 26] = [
    "", "R$", "$", "€", "£", "¥", "₹", "₩", "₽", "₺", "zł", "Kč", "kr", "USD", "EUR", "GBP", "CHF",
    "JPY", "CNY", "INR", "CAD", "AUD", "SEK", "NOK", "DKK", "PLN",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Sort {
    Number,
    Duration,
    /// A time of day, which is the duration since midnight.
    Time,
    /// The moment at which a day starts.
    Date,
    Moment,
}

/// What one step is: a positive fraction of 1, or of a second. Packed, so that an `Expr` stays small.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(Rust, packed)]
pub(crate) struct Unit {
    pub(crate) sort: Sort,
    /// A place in [`CURRENCIES`].
    pub(crate) currency: u8,
    numerator: u32,
    denominator: u64,
}

/// So many steps of a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Quantity {
    pub(crate) steps: i64,
    pub(crate) unit: Unit,
}

impl Sort {
    pub(crate) fn is_span(self) -> bool {
        matches!(self, Self::Duration | Self::Time)
    }

    pub(crate) fn is_instant(self) -> bool {
        matches!(self, Self::Date | Self::Moment)
    }
}

impl Kind {
    /// That of plain integers, unless it has another.
    pub(crate) fn unit(self) -> Unit {
        if let Self::Measure(unit) = self { unit } else { Unit::ONE }
    }

    /// The kind of the integers that stand for its values.
    pub(crate) fn plain(self) -> Self {
        if let Self::Measure(_) = self { Self::Integer } else { self }
    }
}

impl Unit {
    pub(crate) const ONE: Self = Self::whole(Sort::Number, 1);

    pub(crate) const fn whole(sort: Sort, step: u32) -> Self {
        Self { sort, currency: 0, numerator: step, denominator: 1 }
    }

    /// The same with another step, unless that is too large or too fine to hold.
    pub(crate) fn with_step(self, numerator: i128, denominator: i128) -> Option<Self> {
        let common = numerator.gcd(&denominator);
        let numerator = (numerator.checked_div(common)?).try_into().ok().filter(|&it| it > 0)?;
        let denominator = i64::try_from(denominator / common).ok()?.try_into().ok()?;
        Some(Self { numerator, denominator, ..self })
    }

    pub(crate) fn with_sort(self, sort: Sort) -> Self {
        Self { sort, ..self }
    }

    pub(crate) fn with_currency(self, currency: u8) -> Self {
        Self { currency, ..self }
    }

    pub(crate) fn step(self) -> (i128, i128) {
        (self.numerator.into(), self.denominator.into())
    }

    pub(crate) fn kind(self) -> Kind {
        if self == Self::ONE { Kind::Integer } else { Kind::Measure(self) }
    }

    /// Whether a step is a whole number of so many seconds.
    pub(crate) fn counts_whole(self, seconds: u32) -> bool {
        self.denominator == 1 && self.numerator.is_multiple_of(seconds)
    }

    /// Whether its values can be compared with the other's.
    pub(crate) fn is_like(self, other: Self) -> bool {
        let class = |unit: Self| (unit.sort.is_span(), unit.sort.is_instant());
        class(self) == class(other) && self.shared_currency(other).is_some()
    }

    pub(crate) fn shared_currency(self, other: Self) -> Option<u8> {
        let (one, other) = (self.currency, other.currency);
        (one == other || one == 0 || other == 0).then_some(one.max(other))
    }

    /// The longest step that divides both, with the sort that shows either.
    pub(crate) fn common(self, other: Self) -> Option<Self> {
        if self == other {
            return Some(self);
        }
        let ((a, b), (c, d)) = (self.step(), other.step());
        let unit = self.with_sort(self.sort.max(other.sort));
        unit.with_currency(self.shared_currency(other)?).with_step(a.gcd(&c), b.lcm(&d))
    }

    /// So many of its steps in the other's, if that is a whole number.
    pub(crate) fn convert(self, steps: i64, to: Self) -> Option<i64> {
        let ((a, b), (c, d)) = (self.step(), to.step());
        if (a, b) == (c, d) {
            return Some(steps);
        }
        let (whole, rest) = (a * d).checked_mul(steps.into())?.div_rem(&(b * c));
        whole.try_into().ok().filter(|_| rest == 0)
    }

    /// The decimal places that show each value exactly, or else tell it from the next.
    pub(crate) fn places(self) -> u32 {
        let denominator = self.denominator;
        let exact = (0..=18).find(|&places| 10u64.pow(places).is_multiple_of(denominator));
        match exact.unwrap_or(denominator.ilog10().clamp(1, 17) + 1) {
            1 if self.currency != 0 => 2,
            places => places,
        }
    }

    pub(crate) fn noun(self) -> &'static str {
        match self.sort {
            Sort::Number if self.currency != 0 => "an amount of money",
            Sort::Number if self.denominator == 1 => "a number",
            Sort::Number => "a decimal",
            Sort::Duration => "a duration",
            Sort::Time => "a time",
            Sort::Date => "a date",
            Sort::Moment => "a moment",
        }
    }

    pub(crate) fn of(self, steps: i64) -> Quantity {
        Quantity { steps, unit: self }
    }
}

impl Quantity {
    /// Its value as a fraction: of 1, or of a second.
    fn fraction(self) -> (i128, i128) {
        (i128::from(self.steps) * self.unit.step().0, self.unit.step().1)
    }

    /// Its value for a chart or a spreadsheet, in seconds unless it is a number.
    pub(crate) fn approximate(self) -> f64 {
        self.fraction().0 as f64 / self.fraction().1 as f64
    }

    /// A number in plain digits, without any currency: `-12.50`.
    pub(crate) fn digits(self) -> String {
        let (numerator, denominator) = self.fraction();
        let sign = if numerator < 0 { "-" } else { "" };
        let places = self.unit.places();
        let text = decimal(numerator.abs(), denominator, places);
        // Places that only a third or a sixtieth would need are left out where they are 0.
        let spare = if 10i128.pow(places) % denominator == 0 { 0 } else { places as usize - 2 };
        let end = text.trim_end_matches('0').len().max(text.len() - spare);
        format!("{sign}{}", &text[..end])
    }

    /// A date or a moment on the calendar, unless it is thousands of years away.
    pub(crate) fn civil(self) -> Option<DateTime> {
        let seconds = Integer::div_floor(&self.fraction().0, &self.fraction().1);
        EPOCH.checked_add(SignedDuration::from_secs(seconds.try_into().ok()?)).ok()
    }

    /// Hours, minutes and seconds of its absolute value; the last as text, if it is not 0.
    fn clock(self) -> (i128, i128, Option<String>) {
        let (numerator, denominator) = self.fraction();
        let (minutes, rest) = numerator.abs().div_rem(&(60 * denominator));
        let places = if rest % denominator == 0 { 0 } else { self.unit.places() };
        (minutes / 60, minutes % 60, (rest != 0).then(|| decimal(rest, denominator, places)))
    }
}

/// Rounds a fraction that is not negative, with a half going up.
fn decimal(numerator: i128, denominator: i128, places: u32) -> String {
    let (scale, (whole, rest)) = (10i128.pow(places), numerator.div_rem(&denominator));
    let (carry, part) = ((rest * scale + denominator / 2) / denominator).div_rem(&scale);
    match places as usize {
        0 => (whole + carry).to_string(),
        places => format!("{}.{part:0places$}", whole + carry),
    }
}

/// `12.50`, `$12.50`, `1 h 30 min`, `14:05`, `2027-01-04` or `2027-01-04 14:05`.
impl std::fmt::Display for Quantity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (unit, sign) = (self.unit, if self.steps < 0 { "-" } else { "" });
        match (unit.sort, self.civil()) {
            (Sort::Number, _) => {
                let currency = CURRENCIES[usize::from(unit.currency)];
                let gap = if currency.ends_with(char::is_alphabetic) { " " } else { "" };
                write!(f, "{sign}{currency}{gap}{}", self.digits().trim_start_matches('-'))
            }
            (Sort::Date, Some(moment)) if unit.counts_whole(DAY) => moment.date().fmt(f),
            (Sort::Date | Sort::Moment, Some(moment)) => {
                let (numerator, denominator) = self.fraction();
                let since_midnight = numerator.mod_floor(&(i128::from(DAY) * denominator));
                let fine = unit.with_sort(Sort::Time).with_step(1, denominator).unwrap_or(unit);
                write!(f, "{} {}", moment.date(), fine.of(since_midnight as i64))
            }
            (Sort::Time, _) => {
                let (hours, minutes, seconds) = self.clock();
                write!(f, "{sign}{hours:02}:{minutes:02}")?;
                seconds.iter().try_for_each(|seconds| {
                    let is_short = seconds.find('.').unwrap_or(seconds.len()) < 2;
                    write!(f, ":{}{seconds}", if is_short { "0" } else { "" })
                })
            }
            _ if unit.counts_whole(DAY) => {
                let days = self.fraction().0 / i128::from(DAY);
                write!(f, "{days} day{}", if days.abs() == 1 { "" } else { "s" })
            }
            _ => {
                let (hours, minutes, seconds) = self.clock();
                let parts = [
                    (hours > 0).then(|| format!("{hours} h")),
                    (minutes > 0 || self.steps == 0).then(|| format!("{minutes} min")),
                    seconds.map(|seconds| format!("{seconds} s")),
                ];
                write!(f, "{sign}{}", Vec::from_iter(parts.into_iter().flatten()).join(" "))
            }
        }
    }
}
