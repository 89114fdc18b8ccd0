//! A shortest formula for each relation.

use super::{Position, Relation};

#[derive(Clone)]
struct Formula {
    text: String,
    /// The outermost operator, if it is binary.
    operator: Option<&'static str>,
    /// Fewest letters first; then `and` and `or` before `xor`, and few negations.
    cost: u32,
}

const LETTER: u32 = 100;

impl Formula {
    /// The text as an operand of `operator`. Mixed operators always get brackets.
    fn under(&self, operator: &str) -> String {
        match self.operator {
            Some(inner) if inner != operator => format!("({})", self.text),
            _ => self.text.clone(),
        }
    }
}

/// A formula in `and`, `or`, `xor` and `not` that names the letters as few times as possible.
pub(crate) fn simplest_formula(relation: Relation) -> String {
    if relation.is_constant() {
        return (relation == Relation::ALWAYS).to_string();
    }
    // Dijkstra's algorithm: the cheapest formula that is not yet settled cannot be improved.
    let mut open: Vec<Option<Formula>> = vec![None; 256];
    let mut settled: Vec<(Relation, Formula)> = Vec::new();
    for position in Position::ALL {
        let letter = Formula { text: position.letter().into(), operator: None, cost: LETTER };
        open[usize::from(Relation::literal(position, true).number())] = Some(letter);
    }
    loop {
        let (cheapest, formula) = (0..=255)
            .rev()
            .map(Relation::new)
            .filter(|candidate| settled.iter().all(|(done, _)| done != candidate))
            .filter_map(|candidate| {
                Some((candidate, open[usize::from(candidate.number())].clone()?))
            })
            .min_by_key(|(_, formula)| formula.cost)
            .expect("the operators reach every relation");
        if cheapest == relation {
            return formula.text;
        }
        let mut offer = |rows: Relation, cost: u32, operator, text: &dyn Fn() -> String| {
            let best = &mut open[usize::from(rows.number())];
            if best.as_ref().is_none_or(|best| cost < best.cost) {
                *best = Some(Formula { text: text(), operator, cost });
            }
        };
        offer(!cheapest, formula.cost + 2, None, &|| format!("not {}", formula.under("not")));
        for (other, earlier) in &settled {
            let mut pair = [(*other, earlier), (cheapest, &formula)];
            pair.sort_by_key(|(rows, _)| Position::ALL.map(|p| rows.is_irrelevant(p)));
            let [(_, left), (_, right)] = pair;
            for (operator, rows, extra) in [
                ("and", *other & cheapest, 0),
                ("or", *other | cheapest, 0),
                ("xor", *other ^ cheapest, 3),
            ] {
                let text =
                    || format!("{} {operator} {}", left.under(operator), right.under(operator));
                offer(rows, earlier.cost + formula.cost + extra, Some(operator), &text);
            }
        }
        settled.push((cheapest, formula));
    }
}
