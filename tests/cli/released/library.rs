//! A program that uses every public item of the release. Most of the test is that it compiles, so
//! results are given their types.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::{self, Write};
use std::iter::Sum;
use std::ops::{Add, BitAnd, BitOr, BitXor, ControlFlow, Mul, Neg, Not, Sub};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;
use std::time::Duration;

use arcwise::build::{Bool, Builder, Condition, Int, Term};
use arcwise::sudoku::{Board, EncodedPuzzle, Encoding, Fault, Reader, Unit};
use arcwise::{
    Assignment, BitOrder, Budget, Cnf, Constraint, Count, Csp, Diagnostic, Engine, Error,
    ErrorKind, Explanation, Format, Instance, Lit, Options, Outcome, Position, ReadOptions,
    Relation, Result, Source, Status, Value, Var, Verdict, Verified, count, explain, solve,
    solve_all, solve_reporting, verify, verify_text,
};

/// Compiles only if each of the types has the bounds.
macro_rules! implement {
    ($($types:ty),+ => $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$types>();)+
        };
    };
}

trait Shared: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {}
impl<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static> Shared for T {}

implement!(Source, Reader => Debug + Send + Unpin + 'static);
implement!(ReadOptions => Debug + Send + Sync + Unpin + Clone + Default + 'static);
implement!(Builder => Shared + Default);
implement!(Budget, Cnf, Condition, Count, Csp, EncodedPuzzle, Explanation => Shared + Clone);
implement!(Instance, Options, Outcome, Term, Verdict, Verified => Shared + Clone);
implement!(Diagnostic, Error => Shared + Clone + Eq);
implement!(Assignment, Board => Shared + Clone + Eq + Hash);
implement!(BitOrder, Encoding, Engine, ErrorKind, Fault, Format, Status => Shared + Copy + Eq);
implement!(Bool, Constraint, Int, Position, Unit, Value<'static> => Shared + Copy + Eq + Hash);
implement!(Lit, Relation, Var => Shared + Copy + Ord + Hash + Default + Display);
implement!(Assignment, BitOrder, Board, Budget, Engine, Options, Term => Default);
implement!(Board, Constraint, Count, Diagnostic, Encoding, Status, Unit, Value, Verified => Display);
implement!(Error, Fault => std::error::Error);
implement!(Board, Csp, Relation => FromStr<Err = Error>);
implement!(Error => From<Diagnostic> + From<io::Error>);
implement!(Csp => From<Cnf> + From<Instance>);
implement!(Value => From<i64> + From<bool> + From<&'static str>);
implement!(Assignment => FromIterator<Lit>);
implement!(Lit => Not<Output = Lit> + BitXor<bool, Output = Lit>);
implement!(Relation => Not<Output = Relation> + BitXor<Output = Relation>);
implement!(Relation => BitAnd<Output = Relation> + BitOr<Output = Relation>);
implement!(Term => From<i64> + From<Int> + From<Bool> + From<Condition> + Sum<Int> + Sum);
implement!(Term => for<'a> From<&'a Int> + for<'a> From<&'a Bool>);
implement!(Condition => From<bool> + From<Bool> + for<'a> From<&'a Bool>);
implement!(Int, Term => Neg<Output = Term>);
implement!(Bool, Condition => Not<Output = Condition>);
implement!(Bool, Condition => BitAnd<bool, Output = Condition> + BitOr<Bool, Output = Condition>);

trait Arithmetic<T>: Add<T, Output = Term> + Sub<T, Output = Term> + Mul<T, Output = Term> {}
impl<S, T> Arithmetic<T> for S where
    S: Add<T, Output = Term> + Sub<T, Output = Term> + Mul<T, Output = Term>
{
}

implement!(i64, Bool, Int, Term => Arithmetic<Bool> + Arithmetic<Int> + Arithmetic<Term>);
implement!(Bool, Int, Term => Arithmetic<i64> + Arithmetic<Condition>);

fn solutions(csp: &Csp) -> Result<u64> {
    Ok(count(csp, &Options::default())?.to_u64().unwrap())
}

#[test]
fn relations() -> Result<()> {
    const ONE: Relation = Relation::new(22);
    const REDUCED: [Relation; 4] = [
        ONE.reduce(Position::A, true),
        ONE.negate(Position::C),
        ONE.swap(Position::A, Position::B),
        Relation::literal(Position::C, true),
    ];
    const FACTS: (u8, u32, bool, bool, Option<bool>, usize) = (
        ONE.number(),
        ONE.count_rows(),
        ONE.holds(false, true, false),
        ONE.is_irrelevant(Position::B),
        REDUCED[0].forced(Position::B),
        Position::A.index(),
    );
    assert_eq!(REDUCED.map(Relation::number), [17, 41, 22, 170]);
    assert_eq!(FACTS, (22, 3, true, false, Some(false), 2));
    assert_eq!(Relation::from_fn(|a, b, c| a ^ b ^ c), Relation::new(150));
    assert_eq!((ONE & !ONE, ONE | !ONE), (Relation::NEVER, Relation::ALWAYS));
    assert_eq!((ONE.to_string(), "c".parse::<Relation>()?), ("R22".into(), REDUCED[3]));
    let names: [char; 3] = Position::ALL.map(|position| match position {
        Position::A => 'a',
        Position::B => 'b',
        Position::C => 'c',
    });
    assert_eq!((names, Position::ALL.map(|it| it as u8)), (['a', 'b', 'c'], [2, 1, 0]));
    Ok(())
}

#[test]
fn boolean_problems() -> Result<()> {
    let [x, y]: [Var; 2] = [1u32, 2].map(|number| Var::new(number).unwrap());
    let not_y: Lit = Lit::new(-2i32).unwrap();
    assert_eq!((not_y.var(), not_y.is_positive(), y.number()), (y, false, 2u32));
    assert_eq!([!not_y, not_y ^ true], [y.lit(true); 2]);
    assert_eq!((Var::new(0), Lit::new(0), not_y.to_string()), (None, None, "-2".into()));

    let mut values = Assignment::new();
    values.set(x.lit(true));
    assert_eq!((values.value(x), values.value(y)), (Some(true), None));
    values.set(not_y);
    assert!(values.is_true(not_y));
    assert_eq!(values, Assignment::from_values([true, false]));
    assert_eq!(values, values.literals().collect());

    let mut cnf = Cnf::new(1usize);
    cnf.push([x.lit(true), not_y]);
    assert_eq!((cnf.variables(), cnf.clauses().clone().len()), (2usize, 1));
    assert_eq!(cnf.clauses().next(), Some(&[x.lit(true), not_y][..]));
    assert!(cnf.is_satisfied_by(&values));
    let csp = Csp::from(cnf);
    assert!(csp.as_cnf().is_some_and(|cnf: &Cnf| cnf.variables() == 2));
    assert_eq!(solutions(&csp)?, 3);

    let implies = Constraint::new(Relation::new(187), &[x, y])?;
    assert_eq!((implies.relation().number(), implies.variables()), (187, &[x, y][..]));
    assert_eq!(implies.reduce(&values), Relation::NEVER);
    assert_eq!(implies.to_string(), "187: 1 2 0");
    let mut instance = Instance::new(2usize);
    instance.push(implies);
    let () = instance.push_weighted(Constraint::new(Relation::new(170), &[x])?, 3u64)?;
    assert_eq!((instance.variables(), instance.weight(1)), (2usize, 3u64));
    assert_eq!(instance.constraints().first(), Some(&implies));
    assert!(!instance.is_satisfied_by(&values));
    let csp = Csp::from(instance);
    assert!(csp.as_instance().is_some_and(|it: &Instance| it.variables() == 2));
    let outcome = solve(&csp, &Options::default().max_csp(true))?;
    assert_eq!(outcome.objective(), Some(4));
    let best = Assignment::from_values([true, true]);
    assert_eq!(outcome.solution().unwrap().assignment(), Some(&best));
    Ok(())
}

#[test]
fn reading_and_writing() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (model, data) = (folder.path().join("a.model"), folder.path().join("b.json"));
    std::fs::write(&model, "let n = 1\ndata top from \"a.json\"\nvar x in 1..top\nx > n")?;
    std::fs::write(model.with_extension("json"), r#"{"top": 3}"#)?;
    std::fs::write(&data, r#"{"top": 5}"#)?;
    let csp = Csp::open(&model)?;
    assert_eq!((csp.variables(), csp.constraints(), csp.line(0)), (1usize, 1usize, 4usize));
    assert_eq!(csp.describe(0), String::from("x > n"));

    let read = |options: ReadOptions| Csp::read(&mut Source::open(&model)?, &options);
    let loader = |name: &str| Ok(Source::from_text(name, String::from(r#"{"top": 9}"#)));
    assert_eq!(solutions(&read(ReadOptions::default().set("n", String::from("2")))?)?, 1);
    assert_eq!(solutions(&read(ReadOptions::default().data(&data))?)?, 4);
    assert_eq!(solutions(&read(ReadOptions::default().data_loader(loader))?)?, 8);

    for format in [Format::Rank3, Format::Cnf, Format::Cspif, Format::Model] {
        let mut bytes = Vec::new();
        let _: Vec<Diagnostic> = csp.write(format, &mut bytes as &mut dyn Write)?;
        let mut source = Source::from_reader("copy", io::Cursor::new(bytes))?;
        assert_eq!(solutions(&Csp::read(&mut source, &ReadOptions::default().format(format))?)?, 2);
        assert_eq!(source.name(), "copy");
    }
    let mut source = Source::from_text("a", "var 1..3: x;\nsolve satisfy;");
    let csp = Csp::read(&mut source, &ReadOptions::default().format(Format::FlatZinc))?;
    assert_eq!(solutions(&csp)?, 3);

    for (order, holds) in [(BitOrder::Last, true), (BitOrder::First, false)] {
        let mut source = Source::from_text("a.csp", "p 2 7\n187: 1 2 0");
        let csp = Csp::read(&mut source, &ReadOptions::default().bit_order(order))?;
        assert_eq!(verify(&csp, [false, true])?.is_solution(), holds);
        assert!(matches!(source.warnings(), [Diagnostic { .. }]));
    }
    assert_eq!(BitOrder::default(), BitOrder::Last);
    Ok(())
}

#[test]
fn errors() {
    let mut source = Source::from_text("a.model", "var size in 1..2\nsise > 1");
    let result: Result<Csp, Error> = Csp::read(&mut source, &ReadOptions::default());
    let error = result.unwrap_err();
    let [diagnostic]: &[Diagnostic] = error.diagnostics() else { panic!("{error}") };
    assert_eq!((diagnostic.file(), diagnostic.position()), (Some("a.model"), Some((2usize, 1))));
    assert!(diagnostic.message().contains("sise"));
    assert!(diagnostic.help().is_some_and(|help: &str| help.contains("size")));
    assert_eq!(Error::from(diagnostic.clone()), error);

    let of_io = |kind| Error::from(io::Error::from(kind)).kind();
    assert_eq!([error.kind(), Error::input("no").kind()], [ErrorKind::Input; 2]);
    assert_eq!(of_io(io::ErrorKind::NotFound), ErrorKind::Io);
    assert_eq!(of_io(io::ErrorKind::BrokenPipe), ErrorKind::ClosedPipe);
    assert!(!matches!(error.kind(), ErrorKind::Stopped | ErrorKind::Internal));
}

#[test]
fn solving_and_verifying() -> Result<()> {
    let csp: Csp =
        "var x in 1..3\nvar b in bool\nvar c in {red, blue}\nb\nc != red\nmaximize x".parse()?;
    let budget = Budget::with_timeout(Duration::from_secs(3600));
    let options = Options::default().budget(budget).seed(7u64).threads(1usize);
    let mut best: Option<i64> = None;
    let outcome: Outcome = solve_reporting(&csp, &options, |it: &Verified| best = it.objective())?;
    assert_eq!((outcome.status(), outcome.is_complete()), (Status::Optimum, true));
    assert_eq!([outcome.objective(), outcome.bound(), best], [Some(3); 3]);
    let solution: &Verified = outcome.solution().unwrap();
    let values = [Value::Integer(3i64), Value::Boolean(true), Value::Symbol("blue")];
    assert!(solution.iter().eq(["x", "b", "c"].map(String::from).into_iter().zip(values)));
    assert_eq!(solution.value("c"), Some(Value::from("blue")));
    assert_eq!(solution.to_string().trim_end(), "x = 3\nb = true\nc = blue");

    let verdict: Verdict = verify(&csp, values)?;
    assert_eq!(verdict.solution().and_then(Verified::objective), Some(3));
    let verdict: Verdict = verify_text(&csp, "x = 1, b = true, c = red")?;
    assert_eq!((verdict.is_solution(), verdict.violated()), (false, &[1usize][..]));

    let csp: Csp = "var x, y in 1..3\nx < y".parse()?;
    for engine in [Engine::Auto, Engine::Sat, Engine::Cp, Engine::Local] {
        assert_eq!(solve(&csp, &options.clone().engine(engine))?.status(), Status::Satisfiable);
    }
    assert_eq!(Engine::default(), Engine::Auto);
    let mut listed = 0;
    for part in [1usize, 2] {
        let _: Outcome = solve_all(&csp, &options.clone().part(part, 2)?, |_: &Verified| {
            listed += 1;
            ControlFlow::Continue(())
        })?;
    }
    let counted: Count = count(&csp, &options)?;
    assert_eq!((counted.is_exact(), counted.to_u64()), (true, Some(listed)));
    assert_eq!((counted.at_least(), counted.to_string()), (3u64, "3".into()));
    Ok(())
}

#[test]
fn no_solution_and_no_time() -> Result<()> {
    let csp: Csp = "p cnf 2 4\n1 2 0\n-1 2 0\n1 -2 0\n-1 -2 0".parse()?;
    let outcome = solve(&csp, &Options::default().check(true).proof(true))?;
    let mut proof = Vec::new();
    let () = outcome.write_proof(&mut proof as &mut dyn Write)?;
    assert!(outcome.status() == Status::Unsatisfiable && !proof.is_empty());

    let budget = Budget::unlimited();
    let options = Options::default().engine(Engine::Local).budget(budget.clone());
    assert!(!budget.is_spent());
    budget.cancel();
    assert!(budget.is_spent());
    assert_eq!(solve(&csp, &options)?.status(), Status::Unknown);
    let statuses = [Status::Satisfiable, Status::Optimum, Status::Unsatisfiable, Status::Unknown];
    let names = ["SATISFIABLE", "OPTIMUM FOUND", "UNSATISFIABLE", "UNKNOWN"];
    assert_eq!(statuses.map(|it| it.to_string()), names);

    let csp: Csp = "var x in 1..9\nx > 5\nx < 3\nx < 4".parse()?;
    let why: Explanation = explain(&csp, &Options::default())?;
    assert_eq!((why.status(), why.is_complete()), (Status::Unsatisfiable, true));
    assert!(matches!(why.conflict(), Some([0usize, 1 | 2])));
    assert_eq!((why.repair(), why.is_repair_smallest()), (Some(&[0usize][..]), true));
    assert!(why.solution().is_none_or(|_: &Verified| false));
    Ok(())
}

#[test]
fn building() -> Result<()> {
    for (is_greatest, objective) in [(false, 3), (true, 4)] {
        let mut builder = Builder::new();
        let (x, b): (Int, Bool) = (builder.integer("x", 1..=4i64)?, builder.boolean("b")?);
        let _: Vec<Int> = builder.integers("xs", 2usize, 0..=0i64)?;
        let _: Vec<Bool> = builder.booleans("bs", 2usize)?;
        let indices: [usize; 3] = [
            builder.require(b)?,
            builder.require_as("large", x.at_least(3))?,
            builder.prefer(b, 5u64)?,
        ];
        let () = if is_greatest { builder.maximize(x)? } else { builder.minimize(x)? };
        let csp: Csp = builder.build();
        assert_eq!((indices, csp.describe(1)), ([0, 1, 2], "large".into()));
        let outcome = solve(&csp, &Options::default())?;
        let solution = outcome.solution().unwrap();
        assert_eq!((solution.integer(x), solution.boolean(b)), (Some(objective), Some(true)));
    }
    Ok(())
}

#[test]
fn terms_and_conditions() -> Result<()> {
    // The number of solutions with x and y in 0..=2, and a Boolean b.
    type Case = (u64, fn(Int, Int, Bool) -> Condition);
    let cases: [Case; 28] = [
        (6, |x, y, _| x.equals(y)),
        (12, |x, y, _| x.differs_from(y)),
        (0, |x, _, _| x.less_than(0)),
        (6, |x, _, _| x.at_most(0)),
        (12, |x, _, _| x.greater_than(0)),
        (18, |x, _, _| x.at_least(0)),
        (12, |x, _, _| x.is_in([0, 2])),
        (6, |x, y, _| (x + y).equals(2)),
        (14, |x, y, _| (x - y).differs_from(1)),
        (10, |x, y, _| (x * y).less_than(1)),
        (3, |x, _, b| (-x + 2 * b).at_most(-2)),
        (4, |x, y, _| (x - y).abs().greater_than(1)),
        (6, |x, _, _| x.abs().at_least(2)),
        (4, |x, y, _| [x, y].iter().sum::<Term>().is_in([0, 4])),
        (2, |x, y, _| Term::min([x, y]).equals(2)),
        (10, |x, y, _| Term::max([x, y]).equals(2)),
        (6, |x, _, _| Term::element([5, 7], x).equals(7)),
        (12, |x, _, b| b.implies(x.equals(0))),
        (9, |x, _, b| b.iff(x.equals(0))),
        (15, |x, _, b| x.equals(0).implies(b)),
        (4, |x, y, b| x.equals(0).iff(y.equals(0)) & (!b & true) & (x.at_least(1) | b)),
        (3, |x, _, b| Condition::all([x.equals(0), b.into()])),
        (12, |x, _, b| Condition::any([x.equals(0), b.into()])),
        (12, |x, y, _| Condition::all_different([x, y])),
        (4, |x, y, _| Condition::table([x, y], [[0, 1], [2, 2]])),
        (2, |x, y, _| Condition::circuit([x, y])),
        (4, |x, y, _| Condition::no_overlap([(x, 2), (y, 2)])),
        (12, |x, y, _| Condition::cumulative([(x, 1, 2), (y, 1, 2)], 3)),
    ];
    for (index, (expected, condition)) in cases.into_iter().enumerate() {
        let mut builder = Builder::default();
        let (x, y) = (builder.integer("x", 0..=2)?, builder.integer("y", 0..=2)?);
        let b = builder.boolean("b")?;
        builder.require(condition(x, y, b))?;
        assert_eq!(solutions(&builder.build())?, expected, "case {index}");
    }
    Ok(())
}

#[test]
fn sudoku() -> Result<()> {
    let text = "1.3..4.12.4..3.2,1234342121434312";
    let (mut puzzle, budget) = (Board::new(9usize)?, Budget::default());
    let mut reader = Reader::with_size(Source::from_text("a", text), 4usize)?;
    assert!(reader.read(&mut puzzle)?);
    assert_eq!((puzzle.size(), puzzle.order(), reader.line()), (4usize, 2usize, 1usize));
    assert_eq!((puzzle.get(0usize, 2usize), puzzle.get(0, 1)), (Some(3u16), None));
    let mut solved: Board = puzzle.solve(&budget)?.unwrap();
    assert_eq!(reader.solution(), Some(&solved));
    assert_eq!(solved.to_string(), &text[17..]);
    assert_eq!((solved.validate(), solved.solves(&puzzle)), (Ok::<(), Fault>(()), Ok(())));
    assert_eq!(Board::new(4)?.count_solutions(1000u64, &budget)?, 288u64);
    assert!(Reader::new(Source::from_text("a", text)).read(&mut Board::default())?);

    for encoding in [Encoding::Binary, Encoding::OneHot] {
        let encoded = EncodedPuzzle::new(&puzzle, encoding)?;
        let (instance, values): (&Instance, Option<Assignment>) =
            (encoded.instance(), encoded.assignment(&solved));
        assert!(instance.is_satisfied_by(values.as_ref().unwrap()));
        assert_eq!(encoded.decode(&values.unwrap()), solved);
    }
    assert_eq!([4usize, 9].map(Encoding::default_for), [Encoding::Binary, Encoding::OneHot]);

    solved.set(0usize, 1usize, Some(1u16));
    let fault: Fault = solved.validate().unwrap_err();
    assert_eq!((fault.cell(), fault.unit()), ((0usize, 1usize), Unit::Row(0usize)));
    let unit = |text: &str| text.parse::<Board>().unwrap().validate().unwrap_err().unit();
    assert_eq!(unit("1234341212344321"), Unit::Column(0usize));
    assert_eq!(unit("1234234134124123"), Unit::Box(0usize));
    Ok(())
}
