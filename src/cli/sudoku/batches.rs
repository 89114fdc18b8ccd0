//! Spreads the boards of a file over threads, and takes the results in the file's order.
//!
//! Each thread reads a batch, works on it and delivers it, so `-j 1` is one thread of work. The
//! calling thread only waits, and can give up on input that never comes.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::boards::{BoardArgs, blame};
use crate::base::{Budget, Error, Result, lock};
use crate::sudoku::{Board, Reader};

/// Batches that may wait for a slow one before them.
const AHEAD: usize = 64;
/// How long a stream is still read once the budget is spent.
const GRACE: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct Batch {
    boards: Vec<Board>,
    /// The line of each board; the boards past these are spare.
    pub(super) lines: Vec<usize>,
    /// The boards in the file before this batch.
    pub(super) offset: usize,
}

impl Batch {
    pub(super) fn boards(&self) -> &[Board] {
        &self.boards[..self.lines.len()]
    }

    /// Reads up to `size` boards in place of these, and says whether more may follow.
    pub(super) fn fill(&mut self, reader: &mut Reader, size: usize) -> Result<bool> {
        self.lines.clear();
        while self.lines.len() < size && self.boards().last().is_none_or(|it| it.size() <= 9) {
            let count = self.lines.len();
            self.boards.resize_with(self.boards.len().max(count + 1), Board::default);
            if !reader.read(&mut self.boards[count])? {
                return Ok(false);
            }
            self.lines.push(reader.line());
        }
        Ok(true)
    }
}

/// Work on batches. Each thread has its own.
pub(super) trait Worker: Send + 'static {
    type Results: Default + Send;

    /// Adds the result of each board in turn. A failure comes with the index of its board.
    fn work(&mut self, batch: &Batch, results: &mut Self::Results) -> Result<(), (usize, Error)>;
}

pub(super) trait Sink<Results>: Send + 'static {
    fn take(&mut self, results: Results) -> Result<()>;
}

struct Input {
    /// Gone at the end of the file.
    reader: Option<Reader>,
    batches: usize,
    boards: usize,
    /// The most 9x9 boards in a batch.
    batch_size: usize,
}

struct Queue<R, S> {
    /// Gone while a thread writes to it.
    sink: Option<S>,
    waiting: BTreeMap<usize, (R, Result<bool>)>,
    next: usize,
    end: Option<Result<()>>,
}

struct Shared<R, S> {
    name: String,
    input: Mutex<Input>,
    queue: Mutex<Queue<R, S>>,
    has_room: Condvar,
    has_ended: Condvar,
}

/// Gives the sink back, and says whether the whole file was read.
pub(super) fn run<W: Worker, S: Sink<W::Results>>(
    args: &BoardArgs,
    reader: Reader,
    budget: &Budget,
    batch_size: usize,
    workers: Vec<W>,
    sink: S,
) -> Result<(S, Result<bool>)> {
    let shared = Arc::new(Shared {
        name: reader.name().to_owned(),
        input: Mutex::new(Input { reader: Some(reader), batches: 0, boards: 0, batch_size }),
        queue: Mutex::new(Queue { sink: Some(sink), waiting: BTreeMap::new(), next: 0, end: None }),
        has_room: Condvar::new(),
        has_ended: Condvar::new(),
    });
    let spawn = |worker| {
        let shared = shared.clone();
        std::thread::spawn(move || shared.serve(worker))
    };
    let mut threads: Vec<_> = workers.into_iter().map(spawn).collect();
    let mut spent_at: Option<Instant> = None;
    let mut queue = lock(&shared.queue);
    while queue.sink.is_none()
        || queue.end.is_none() && spent_at.is_none_or(|time| time.elapsed() < GRACE)
    {
        let waited = shared.has_ended.wait_timeout(queue, Duration::from_millis(20));
        queue = waited.unwrap_or_else(PoisonError::into_inner).0;
        spent_at = spent_at.or_else(|| (budget.is_spent() && args.is_stream()).then(Instant::now));
        for thread in threads.extract_if(.., |thread| thread.is_finished()) {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    }
    let is_all_read = queue.end.replace(Ok(())).transpose().map(|end| end.is_some());
    Ok((queue.sink.take().ok_or_else(|| Error::internal("the results are lost"))?, is_all_read))
}

impl<R: Default, S: Sink<R>> Shared<R, S> {
    fn serve(&self, mut worker: impl Worker<Results = R>) {
        let mut batch = Batch::default();
        loop {
            let Some((index, more)) = lock(&self.input).fill(&mut batch) else { return };
            let mut results = R::default();
            let worked = worker.work(&batch, &mut results);
            let more = worked
                .map_err(|(board, error)| blame(error, &self.name, batch.lines[board]))
                .and(more);
            let mut queue = lock(&self.queue);
            queue.waiting.insert(index, (results, more));
            let queue = self.deliver(queue);
            let is_full =
                |queue: &mut Queue<R, S>| queue.end.is_none() && queue.waiting.len() > AHEAD;
            if self.has_room.wait_while(queue, is_full).is_ok_and(|queue| queue.end.is_some()) {
                return self.has_ended.notify_all();
            }
        }
    }

    /// Passes on the results that are due, unless another thread is doing so. The lock is let go
    /// meanwhile, so that a slow write holds up no other thread.
    fn deliver<'a>(
        &'a self,
        mut queue: MutexGuard<'a, Queue<R, S>>,
    ) -> MutexGuard<'a, Queue<R, S>> {
        let Some(mut sink) = queue.sink.take() else { return queue };
        while queue.end.is_none() {
            let next = queue.next;
            let Some((results, more)) = queue.waiting.remove(&next) else { break };
            drop(queue);
            let more = sink.take(results).and(more);
            queue = lock(&self.queue);
            queue.next += 1;
            queue.end = (more != Ok(true)).then(|| more.map(drop));
            self.has_room.notify_all();
        }
        queue.sink = Some(sink);
        queue
    }
}

impl Input {
    /// Gives the batch's index, and whether more may follow.
    fn fill(&mut self, batch: &mut Batch) -> Option<(usize, Result<bool>)> {
        let reader = self.reader.as_mut()?;
        batch.offset = self.boards;
        // The first batches are small, so that a short file is shared too.
        let more = batch.fill(reader, self.batch_size.min(64 + self.boards / 4));
        if more != Ok(true) {
            self.reader = None;
        }
        self.boards += batch.lines.len();
        self.batches += 1;
        Some((self.batches - 1, more))
    }
}
