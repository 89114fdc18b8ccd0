//! Sudden ends. At Ctrl-C or SIGTERM a search stops and prints what it has. Any other signal, or a lack
//! of memory, ends the program at once, leaving no temporary file.

use std::fs::{File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::{Exit, report};
use crate::base::{Budget, lock};

struct State {
    search: Option<Budget>,
    was_interrupted: bool,
    was_terminated: bool,
    is_serving: bool,
    keeps_what_is_found: bool,
    temporary: Vec<PathBuf>,
}

impl State {
    fn remove_temporary_files(&self) {
        for path in &self.temporary {
            let _ = std::fs::remove_file(path);
        }
    }
}

static STATE: Mutex<State> = Mutex::new(State {
    search: None,
    was_interrupted: false,
    was_terminated: false,
    is_serving: false,
    keeps_what_is_found: false,
    temporary: Vec::new(),
});

fn state() -> MutexGuard<'static, State> {
    lock(&STATE)
}

pub(super) fn install() {
    #[cfg(unix)]
    fatal::hold();
    // This fails if SIGINT is ignored, as it is in a script's background job, and then it stays so.
    let _ = ctrlc::try_set_handler(|| {
        let mut state = state();
        if state.is_serving {
            std::process::exit(Exit::Yes as i32);
        }
        // A second Ctrl-C ends a search that is slow to stop.
        let is_first = !std::mem::replace(&mut state.was_interrupted, true);
        if let Some(budget) = state.search.as_ref().filter(|_| is_first) {
            return budget.cancel();
        }
        state.remove_temporary_files();
        report::notice("interrupted");
        std::process::exit(Exit::Unfinished as i32);
    });
}

/// Dies of the SIGTERM that stopped the search, if one did.
pub(super) fn pass_on_termination() {
    #[cfg(unix)]
    if state().was_terminated {
        fatal::die(nix::sys::signal::SIGTERM);
    }
}

/// Ends the program for want of memory, without asking for more.
#[cold]
pub fn out_of_memory() -> ! {
    static IS_ENDING: AtomicBool = AtomicBool::new(false);
    if IS_ENDING.swap(true, Ordering::Relaxed) {
        // Another thread ran out first, and is given time to tidy up.
        std::thread::sleep(Duration::from_secs(1));
    } else {
        report::notice(
            "error: out of memory; the problem is too large for what this process may use",
        );
        // This very thread may hold the lock.
        if let Ok(state) = STATE.try_lock() {
            state.remove_temporary_files();
        }
    }
    std::process::exit(Exit::BadInput as i32)
}

/// Makes the next Ctrl-C cancel this budget.
pub(super) fn cancels(budget: &Budget) {
    state().search = Some(budget.clone());
}

/// Lets SIGTERM stop a search that writes files, since those take only whole solutions.
pub(super) fn keeps_what_is_found() {
    state().keeps_what_is_found = true;
}

/// Makes Ctrl-C a success, as it is the way to end a server.
pub(super) fn is_the_usual_end() {
    state().is_serving = true;
    // A server writes no file, and the browser that it starts would inherit the held signals.
    #[cfg(unix)]
    fatal::release();
}

/// Creates a file that a signal removes, if it is still there.
pub(super) fn create_temporary(path: &Path) -> io::Result<File> {
    // Under the lock, no signal can find the file made but not yet listed.
    let mut state = state();
    let file = OpenOptions::new().write(true).create_new(true).open(path)?;
    state.temporary.push(path.to_owned());
    Ok(file)
}

pub(super) fn was_interrupted() -> bool {
    state().was_interrupted
}

/// Why a search ended early.
pub(super) fn cause(budget: &Budget) -> &'static str {
    match (was_interrupted(), budget.is_spent()) {
        (true, _) => "interrupted",
        (false, true) => "timed out",
        (false, false) => "gave up",
    }
}

/// The signals that end the process as they always do, but only once it has tidied up.
#[cfg(unix)]
mod fatal {
    use nix::sys::signal::{SIGHUP, SIGTERM, SIGXFSZ, SigSet, Signal, raise};

    /// How long a search has to print its results after SIGTERM.
    const GRACE: std::time::Duration = std::time::Duration::from_secs(3);

    /// It must come before any other thread starts, since each inherits the mask.
    pub(super) fn hold() {
        // A write past the file-size limit then fails like any other, rather than killing the process.
        let _ = SigSet::from(SIGXFSZ).thread_block();
        let signals = SIGTERM | SIGHUP;
        let _ = signals.thread_block();
        let watcher = std::thread::Builder::new().spawn(move || {
            let mut received = std::iter::from_fn(|| signals.wait().ok());
            let Some(signal) = received.find(|&signal| !is_ignored(signal)) else { return };
            if signal == SIGTERM && stop_search() {
                std::thread::sleep(GRACE);
            }
            die(signal)
        });
        if watcher.is_err() {
            release();
        }
    }

    /// A search that writes a file is not stopped, since it could go on to replace the old one.
    fn stop_search() -> bool {
        let mut state = super::state();
        let is_safe = state.temporary.is_empty() || state.keeps_what_is_found;
        let Some(budget) = state.search.clone().filter(|_| is_safe) else { return false };
        (state.was_interrupted, state.was_terminated) = (true, true);
        budget.cancel();
        true
    }

    pub(super) fn die(signal: Signal) -> ! {
        let state = super::state();
        state.remove_temporary_files();
        release();
        let _ = raise(signal);
        // The first process of a container does not die of it.
        std::process::exit(128 + signal as i32)
    }

    pub(super) fn release() {
        let _ = (SIGTERM | SIGHUP).thread_unblock();
    }

    /// Linux delivers a held signal even if it is ignored, as SIGHUP is under `nohup`.
    fn is_ignored(signal: Signal) -> bool {
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
        mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok())
            .is_some_and(|mask| mask >> (signal as i32 - 1) & 1 == 1)
    }
}
