//! Ctrl-C. A search stops and prints what it has; anything else ends at once, leaving no temporary file.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Exit, report};
use crate::base::Budget;

struct State {
    search: Option<Budget>,
    was_interrupted: bool,
    is_serving: bool,
    temporary: Vec<PathBuf>,
}

fn state() -> MutexGuard<'static, State> {
    static STATE: Mutex<State> = Mutex::new(State {
        search: None,
        was_interrupted: false,
        is_serving: false,
        temporary: Vec::new(),
    });
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn install() {
    // A write past the file-size limit then fails like any other, rather than killing the process.
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block();
    // Without a handler, Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(|| {
        let mut state = state();
        if state.is_serving {
            std::process::exit(Exit::Yes as i32);
        }
        state.was_interrupted = true;
        // Taking the budget lets a second Ctrl-C end a search that is slow to stop.
        if let Some(budget) = state.search.take() {
            return budget.cancel();
        }
        for path in &state.temporary {
            let _ = std::fs::remove_file(path);
        }
        report::notice("interrupted");
        std::process::exit(Exit::Unfinished as i32);
    });
}

/// Makes the next Ctrl-C cancel this budget.
pub(super) fn cancels(budget: &Budget) {
    state().search = Some(budget.clone());
}

/// Makes Ctrl-C a success, as it is the way to end a server.
pub(super) fn is_the_usual_end() {
    state().is_serving = true;
}

/// Makes Ctrl-C remove this file, if it is still there.
pub(super) fn removes(path: &Path) {
    state().temporary.push(path.to_owned());
}

/// Why a search ended early.
pub(super) fn cause(budget: &Budget) -> &'static str {
    match (state().was_interrupted, budget.is_spent()) {
        (true, _) => "interrupted",
        (false, true) => "timed out",
        (false, false) => "gave up",
    }
}
