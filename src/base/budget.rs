//! The budget that stops a search.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use super::Instant;

/// Says when work must stop: at a deadline, or when any clone is cancelled.
///
/// ```
/// use arcwise::Budget;
///
/// let budget = Budget::unlimited();
/// budget.clone().cancel();
/// assert!(budget.is_spent());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Budget {
    deadline: Option<Instant>,
    cancelled: Arc<AtomicBool>,
    parent: Option<Arc<Self>>,
    /// How many more times it may be asked.
    ration: Option<Arc<AtomicU64>>,
    lease: Option<Arc<Lease>>,
    /// Where no other thread can cancel it, this is asked whether to.
    poll: Option<fn() -> bool>,
}

/// A deadline that can be put off.
#[derive(Debug)]
struct Lease {
    term: Duration,
    origin: Instant,
    /// In nanoseconds from the origin.
    end: AtomicU64,
    has_lapsed: AtomicBool,
}

impl Lease {
    fn after(&self, time: Duration) -> u64 {
        self.origin.elapsed().saturating_add(time).as_nanos().try_into().unwrap_or(u64::MAX)
    }

    /// Once over it stays so, since some work has already been told to stop.
    fn is_over(&self) -> bool {
        if self.after(Duration::ZERO) >= self.end.load(Ordering::Relaxed) {
            self.has_lapsed.store(true, Ordering::Relaxed);
        }
        self.has_lapsed.load(Ordering::Relaxed)
    }
}

/// Work ended because its budget was spent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stopped;

impl Budget {
    /// A budget that only [`cancel`](Self::cancel) ends.
    pub fn unlimited() -> Self {
        Self::default()
    }

    /// A budget that ends this long from now.
    pub fn with_timeout(timeout: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(timeout), ..Self::default() }
    }

    pub(crate) fn polling(is_stopped: fn() -> bool) -> Self {
        Self { poll: Some(is_stopped), ..Self::default() }
    }

    /// A budget that ends with this one, and can also be cancelled alone, as when a race is won.
    pub(crate) fn child(&self) -> Self {
        Self { parent: Some(Arc::new(self.clone())), ..Self::default() }
    }

    /// A child that also ends this long from now.
    pub(crate) fn within(&self, timeout: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(timeout), ..self.child() }
    }

    /// A child that also ends after this many checks, which unlike time repeats from run to run.
    pub(crate) fn rationed(&self, checks: u64) -> Self {
        Self { ration: Some(Arc::new(checks.into())), ..self.child() }
    }

    /// A child that also ends this long after it was last renewed, if it ever was.
    pub(crate) fn renewable(&self, term: Duration) -> Self {
        let lease =
            Lease { term, origin: Instant::now(), end: u64::MAX.into(), has_lapsed: false.into() };
        Self { lease: Some(Arc::new(lease)), ..self.child() }
    }

    pub(crate) fn renew(&self) {
        self.lease.iter().for_each(|lease| self.renew_for(lease.term));
    }

    pub(crate) fn renew_for(&self, term: Duration) {
        if let Some(lease) = &self.lease {
            lease.end.store(lease.after(term), Ordering::Relaxed);
        }
    }

    /// The time until its deadline, if it has one.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        let own = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        own.into_iter().chain(self.parent.as_ref().and_then(|parent| parent.time_left())).min()
    }

    /// Whether it has been found spent for want of renewal.
    pub(crate) fn has_lapsed(&self) -> bool {
        self.lease.as_ref().is_some_and(|lease| lease.has_lapsed.load(Ordering::Relaxed))
    }

    pub(crate) fn has_deadline(&self) -> bool {
        self.deadline.is_some() || self.parent.as_ref().is_some_and(|parent| parent.has_deadline())
    }

    /// Stops all the work that shares this budget.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether work should stop now.
    pub fn is_spent(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
            || self.parent.as_ref().is_some_and(|parent| parent.is_spent())
            || self.poll.is_some_and(|is_stopped| is_stopped())
            || self.lease.as_ref().is_some_and(|lease| lease.is_over())
            || self.ration.as_ref().is_some_and(|left| {
                left.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |n| n.checked_sub(1))
                    .is_err()
            })
    }

    pub(crate) fn check(&self) -> Result<(), Stopped> {
        if self.is_spent() { Err(Stopped) } else { Ok(()) }
    }

    /// For loops whose steps cost less than reading the clock.
    #[inline]
    pub(crate) fn check_at(&self, step: usize) -> Result<(), Stopped> {
        if step.is_multiple_of(1024) { self.check() } else { Ok(()) }
    }
}
