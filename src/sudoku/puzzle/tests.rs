use std::collections::HashSet;

use super::*;

const SYMMETRIES: [Symmetry; 4] =
    [Symmetry::None, Symmetry::Rotate, Symmetry::Mirror, Symmetry::Diagonal];
const DIFFICULTIES: [Difficulty; 4] =
    [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard, Difficulty::Expert];

impl Request {
    pub(in crate::sudoku) fn plain(size: usize, count: u64) -> Self {
        Self { size, count, difficulty: None, symmetry: Symmetry::None, seed: 7 }
    }

    pub(in crate::sudoku) fn make(self, threads: usize) -> Vec<Puzzle> {
        let (mut maker, mut puzzles) = (Maker::new(self).unwrap(), Vec::new());
        while !maker.is_done() {
            puzzles.extend(maker.more(threads.try_into().unwrap(), &Budget::unlimited()).unwrap());
        }
        assert_eq!(puzzles.len() as u64, self.count);
        puzzles
    }
}

/// The rank-3 model shares nothing with the digging.
fn assert_unique_and_symmetric(puzzle: &Puzzle, symmetry: Symmetry) {
    let (clues, last) = (&puzzle.clues, puzzle.clues.size() - 1);
    let found = crate::sudoku::sat::solve(clues, 2, &Budget::unlimited()).unwrap();
    assert_eq!((found.count, found.first.as_ref()), (1, Some(&puzzle.solution)), "{clues}");
    for (row, column) in (0..=last).flat_map(|row| (0..=last).map(move |column| (row, column))) {
        let image = match symmetry {
            Symmetry::None => clues.get(row, column),
            Symmetry::Rotate => clues.get(last - row, last - column),
            Symmetry::Mirror => clues.get(row, last - column),
            Symmetry::Diagonal => clues.get(column, row),
        };
        assert_eq!(clues.get(row, column).is_some(), image.is_some(), "{clues}");
    }
}

#[test]
fn small_puzzles_are_unique_symmetric_and_minimal() {
    for (size, symmetry) in [4, 9].into_iter().flat_map(|size| SYMMETRIES.map(|s| (size, s))) {
        for puzzle in (Request { symmetry, ..Request::plain(size, 12) }).make(1) {
            assert_unique_and_symmetric(&puzzle, symmetry);
            for pair in symmetry.pairs(size) {
                let mut fewer = puzzle.clues.clone();
                pair.iter().for_each(|&cell| fewer.cells_mut()[cell] = 0);
                let expected = if fewer == puzzle.clues { 1 } else { 2 };
                assert_eq!(fewer.count_solutions(2, &Budget::unlimited()), Ok(expected), "{fewer}");
            }
        }
    }
}

#[test]
fn every_difficulty_is_made_as_it_is_rated() {
    let solver = &mut Solver::new().unwrap();
    for (size, count) in [(9, 5), (16, 1)] {
        for (wanted, symmetry) in DIFFICULTIES.into_iter().zip(SYMMETRIES) {
            let difficulty = Some(wanted);
            for puzzle in (Request { difficulty, symmetry, ..Request::plain(size, count) }).make(1)
            {
                assert_unique_and_symmetric(&puzzle, symmetry);
                let (rating, _) = human::rate(&puzzle.clues, solver, &Budget::unlimited()).unwrap();
                assert_eq!(rating.difficulty(), difficulty, "{}", puzzle.clues);
            }
        }
    }
}

#[test]
fn the_seed_alone_decides_the_puzzles_and_none_repeats() {
    for (size, count) in [(4, 600), (9, 1100), (16, 3)] {
        let request = Request::plain(size, count);
        let (puzzles, others) = (request.make(1), Request { seed: 8, ..request }.make(1));
        assert_eq!(puzzles, request.make(3));
        assert_ne!(puzzles, others);
        let distinct: HashSet<_> = puzzles.iter().map(|puzzle| &puzzle.clues).collect();
        assert_eq!(distinct.len(), puzzles.len());
    }
}

/// Any 4x4 puzzle contains a minimal one, and more clues make it no harder.
#[test]
fn singles_solve_all_85632_minimal_4x4_puzzles() {
    let all = tiny::all(Symmetry::None).unwrap();
    assert_eq!((all.len(), all.iter().collect::<HashSet<_>>().len()), (85_632, 85_632));
    assert!(all.iter().all(|puzzle| human::difficulty(puzzle) == Difficulty::Easy));
}

#[test]
fn the_walk_keeps_a_board_valid() {
    let random = &mut Random::new(3);
    for size in [4, 9, 16, 25] {
        assert_eq!(grids::walk(size, random).unwrap().validate(), Ok(()));
    }
}

#[test]
fn a_spent_budget_gives_no_puzzle() {
    let budget = Budget::unlimited();
    budget.cancel();
    for size in [4, 9, 25] {
        let mut maker = Maker::new(Request::plain(size, 1)).unwrap();
        assert_eq!(maker.more(NonZero::<usize>::MIN, &budget), Ok(Vec::new()));
    }
}
