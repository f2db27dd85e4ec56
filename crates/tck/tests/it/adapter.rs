//! The command `cukeproof-tck`, on an adapter that can be given a defect.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use cukeproof_tck::ADAPTER_SCHEMA;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::server::Server;

const OWN_BACKEND: &str = "backend.kind = 'adapter'";

struct Adoption(TempDir);

impl Adoption {
    fn new(defect: &str, rest: &str) -> Self {
        let adoption = Self(TempDir::new().unwrap());
        adoption.write("adapter.sh", include_str!("adapter.sh"));
        let settings = format!(
            "\u{feff}name = 'shell'\r\ncommand = ['sh', 'adapter.sh', '{defect}']\r\ntime-limits = {{ step = 3, event = 2 }}\r\n{rest}"
        );
        adoption.write("cukeproof-tck.toml", &settings);
        adoption
    }

    fn with_lifecycle(defect: &str) -> Self {
        let tags = "['@events', '@configuration-change', '@lifecycle', '@unavailable', '@reinitialization']";
        Self::new(defect, &format!("{OWN_BACKEND}\ncapabilities = {tags}"))
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap_or_default()
    }

    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cukeproof-tck"));
        command.args(words.split(' ')).current_dir(self.0.path()).env_remove("TCK_REPORT_DIR");
        command
    }

    fn run(&self, words: &str) -> (i32, String) {
        let output = self.command(words).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }

    fn wait_until_all_have_ended(&self) {
        let is_running = |process: &str| {
            let state = Command::new("ps").args(["-o", "stat=", "-p", process]).output().unwrap().stdout;
            !matches!(state.trim_ascii(), [] | [b'Z', ..])
        };
        wait_until(|| !self.read("started").lines().any(is_running));
    }
}

fn wait_until(condition: impl Fn() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(60));
        thread::sleep(Duration::from_millis(20));
    }
}

/// The start of the name of each scenario that failed.
fn failed(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| line.trim().strip_prefix("\"gherkin/")?.split_once(" :: ")?.1.get(..22)).collect()
}

#[test]
fn each_scenario_of_events_and_lifecycle_fails_for_its_defect() {
    let cases: [(_, _, &[_]); 9] = [
        ("none", "announcements", &[]),
        ("none", "start-and-stop", &[]),
        ("names-no-flag", "announcements", &["A changed flag is anno"]),
        ("keeps-old-value", "announcements", &["A changed flag is anno"]),
        ("silent", "start-and-stop", &["A good start is announ", "A start with nothing t"]),
        ("hides-failure", "start-and-stop", &["A start with nothing t", "After such a start the"]),
        ("loses-default", "start-and-stop", &["After such a start the"]),
        ("throws-twice", "start-and-stop", &["A provider in use can "]),
        ("stays-stopped", "start-and-stop", &["A stopped provider ser"]),
    ];
    for (defect, feature, expected) in cases {
        let (_, text) = Adoption::with_lifecycle(defect).run(&format!("run --only {feature}"));
        assert_eq!(failed(&text), expected, "{defect}: {text}");
        assert!(text.contains(&format!("{} failed\n", expected.len())), "{defect}: {text}");
    }
}

#[test]
fn an_outage_must_be_announced_and_so_must_its_end() {
    for (defect, expected) in
        [("none", "1 passed"), ("never-stale", "no stale event"), ("stays-stale", "no ready event")]
    {
        let server = Server::start(None, |_, _| 200);
        let backend = format!("backend = {{ kind = 'http', url = 'http://127.0.0.1:{}' }}", server.port);
        let adoption = Adoption::new(defect, &format!("{backend}\ncapabilities = ['@events', '@stale']"));
        let mut run = adoption.command("run --only announcements").stdout(Stdio::piped()).spawn().unwrap();
        while run.try_wait().unwrap().is_none() {
            if server.requests.lock().unwrap().last().is_some_and(|last| last == "/stop") {
                adoption.write("outage", "");
            } else {
                fs::remove_file(adoption.0.path().join("outage")).ok();
            }
            thread::sleep(Duration::from_millis(5));
        }
        let text = String::from_utf8(run.wait_with_output().unwrap().stdout).unwrap();
        assert!(text.contains(expected), "{defect}: {text}");
    }
}

#[test]
fn a_slow_shutdown_fails() {
    let adoption = Adoption::new("stops-slowly", &format!("{OWN_BACKEND}\nextensions = ['more']"));
    fs::create_dir(adoption.0.path().join("more")).unwrap();
    let steps = "Given an unavailable provider\nWhen the provider is shut down\nThen the shutdown should have completed within 100ms";
    adoption.write("more/f.feature", &format!("Feature: F\nScenario: S\n{steps}"));
    assert!(adoption.run("run --only extensions/").1.contains("1 scenario: Shutting down is slow"));
}

#[test]
fn an_adapter_that_misbehaves_fails_that_scenario_and_is_started_again() {
    let cases = [
        (
            "crashes",
            "ended (exit status: 3) during `shutdown`\n    | Its standard error ends:\n    | ::error::out of luck",
        ),
        ("hangs", "did not answer `shutdown` within 3s\n    | Its standard error ends:\n    | waiting"),
        ("floods", "a line of more than 1 MiB"),
        ("prints", "printed \"Shutting down\", which is no reply"),
        ("miscounts", "answered request 1 in place of"),
    ];
    for (defect, wording) in cases {
        let adoption = Adoption::new(defect, &format!("{OWN_BACKEND}\nextensions = ['more']"));
        fs::create_dir(adoption.0.path().join("more")).unwrap();
        let feature = "Feature: F\nScenario: Bad\nGiven a stable provider\nWhen the provider is shut down\n\
                       Scenario: Good\nGiven a stable provider";
        adoption.write("more/f.feature", feature);
        let (status, text) = adoption.run("run --only extensions/");
        assert!(status == 1 && text.contains("extensions: 1 passed, 0 skipped, 1 failed"), "{defect}: {text}");
        assert!(text.contains(wording), "{defect}: {text}");
        adoption.wait_until_all_have_ended();
    }
}

#[test]
fn nothing_outlives_a_run_that_ends_or_is_killed() {
    let adoption = Adoption::with_lifecycle("leaves-a-child");
    adoption.run("run --only start-and-stop");
    adoption.wait_until_all_have_ended();

    let adoption = Adoption::with_lifecycle("hangs");
    let mut run = adoption.command("run --only start-and-stop").stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| adoption.read("lines").contains("shutdown"));
    run.kill().and_then(|()| run.wait()).unwrap();
    adoption.wait_until_all_have_ended();
}

#[test]
fn the_offered_deviations_make_a_report_that_names_the_language_and_sdk() {
    let adoption = Adoption::with_lifecycle("none");
    let (status, text) = adoption.run("run");
    assert_eq!(status, 1);
    let offered = text.split_once("to the settings file:").unwrap().1;
    adoption.write("cukeproof-tck.toml", &(adoption.read("cukeproof-tck.toml") + offered));
    let (status, text) = adoption.run("run");
    assert!(status == 0 && text.contains("verdict: known-deviations"), "{text}");

    let envelope: Value = serde_json::from_str(&adoption.read("reports/shell.json")).unwrap();
    let named =
        ["/provider/name", "/provider/language", "/sdk/name", "/sdk/version"].map(|it| envelope.pointer(it).unwrap());
    assert_eq!(named, ["shell", "other", "sh-sdk", "1.2"]);
    assert!(adoption.read("reports/shell.ndjson").contains("sh-sdk cannot express @object: it has only text"));

    let schema = jsonschema::validator_for(&serde_json::from_str(ADAPTER_SCHEMA).unwrap()).unwrap();
    let lines = adoption.read("lines");
    assert!(["update", "listen", "initialize", "evaluate"].iter().all(|command| lines.contains(command)));
    lines.lines().for_each(|line| assert!(schema.is_valid(&serde_json::from_str(line).unwrap()), "{line}"));
}

#[test]
fn the_check_says_what_is_wrong() {
    let cases = [
        ("none", 0, "ok     end with its input"),
        ("rounds", 1, "\"9007199254740991\": it came back as 0"),
        ("prints", 1, "wrong  shutdown: the adapter was sent `shutdown`, and printed"),
        ("other-version", 1, "wrong  start: it gives the protocol version 2, and this suite speaks 1"),
    ];
    for (defect, expected, wording) in cases {
        let (status, text) = Adoption::with_lifecycle(defect).run("check");
        assert!(status == expected && text.contains(wording), "{defect}: {text}");
    }
}

#[test]
fn wrong_settings_are_refused_with_their_place() {
    let cases = [
        ("capabilites = 'all'", "cukeproof-tck.toml: TOML parse error at line 5"),
        ("capabilities = ['@object']", "sh-sdk cannot express @object"),
        ("capabilities = ['@caching']", "@caching is reserved"),
    ];
    for (setting, wording) in cases {
        let (status, text) = Adoption::new("none", &format!("{OWN_BACKEND}\n{setting}")).run("run");
        assert!(status == 2 && text.contains(wording), "{text}");
    }
}
