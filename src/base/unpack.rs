//! Undoes compression and UTF-16, which are recognised by a stream's first bytes.

use std::io::{self, BufReader, Cursor, Read};

use super::limits;

pub(super) type Reader = Box<dyn Read + Send>;

/// Returns a reader of the plain bytes, in UTF-8 or Latin-1.
pub(super) fn unpack(reader: Reader) -> io::Result<Reader> {
    let (magic, reader) = peek(reader)?;
    let (magic, reader) = if magic.starts_with(b"\x1f\x8b") {
        peek(Bounded::around(flate2::read::MultiGzDecoder::new(reader)))?
    } else if magic.starts_with(b"\xfd7zXZ\0") {
        let kibibytes = (limits::XZ_MEMORY_BYTES >> 10) as u32;
        let xz = lzma_rust2::XzReader::new_mem_limit(BufReader::new(reader), true, kibibytes);
        peek(Bounded::around(xz))?
    } else {
        (magic, reader)
    };
    Ok(match magic[..] {
        [0xFF, 0xFE, ..] => Utf16::around(reader, u16::from_le_bytes),
        [0xFE, 0xFF, ..] => Utf16::around(reader, u16::from_be_bytes),
        _ => reader,
    })
}

/// The first bytes of a stream, and the whole stream again.
fn peek(mut reader: Reader) -> io::Result<(Vec<u8>, Reader)> {
    let mut magic = Vec::new();
    reader.by_ref().take(6).read_to_end(&mut magic)?;
    Ok((magic.clone(), Box::new(Cursor::new(magic).chain(reader))))
}

/// Fails once a decompressor has produced too much.
struct Bounded<R> {
    decoder: R,
    produced: u64,
}

impl<R: Read + Send + 'static> Bounded<R> {
    fn around(decoder: R) -> Reader {
        Box::new(Self { decoder, produced: 0 })
    }
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer).map_err(|cause| {
            io::Error::other(match cause.kind() {
                io::ErrorKind::OutOfMemory => {
                    limits::too_many("bytes of memory to unpack it", limits::XZ_MEMORY_BYTES)
                }
                _ => format!("the compressed data is damaged or cut short ({cause})"),
            })
        })?;
        self.produced += count as u64;
        if self.produced > limits::UNPACKED_BYTES {
            let message = limits::too_many("bytes once unpacked", limits::UNPACKED_BYTES);
            return Err(io::Error::other(message));
        }
        Ok(count)
    }
}

/// Turns UTF-16 into UTF-8.
struct Utf16 {
    reader: Reader,
    unit: fn([u8; 2]) -> u16,
    /// The first half of a surrogate pair that a read cut in two.
    held: Option<u16>,
    decoded: Cursor<Vec<u8>>,
}

impl Utf16 {
    fn around(reader: Reader, unit: fn([u8; 2]) -> u16) -> Reader {
        Box::new(Self { reader, unit, held: None, decoded: Cursor::default() })
    }

    fn refill(&mut self) -> io::Result<()> {
        const CHUNK: usize = 1 << 16;
        let mut bytes = Vec::with_capacity(CHUNK);
        self.reader.by_ref().take(CHUNK as u64).read_to_end(&mut bytes)?;
        let (pairs, odd) = bytes.as_chunks::<2>();
        if !odd.is_empty() {
            return Err(io::Error::other("the UTF-16 text ends in the middle of a character"));
        }
        let mut units: Vec<u16> = self.held.take().into_iter().collect();
        units.extend(pairs.iter().map(|&pair| (self.unit)(pair)));
        if bytes.len() == CHUNK {
            self.held = units.pop_if(|unit| (0xD800..0xDC00).contains(unit));
        }
        self.decoded = Cursor::new(String::from_utf16_lossy(&units).into_bytes());
        Ok(())
    }
}

impl Read for Utf16 {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.decoded.position() == self.decoded.get_ref().len() as u64 {
            self.refill()?;
        }
        self.decoded.read(buffer)
    }
}
