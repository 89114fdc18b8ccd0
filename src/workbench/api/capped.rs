//! Text that is written to memory, up to a limit.

use std::io::{self, Write};

use crate::base::{Error, limits};

/// It keeps what fits, and then fails, which stops whoever is writing.
pub(super) struct Capped {
    bytes: Vec<u8>,
    most: usize,
}

impl Capped {
    pub(super) fn new(most: usize) -> Self {
        Self { bytes: Vec::new(), most }
    }

    pub(super) fn text(self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let fitting = bytes.len().min(self.most - self.bytes.len());
        if fitting == 0 && !bytes.is_empty() {
            let message = limits::too_many("bytes to send to the page", self.most as u64);
            return Err(io::Error::other(Error::input(format!(
                "{message}; `arcwise convert` has none"
            ))));
        }
        self.bytes.extend_from_slice(&bytes[..fitting]);
        Ok(fitting)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
