//! What work on several threads needs.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Error, Result, limits};

/// A panic elsewhere is passed on where that thread is joined, so a poisoned lock is no news.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does work that recurses over expressions, on a stack that is enough for the deepest.
pub(crate) fn on_own_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    std::thread::scope(|scope| {
        let worker =
            std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn_scoped(scope, work);
        let worker = worker.map_err(|cause| Error::io("start a thread", &cause))?;
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
