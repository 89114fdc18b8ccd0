//! The clock, threads and temporary files. WebAssembly has one thread, and no files.

use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::SpooledTempFile;
pub(crate) use web_time::Instant;

use super::{Error, Result, limits};

const IS_NATIVE: bool = cfg!(not(target_family = "wasm"));

/// A panic elsewhere is passed on where that thread is joined, so a poisoned lock is no news.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The threads to use, where 0 asks for one on each core.
pub(crate) fn thread_count(wanted: usize) -> usize {
    match wanted {
        _ if !IS_NATIVE => 1,
        0 => std::thread::available_parallelism().map_or(1, usize::from),
        wanted => wanted,
    }
}

/// Does `own` on this thread, and `other` on each of the threads numbered `1..threads`. The results are in
/// that order. A thread that the system refuses is left out, so `own` must be able to do the job alone.
pub(crate) fn in_parallel<T: Send>(
    threads: usize,
    own: impl FnOnce() -> T,
    other: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    std::thread::scope(|scope| {
        let other = &other;
        let start = |number| std::thread::Builder::new().spawn_scoped(scope, move || other(number));
        let others: Vec<_> = (1..threads).flat_map(start).collect();
        std::iter::once(own()).chain(others.into_iter().map(join)).collect()
    })
}

fn join<T>(thread: std::thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Does work that recurses over expressions, on a stack that is enough for the deepest. In WebAssembly
/// the linker sets the size of the one stack.
pub(crate) fn on_own_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    if !IS_NATIVE {
        return work();
    }
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn_scoped(scope, work);
        join(thread.map_err(|cause| Error::io("start a thread", &cause))?)
    })
}

/// Bytes in memory, which move to a temporary file once they are many.
pub(crate) fn spool() -> SpooledTempFile {
    SpooledTempFile::new(if IS_NATIVE { 32 << 20 } else { usize::MAX })
}
