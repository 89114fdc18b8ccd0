//! Runs the commands that the README, the docs and `--help` show, in a folder that has only what
//! `arcwise examples -o instances` writes.
//!
//! In a `console` block the output must match, where `...` stands for the rest of a line, or alone for
//! any lines. In an `sh` block each command must be accepted. A `bash` block is a recipe that
//! needs other programs.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::common::{Folder, arcwise, root};

fn folder() -> Folder {
    let folder = Folder::with(&[]);
    assert_eq!(folder.arcwise(&["examples", "-o", "instances"], "").code, 0);
    folder
}

/// Gives what the command printed.
fn run(folder: &Folder, line: &str) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_arcwise")).parent().unwrap();
    let mut shell = Command::new("sh");
    shell
        .current_dir(folder.path())
        .env("HOME", folder.path())
        .env("NO_COLOR", "1")
        .stdin(Stdio::null());
    shell.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
    if line.starts_with("arcwise serve") {
        let line = format!("exec {} --no-open --port 0", line.split('#').next().unwrap());
        let mut server =
            shell.args(["-c", &line]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(server.stdout.take().unwrap()).lines().next();
        server.kill().and_then(|()| server.wait()).unwrap();
        assert!(address.is_some_and(|it| it.unwrap().starts_with("http://")), "{line}");
        return String::new();
    }
    let output = shell.args(["-c", line]).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(
        matches!(output.status.code(), Some(0 | 1 | 3)) && !errors.contains("error"),
        "{line}\n{errors}"
    );
    String::from_utf8(output.stdout).unwrap()
}

fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&"...", rest)) => (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..])),
        Some((line, rest)) => {
            let is_alike = |first: &&str| {
                line.strip_suffix("...").map_or(first == line, |start| first.starts_with(start))
            };
            printed.first().is_some_and(is_alike) && fits(rest, &printed[1..])
        }
    }
}

/// Gives the number of commands.
fn check_page(path: &Path) -> usize {
    let (text, folder, mut count) = (std::fs::read_to_string(path).unwrap(), folder(), 0);
    for (place, part) in text.split("```").enumerate() {
        let lines: Vec<&str> = part.lines().collect();
        match lines.split_first() {
            _ if place % 2 == 0 => {
                let is_command =
                    |line: &&&str| line.starts_with("    arcwise ") || line.starts_with("    $ ");
                assert_eq!(
                    lines.iter().find(is_command),
                    None,
                    "{} shows a command outside a block",
                    path.display()
                );
            }
            Some((&"sh", commands)) => {
                commands.iter().for_each(|line| _ = run(&folder, line));
                count += commands.len();
            }
            Some((&"console", session)) => {
                for turn in session.chunk_by(|_, next| !next.starts_with("$ ")) {
                    let printed = run(&folder, &turn[0][2..]);
                    assert!(
                        fits(&turn[1..], &Vec::from_iter(printed.lines())),
                        "{}\n{printed}",
                        turn[0]
                    );
                    count += 1;
                }
            }
            _ => {}
        }
    }
    count
}

fn pages() -> Vec<std::path::PathBuf> {
    let docs = std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.chain([root().join("README.md")])
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .collect()
}

#[test]
fn the_commands_in_the_docs_do_as_they_show() {
    let count: usize = pages().iter().map(|path| check_page(path)).sum();
    assert!(count > 40, "{count}");
}

#[test]
fn every_link_leads_somewhere_and_the_readme_lists_every_page() {
    let readme = std::fs::read_to_string(root().join("README.md")).unwrap();
    for page in pages() {
        let (name, text) =
            (page.file_name().unwrap().to_str().unwrap(), std::fs::read_to_string(&page).unwrap());
        assert!(name == "README.md" || readme.contains(&format!("(docs/{name})")), "{name}");
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{name} links to {link}");
            let slug = |line: &str| {
                line.trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(|c: char| !c.is_alphanumeric() && c != '-', "")
            };
            let has_heading = || {
                std::fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == heading)
            };
            assert!(heading.is_empty() || has_heading(), "{name} links to {link}");
        }
    }
}

#[test]
fn each_command_has_an_example_that_runs_and_a_place_in_the_manual() {
    let (folder, manual) = (folder(), arcwise(&["man"], "").stdout);
    let (mut waiting, mut count) = (vec![Vec::<String>::new()], 0);
    while let Some(path) = waiting.pop() {
        let args: Vec<&str> = path.iter().map(String::as_str).chain(["--help"]).collect();
        let help = arcwise(&args, "").stdout;
        let section = |title: &str| {
            let lines = help.lines().skip_while(|line| !line.starts_with(title)).skip(1);
            lines.map_while(|line| line.strip_prefix("  ")).map(str::to_owned).collect::<Vec<_>>()
        };
        let (commands, examples) = (section("Commands:"), section("Example"));
        assert!(!examples.is_empty(), "{path:?}");
        assert!(
            !commands.is_empty()
                || manual.contains(&format!("ARCWISE {}", path.join(" ").to_uppercase())),
            "{path:?}"
        );
        for line in examples.iter().filter(|line| !line.starts_with("minizinc")) {
            run(&folder, line);
            count += 1;
        }
        let names = commands
            .iter()
            .filter_map(|line| line.split(' ').next())
            .filter(|name| !["", "help"].contains(name));
        waiting.extend(names.map(|name| [&path[..], &[name.to_owned()]].concat()));
    }
    assert!(count > 30, "{count}");
    assert!(folder.read("arcwise.bash").contains("--why-not"));
}
