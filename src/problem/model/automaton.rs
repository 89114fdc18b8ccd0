//! A deterministic finite automaton, as `regular` takes it.

/// States and symbols count from 1. State 0 is the failure that no symbol leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Automaton {
    symbols: usize,
    /// A row for each state, from 0.
    moves: Vec<u32>,
    is_accepting: Vec<bool>,
    start: usize,
}

impl Automaton {
    /// `moves` has a row of `symbols` entries for each state. It fails with a message.
    pub(crate) fn new(
        symbols: usize,
        moves: &[i64],
        start: i64,
        accepts: impl Fn(i64) -> bool,
    ) -> Result<Self, String> {
        if symbols == 0 || moves.is_empty() || !moves.len().is_multiple_of(symbols) {
            return Err("expected a row of moves for each state, with one for each symbol".into());
        }
        let states = (moves.len() / symbols) as i64;
        if let Some(stray) = moves.iter().find(|&next| !(0..=states).contains(next)) {
            return Err(format!("a move leads to state {stray}, and the states are 0 to {states}"));
        } else if !(1..=states).contains(&start) {
            return Err(format!("the start is state {start}, and the states are 1 to {states}"));
        }
        Ok(Self {
            symbols,
            moves: std::iter::repeat_n(0, symbols)
                .chain(moves.iter().map(|&it| it as u32))
                .collect(),
            is_accepting: (0..=states).map(|state| state > 0 && accepts(state)).collect(),
            start: start as usize,
        })
    }

    pub(crate) fn symbols(&self) -> usize {
        self.symbols
    }

    /// Their number, without the failure.
    pub(crate) fn states(&self) -> usize {
        self.is_accepting.len() - 1
    }

    pub(crate) fn start(&self) -> usize {
        self.start
    }

    pub(crate) fn accepting(&self) -> impl Iterator<Item = usize> + '_ {
        (1..=self.states()).filter(|&state| self.is_accepting[state])
    }

    pub(crate) fn accepts(&self, state: usize) -> bool {
        self.is_accepting[state]
    }

    /// The state that each symbol leads to.
    pub(crate) fn row(&self, state: usize) -> &[u32] {
        &self.moves[state * self.symbols..][..self.symbols]
    }

    /// Anything but a symbol leads to the failure.
    pub(crate) fn next(&self, state: usize, symbol: i64) -> usize {
        let place = usize::try_from(symbol).ok().and_then(|symbol| symbol.checked_sub(1));
        place.and_then(|place| self.row(state).get(place)).map_or(0, |&next| next as usize)
    }
}
