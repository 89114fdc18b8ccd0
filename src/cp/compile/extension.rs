//! Constraints that list what they allow: functions, arrays, tables and automata. Most become clauses that
//! say what supports each value, which keeps them domain consistent and gives learning short reasons.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Compiler;
use crate::cp::inequality::Summand;
use crate::cp::literal::{Fact, Lit};
use crate::cp::propagators::element::Element;
use crate::cp::propagators::table::{Index, Table};
use crate::cp::tuning;
use crate::cp::variable::Variable;
use crate::problem::model::{Automaton, Ranges, VarId};

impl Compiler<'_> {
    /// Under the guard, a variable with literals has only these values.
    pub(super) fn restrict(&mut self, var: VarId, values: &Ranges) {
        for value in self.domain(var).intersection(&values.complement()).iter() {
            let lit = self.equal(var, value);
            self.clause([Fact::Lit(!lit)]);
        }
    }

    /// Each literal that stands first in a pair implies one of those that it is paired with.
    fn support(&mut self, mut pairs: Vec<(Lit, Lit)>) {
        pairs.sort_unstable();
        for pairs in pairs.chunk_by(|one, other| one.0 == other.0) {
            self.clause(pairs.iter().map(|pair| pair.1).chain([!pairs[0].0]).map(Fact::Lit));
        }
    }

    /// A row's literal implies its values, and each of those values implies one of its rows.
    pub(super) fn tie_rows(&mut self, rows: &[(Lit, Vec<Lit>)]) {
        let pairs =
            || rows.iter().flat_map(|(row, values)| values.iter().map(move |&value| (value, *row)));
        pairs().for_each(|(value, row)| self.implies(row, value));
        self.support(pairs().collect());
    }

    /// Makes clauses of `result = function(argument)`, unless the argument has more values than `most`.
    pub(super) fn tabulate(
        &mut self,
        argument: VarId,
        result: VarId,
        most: u64,
        function: impl Fn(i64) -> i64,
    ) -> bool {
        if self.size(argument) > most || !self.try_listing([argument], most) {
            return false;
        }
        let pairs: Vec<(i64, i64)> =
            self.domain(argument).iter().map(|value| (value, function(value))).collect();
        let image = pairs.iter().map(|pair| pair.1).collect::<Ranges>();
        if self.try_listing([result], 4 * pairs.len() as u64 + tuning::SMALL_DOMAIN) {
            self.restrict(result, &image);
        } else {
            self.confine(result, &image, Lit::TRUE);
        }
        let least = image.bounds().map_or(0, |ends| ends.0);
        let mut sum = self.inequality(&[(-1, result)], -least);
        sum.terms.extend(pairs.iter().map(|&(from, to)| {
            (i128::from(to) - i128::from(least), Summand::Lit(self.equal(argument, from)))
        }));
        self.engine.implied.extend([sum.reversed(), sum]);
        let rows: Vec<_> = pairs
            .into_iter()
            .map(|(from, to)| (self.equal(argument, from), vec![self.equal(result, to)]))
            .collect();
        self.tie_rows(&rows);
        true
    }

    pub(super) fn element(&mut self, index: VarId, items: &Arc<[VarId]>, result: VarId) {
        let count = items.len() as u64;
        let (short, room) = tuning::LONG_ARRAY;
        let most =
            short.max(room.saturating_sub(self.engine.store.booleans() as u64).min(room / 8));
        let constants: Option<Vec<i64>> = items
            .iter()
            .map(|&item| {
                Some(self.bounds(item)).filter(|(low, high)| low == high).map(|ends| ends.0)
            })
            .collect();
        let has_variables = constants.is_none();
        if constants.is_some_and(|values| {
            self.tabulate(index, result, most, |place| values[place as usize])
        }) {
            return;
        }
        let is_listed = self.try_listing([index], most);
        if let (Variable::Binary(holds, values), true) =
            (self.variables[result], is_listed && items.iter().all(|&item| self.size(item) <= 2))
        {
            for (value, holds) in values.into_iter().zip([!holds, holds]) {
                let mut places = vec![Fact::Lit(!holds)];
                for place in self.domain(index).iter() {
                    let (chosen, has_it) =
                        (self.equal(index, place), self.equal(items[place as usize], value));
                    self.clause([!chosen, !holds, has_it].map(Fact::Lit));
                    places
                        .extend((!self.engine.store.is_false(has_it)).then_some(Fact::Lit(chosen)));
                }
                self.clause(places);
            }
            return;
        }
        let (low, high) = self.bounds(result);
        if is_listed
            && count.saturating_mul(high.abs_diff(low) + 1) <= tuning::EXACT_ELEMENT
            && self.try_listing(items.iter().copied().chain([result]), tuning::SMALL_DOMAIN)
        {
            return self.small_element(index, items, result);
        }
        let address = items.as_ptr().addr();
        let views = self
            .arrays
            .get(&address)
            .cloned()
            .unwrap_or_else(|| items.iter().map(|&item| self.view(item)).collect());
        self.arrays.insert(address, views.clone());
        let (index, result) =
            (if is_listed { self.listed_view(index) } else { self.view(index) }, self.view(result));
        self.long_indices.extend((count > room / 8 && has_variables).then_some(index));
        self.engine.post(Element::new(index, views, result), Lit::TRUE);
    }

    /// As clauses, with a literal for each way in which the result can get a value.
    fn small_element(&mut self, index: VarId, items: &[VarId], result: VarId) {
        let (mut supports, is_choice) = (Vec::new(), self.size(index) <= 2);
        for place in self.domain(index).iter() {
            let (chosen, item) = (self.equal(index, place), items[place as usize]);
            let (own, values) = (self.domain(item), self.domain(result));
            self.confine(item, &values, chosen);
            for value in values.iter() {
                let (is_had, is_given) = (self.equal(item, value), self.equal(result, value));
                self.clause([!chosen, !is_had, is_given].map(Fact::Lit));
                self.clause([!chosen, !is_given, is_had].map(Fact::Lit));
                let way = match own.len() {
                    _ if !own.contains(value) => Lit::FALSE,
                    1 => chosen,
                    _ if is_choice => is_had,
                    _ => self.conjunction(vec![chosen, is_had]),
                };
                supports.push((is_given, way));
            }
        }
        self.support(supports);
    }

    pub(super) fn table(&mut self, scope: &[VarId], all: &Arc<[i64]>) {
        let store = &self.engine.store;
        let is_possible = |row: &&[i64]| {
            scope.iter().zip(*row).all(|(&var, &value)| self.variables[var].contains(value, store))
        };
        let rows: Vec<&[i64]> = all.chunks(scope.len()).filter(is_possible).collect();
        let open: Vec<usize> =
            (0..scope.len()).filter(|&column| self.size(scope[column]) > 1).collect();
        if rows.is_empty() {
            return self.clause([]);
        }
        for (column, &var) in scope.iter().enumerate() {
            let values: Ranges = rows.iter().map(|row| row[column]).collect();
            if self.try_listing([var], 4 * rows.len() as u64 + tuning::SMALL_DOMAIN)
                || self.size(var) <= values.len()
            {
                self.list(var);
                self.restrict(var, &values);
            } else {
                self.confine(var, &values, Lit::TRUE);
            }
        }
        if scope.len() > 2
            && rows.len() * open.len() > tuning::CLAUSAL_TABLE
            && scope.iter().all(|&var| self.has_values(var))
        {
            let index = self
                .tables
                .entry((all.as_ptr().addr(), scope.len()))
                .or_insert_with(|| Arc::new(Index::new(all.clone(), scope.len())))
                .clone();
            let scope = scope.iter().map(|&var| self.listed_view(var)).collect();
            let table = Table::new(scope, index, &mut self.engine.memory);
            return self.engine.post(table, self.guard);
        }
        let row = |row: &&[i64]| {
            open.iter().map(|&column| self.equal(scope[column], row[column])).collect()
        };
        let rows: Vec<Vec<Lit>> = rows.iter().map(row).collect();
        if open.len() == 2 {
            [(0, 1), (1, 0)].into_iter().for_each(|(from, to)| {
                self.support(rows.iter().map(|row| (row[from], row[to])).collect())
            });
        } else if open.len() > 2 {
            let rows: Vec<_> =
                rows.into_iter().map(|row| (self.engine.add_boolean(), row)).collect();
            self.tie_rows(&rows);
        }
    }

    /// A literal for each state after each letter, and for each move between two states (Bacchus 2007).
    pub(super) fn regular(&mut self, word: &[VarId], automaton: &Automaton) {
        // For each letter, the moves that can be reached, with the symbols that make them.
        let mut layers: Vec<BTreeMap<(usize, usize), Vec<i64>>> = Vec::new();
        let mut states = vec![automaton.start()];
        for &letter in word {
            self.list(letter);
            let (symbols, mut moves) = (self.domain(letter), BTreeMap::<_, Vec<i64>>::new());
            for (&from, symbol) in
                states.iter().flat_map(|from| symbols.iter().map(move |symbol| (from, symbol)))
            {
                moves.entry((from, automaton.next(from, symbol))).or_default().push(symbol);
            }
            moves.retain(|&(_, to), _| to != 0);
            states = moves
                .keys()
                .map(|key| key.1)
                .collect::<std::collections::BTreeSet<_>>()
                .into_iter()
                .collect();
            layers.push(moves);
        }
        states.retain(|&state| automaton.accepts(state));
        for moves in layers.iter_mut().rev() {
            moves.retain(|(_, to), _| states.binary_search(to).is_ok());
            states = moves.keys().map(|key| key.0).collect();
            states.dedup();
        }
        let mut nodes = BTreeMap::from([(automaton.start(), self.guard)]);
        for (&letter, moves) in word.iter().zip(&layers) {
            self.restrict(letter, &moves.values().flatten().copied().collect());
            let (mut leaving, mut entering, mut supports) =
                (Vec::new(), BTreeMap::<usize, Vec<Lit>>::new(), Vec::new());
            for (&(from, to), symbols) in moves {
                let is_only = moves.range((from, 0)..(from + 1, 0)).nth(1).is_none();
                let taken = if is_only { nodes[&from] } else { self.engine.add_boolean() };
                let symbols: Vec<Lit> =
                    symbols.iter().map(|&symbol| self.equal(letter, symbol)).collect();
                self.implies(taken, nodes[&from]);
                if (symbols.len() as u64) < self.size(letter)
                    || symbols.iter().any(|&lit| self.engine.store.is_false(lit))
                {
                    self.clause(symbols.iter().copied().chain([!taken]).map(Fact::Lit));
                }
                supports.extend(symbols.into_iter().map(|symbol| (symbol, taken)));
                leaving.push((nodes[&from], taken));
                entering.entry(to).or_default().push(taken);
            }
            self.support(leaving);
            self.support(supports);
            let node = |(to, moves): (usize, Vec<Lit>)| match moves[..] {
                [only] => (to, only),
                _ => {
                    let node = self.engine.add_boolean();
                    self.tie_rows(
                        &moves.into_iter().map(|taken| (taken, vec![node])).collect::<Vec<_>>(),
                    );
                    (to, node)
                }
            };
            nodes = entering.into_iter().map(node).collect();
        }
    }
}
