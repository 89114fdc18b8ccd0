use std::collections::HashSet;

use fearless_simd::Level;

use super::*;

fn boards(size: usize, first: Option<usize>, count: u64) -> Generator {
    Generator::new(size, first, count, 11).unwrap()
}

#[test]
fn boards_are_valid_distinct_and_start_as_asked() {
    for (size, first, count) in [
        (4, None, 288),
        (4, Some(3), 72),
        (9, Some(5), 20_000),
        (9, None, 3000),
        (16, Some(16), 2100),
        (25, Some(5), 1100),
    ] {
        let all: HashSet<Board> = boards(size, first, count).collect();
        assert_eq!(all.len() as u64, count);
        for board in all {
            assert_eq!((board.size(), board.validate()), (size, Ok(())));
            assert!(first.is_none_or(|first| usize::from(board.cells()[0]) == first));
        }
    }
}

#[test]
fn a_base_meets_every_first_row_once() {
    for (first, rows) in [(Some(5), 40_320), (None, 362_880)] {
        let mut generator = boards(9, first, 1);
        generator.remaining = rows;
        let seen: HashSet<Vec<u16>> = generator.map(|board| board.cells()[..9].to_vec()).collect();
        assert_eq!(seen.len() as u64, rows);
    }
}

#[test]
fn there_are_bases_enough_for_the_largest_count() {
    let generator = boards(9, Some(5), limits::GENERATED_BOARDS);
    assert!(generator.twists.len() as u64 * 40_320 >= limits::GENERATED_BOARDS);
}

#[test]
fn the_invariant_survives_every_symmetry() {
    let random = &mut Random::new(1);
    for size in [9, 16, 25].repeat(50) {
        let mut board = Board::new(size).unwrap();
        grid::fill(&mut board, random);
        let (rows, columns) = (arrangement(size, random), arrangement(size, random));
        let mut labels: Vec<u16> = (1..=size as u16).collect();
        random.shuffle(&mut labels);
        let (mut image, is_transposed) = (board.clone(), random.coin());
        for (index, cell) in image.cells_mut().iter_mut().enumerate() {
            let (row, column) = (rows[index / size].into(), columns[index % size].into());
            let value = if is_transposed { board.get(column, row) } else { board.get(row, column) };
            *cell = labels[usize::from(value.unwrap()) - 1];
        }
        assert_eq!(image.validate(), Ok(()));
        assert_eq!(invariant(&image), invariant(&board));
    }
}

#[test]
fn the_boards_fall_into_as_many_classes_as_there_are_bases() {
    let classes: HashSet<u64> = boards(9, Some(5), 5000).map(|board| invariant(&board)).collect();
    assert_eq!(classes.len(), 1024);
}

#[test]
fn every_cell_is_uniform_and_neighbours_are_unrelated() {
    let all: Vec<Board> = boards(9, None, 45_000).collect();
    for cell in 0..81 {
        let mut counts = [0; 10];
        all.iter().for_each(|board| counts[usize::from(board.cells()[cell])] += 1);
        assert!(counts[1..].iter().all(|count| (4600..5400).contains(count)), "{counts:?}");
        let alike = all.windows(2).filter(|pair| pair[0].cells()[cell] == pair[1].cells()[cell]);
        assert!((3500..6500).contains(&alike.count()), "cell {cell}");
    }
}

#[test]
fn the_text_is_that_of_the_boards() {
    for (size, count) in [(4, 288), (9, 2500), (16, 30), (25, 30)] {
        for is_grid in [false, true] {
            let show =
                |board| if is_grid { format!("\n{board:#}\n") } else { format!("{board}\n") };
            let expected: String = boards(size, None, count).map(show).collect();
            for level in [Level::new(), Level::baseline()] {
                let mut generator = boards(size, None, count);
                let (mut text, mut piece) = (Vec::<u8>::new(), Vec::new());
                while generator.remaining() > 0 {
                    generator.write(level, is_grid, 7, &mut piece);
                    text.extend(&piece);
                }
                assert!(text == expected.as_bytes(), "size {size}, grid {is_grid}, {level:?}");
            }
        }
    }
}
