//! A sparse basis as triangular factors (Markowitz), and one more factor for each column that is exchanged.

/// Lists of entries, end to end.
#[derive(Clone, Default)]
struct Columns {
    ends: Vec<u32>,
    entries: Vec<(u32, f64)>,
}

impl Columns {
    fn clear(&mut self) {
        self.ends.clear();
        self.ends.push(0);
        self.entries.clear();
    }

    fn close(&mut self) {
        self.ends.push(self.entries.len() as u32);
    }

    #[inline]
    fn get(&self, index: usize) -> &[(u32, f64)] {
        &self.entries[self.ends[index] as usize..self.ends[index + 1] as usize]
    }
}

#[derive(Clone, Copy)]
struct Pivot {
    row: u32,
    /// The column's place in the basis.
    place: u32,
    inverse: f64,
}

/// Smaller values are taken as 0.
const TINY: f64 = 1e-12;
/// A pivot is at least this part of the largest entry of its column.
const THRESHOLD: f64 = 0.1;

#[derive(Clone, Default)]
pub(super) struct Factors {
    pivots: Vec<Pivot>,
    /// For the pivots that eliminated anything: the pivot's row, and the multiples of it that others lost.
    sources: Vec<u32>,
    lower: Columns,
    /// By pivot: its row's later entries, by place; and its column's earlier ones, by row.
    upper_rows: Columns,
    upper_columns: Columns,
    /// For each exchange, the place and the inverse of the pivot; and the rest of the column.
    exchanges: Vec<(u32, f64)>,
    updates: Columns,
    /// What is left to eliminate: each row's entries, and each place's rows.
    rows: Vec<Vec<(u32, f64)>>,
    patterns: Vec<Vec<u32>>,
}

impl Factors {
    pub(super) fn exchanges(&self) -> usize {
        self.exchanges.len()
    }

    /// The entries of the factors, and of the exchanges.
    pub(super) fn sizes(&self) -> (usize, usize) {
        (
            self.pivots.len() + self.lower.entries.len() + self.upper_rows.entries.len(),
            self.updates.entries.len(),
        )
    }

    /// Starts from the basis whose entries are `(row, place, value)`, and gives the work done. If it is singular,
    /// it gives the rows and the places that found no pivot.
    pub(super) fn factorise(
        &mut self,
        size: usize,
        entries: impl Iterator<Item = (u32, u32, f64)>,
    ) -> Result<usize, Vec<(u32, u32)>> {
        self.rows.resize_with(size, Vec::new);
        self.patterns.resize_with(size, Vec::new);
        self.rows.iter_mut().for_each(Vec::clear);
        self.patterns.iter_mut().for_each(Vec::clear);
        for (row, place, value) in entries {
            self.rows[row as usize].push((place, value));
            self.patterns[place as usize].push(row);
        }
        [&mut self.lower, &mut self.upper_rows, &mut self.updates]
            .into_iter()
            .for_each(Columns::clear);
        self.pivots.clear();
        self.sources.clear();
        self.exchanges.clear();
        let mut open: Vec<u32> = (0..size as u32).collect();
        let mut lone_places: Vec<u32> = open
            .iter()
            .copied()
            .filter(|&place| self.patterns[place as usize].len() == 1)
            .collect();
        let mut lone_rows: Vec<u32> =
            open.iter().copied().filter(|&row| self.rows[row as usize].len() == 1).collect();
        let (mut scatter, mut work) = (vec![0.0; size], 0);
        loop {
            let lone_row = || {
                std::iter::from_fn(|| lone_rows.pop()).find_map(|row| {
                    if let [(place, _)] = self.rows[row as usize][..] { Some(place) } else { None }
                })
            };
            let place = match lone_places.pop().or_else(lone_row) {
                Some(place) => place,
                None => {
                    open.retain(|&place| !self.patterns[place as usize].is_empty());
                    work += open.len();
                    let Some(&place) =
                        open.iter().min_by_key(|&&place| self.patterns[place as usize].len())
                    else {
                        break;
                    };
                    place
                }
            };
            work += self.eliminate(place, &mut scatter, &mut lone_places, &mut lone_rows);
        }
        if self.pivots.len() < size {
            let (mut has_row, mut has_place) = (vec![false; size], vec![false; size]);
            self.pivots.iter().for_each(|pivot| {
                (has_row[pivot.row as usize], has_place[pivot.place as usize]) = (true, true)
            });
            let missing =
                |has: Vec<bool>| (0..size as u32).filter(move |&index| !has[index as usize]);
            return Err(missing(has_row).zip(missing(has_place)).collect());
        }
        self.transpose();
        Ok(work + 8 * self.sizes().0)
    }

    /// Pivots in this place, on the shortest row whose entry is large enough.
    fn eliminate(
        &mut self,
        place: u32,
        scatter: &mut [f64],
        lone_places: &mut Vec<u32>,
        lone_rows: &mut Vec<u32>,
    ) -> usize {
        let (mut column, mut work) = (Vec::with_capacity(self.patterns[place as usize].len()), 0);
        for row in self.patterns[place as usize].drain(..) {
            let entries = &mut self.rows[row as usize];
            let found = entries.iter().position(|entry| entry.0 == place);
            work += found.unwrap_or(0);
            column.extend(found.map(|found| (row, entries.swap_remove(found).1)));
        }
        let largest = column.iter().fold(0.0, |largest: f64, entry| largest.max(entry.1.abs()));
        let is_safe = |entry: &&(u32, f64)| entry.1.abs() >= (THRESHOLD * largest).max(1e-9);
        let Some(&(row, value)) =
            column.iter().filter(is_safe).min_by_key(|entry| self.rows[entry.0 as usize].len())
        else {
            return work;
        };
        let own = std::mem::take(&mut self.rows[row as usize]);
        for &(other, _) in &own {
            let pattern = &mut self.patterns[other as usize];
            pattern.iter().position(|&it| it == row).map(|found| pattern.swap_remove(found));
            lone_places.extend((pattern.len() == 1 && column.len() == 1).then_some(other));
        }
        for &(target, entry) in column.iter().filter(|entry| entry.0 != row) {
            let (factor, entries) = (entry / value, &mut self.rows[target as usize]);
            self.lower.entries.push((target, factor));
            if !own.is_empty() {
                own.iter().for_each(|&(other, value)| scatter[other as usize] = value);
                entries.iter_mut().for_each(|(other, value)| {
                    *value -= factor * std::mem::take(&mut scatter[*other as usize])
                });
                for &(other, value) in
                    own.iter().filter(|entry| std::mem::take(&mut scatter[entry.0 as usize]) != 0.0)
                {
                    entries.push((other, -factor * value));
                    self.patterns[other as usize].push(target);
                }
                work += 2 * own.len() + entries.len();
            }
            lone_rows.extend((entries.len() == 1).then_some(target));
        }
        if column.len() > 1 {
            self.sources.push(row);
            self.lower.close();
        }
        self.upper_rows.entries.extend(own.iter().filter(|entry| entry.1.abs() > TINY));
        self.upper_rows.close();
        self.pivots.push(Pivot { row, place, inverse: 1.0 / value });
        self.rows[row as usize] = own;
        self.rows[row as usize].clear();
        work
    }

    fn transpose(&mut self) {
        let (mut ranks, columns) = (vec![0; self.pivots.len()], &mut self.upper_columns);
        self.pivots.iter().enumerate().for_each(|(rank, pivot)| ranks[pivot.place as usize] = rank);
        columns.ends.clear();
        columns.ends.resize(ranks.len() + 2, 0);
        self.upper_rows
            .entries
            .iter()
            .for_each(|entry| columns.ends[ranks[entry.0 as usize] + 2] += 1);
        (2..columns.ends.len()).for_each(|rank| columns.ends[rank] += columns.ends[rank - 1]);
        columns.entries.resize(self.upper_rows.entries.len(), (0, 0.0));
        for (rank, pivot) in self.pivots.iter().enumerate() {
            for &(place, value) in self.upper_rows.get(rank) {
                let end = &mut columns.ends[ranks[place as usize] + 1];
                columns.entries[*end as usize] = (pivot.row, value);
                *end += 1;
            }
        }
    }

    /// Solves `B x = b`. It takes `b` by row and leaves it 0, and gives `x` by place.
    pub(super) fn solve(&self, by_row: &mut [f64], by_place: &mut [f64]) {
        for (index, &row) in self.sources.iter().enumerate() {
            let value = by_row[row as usize];
            if value.abs() > TINY {
                self.lower
                    .get(index)
                    .iter()
                    .for_each(|&(row, factor)| by_row[row as usize] -= factor * value);
            }
        }
        for (rank, pivot) in self.pivots.iter().enumerate().rev() {
            let mut value = std::mem::take(&mut by_row[pivot.row as usize]);
            if value.abs() > TINY {
                value *= pivot.inverse;
                self.upper_columns
                    .get(rank)
                    .iter()
                    .for_each(|&(row, entry)| by_row[row as usize] -= entry * value);
            } else {
                value = 0.0;
            }
            by_place[pivot.place as usize] = value;
        }
        for (index, &(place, inverse)) in self.exchanges.iter().enumerate() {
            let value = by_place[place as usize] * inverse;
            by_place[place as usize] = value;
            if value.abs() > TINY {
                self.updates
                    .get(index)
                    .iter()
                    .for_each(|&(place, entry)| by_place[place as usize] -= entry * value);
            }
        }
    }

    /// Solves `y B = c`. It takes `c` by place and leaves it 0, and gives `y` by row.
    pub(super) fn solve_transposed(&self, by_place: &mut [f64], by_row: &mut [f64]) {
        let dot = |entries: &[(u32, f64)], values: &[f64]| {
            entries.iter().map(|&(index, entry)| entry * values[index as usize]).sum::<f64>()
        };
        for (index, &(place, inverse)) in self.exchanges.iter().enumerate().rev() {
            by_place[place as usize] =
                (by_place[place as usize] - dot(self.updates.get(index), by_place)) * inverse;
        }
        for (rank, pivot) in self.pivots.iter().enumerate() {
            let mut value = std::mem::take(&mut by_place[pivot.place as usize]);
            if value.abs() > TINY {
                value *= pivot.inverse;
                self.upper_rows
                    .get(rank)
                    .iter()
                    .for_each(|&(place, entry)| by_place[place as usize] -= entry * value);
            } else {
                value = 0.0;
            }
            by_row[pivot.row as usize] = value;
        }
        for (index, &row) in self.sources.iter().enumerate().rev() {
            by_row[row as usize] -= dot(self.lower.get(index), by_row);
        }
    }

    /// Puts a column in a place, given its solution in the present basis.
    pub(super) fn exchange(&mut self, place: usize, column: &[f64]) {
        let rest = (0..)
            .zip(column.iter().copied())
            .filter(|&(other, value)| value.abs() > TINY && other != place as u32);
        self.updates.entries.extend(rest);
        self.updates.close();
        self.exchanges.push((place as u32, 1.0 / column[place]));
    }
}
