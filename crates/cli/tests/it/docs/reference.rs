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
    let help = run("--help", &[]).out;
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands = commands.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<_> = commands.filter(|name| !["", "help"].contains(name)).collect();
    assert!(commands.contains(&"verify"), "{help}");
    for name in commands {
        let help = run(name, &[&"--help"]).out;
        assert!(manual.contains(&format!("cukeproof {name}")) && help.contains("Example"), "{name}");
        for flag in help.split([' ', '\n', '`', ',', ']', '.']).filter(|word| word.starts_with("--")) {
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
fn the_settings_page_has_exactly_the_keys_that_are_read() {
    let source = fs::read_to_string(fixture("../crates/cli/src/settings.rs")).unwrap();
    let fields = source.split_once("pub struct Settings {").unwrap().1.split_once("\n}").unwrap().0;
    let keys =
        fields.lines().filter_map(|line| Some(line.trim().strip_prefix("pub ")?.split_once(':')?.0.replace('_', "-")));
    let page = page("docs/settings.md");
    let rows = page.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0.to_owned()));
    assert_eq!(rows.collect::<BTreeSet<_>>(), keys.filter(|key| key != "file").collect());
}
