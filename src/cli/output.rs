//! Where results go: stdout, or a file that is replaced only once the new one is whole.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use tempfile::TempPath;

use super::interrupt;
use crate::base::{Budget, Error, Result, spare};

const FLUSH_INTERVAL: Duration = Duration::from_millis(20);

/// Runs a search that prints as it goes, and calls `flush` now and then from another thread. No solution
/// then waits for the next one, and a quick search is not held up by a write for each.
pub(super) fn flushing<T>(
    budget: &Budget,
    flush: impl Fn() -> io::Result<()> + Send,
    search: impl FnOnce() -> T,
) -> Result<T> {
    let (running, end) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let flusher = std::thread::Builder::new().spawn_scoped(scope, move || {
            while end.recv_timeout(FLUSH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                flush().inspect_err(|_| budget.cancel())?;
            }
            io::Result::Ok(())
        });
        let flusher = flusher.map_err(|cause| Error::io("start a thread", &cause))?;
        let found = search();
        drop(running);
        flusher.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok(found)
    })
}

/// A buffered writer. Nothing counts as written until [`finish`](Self::finish).
pub(super) struct Output {
    writer: BufWriter<Box<dyn Write + Send>>,
    /// The temporary file, and the name that it will take.
    pending: Option<(TempPath, PathBuf)>,
    name: String,
}

impl Output {
    pub(super) fn stdout() -> Self {
        Self::new(raw_stdout(), None, "the output".into())
    }

    /// Stdout for a command whose files are wanted even if its reader goes away.
    pub(super) fn stdout_if_read() -> Self {
        Self::new(Box::new(IfRead(raw_stdout())), None, "the output".into())
    }

    /// A file, or stdout for `-`.
    pub(super) fn create(path: &Path) -> Result<Self> {
        if path == Path::new("-") || path == Path::new("/dev/stdout") {
            return Ok(Self::stdout());
        }
        let name = path.display().to_string();
        let (file, pending) =
            open(path).map_err(|cause| Error::io(format!("write {name}"), &cause))?;
        Ok(Self::new(Box::new(file), pending, name))
    }

    /// As [`create`](Self::create), but it refuses to replace the file that is being read.
    pub(super) fn beside(path: &Path, input: Option<&Path>) -> Result<Self> {
        input.map_or(Ok(()), |input| spare(input, path))?;
        Self::create(path)
    }

    /// Writes a whole file.
    pub(super) fn save(path: &Path, text: impl AsRef<[u8]>) -> Result<()> {
        let mut out = Self::create(path)?;
        out.write_all(text.as_ref())?;
        out.finish()
    }

    fn new(
        target: Box<dyn Write + Send>,
        pending: Option<(TempPath, PathBuf)>,
        name: String,
    ) -> Self {
        Self { writer: BufWriter::with_capacity(1 << 16, target), pending, name }
    }

    pub(super) fn finish(mut self) -> Result<()> {
        match self.flush() {
            // The answer is known by now, and the exit code should still give it.
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {}
            other => other?,
        }
        drop(self.writer);
        let Some((temporary, target)) = self.pending else { return Ok(()) };
        temporary
            .persist(target)
            .map_err(|fault| Error::io(format!("write {}", self.name), &fault.error))
    }

    /// Finishes after printing an answer, which a closed pipe does not change.
    pub(super) fn finish_after(self, printed: io::Result<()>) -> Result<()> {
        match printed {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(cause.into()),
            _ => self.finish(),
        }
    }

    /// Carries the target's name inside the error, for `Error::from` to find.
    fn named(&self, cause: io::Error) -> io::Error {
        io::Error::new(cause.kind(), Error::io(format!("write {}", self.name), &cause))
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|cause| self.named(cause))
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes).map_err(|cause| self.named(cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|cause| self.named(cause))
    }
}

/// Takes a closed pipe for one that swallows everything.
struct IfRead(Box<dyn Write + Send>);

fn unless_closed<T>(result: io::Result<T>, otherwise: T) -> io::Result<T> {
    match result {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(otherwise),
        other => other,
    }
}

impl Write for IfRead {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

/// Stdout without the standard library's line buffer, which would split each large write in two.
fn raw_stdout() -> Box<dyn Write + Send> {
    #[cfg(unix)]
    if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        return Box::new(File::from(descriptor));
    }
    Box::new(io::stdout())
}

fn open(path: &Path) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    let existing = fs::metadata(path).ok();
    let is_descriptor =
        ["/dev/fd", "/dev/stderr", "/proc"].iter().any(|folder| path.starts_with(folder));
    if let Some(existing) = &existing {
        // Opening it also refuses a folder, and a file that the user may not write.
        let file = OpenOptions::new().append(true).open(path)?;
        if is_descriptor || !existing.is_file() {
            return Ok((file, None));
        }
    }
    if path.extension().is_some_and(|end| ["gz", "xz"].iter().any(|e| end.eq_ignore_ascii_case(e)))
    {
        return Err(io::Error::other("the output is plain text; pipe it through gzip or xz"));
    }
    let target = follow_links(path)?;
    let folder =
        target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let (file, temporary) = tempfile::Builder::new()
        .prefix(".arcwise-")
        .suffix(".tmp")
        .make_in(folder, interrupt::create_temporary)?
        .into_parts();
    if let Some(existing) = existing {
        file.set_permissions(existing.permissions())?;
    }
    Ok((file, Some((temporary, target))))
}

/// Whether writing the one would replace the other, which need not exist yet.
pub(super) fn same_file(one: &Path, other: &Path) -> bool {
    let place = |path: &Path| {
        let path = std::path::absolute(follow_links(path).ok()?).ok()?;
        let is_replaced = path.is_file() || !path.exists();
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)).filter(|_| is_replaced)
    };
    place(one).is_some() && place(one) == place(other)
}

/// The file behind any symbolic links, which need not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        let Ok(link) = fs::read_link(&path) else { return Ok(path) };
        path = path.parent().unwrap_or(Path::new("")).join(link);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_text_never_takes_a_compressed_name() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["out.cnf.gz", "out.XZ"] {
            let error = Output::create(&folder.path().join(name)).err().unwrap();
            assert!(error.to_string().ends_with("pipe it through gzip or xz"), "{error}");
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
