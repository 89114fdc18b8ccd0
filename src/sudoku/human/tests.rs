use std::collections::BTreeSet;

use super::step::Action;
use super::*;
use crate::base::Random;
use crate::sudoku::puzzle::Request;

fn rated(puzzle: &Board) -> (Rating, Vec<Step>) {
    rate(puzzle, &mut Solver::new().unwrap(), &Budget::unlimited()).unwrap()
}

#[test]
fn every_technique_fires_and_none_removes_the_true_value() {
    let mut fired = BTreeSet::new();
    for (size, count) in [(4, 50), (9, 4000), (16, 2)] {
        for puzzle in Request::plain(size, count).make(1) {
            let (clues, truth) = (&puzzle.clues, puzzle.solution.cells());
            let (rating, steps) = rated(clues);
            assert_eq!(rating.difficulty(), Some(difficulty(clues)));
            let mut grid = Grid::new(clues);
            for step in &steps {
                // A jellyfish is seldom the easiest step, so look for one at each hard step too.
                let is_hard = step.technique >= Technique::LockedCandidates;
                let extra = is_hard.then(|| grid.find(Technique::Jellyfish)).flatten();
                for step in extra.iter().chain([step]) {
                    let is_sound = match &step.action {
                        Action::Place { cell, value, .. } => usize::from(truth[*cell]) == value + 1,
                        Action::Remove { removals, .. } => {
                            removals.iter().all(|&(cell, lost)| lost >> (truth[cell] - 1) & 1 == 0)
                        }
                    };
                    assert!(is_sound, "{clues}: {}", step.sentence(clues));
                    fired.insert(step.technique);
                }
                grid.apply(step);
            }
            assert_eq!(grid.board(), &puzzle.solution);
        }
    }
    assert_eq!(Vec::from_iter(fired), Technique::VARIANTS);
}

fn reshuffled(puzzle: &Board, random: &mut Random) -> Board {
    let (order, size, is_transposed) = (puzzle.order(), puzzle.size(), random.coin());
    let mut permutation = |length| {
        let mut items = Vec::from_iter(0..length);
        random.shuffle(&mut items);
        items
    };
    let labels = permutation(size);
    let [rows, columns]: [Vec<_>; 2] = std::array::from_fn(|_| {
        let bands = permutation(order).into_iter();
        bands
            .flat_map(|band| permutation(order).into_iter().map(move |i| band * order + i))
            .collect()
    });
    let mut image = puzzle.clone();
    for cell in 0..size * size {
        let (row, column) = (rows[cell / size], columns[cell % size]);
        let clue = if is_transposed { puzzle.get(column, row) } else { puzzle.get(row, column) };
        image.cells_mut()[cell] = clue.map_or(0, |clue| labels[usize::from(clue) - 1] as u16 + 1);
    }
    image
}

#[test]
fn relabelling_and_reshuffling_keep_the_rating() {
    let random = &mut Random::new(5);
    let hard =
        |size, count| Request { difficulty: Some(Difficulty::Hard), ..Request::plain(size, count) };
    for request in [Request::plain(9, 500), hard(9, 150), hard(16, 2)] {
        for puzzle in request.make(1) {
            let image = reshuffled(&puzzle.clues, random);
            assert_eq!(rated(&image).0, rated(&puzzle.clues).0, "{image}");
        }
    }
}

#[test]
fn spoiled_puzzles_are_judged_as_the_solver_judges_them() {
    let (random, mut seen) = (&mut Random::new(9), BTreeSet::new());
    for puzzle in Request::plain(9, 500).make(1) {
        let mut board = puzzle.clues;
        board.cells_mut()[random.below(81)] = random.below(11) as u16;
        let count = match rated(&board).0 {
            Rating::NoSolution => 0,
            Rating::Unique(_) => 1,
            Rating::Multiple => 2,
            Rating::Unknown => unreachable!("the budget is unlimited"),
        };
        let expected = board.check_range().is_ok().then_some(count);
        assert_eq!(board.count_solutions(2, &Budget::unlimited()).ok(), expected, "{board}");
        seen.insert(count);
    }
    assert_eq!(seen.len(), 3);
}
