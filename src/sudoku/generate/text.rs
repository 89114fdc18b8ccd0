//! Generated boards straight to text. A 9x9 row is two byte shuffles.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

use super::{Generator, Permutation};

/// How far a store may reach past the end of a board, to be overwritten by the next.
const SLACK: usize = 16;

impl Generator {
    /// Replaces `text` with up to `most` more boards: a line each, or a grid after a blank line.
    pub(crate) fn write(&mut self, level: Level, is_grid: bool, most: usize, text: &mut Vec<u8>) {
        let count = self.remaining.min(most as u64) as usize;
        let length = count * self.bytes_per_board(is_grid);
        text.resize(length + SLACK, 0);
        match (self.size, is_grid) {
            (9, true) => dispatch!(level, simd => self.write_nines::<_, true>(simd, count, text)),
            (9, false) => dispatch!(level, simd => self.write_nines::<_, false>(simd, count, text)),
            (_, true) => self.write_grids(count, text),
            (_, false) => self.write_lines(count, text),
        }
        text.truncate(length);
    }

    pub(crate) fn bytes_per_board(&self, is_grid: bool) -> usize {
        let row = if is_grid { 2 * self.size + self.size.saturating_sub(9) } else { self.size };
        self.size * row + 1
    }

    #[inline(always)]
    fn write_nines<S: Simd, const GRID: bool>(&mut self, simd: S, count: usize, text: &mut [u8]) {
        let (spaces, breaks) = (u8x16::splat(simd, b' '), u8x16::splat(simd, b'\n'));
        let length = if GRID { 163 } else { 82 };
        for board in 0..count {
            let text = &mut text[board * length..][..length + SLACK];
            let recipe = self.next_recipe();
            let top = &recipe.base[usize::from(recipe.rows.forward[0])];
            let labels = (load(simd, recipe.round) + u8x16::splat(simd, b'1'))
                .swizzle_dyn(load(simd, recipe.twist))
                .swizzle_dyn(load(simd, &recipe.columns.backward))
                .swizzle_dyn(load(simd, &top.backward));
            let columns = load(simd, &recipe.columns.forward);
            for row in 0..9 {
                let values = &recipe.base[usize::from(recipe.rows.forward[row])].forward;
                let digits = labels.swizzle_dyn(load(simd, values).swizzle_dyn(columns));
                if GRID {
                    digits.zip_low(spaces).store_slice(&mut text[18 * row + 1..][..16]);
                    digits.zip_high(breaks).store_slice(&mut text[18 * row + 17..][..16]);
                } else {
                    digits.store_slice(&mut text[9 * row..][..16]);
                }
            }
            text[if GRID { 0 } else { 81 }] = b'\n';
        }
    }

    fn write_grids(&mut self, count: usize, text: &mut [u8]) {
        let words: [[u8; 4]; 32] = std::array::from_fn(|value| match value as u8 + 1 {
            small @ ..10 => [b'0' + small, b' ', 0, 0],
            large => [b'0' + large / 10, b'0' + large % 10, b' ', 0],
        });
        let length = self.bytes_per_board(true);
        for board in 0..count {
            let (text, mut end) = (&mut text[board * length..], 1);
            text[0] = b'\n';
            self.next_recipe().for_each_row(|row| {
                for &value in row {
                    text[end..end + 4].copy_from_slice(&words[usize::from(value)]);
                    end += 2 + usize::from(value >= 9);
                }
                text[end - 1] = b'\n';
            });
        }
    }

    fn write_lines(&mut self, count: usize, text: &mut [u8]) {
        for line in text.chunks_exact_mut(self.bytes_per_board(false)).take(count) {
            line[line.len() - 1] = b'\n';
            let mut symbols = line.iter_mut();
            self.next_recipe().for_each_row(|row| {
                for (&value, symbol) in row.iter().zip(&mut symbols) {
                    *symbol = value + if value < 9 { b'1' } else { b'A' - 9 };
                }
            });
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, permutation: &Permutation) -> u8x16<S> {
    u8x16::from_slice(simd, &permutation[..16])
}
