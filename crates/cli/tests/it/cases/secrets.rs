use std::fs;

use cukeproof_test_support::{Stream, fixture, seeded};
use proptest::prelude::*;
use walkdir::WalkDir;

use crate::support::{command, finish, piped, run_in};

const COMMANDS: [&str; 14] = [
    "summary",
    "summary -f json",
    "summary -f md",
    "summary -f github",
    "scenarios -f json",
    "scenarios -f csv",
    "scenarios -f keys",
    "scenarios -f rerun",
    "junit --extended",
    "cucumber-json",
    "ctrf",
    "steps",
    "verify -f json",
    "report --single-file -o -",
];

/// Every file that `ci` writes, the history among them.
fn published(folder: impl AsRef<std::path::Path>, words: &str) -> String {
    let out = tempfile::tempdir().unwrap();
    let ran = run_in(folder, &format!("ci {words} --out {0} --history {0}/history.db", out.path().display()));
    assert!(ran.code < 2, "{}", ran.err);
    let files = WalkDir::new(&out).into_iter().filter_map(|entry| fs::read(entry.unwrap().path()).ok());
    files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).chain([ran.out, ran.err]).collect()
}

#[test]
fn no_planted_secret_is_published_and_what_explains_a_failure_is() {
    let all = published("cases/secrets/shop", "run.ndjson --captures traffic.ndjson");
    assert!(!all.contains("MINE") && ["is too short", "expired at noon", "milk"].iter().all(|it| all.contains(it)));
    for words in COMMANDS {
        let ran = run_in("cases/secrets/shop", &format!("{words} run.ndjson"));
        assert!(ran.code < 2 && !(ran.out + &ran.err).contains("MINE"), "{words}");
    }
    assert!(run_in("cases/secrets/shop", "junit run.ndjson --no-redact").out.contains("MINE"));
    assert!(run_in("cases/secrets/shop", "merge run.ndjson").out.contains("MINE"));
}

#[test]
fn redaction_changes_no_count() {
    let summary = |flag| run_in("cases/secrets/shop", &format!("summary run.ndjson -f json {flag}")).json();
    let (hidden, shown) = (summary(""), summary("--no-redact"));
    assert!(["outcome", "scenarios", "steps"].iter().all(|name| hidden[name] == shown[name]));
}

fn failing_with(message: &str) -> String {
    Stream::fixture("runs/shard-1")
        .text()
        .replace("expected 13, found 12", serde_json::Value::from(message).to_string().trim_matches('"'))
}

#[test]
fn the_value_of_a_variable_with_a_secret_name_is_hidden_but_no_path() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("run.ndjson"), failing_with("sent zq81-Kx02 from /srv/shop2")).unwrap();
    let ran = finish(command("summary", &[&folder.path()]).env("DEPLOY_TOKEN", "zq81-Kx02").env("PWD", "/srv/shop2"));
    assert!(ran.out.contains("sent [REDACTED] from /srv/shop2"), "{}", ran.out);
}

#[test]
fn no_output_can_act_as_a_log_command_and_escapes_read_back() {
    for words in COMMANDS.iter().filter(|words| !words.contains("github") && !words.contains("report")) {
        let out = run_in("cases/secrets/log-commands", &format!("{words} run.ndjson")).out;
        let is_command = |line: &str| {
            line.trim_start().starts_with("::") || ["##[", "##vso[", "##teamcity["].iter().any(|it| line.contains(it))
        };
        assert!(!out.lines().any(is_command), "{words}");
    }
    let message = "one\n::error::two ##vso[three]";
    assert!(piped(&failing_with(message), "summary - -f json").json()["failures"][0]["message"] == message);
    let xml = piped(&failing_with(message), "junit -").out;
    assert!(
        roxmltree::Document::parse(&xml)
            .unwrap()
            .descendants()
            .any(|it| it.text().is_some_and(|it| it.contains(message)))
    );
}

#[test]
fn an_svg_is_published_only_as_an_image_within_ours() {
    let all = published("cases/secrets/svg", "run.ndjson");
    assert!(all.contains("<image ") && !all.contains("<script>document.title"));
}

#[test]
fn a_site_replaces_no_file_of_the_user() {
    for words in ["report", "matrix"] {
        let folder = tempfile::tempdir().unwrap();
        let own = fixture("cases/secrets/report-overwrites/docs");
        ["index.html", "matrix.json"].iter().for_each(|name| drop(fs::copy(own.join(name), folder.path().join(name))));
        assert_eq!(
            run_in("cases/secrets/report-overwrites", &format!("{words} run.ndjson -o {}", folder.path().display()))
                .code,
            2
        );
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
        assert!(fs::read(folder.path().join("index.html")).unwrap() == fs::read(own.join("index.html")).unwrap());
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_planted_secret_reaches_no_output(
        secret in "[A-Z][a-z]{4,12}[0-9]{2}[A-Za-z0-9]{2,16}",
        form in prop::sample::select(&[
            "Authorization: Bearer {}", "https://ada:{}@db.test/shop", "GET /a?api_key={}&b=1", r#"{"password":"{}"} "#, "curl -u {}: https://a.test",
            "X-Shop-Key: {}", "Cookie: sid={}; theme=dark", "<secret>{}</secret>", "pw={}", "getByLabel('Password').fill('{}')",
        ]),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let message = format!("refused\n{}\nand later {secret} alone", form.replace("{}", &secret));
        fs::write(folder.path().join("run.ndjson"), failing_with(&message)).unwrap();
        let all = published(folder.path(), "run.ndjson") + &run_in(folder.path(), "cucumber-json run.ndjson").out;
        prop_assert!(!all.contains(&secret) && all.contains("and later [REDACTED] alone"));
    }
}
