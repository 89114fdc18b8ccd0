//! The source line of each constraint, at almost no cost in memory.

/// Maps item indices to lines. It stores only the items that are not on the line after the one before.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct LineMap {
    /// An item, and its line; both increase.
    jumps: Vec<(u32, u32)>,
}

impl LineMap {
    /// Records the line of the next item.
    #[inline]
    pub(crate) fn push(&mut self, index: usize, line: usize) {
        let (start, first_line) = self.jumps.last().copied().unwrap_or((0, 1));
        if first_line as usize + (index - start as usize) != line {
            self.jumps.push((index as u32, u32::try_from(line).unwrap_or(u32::MAX)));
        }
    }

    /// The line of an item. Items that were never recorded count on from the last that was.
    pub(crate) fn line(&self, index: usize) -> usize {
        let jumps = self.jumps.partition_point(|&(start, _)| start as usize <= index);
        let (start, first_line) = self.jumps[..jumps].last().copied().unwrap_or((0, 1));
        first_line as usize + (index - start as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_and_shared_lines_are_kept() {
        let lines = [3, 4, 5, 5, 9, 10];
        let mut map = LineMap::default();
        lines.iter().enumerate().for_each(|(index, &line)| map.push(index, line));
        assert_eq!((0..6).map(|index| map.line(index)).collect::<Vec<_>>(), lines);
        assert_eq!(map.jumps.len(), 3);
    }
}
