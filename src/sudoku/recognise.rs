//! Works out which encoding an instance is, from its rules alone, since tools drop comments.

use super::{Board, EncodedPuzzle, Encoding};
use crate::encode::rank3_to_cnf;
use crate::problem::Boolean;

/// The model of the empty board whose variables and rules the instance starts with.
pub(crate) fn recognise(csp: Boolean<'_>) -> Option<EncodedPuzzle> {
    for encoding in [Encoding::Binary, Encoding::OneHot] {
        let sizes = (2..).map(|order| order * order);
        for size in sizes.take_while(|&size| size <= encoding.largest_size()) {
            let empty = Board::new(size).ok()?;
            let row_variables = size * encoding.width(size);
            let builders =
                [(EncodedPuzzle::first_row as fn(_, _) -> _, 1), (EncodedPuzzle::new, size)];
            for (build, rows) in builders {
                // A model that is too large to match is not worth building.
                if rows * row_variables <= csp.variables() {
                    let model = build(&empty, encoding).ok()?;
                    if has_rules_of(csp, &model) {
                        return Some(model);
                    }
                }
            }
        }
    }
    None
}

fn has_rules_of(csp: Boolean<'_>, model: &EncodedPuzzle) -> bool {
    let rules = model.instance();
    csp.variables() == rules.variables()
        && match csp {
            Boolean::Rank3(instance) => instance.constraints().starts_with(rules.constraints()),
            Boolean::Cnf(cnf) => {
                let rules = rank3_to_cnf(rules);
                cnf.clauses().take(rules.len()).eq(rules.clauses())
            }
        }
}
