//! Undoes compression and UTF-16, which are recognised by a stream's first bytes.

use std::io::{self, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{TextEncoding, limits};

pub(super) type Reader = Box<dyn Read + Send>;

/// Returns a reader of the plain bytes, in UTF-8 or another encoding that extends ASCII.
pub(super) fn unpack(reader: Reader, encoding: Option<TextEncoding>) -> io::Result<Reader> {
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
    // The user's UTF-16 is not meant for a file in UTF-8, which has no zero bytes.
    let named = encoding.filter(|_| magic.contains(&0));
    let encoding = encoding_rs::Encoding::for_bom(&magic).map(|(marked, _)| marked).or(named);
    Ok(match encoding.filter(|it| !it.is_ascii_compatible()) {
        None => reader,
        utf16 => Box::new(DecodeReaderBytesBuilder::new().encoding(utf16).build(reader)),
    })
}

/// The first bytes of a stream, and the whole stream again.
pub(super) fn peek(mut reader: Reader) -> io::Result<(Vec<u8>, Reader)> {
    let mut magic = Vec::new();
    reader.by_ref().take(256).read_to_end(&mut magic)?;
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
