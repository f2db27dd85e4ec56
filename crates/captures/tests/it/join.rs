//! Captures joined to the run that playwright-bdd recorded.

use std::fs;
use std::time::Duration;

use cukeproof_captures::{Evidence, JoinOptions, Joined, Phase, TestIds};
use cukeproof_rollup::{Outcome, Run, RunBuilder, Scenario, Status};
use cukeproof_test_support::{Stream, fixture};
use serde_json::{Value, json};

use crate::support::*;

const REFUSED: &str = "A tool that is out cannot be borrowed";
const LATE: &str = "A late fee never exceeds the deposit";
const REMINDER: &str = "A reminder is delivered";

struct Recording {
    messages: Stream,
    traffic: Stream,
    log: Stream,
}

struct Found(Run, Joined);

impl Recording {
    fn new() -> Self {
        let [messages, traffic, log] =
            ["messages", "traffic", "tests"].map(|it| Stream::fixture(&format!("traffic/run/{it}")));
        Recording { messages, traffic, log }
    }

    fn join(&self) -> Found {
        let mut ids = TestIds::new();
        let mut builder = RunBuilder::new().attachments(&mut ids);
        builder.add_reader("messages.ndjson", self.messages.text().as_bytes()).unwrap();
        let run = builder.finish();
        let joined = read(self.traffic.text(), self.log.text()).join(&run, &ids, &JoinOptions::new());
        Found(run, joined)
    }

    fn id(&self, name: &str, attempt: usize) -> String {
        self.join().evidence(name, attempt).test_id.clone()
    }

    fn end_of(&mut self, name: &str, attempt: usize) -> &mut Value {
        let id = self.id(name, attempt);
        self.log.0.iter_mut().find(|line| line["testId"] == *id && line["event"] == "end").unwrap()
    }

    fn log(&mut self, name: &str, line: Value) {
        self.log.0.push(with(line, json!({"testId": self.id(name, 0)})));
    }
}

impl Found {
    fn scenario(&self, name: &str) -> Scenario<'_> {
        self.0.scenarios().find(|it| it.name() == name).unwrap()
    }

    fn evidence(&self, name: &str, attempt: usize) -> &Evidence {
        self.1.evidence(self.scenario(name), attempt).unwrap()
    }
}

#[test]
fn every_captured_call_finds_its_attempt() {
    let Found(run, joined) = Recording::new().join();
    let attempts = run.scenarios().flat_map(|it| (0..it.attempts().len()).map(move |attempt| (it, attempt)));
    let calls: usize = attempts.filter_map(|(it, at)| Some(joined.evidence(it, at)?.sequence.calls.len())).sum();
    assert_eq!(
        calls,
        fs::read_to_string(fixture("traffic/run/traffic.ndjson")).unwrap().matches("\"Request\"").count()
    );
    assert_eq!((joined.tests(), warnings(&joined)), (&[][..], vec![]));
    assert_eq!((run.outcome(), joined.counts(&run)), (Outcome::Failed, run.scenarios().collect()));
}

#[test]
fn calls_and_checks_fall_under_their_steps_and_a_step_never_reached_comes_last() {
    let found = Recording::new().join();
    let evidence = found.evidence(LATE, 1);
    let moves = ["> /stock/moves?api_key=[REDACTED]", "< /stock/moves?api_key=[REDACTED]", "> loans", "< loans"];
    let expected = [
        &["== Given the shed holds these tools:", "== And Ada is signed in", "> /sessions", "< /sessions"][..],
        &["== And Ada borrows the drill for 7 days", "> /loans"],
        &moves,
        &["< /loans", "== When Ada returns the drill on day 30 on the web page", "> /", "> /returns"],
        &moves,
        &["< /returns", "== Then the page says \"Your refund is 0\"", "failed: the notice matches"],
        &["== And the shed has 2 of the drill left"],
    ];
    assert_eq!(rows(&evidence.sequence), expected.concat());
    let step = found.scenario(LATE).last_attempt().unwrap().steps().nth(evidence.assertions[0].step.unwrap()).unwrap();
    assert_eq!(step.status(), Status::Failed);
    let participants: Vec<_> = evidence.sequence.participants().iter().map(|it| &*it.name).collect();
    assert_eq!(participants, ["Test", "Ada", "Web page", "Desk", "Inventory", "Ledger"]);
    let phase = |path| evidence.sequence.calls.iter().find(|call| call.target() == path).unwrap().phase;
    assert_eq!((phase("/loans"), phase("/returns")), (Some(Phase::Setup), Some(Phase::Action)));
}

#[test]
fn a_check_in_a_steps_last_millisecond_is_not_the_next_hooks() {
    let rows = rows(&Recording::new().join().evidence("A tool comes back on time", 0).sequence);
    assert_eq!(rows[rows.len() - 2..], ["== Then her receipt is:", "passed: the receipt matches"]);
}

#[test]
fn attempts_that_share_an_id_share_its_traffic_out_by_time() {
    let mut recording = Recording::new();
    let before = recording.join();
    let (first, second) = (recording.id(REMINDER, 0), recording.id(REMINDER, 1));
    for stream in [&mut recording.traffic, &mut recording.log] {
        *stream = Stream::parse(stream.text().replace(&second, &first));
    }
    let attempt = before.scenario(REMINDER).last_attempt().unwrap();
    let attempt_id = recording.messages.0[attempt.stream_line() as usize - 1]["testCaseStarted"]["id"].to_string();
    *recording.messages.find("attachment", &attempt_id) = with(
        recording.messages.find("attachment", &attempt_id).clone(),
        json!({"body": first, "contentEncoding": "IDENTITY"}),
    );

    let after = recording.join();
    for (attempt, status) in [(0, Status::Failed), (1, Status::Passed)] {
        let evidence = after.evidence(REMINDER, attempt);
        assert_eq!((&evidence.test_id, evidence.status), (&first, status));
        assert_eq!(evidence.sequence, before.evidence(REMINDER, attempt).sequence);
    }
}

#[test]
fn the_id_may_be_in_base64_padded_with_space_and_named_in_any_case() {
    let mut recording = Recording::new();
    let id = recording.id(REFUSED, 0);
    recording.traffic = Stream::parse(recording.traffic.text().replace(&id, "abc"));
    let attachment = recording.messages.find("attachment", TestIds::ATTACHMENT);
    *attachment = with(
        attachment.clone(),
        json!({"fileName": "Kronikol-Test-ID", "body": "IGFiYwo", "contentEncoding": "BASE64"}),
    );
    let found = recording.join();
    assert_eq!((&*found.evidence(REFUSED, 0).test_id, found.evidence(REFUSED, 0).sequence.calls.len()), ("abc", 3));
}

#[test]
fn a_missing_or_reused_id_is_a_warning() {
    let mut recording = Recording::new();
    let id = recording.id("A member borrows a tool", 0);
    let attachment = recording.messages.find("attachment", TestIds::ATTACHMENT);
    *attachment = with(attachment.clone(), json!({"body": id, "contentEncoding": "IDENTITY"}));
    let [reused] = &warnings(&recording.join().1)[..] else { panic!() };
    assert!(reused.contains("A member borrows a tool reuses the test id"), "{reused}");

    recording.messages.remove("attachment", TestIds::ATTACHMENT);
    let found = recording.join();
    let [missing] = &warnings(&found.1)[..] else { panic!() };
    assert!(missing.contains(&format!("{REFUSED} has no `kronikol-test-id` attachment")), "{missing}");
    assert_eq!(found.1.evidence(found.scenario(REFUSED), 0), None);
}

#[test]
fn a_runners_timeout_fails_a_scenario_whose_steps_passed() {
    let mut recording = Recording::new();
    let end = recording.end_of(REFUSED, 0);
    (end["status"], end["error"]) = ("timedOut".into(), "30s exceeded".into());
    let found = recording.join();
    let evidence = found.evidence(REFUSED, 0);
    assert_eq!((evidence.status, evidence.error.as_deref()), (Status::Failed, Some("30s exceeded")));
    assert_eq!(found.1.counts(&found.0).failed, 2);
}

#[test]
fn the_log_cannot_pass_a_scenario_that_failed() {
    let mut recording = Recording::new();
    recording.end_of(LATE, 1)["status"] = "passed".into();
    let found = recording.join();
    assert_eq!(found.1.tested(found.scenario(LATE)).status, Status::Failed);
}

#[test]
fn captures_do_not_turn_a_repeat_that_failed_into_a_retry() {
    let mut recording = Recording::new();
    recording.messages.all_mut("testCaseStarted").for_each(|started| started["attempt"] = 0.into());
    let found = recording.join();
    let tested = found.1.tested(found.scenario(REMINDER));
    assert_eq!((found.evidence(REMINDER, 1).status, tested.status), (Status::Passed, Status::Failed));
}

#[test]
fn the_logs_steps_draw_no_second_bar_but_may_call_a_step_bypassed() {
    let mut recording = Recording::new();
    let before = recording.join();
    let during =
        iso(before.scenario(REFUSED).last_attempt().unwrap().started().since_epoch() + Duration::from_millis(1));
    let step =
        json!({"timestamp": during, "text": "the desk answers 409", "status": "bypassed", "bypassReason": "live"});
    recording.log(REFUSED, event("step", 0, step));
    let after = recording.join();
    let evidence = after.evidence(REFUSED, 0);
    assert_eq!(rows(&evidence.sequence), rows(&before.evidence(REFUSED, 0).sequence));
    assert_eq!((evidence.status, evidence.bypasses[0].reason.as_deref()), (Status::Skipped, Some("live")));
}

#[test]
fn a_test_outside_the_messages_is_added_and_counted() {
    let mut recording = Recording::new();
    recording.log.0.push(event("start", 0, json!({"testName": "a plain test"})));
    let Found(run, joined) = recording.join();
    assert_eq!(joined.tests()[0].name, "a plain test");
    assert_eq!((joined.counts(&run).total, joined.counts(&run).incomplete), (run.scenarios().count() + 1, 1));
}
