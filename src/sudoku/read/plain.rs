//! Fast paths for the layouts that big files have. Each takes only text that the general reader
//! would read the same way, and leaves the rest to it. The loops have no branches, so they vectorise.

/// Nine rows of nine cells, each followed by a space or a line break.
pub(super) const GRID_BYTES: usize = 162;

const GRID_SEPARATORS: [u8; 81] = {
    let mut separators = [b' '; 81];
    let mut row = 0;
    while row < 9 {
        separators[9 * row + 8] = b'\n';
        row += 1;
    }
    separators
};

/// Reads 81 digits and dots, if that is what the text starts with.
#[inline]
pub(super) fn line(text: &[u8], cells: &mut [u16]) -> bool {
    let Some(symbols) = text.first_chunk::<81>() else { return false };
    let mut is_plain = true;
    for (cell, &symbol) in cells[..81].iter_mut().zip(symbols) {
        is_plain &= store(symbol, cell);
    }
    is_plain
}

/// Reads a grid of spaced digits and dots, if that is what the text starts with.
#[inline]
pub(super) fn grid(text: &[u8], cells: &mut [u16]) -> bool {
    let Some(grid) = text.first_chunk::<GRID_BYTES>() else { return false };
    let mut is_plain = true;
    for ((cell, &pair), separator) in
        cells[..81].iter_mut().zip(grid.as_chunks::<2>().0).zip(GRID_SEPARATORS)
    {
        let pair = u16::from_le_bytes(pair);
        is_plain &= store(pair as u8, cell) & (pair >> 8 == u16::from(separator));
    }
    is_plain
}

#[inline]
pub(super) fn is_full(cells: &[u16]) -> bool {
    cells.iter().fold(true, |is_full, &cell| is_full & (cell != 0))
}

#[inline]
fn store(symbol: u8, cell: &mut u16) -> bool {
    *cell = u16::from(symbol.saturating_sub(b'0'));
    symbol.is_ascii_digit() | (symbol == b'.')
}
