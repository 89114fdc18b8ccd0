use super::*;
use crate::base::Random;
use crate::sudoku::testing::{random_puzzle, random_solution};

const PUZZLE: &str = "1.3..4.12.4..3.2";

fn read_all(mut reader: Reader) -> Result<Vec<Board>> {
    let (mut board, mut boards) = (Board::default(), Vec::new());
    while reader.read(&mut board)? {
        boards.push(board.clone());
    }
    Ok(boards)
}

fn read(text: &str) -> Result<Vec<Board>> {
    read_all(Reader::new(Source::from_text("f", text)))
}

/// Each row of the board, with these between its cells and for its blanks.
fn rows(board: &Board, separator: &str, blank: &str) -> Vec<String> {
    let cell = |&value: &u16| if value == 0 { blank.to_owned() } else { value.to_string() };
    let row = |row: &[u16]| row.iter().map(cell).collect::<Vec<_>>().join(separator);
    board.cells().chunks(board.size()).map(row).collect()
}

#[test]
fn every_layout_gives_the_same_puzzle() {
    for text in [
        "1.3. .4.1 2.4. .3.2",
        "# heading\n1030040120400302 # easy\n",
        "1.3..4.12.4..3.2:1:1234342121434312",
        "id;puzzle;solution\n7;\"1.3..4.12.4..3.2\";\"1234342121434312\"",
        "solution,puzzle\n1234342121434312,1030040120400302",
        "```\n1.0,,3.0,\n,4.0,,1.0\n2.0,,4.0,\n,3.0,,2.0\n```",
        "Grid 01\n1x3x\nX4X1\n2*4_\n-3-2\n",
        "+-----+-----+\n| 1 . | 3 . |\n| . 4 | . 1 |\n+-----+-----+\n| 2 . | 4 . |\n| . 3 | . 2 |",
        "┌──┬──┐\n│1.│3.│\n│.4│.1│\n├──┼──┤\n│2.│4.│\n│.3│.2│\n└──┴──┘",
        "| 1 |   | 3 |   |\n|---|---|---|---|\n|   | 4 |   | 1 |\n| 2 |   | 4 |   |\n|   | 3 |   | 2 |",
        "Monday,,,\n,,,\n1,,3,\n,4,,1\n2,,4,\n,3,,2\n,,,\n",
        "1 . 3 .\n. 4 . 1\n\n2 . 4 .\n. 3 . 2",
        "(def board\n  [[1 0 3 0] [0 4 0 1]\n   [2 nil 4 0] [0 3 0 2]])",
        "{\"board\": [[1,null,3,0],[0,4,0,1],[2,0,4,0],[\"\",\"3\",0,2]]}",
        "1?3??4?12?4??3?2",
        "“1.3..4.12.4..3.2”;",
        "１ · ３ –\n· ４ · １\n２ · ４ ·\n−1 ３ · ２",
        "1/3/2024\n1.3.\n.4.1\n2.4.\n.3.2",
        "int grid[4][4] = {\n{1, 0, 3, 0},\n{0, 4, 0, 1},\n{2, 0, 4, 0},\n{0, 3, 0, 2}\n};",
        "((1, 0, 3, 0), (0, 4, 0, 1), (2, 0, 4, 0), (0, 3, 0, 2))",
        "[[1. 0. 3. 0.]\n [0. 4. 0. 1.]\n [2. 0. 4. 0.]\n [0. 3. 0. 2.]]",
        "rows = ['1.3.', '0401',\n '2 . 4 .', '.3.2']",
        "[[\"1\",\" \",\"3\",\" \"],[\" \",4,0,1],[2,0,4,0],[0,3,0,2]]",
        "{\n\"id\": 1234567890123456,\n\"tags\": [\"a\", \"b\", \"c\", \"d\"],\n\"board\": [\"1.3.\", \".4.1\",\n\"2.4.\", \".3.2\"],\n\"level\": 2\n}",
        "{'data': {'grids': [{'solution': '1234342121434312', 'value': '1030\\n0401\\n2040\\n0302',}]}}",
        "1,2,3,4\n1,,3,\n,4,,1\n2,,4,\n,3,,2",
        "0 1 2 3\n1 0 3 0\n0 4 0 1\n\n2 0 4 0\n0 3 0 2",
        ",0,1,2,3\n0,1,,3,\n1,,4,,1\n2,2,,4,\n3,,3,,2",
        "cell,1,2,3,4\n1,1,0,3,0\n2,0,4,0,1\n3,2,0,4,0\n4,0,3,0,2",
        "A | 1 . | 3 .\nB | . 4 | . 1\n--+-----+----\nC | 2 . | 4 .\nD | . 3 | . 2",
        "Monday;;;;;\n;;;;;\n;1;;3;;\n;;4;;1;\n;2;;4;;\n;;3;;2;",
        "#A author\n[Puzzle]\n1.3.\n.4.1\n2.4.\n.3.2\n[State]\n1234\n.4.1\n2.4.\n.3.2",
        "2\n1\n1\t-1\t3\t-1\t\n-1\t4\t-1\t1\t\n2\t-1\t4\t-1\t\n-1\t3\t-1\t2\t\n",
    ] {
        assert_eq!(
            text.parse::<Board>().map(|board| board.to_string()),
            Ok(PUZZLE.into()),
            "{text}"
        );
    }
}

#[test]
fn random_boards_survive_each_layout() {
    let random = &mut Random::new(2);
    let layouts: [fn(&Board) -> String; 8] = [
        |board| format!("{board}\n"),
        |board| format!("  {board} rated 1.2\n"),
        |board| format!("{board:#}\n\n"),
        |board| format!("Puzzle 1\n{}\n", rows(board, " ", "-").join("\n")),
        |board| rows(board, ",", "").join("\n") + "\n\n",
        |board| rows(board, ";", "0").join("\n") + "\n" + &";".repeat(board.size() - 1) + "\n",
        |board| rows(board, "\t", "").join("\n") + "\n\n",
        |board| format!("[[{}]] ", rows(board, ", ", "0").join("],\n [")),
    ];
    // The 9x9 files are longer than one block.
    for (order, count) in [(2, 10), (3, 1700), (4, 3), (5, 3)] {
        let boards: Vec<Board> = (0..count).map(|_| random_puzzle(order, random)).collect();
        for (index, layout) in layouts.into_iter().enumerate() {
            let text: String = boards.iter().map(layout).collect();
            assert!(read(&text).unwrap() == boards, "layout {index} of order {order}");
        }
    }
    for order in [6, 9, 32] {
        let board = random_solution(order, random);
        assert!(format!("{board:#}").parse::<Board>().unwrap() == board);
    }
}

#[test]
fn a_second_board_on_a_line_is_a_puzzle_unless_it_is_a_solution() {
    let random = &mut Random::new(6);
    let solved = random_solution(3, random);
    let [a, b] = [0, 1].map(|parity| {
        let mut puzzle = solved.clone();
        puzzle.cells_mut().iter_mut().skip(parity).step_by(2).for_each(|cell| *cell = 0);
        puzzle
    });
    let entries = |text: String| {
        let mut reader = Reader::new(Source::from_text("f", text));
        let (mut board, mut found) = (Board::default(), Vec::new());
        while reader.read(&mut board).unwrap() {
            found.push((reader.line(), board.clone(), reader.solution().cloned()));
        }
        found
    };
    let alone = |line, board: &Board| (line, board.clone(), None);
    let paired = |line, board: &Board| (line, board.clone(), Some(solved.clone()));
    assert_eq!(
        entries(format!("{a} {b} {a}\n{b},{a}\n{a},{solved}\n{solved},{b}\n[\"{a}\", \"{b}\"]")),
        [
            alone(1, &a),
            alone(1, &b),
            alone(1, &a),
            alone(2, &b),
            alone(2, &a),
            paired(3, &a),
            paired(4, &b),
            alone(5, &a),
            alone(5, &b)
        ]
    );
    assert_eq!(
        entries(format!(
            "[{{\"solution\": \"{solved}\",\n\"puzzle\": \"{a}\"}},\n{{\"easy\": \"{b}\"}}]\n{{\"quiz\": \"{a}\"}}"
        )),
        [paired(2, &a), alone(3, &b), alone(4, &a)]
    );
}

#[test]
fn a_solution_finds_its_puzzle_under_any_name_and_in_any_column() {
    let random = &mut Random::new(10);
    for order in [2, 3] {
        let solved = random_solution(order, random);
        let mut puzzle = solved.clone();
        puzzle.cells_mut().iter_mut().step_by(2).for_each(|cell| *cell = 0);
        let entries = |text: &str| {
            let text = text.replace('@', &puzzle.to_string()).replace('$', &solved.to_string());
            let (mut reader, mut board) =
                (Reader::new(Source::from_text("f", text)), Board::default());
            let mut found = Vec::new();
            while reader.read(&mut board)? {
                found.push((board.clone(), reader.solution().cloned()));
            }
            Ok::<_, Error>(found)
        };
        let (strings, flat) = (rows(&puzzle, "", "."), rows(&puzzle, ",", "0").join(","));
        for text in [
            r#"{"id": "1234567890123456", "start": "@", "solution": "$"}"#,
            r#"{"solved": "$", "unsolved": "@"}"#,
            &format!(r#"{{"start": {strings:?}, "solution": "$"}}"#),
            &format!(r#"{{"answer": "$", "start": [{flat}]}}"#),
            "solution,name,puzzle\n$,a,@",
            "puzzle,name,level,solution\n@,a,3,$",
            "$;a;@",
        ] {
            assert_eq!(entries(text), Ok(vec![(puzzle.clone(), Some(solved.clone()))]), "{text}");
        }
        assert_eq!(entries("@:1:$"), Ok(vec![(puzzle.clone(), None)]));
        let gap = entries("solution,name,puzzle\n$,a,@\n$,b,").unwrap_err().to_string();
        assert!(gap.starts_with("f:3:") && gap.ends_with("found an empty field"), "{gap}");
        if order == 3 {
            let paired = entries(r#"{"lösung": "$", "aufgabe": "@"}"#);
            assert_eq!(paired, Ok(vec![(puzzle.clone(), Some(solved.clone()))]));
            for text in [r#"{"start": "@1", "solution": "$"}"#, "@,a,$1"] {
                assert!(entries(text).unwrap_err().to_string().contains("has 82 cells"), "{text}");
            }
        }
    }
}

#[test]
fn numbers_above_nine_rows_are_a_header() {
    let random = &mut Random::new(7);
    for board in [random_puzzle(3, random), random_solution(3, random)] {
        for separator in [",", " ", "\t"] {
            let header = ["1", "2", "3", "4", "5", "6", "7", "8", "9"].join(separator);
            let text = format!("{header}\n{}\n\n", rows(&board, separator, "0").join("\n"));
            assert_eq!(read(&text.repeat(2)).unwrap(), [board.clone(), board.clone()]);
        }
    }
    let nine = "1,2,3,4,5,6,7,8,9\n".to_owned() + &"0,0,0,0,0,0,0,0,0\n".repeat(8);
    assert_eq!(read(&nine).unwrap()[0].cells()[..10], [1, 2, 3, 4, 5, 6, 7, 8, 9, 0]);
}

/// Checks that each text holds `count` copies of the puzzle, and nothing else.
fn assert_puzzles(count: usize, texts: &[&str]) {
    for text in texts.iter().map(|text| text.replace('@', PUZZLE)) {
        let boards = read(&text).map(|boards| boards.iter().map(Board::to_string).collect());
        assert_eq!(boards, Ok(vec![PUZZLE.to_owned(); count]), "{text}");
    }
}

#[test]
fn a_comment_mark_in_a_name_hides_no_board() {
    assert_puzzles(
        2,
        &[
            "name,board\nDaily 1,@\n\"Daily #2\",@",
            "Daily #1;@\nDaily # 2;@ # was @",
            "https://example.org/a#b,@\n\"http://example.org/@\"\t@",
            "#1 @\n#2. @",
            "#N/A,@\n#VALUE!,@",
            "#DIV/0!;@\n#A7;@",
            "Puzzle #1: @\nPuzzle # 2: @",
            "\"#1\",@\n\"# a // b\",@",
            "@,#2,@",
        ],
    );
    assert_puzzles(
        1,
        &[
            "# @\n#@\n#@,@\n// @\n#old one,@\n# 2,@\n#1.3. .4.1 2.4. .3.2\n@",
            "@ # not @",
            "@ #not @",
            "@# easy",
            "From https://example.org/1234567890123456789\nPuzzle #1 # like @\n@",
            "#1 . 3 .\n1 . 3 . # see a, @\n. 4 . 1 // b\n2 . 4 .\n. 3 . 2",
        ],
    );
}

#[test]
fn short_titles_are_skipped() {
    for title in
        ["Nr. 1234", "No.12345", "Q1", "Q12:", "1.", "12.", "9x9", "4 × 4", "12/25/26", "Q1,,,"]
    {
        assert_puzzles(2, &[&format!("{title}\n1.3.\n.4.1\n2.4.\n.3.2\n{title}\n@")]);
    }
}

#[test]
fn rules_are_told_from_rows_of_blanks() {
    let random = &mut Random::new(8);
    for round in 0..120 {
        let (order, blank) = (2 + round % 2, ["-", "_", "*"][round % 3]);
        let (size, separator) = (order * order, ["", " "][round / 6 % 2]);
        let mut board = random_solution(order, random);
        board.cells_mut().iter_mut().step_by(3).for_each(|cell| *cell = 0);
        let rule = vec!["-"; size].join(separator) + "\n";
        let lines = |board: &Board| -> Vec<String> {
            rows(board, separator, blank).into_iter().map(|row| row + "\n").collect()
        };
        let banded = |board: &Board| {
            lines(board).chunks(order).map(<[_]>::concat).collect::<Vec<_>>().join(&rule)
        };
        let (plain, bands) = (lines(&board).concat(), banded(&board));
        for (text, count) in [
            (bands.clone(), 1),
            (format!("Monday\n{rule}{plain}"), 1),
            (format!("{rule}{bands}{rule}\n").repeat(2), 2),
            ([plain.as_str(); 5].join(&rule), 5),
            ([plain.as_str(); 2].join(&format!("\n{rule}\n")), 2),
            (lines(&board).join(&rule), 1),
        ] {
            assert_eq!(read(&text), Ok(vec![board.clone(); count]), "{text}");
        }
        let empty = random.below(size);
        board.cells_mut()[empty * size..][..size].fill(0);
        let (thrice, bands) = (lines(&board).concat().repeat(3), banded(&board));
        assert_eq!(read(&thrice), Ok(vec![board.clone(); 3]), "{thrice}");
        if size == 4 && blank == "-" && [0, 3].contains(&empty) {
            // The outer line could as well be a rule, and the one between the bands a row.
            let error = read(&bands).unwrap_err().to_string();
            assert!(error.contains("a rule or a row of blanks"), "{bands}");
        } else {
            assert_eq!(read(&bands), Ok(vec![board]), "{bands}");
        }
    }
}

#[test]
fn headers_and_margins_are_left_out() {
    let random = &mut Random::new(9);
    for order in [2, 3, 2, 3, 2, 3] {
        let size = order * order;
        let mut board = random_solution(order, random);
        board.cells_mut().iter_mut().step_by(size + 1).for_each(|cell| *cell = 0);
        let numbers = (1..=size).map(|number| number.to_string()).collect::<Vec<_>>();
        for (delimiter, left, right) in
            [(",", 0, 0), (",", 1, 0), (";", 0, 1), ("\t", 0, 0), ("\t", 2, 1)]
        {
            let line = |row: &String| {
                format!("{}{row}{}\n", delimiter.repeat(left), delimiter.repeat(right))
            };
            let (header, vacant) =
                (line(&numbers.join(delimiter)), line(&delimiter.repeat(size - 1)));
            let grid: String = rows(&board, delimiter, "").iter().map(line).collect();
            for (text, count) in [
                (format!("{header}{grid}"), 1),
                (format!("{header}{grid}{vacant}"), 1),
                (format!("{header}{grid}{}", vacant.repeat(size - 1)), 1),
                (format!("{header}{grid}{vacant}{header}{grid}"), 2),
            ] {
                assert_eq!(read(&text), Ok(vec![board.clone(); count]), "{text}");
            }
        }
        for blank in [" ", "-"] {
            let table: String =
                rows(&board, "|", blank).iter().map(|row| format!("|{row}|\n")).collect();
            let text = format!("|{}\n|{}\n{table}", " |".repeat(size), "-|".repeat(size));
            assert_eq!(read(&text), Ok(vec![board.clone()]), "{text}");
        }
    }
    for (text, board) in [
        ("| | | | |\n|-|-|-|-|\n| |4| |1|\n|2| |4| |\n| |3| |2|", ".....4.12.4..3.2"),
        ("| | | | |\n|-|-|-|-|\n| |4| |1|\n|2| |4| |\n| |3| |2|\n| | | | |", ".4.12.4..3.2...."),
        (
            "|1|2|3|4|\n|---|---|---|---|\n|-|-|-|-|\n|-|4|-|1|\n|2|-|4|-|\n|-|3|-|2|",
            ".....4.12.4..3.2",
        ),
        (",1,1,,3,\n,2,,4,,\n,3,2,,4,\n,4,,3,,", "1.3..4..2.4..3.."),
        (",A,B,C,D\n,4,,,\n,,,1,\n,3,,,\n,,,3,", "4.....1.3.....3."),
        (",1,2,3,4\n,4,,,\n,,,1,\n,3,,,\n,,,3,", "4.....1.3.....3."),
        (",4,,,\n,,,1,\n3,,,,\n,,,,", ".4.....13......."),
        (",,,,\n,,4,,1\n,2,,4,\n,,3,,2", ".....4.12.4..3.2"),
        (",1,,3,\n,,4,,1\n,2,,4,\n,,,,", "1.3..4.12.4....."),
    ] {
        assert_eq!(text.parse::<Board>().map(|it| it.to_string()), Ok(board.into()), "{text}");
    }
}

#[test]
fn doubt_is_reported_before_any_board() {
    let (rows, columns) =
        ("cannot tell which of the empty rows", "cannot tell which of the empty columns");
    for (text, place, cause) in [
        (",4,,,\n,,,1,\n,3,,,\n,,,3,\n", "1:1", columns),
        (";4;;;\n;;;1;\n;3;;;\n;;;;\n", "1:1", columns),
        (",,4,,,\n,,,,1,\n,,3,,,\n,,,,3,\n", "1:1", columns),
        (",1,,3,,,4,,1,2,,4,,,3,,", "1:1", columns),
        (",,,,\n,,4,,1\n,2,,4,\n,,3,,2\n,,,,", "2:1", rows),
        ("Monday\n----\n1-3-\n-4-1\n2-4-\n----", "2:1", "cannot tell whether this line is a rule"),
        ("----------------\n1-3--4-12-4--3-2", "1:1", "cannot tell whether this line is a rule"),
        ("1,2,3,4\n,,1,\n2,,,\n,,,3\n,,,", "1:1", "cannot tell whether this line numbers"),
    ] {
        let first = Reader::new(Source::from_text("f", text)).read(&mut Board::default());
        let error = first.expect_err(text).to_string();
        assert!(error.starts_with(&format!("f:{place}: {cause}")), "{text}\n{error}");
    }
}

#[test]
fn no_entry_is_passed_over() {
    let nine = "ABCDEFGHI\n".repeat(9);
    for (text, error) in [
        (r#"[{"puzzle":"@"},{"puzzle":""}]"#, "1:42: expected a board, found `\"\"`"),
        (r#"{"a":{"grid":"@"},"b":{"grid":null}}"#, "1:46: expected a board, found `null`"),
        (r#"{"puzzle":null,"solution":"@"}"#, "1:11: expected a board, found `null`"),
        (r#"[{"puzzle":"@"},null]"#, "1:32: expected a board, found `null`"),
        (r#"[{"puzzle":"@"},{"id":2}]"#, "1:32: expected a board in this object"),
        ("@\nnone\n@", "2:1: expected a board, found `none`"),
        ("unknown\n@", "1:1: expected a board, found `unknown`"),
        ("@\n\nmultiple", "3:1: expected a board, found `multiple`"),
        ("@\n#N/A", "2:1: expected a board, found `#N/A`"),
        ("name,board\nMonday,\nTuesday,@", "2:8: expected a board, found an empty field"),
        ("name,board\na,@\nb,TBD", "3:3: expected a board, found `TBD`"),
        ("puzzle,solution\n,1234342121434312", "2:1: expected a board, found an empty field"),
        ("Monday;@\nTuesday;NULL", "2:9: expected a board, found `NULL`"),
        ("@\nMonday 1.3. .4.1 2.4. .3.2", "2:1: expected a number or a blank"),
        ("@\n\nABCD\nCDAB\nBADC\nDCBA", "3:1: this is a 4x4 board in letters"),
        ("@\nw o r d\nr d w o\n\no w d r\nd r o w", "2:1: this is a 4x4 board in letters"),
        (&format!("@\n{nine}"), "2:1: this is a 9x9 board in letters"),
        (&format!("@\n{}", nine.replace('\n', "")), "2:1: this is a 9x9 board in letters"),
    ] {
        let found = read(&text.replace('@', PUZZLE)).expect_err(text).to_string();
        assert!(found.starts_with(&format!("f:{error}")), "{text}\n{found}");
    }
    assert_puzzles(
        1,
        &[
            r#"{"board":"@","grid":null,"meta":{"puzzle":""},"tags":[{"id":1}]}"#,
            r#"[{"puzzles":[]},{"puzzles":[{"board":"@","solution":null}]}]"#,
            "Easy\nGame\nA,B,C,D\n1,,3,\n,4,,1\n2,,4,\n,3,,2",
            "| # | puzzle |\n|---|---|\n| 1 | @ |",
            "Monday,@\nThat is all, for now",
            "name,board\nMonday,@\nname,board\n,\nThe end,",
        ],
    );
}

#[test]
fn application_files_give_their_clues() {
    let board = random_puzzle(3, &mut Random::new(3));
    let xml = format!("<?xml version='1.0'?>\n<opensudoku><game data='{board}'/></opensudoku>");
    let sdx = rows(&board, " ", "279").join("\n").replacen("279", "u2", 1);
    for text in [xml, sdx] {
        assert_eq!(text.parse::<Board>().unwrap(), board);
    }
}

#[test]
fn other_alphabets_are_read_and_kept() {
    let board = random_solution(4, &mut Random::new(4));
    for symbols in [b"0123456789ABCDEF", b"ABCDEFGHIJKLMNOP"] {
        let text: String = board.cells().iter().map(|&v| symbols[v as usize - 1] as char).collect();
        let read: Board = text.parse().unwrap();
        assert_eq!((read.cells(), read.to_string()), (board.cells(), text));
    }
}

#[test]
fn a_size_settles_what_is_ambiguous() {
    let text = "1..2............\n".repeat(16);
    assert!(read(&text).unwrap_err().to_string().contains("could be 16 boards of size 4"));
    for (size, count) in [(4, 16), (16, 1)] {
        let reader = Reader::with_size(Source::from_text("f", &text), size).unwrap();
        assert_eq!(read_all(reader).unwrap().len(), count);
    }
}

#[test]
fn mistakes_are_placed_and_named() {
    for (text, error) in [
        ("", "f: there is no board in this file"),
        ("Dear reader,\nhello.", "f:1:1: expected a board, found text"),
        ("1234\n3421\n2143\n", "f:3:5: the board that starts on line 1 has 3 rows, not 4"),
        ("1234\n3421\n2143\n\n1234", "f:5:1: the board that starts on line 1 has 3 rows, not 4"),
        ("1234\n342\n", "f:2:1: this line has 3 cells, which fits no board"),
        ("1234\n34o1\n", "f:2:3: expected a number or a blank such as `.`, found `o`"),
        ("1.3..4.12.4..3.2\n1.3..4.12.4..3.", "f:2:1: this line has 15 cells, which fits no board"),
        ("1.3..4.12.4..3.2,123434212143431", "f:1:18: the solution has 15 cells, not 16"),
        ("[[1 2 3 4] [3 4 2]]", "f:1:18: this row has 3 cells, but the first has 4"),
        ("NaN,2,3,4\n", "f:1:1: expected a number or a blank such as `.`, found `NaN`"),
        ("[[1 2 3 4]", "f:1:11: the file ends before the closing `]`"),
        ("5.3007E+80,1", "f:1:1: a spreadsheet has rounded this board; format its column as text"),
        (
            "{\"id\": 7}",
            "f:1:1: expected a board in this object, under a key such as `board` or `puzzle`",
        ),
        (
            "{\"id\": 7,\n \"board\": \"1.3..4.12.4..3.\"}",
            "f:2:11: this row has 15 cells, which fits no board",
        ),
        (
            "1 2 3 4\n3 4 2 1\n2 1 4 3\n4 3 1 2\n1 2 3 4",
            "f:5:8: the board that starts on line 5 has 1 row, not 4",
        ),
        ("<a><game data='12'/></a>", "f:1:4: expected 81 digits in `data`"),
    ] {
        assert_eq!(read(text).unwrap_err().to_string(), error);
    }
}

#[test]
fn damaged_text_reads_the_same_with_and_without_the_fast_paths() {
    let random = &mut Random::new(5);
    let noise: Vec<char> = "0.x-,;\t\n []\"#|é<Q".chars().collect();
    for round in 0..3000 {
        let board = random_puzzle(3, random);
        let text = match round % 3 {
            0 => format!("{board}\n"),
            1 => format!("{board:#}\n\n"),
            _ => format!("{board},{board}\n"),
        };
        let mut chars: Vec<char> = text.repeat(3).chars().collect();
        for _ in 0..random.below(3) {
            let place = random.below(chars.len());
            chars[place] = noise[random.below(noise.len())];
        }
        let text = String::from_iter(chars);
        // The fast paths are off within a section.
        let mut general = Reader::new(Source::from_text("f", &text));
        general.section = Section::Puzzle;
        assert_eq!(read(&text), read_all(general), "{text}");
    }
}
