//! Whatever stops a write, the old file stays whole and nothing panics.

#![cfg(target_os = "linux")]

use std::fs::{self, File, Permissions};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Output, Stdio};

use nix::sys::signal::{SIGHUP, SIGINT, SIGKILL, SIGTERM, Signal, kill};

use crate::common::{Folder, command, root};

/// The commands that write one file, each waiting for its name.
const WRITERS: [&str; 3] =
    ["convert pigeons.model --to cnf -o", "solve pigeons.cnf --engine sat --proof", "-c 100 -o"];

/// Every way of printing, to be run in `instances`.
const PRINTERS: [&str; 24] = [
    "--help",
    "solve australia.model",
    "solve australia.model --all --json",
    "solve australia.model --csv",
    "solve golomb.model --set marks=4",
    "verify verify-satisfied.csp verify-satisfied.assignment --trace",
    "count australia.model",
    "explain australia.model",
    "trace australia.model",
    "convert sudoku9.csp --to cnf",
    "convert australia.model --to dot",
    "relation 22",
    "examples",
    "completions bash",
    "man",
    "flatzinc TEMP/one.fzn -a",
    "minizinc install TEMP/solvers",
    "sudoku solve sudoku9.txt",
    "sudoku validate TEMP/solved.txt",
    "sudoku generate -c 10000 -o -",
    "sudoku puzzle --size 4",
    "sudoku rate sudoku9.txt",
    "sudoku encode sudoku9.txt",
    "sudoku crosscheck -c 1 --size 4",
];

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// The inputs of the writers, and a folder `to` with one old file.
fn folder() -> Folder {
    let pigeons = "var x[1..6] in 1..5\nx[i] != x[j] for i in 1..6, j in 1..6 if i < j";
    let folder = Folder::with(&[("pigeons.model", pigeons)]);
    assert_eq!(folder.arcwise(&words(&format!("{} pigeons.cnf", WRITERS[0])), "").code, 0);
    fs::create_dir(folder.path().join("to")).unwrap();
    fs::write(folder.path().join("to/old"), "old").unwrap();
    folder
}

/// The sizes of the files that have appeared beside the old one.
fn strays(folder: &Folder) -> Vec<u64> {
    let entries = fs::read_dir(folder.path().join("to")).unwrap().map(Result::unwrap);
    entries.filter(|it| it.file_name() != "old").map(|it| it.metadata().unwrap().len()).collect()
}

#[track_caller]
fn assert_untouched(folder: &Folder) {
    assert_eq!((folder.read("to/old").as_str(), strays(folder)), ("old", vec![]));
}

#[track_caller]
fn assert_fails(output: &Output, message: &str, line: &str) {
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && said.contains(message), "{line}: {output:?}");
}

/// The program, started by a shell that runs `setup` first.
fn after(setup: &str, folder: &Folder, line: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setup} && exec \"$0\" {line}"), env!("CARGO_BIN_EXE_arcwise")]);
    shell.current_dir(folder.path());
    shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    shell
}

#[test]
fn a_disk_that_fills_up() {
    let folder = folder();
    for writer in WRITERS {
        for target in ["to/old", "to/new"] {
            let output = after("ulimit -f 1", &folder, &format!("{writer} {target}")).output();
            assert_fails(&output.unwrap(), &format!("write {target}: File too large"), writer);
            assert_untouched(&folder);
        }
    }
    let line = format!("{} /dev/full", WRITERS[1]);
    let output = command(folder.path(), &words(&line)).output().unwrap();
    assert_fails(&output, "cannot write /dev/full: No space left", &line);
}

#[test]
fn a_full_disk_gets_no_part_of_an_example() {
    let folder = folder();
    let output = after("ulimit -f 1", &folder, "examples sudoku9.csp -o to").output().unwrap();
    assert_fails(&output, "File too large", "examples");
    assert_untouched(&folder);
}

#[test]
fn an_installation_that_fails_offers_no_solver() {
    let folder = folder();
    let output = after("ulimit -f 0", &folder, "minizinc install to").output().unwrap();
    assert_fails(&output, "File too large", "install");
    // Only the library's folder is there, and it is empty.
    let library = fs::read_dir(folder.path().join("to")).unwrap().map(|it| it.unwrap().path());
    for path in library.filter(|path| !path.ends_with("old")) {
        assert_eq!(fs::read_dir(path).unwrap().count(), 0);
    }
}

#[test]
fn a_folder_that_is_missing_or_is_a_file() {
    let folder = folder();
    let lines = WRITERS.iter().flat_map(|writer| {
        ["to/missing/new", "to/old/new", "to/new/", "to"].map(|target| format!("{writer} {target}"))
    });
    for line in lines.chain(["minizinc install to/old/new".into(), "examples -o to/old/new".into()])
    {
        let output = command(folder.path(), &words(&line)).output().unwrap();
        assert_fails(&output, words(&line).last().unwrap(), &line);
        assert_untouched(&folder);
    }
}

#[test]
fn a_read_only_folder() {
    let folder = folder();
    let allow = |name: &str, mode| {
        fs::set_permissions(folder.path().join(name), Permissions::from_mode(mode)).unwrap();
    };
    // Root ignores permissions, so it runs the program as nobody, from where nobody can reach it.
    // Another process copies it, since a file that this one had open for writing might be busy.
    let program = folder.path().join("arcwise");
    let copy = Command::new("cp").arg(env!("CARGO_BIN_EXE_arcwise")).arg(&program).status();
    assert!(copy.unwrap().success());
    for name in [".", "arcwise", "pigeons.model", "pigeons.cnf"] {
        allow(name, 0o755);
    }
    allow("to/old", 0o666);
    allow("to", 0o555);
    let lines = WRITERS.iter().flat_map(|it| [format!("{it} to/old"), format!("{it} to/new")]);
    for line in lines.chain(["minizinc install to".into(), "examples -o to".into()]) {
        let mut command = Command::new("./arcwise");
        if program.metadata().unwrap().uid() == 0 {
            command.uid(65534).gid(65534);
        }
        let output = command.args(words(&line)).current_dir(folder.path()).output().unwrap();
        assert_fails(&output, "Permission denied", &line);
        assert_untouched(&folder);
    }
    allow("to", 0o755);
}

/// Runs each printer with its stdout going to a new `target`.
fn print_to(target: impl Fn() -> Stdio, check: impl Fn(&str, Output)) {
    let folder = Folder::with(&[
        ("one.fzn", "var 1..3: x :: output_var;\nsolve satisfy;"),
        ("solved.txt", "1234342121434312"),
    ]);
    for line in PRINTERS {
        let args = words(line).into_iter();
        let args = args.map(|word| word.replace("TEMP", folder.path().to_str().unwrap()));
        let mut command = command(&root().join("instances"), &[]);
        check(line, command.args(args).stdout(target()).output().unwrap());
    }
}

fn closed_pipe() -> Stdio {
    let (_, writer) = std::io::pipe().unwrap();
    writer.into()
}

#[test]
fn a_closed_pipe_ends_each_command_quietly() {
    print_to(closed_pipe, |line, output| {
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && !said.contains("error"), "{line}: {output:?}");
    });
}

#[test]
fn a_full_stdout_is_an_error_in_each_command() {
    print_to(
        || File::options().write(true).open("/dev/full").unwrap().into(),
        |line, output| assert_fails(&output, "cannot write the output: No space left", line),
    );
}

#[test]
fn a_closed_pipe_does_not_undo_a_no() {
    let (good, bad) = ("1234342121434312\n".repeat(20_000), "1234342121434311\n");
    let folder =
        Folder::with(&[("early", &format!("{bad}{good}")), ("late", &format!("{good}{bad}"))]);
    for line in
        ["sudoku validate early", "sudoku validate late", "sudoku solve early", "sudoku rate early"]
    {
        let output = command(folder.path(), &words(line)).stdout(closed_pipe()).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(1), &[][..]), "{line}");
    }
}

#[test]
fn the_input_is_not_written_over() {
    let files = [
        ("a.cnf", "p cnf 1 2\n1 0\n-1 0\n"),
        ("a.txt", "1...............\n"),
        ("a.model", "data n from \"a.csv\"\nvar x in n\nx > 1"),
        ("a.csv", "n\n1\n"),
    ];
    let folder = Folder::with(&files);
    for line in [
        "solve a.cnf --proof ./a.cnf",
        "convert a.cnf --to dot -o a.cnf",
        "sudoku encode a.txt -o a.txt",
        "convert a.model --to model -o a.csv",
        "convert a.model --data a.txt --to cnf -o a.txt",
        "solve a.model --proof a.csv",
    ] {
        assert_fails(
            &command(folder.path(), &words(line)).output().unwrap(),
            "would be lost",
            line,
        );
    }
    assert_eq!(folder.arcwise(&words("convert a.cnf --to cnf -o a.cnf"), "").code, 0);
    files.iter().for_each(|(name, text)| assert_eq!(folder.read(name), *text));
}

#[test]
fn a_closed_stderr_keeps_the_exit_code() {
    let mut command = command(&root(), &["solve", "missing.cnf"]);
    assert_eq!(command.stderr(closed_pipe()).status().unwrap().code(), Some(2));
}

fn send(signal: Signal, child: &Child) {
    kill(nix::unistd::Pid::from_raw(child.id() as i32), signal).unwrap();
}

/// Starts a command, and waits until its temporary file has this many bytes.
fn writing(mut command: Command, folder: &Folder, bytes: u64) -> Child {
    let mut child = command.spawn().unwrap();
    while !strays(folder).iter().any(|&size| size >= bytes) {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    child
}

#[test]
fn a_signal_during_a_write() {
    // None can finish first: two have gigabytes to write, and the others wait for their input.
    for (line, bytes) in [
        ("-c 1000000000 --large -o to/old", 1),
        ("sudoku puzzle -c 1000000000 -j 1 -o to/old", 1),
        ("convert - --to cnf -o to/old", 0),
        ("solve - --proof to/old", 0),
    ] {
        for signal in [SIGINT, SIGTERM, SIGHUP, SIGKILL] {
            let folder = Folder::with(&[]);
            fs::create_dir(folder.path().join("to")).unwrap();
            fs::write(folder.path().join("to/old"), "old").unwrap();
            // A test runner under `nohup` hands down an ignored SIGHUP, which must stay ignored.
            if signal == SIGHUP && survives_sighup() {
                continue;
            }
            let mut child = writing(command(folder.path(), &words(line)), &folder, bytes);
            let _open = child.stdin.take();
            send(signal, &child);
            let status = child.wait().unwrap();
            let mut said = String::new();
            child.stderr.unwrap().read_to_string(&mut said).unwrap();
            assert!(!said.contains("panicked"), "{line}, {signal}: {said}");
            match signal {
                SIGINT => assert_eq!(status.code(), Some(3), "{line}: {said}"),
                _ => assert_eq!(status.signal(), Some(signal as i32), "{line}: {said}"),
            }
            assert_eq!(folder.read("to/old"), "old", "{line}, {signal}");
            assert_eq!(strays(&folder).len(), usize::from(signal == SIGKILL), "{line}, {signal}");
        }
    }
}

fn survives_sighup() -> bool {
    Command::new("sh").args(["-c", "kill -HUP $$"]).status().unwrap().success()
}

#[test]
fn an_ignored_signal_stays_ignored() {
    for (signal, trap) in
        [(SIGHUP, "trap '' HUP"), (SIGINT, "trap '' INT"), (SIGTERM, "trap '' TERM")]
    {
        let folder = folder();
        let mut child = writing(after(trap, &folder, "solve - --proof to/old"), &folder, 0);
        send(signal, &child);
        child.stdin.take().unwrap().write_all(folder.read("pigeons.cnf").as_bytes()).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(1), "{signal}");
        assert!(folder.read("to/old").ends_with("0\n") && strays(&folder).is_empty());
    }
}

/// With `h = 0` there are 150 solutions, one for each `v`. With `h = 1`, 41 pigeons are to sit in 40 holes,
/// and each pair is kept apart by its distance, which hides from every engine that they cannot.
fn stalling(goal: &str) -> Folder {
    let mut text = "var 0..1: h :: output_var;\nvar 1..150: v :: output_var;\n".to_owned();
    let pairs = || (0..41).flat_map(|a| (0..a).map(move |b| (a, b)));
    text.extend((0..41).map(|a| format!("var 1..40: p{a};\n")));
    text.extend(pairs().map(|(a, b)| format!("var -39..39: d{a}_{b};\nvar 0..39: e{a}_{b};\n")));
    text.extend(pairs().map(|(a, b)| {
        format!(
            "constraint int_minus(p{a}, p{b}, d{a}_{b});\nconstraint int_abs(d{a}_{b}, e{a}_{b});\n\
             constraint int_le(h, e{a}_{b});\n"
        )
    }));
    text += &format!("solve :: int_search([h, v], input_order, indomain_min, complete) {goal};");
    Folder::with(&[("a.fzn", &text)])
}

/// Reads the output until `mark` has come this often, then sends SIGTERM and reads the rest.
fn terminated(folder: &Folder, line: &str, mark: &str, times: usize) -> (String, ExitStatus) {
    let mut child = command(folder.path(), &words(line)).spawn().unwrap();
    let (mut stdout, mut text) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    while text.matches(mark).count() < times {
        assert_ne!(stdout.read_line(&mut text).unwrap(), 0, "{line}: {text}");
    }
    send(SIGTERM, &child);
    stdout.read_to_string(&mut text).unwrap();
    (text, child.wait().unwrap())
}

#[test]
fn no_solution_waits_in_a_buffer_for_the_next() {
    let line = "flatzinc a.fzn -a -s -t 100000";
    let (text, status) = terminated(&stalling("satisfy"), line, "----------", 150);
    assert!(text.contains("v = 150;\n----------\n%%%mzn-stat") && status.success(), "{text}");
    // Had the last come only at the time limit, the search would have timed out instead.
    let model = "var h in 0..1\nvar v in 1..150\nvar p[1..41] in 1..40\n\
        h = 1 or p[i] = 1 for i in 1..41\nabs(p[i] - p[j]) >= h for i in 1..41, j in 1..i-1";
    let line = "solve a.model --all --algorithm mac --var-order input --timeout 100";
    let (text, _) = terminated(&Folder::with(&[("a.model", model)]), line, "p = ", 150);
    assert!(text.ends_with("c interrupted: there may be more solutions\n"), "{text}");
}

#[test]
fn sigterm_keeps_the_best_solution() {
    let folder = stalling("maximize h");
    let (text, status) = terminated(&folder, "solve a.fzn", "o 0", 1);
    assert!(text.contains("s SATISFIABLE\nh = 0\n"), "{text}");
    assert_eq!(status.signal(), Some(SIGTERM as i32));
    let (text, status) = terminated(&folder, "flatzinc a.fzn -i -s", "----------", 1);
    assert!(text.contains("%%%mzn-stat: objective=0\n") && status.success(), "{text}");
}
