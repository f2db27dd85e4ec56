//! The reference pages against the program's own help.

use std::collections::BTreeSet;
use std::fs;

use cukeproof_test_support::{files, fixture};
use cukeproof_verify::Code;

use super::pages::page;
use crate::support::{command, finish, run};

#[test]
fn the_findings_page_says_what_explain_says() {
    let page = page("docs/findings.md");
    let rows: Vec<_> = page.lines().filter(|line| line.starts_with("| `")).collect();
    let row = |code: &Code| format!("| `{code}` | {} | {} | {} |", code.effect(), code.meaning(), code.advice());
    assert_eq!(rows, Code::ALL.iter().map(row).collect::<Vec<_>>());
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    for code in Code::ALL {
        let explained = words(&run("explain", &[&code.as_str()]).out);
        assert!(explained.contains(code.meaning()) && explained.contains(code.advice()), "{explained}");
    }
}

#[test]
fn the_manual_names_every_command_and_flag() {
    let manual: String =
        files(fixture("../docs"), ".md").iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    assert!(commands().contains(&"verify".to_owned()));
    for name in commands() {
        let help = run(&name, &[&"--help"]).out;
        assert!(manual.contains(&format!("cukeproof {name}")) && help.contains("Example"), "{name}");
        for flag in flags_in(&help) {
            assert!(manual.contains(flag), "{name} {flag}");
        }
    }
}

#[test]
fn the_readme_shows_real_output() {
    let readme = page("README.md");
    let (_, example) = readme.split_once("$ cargo run -q -- ").unwrap();
    let (words, shown) = example.split_once("```").unwrap().0.split_once('\n').unwrap();
    assert_eq!(finish(command(words, &[]).current_dir(fixture(".."))).out, shown);
}

#[test]
fn the_tables_of_settings_have_exactly_the_keys_that_are_read() {
    assert_eq!(keys_on_page("docs/settings.md"), keys_of_settings("crates/cli/src/settings.rs"));
    assert_eq!(keys_on_page("docs/suite.md"), keys_of_settings("crates/tck/src/bin/cukeproof-tck/settings.rs"));
}

#[test]
fn every_flag_in_a_table_of_flags_exists() {
    let help = |words: &str| run(words, &[&"--help"]).out;
    let subcommands = ["add", "show", "prune"].map(|name| format!("history {name}"));
    let all: String = commands().into_iter().chain(subcommands).map(|name| help(&name)).collect();
    let real: BTreeSet<_> = flags_in(&all).collect();
    let mut named = BTreeSet::new();
    for path in files(fixture("../docs"), ".md").iter().filter(|path| !path.ends_with("suite.md")) {
        let page = fs::read_to_string(path).unwrap();
        let first_cells = page.lines().filter_map(|line| line.strip_prefix("| `-")?.split(" | ").next());
        named.extend(first_cells.flat_map(|cell| Vec::from_iter(flags_in(&format!("-{cell}")).map(str::to_owned))));
    }
    assert!(named.len() > 40);
    assert_eq!(Vec::from_iter(named.iter().filter(|flag| !real.contains(flag.as_str()))), [""; 0]);
}

fn commands() -> Vec<String> {
    let help = run("--help", &[]).out;
    let lines = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).map(str::to_owned).collect()
}

fn flags_in(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', '\n', '`', ',', ']', '.']).filter(|word| word.starts_with("--"))
}

/// The keys of the struct `Settings` in a source file, as TOML spells them.
fn keys_of_settings(source: &str) -> BTreeSet<String> {
    let source = page(source);
    let fields = source.split_once("pub struct Settings {").unwrap().1.split_once("\n}").unwrap().0.lines();
    let names = fields.filter_map(|line| Some(line.trim().trim_start_matches("pub ").split_once(": ")?.0));
    names.filter(|name| !name.contains(' ') && *name != "file").map(|name| name.replace('_', "-")).collect()
}

/// The keys in the first column of a page's table of keys.
fn keys_on_page(path: &str) -> BTreeSet<String> {
    let page = page(path);
    let rows = page.lines().skip_while(|line| !line.starts_with("| Key |")).take_while(|line| line.starts_with('|'));
    rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)).map(str::to_owned).collect()
}
