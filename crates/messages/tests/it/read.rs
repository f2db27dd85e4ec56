use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::time::Duration;

use cukeproof_messages::{Message, ProblemKind, ReadError, ReadLog, Reader, StepStatus, TestStepFinished};
use cukeproof_test_support::{Saved, Stream};

use crate::{read, read_with};

const START: &str = r#"{"testRunStarted":{"timestamp":{"seconds":1,"nanos":0}}}"#;

fn problems(log: &ReadLog) -> Vec<(ProblemKind, &[u64])> {
    log.problems().iter().map(|problem| (problem.kind, &problem.lines[..])).collect()
}

fn step_finished(fields: &str) -> TestStepFinished {
    let line = format!(r#"{{"testStepFinished":{{"testCaseStartedId":"a","testStepId":"s",{fields}}}}}"#);
    match read(line).0.remove(0).message {
        Message::TestStepFinished(finished) => finished,
        other => panic!("{other:?}"),
    }
}

#[test]
fn bad_lines_are_logged_with_their_numbers_and_stop_nothing() {
    let lines = [START, "Running tests...", "", r#"{"hologram":{}}"#, "[1]", START, r#"{"testCase":{"id":"#];
    let (entries, log) = read(lines.join("\n"));
    assert_eq!(entries.iter().map(|entry| entry.line).collect::<Vec<_>>(), [1, 6]);
    use ProblemKind::*;
    assert_eq!(problems(&log), [(NotJson, &[2][..]), (UnknownMessage, &[4]), (NotOneMessage, &[5]), (CutShort, &[7])]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = Stream::fixture("runs/mixed").text();
    for saved in Saved::ALL {
        assert_eq!(read(saved.bytes(&text)), read(&text), "{saved:?}");
    }
}

#[test]
fn files_joined_with_no_line_feed_or_with_a_byte_order_mark_lose_nothing() {
    let (entries, log) = read(format!("{START}{START}\n\u{feff}{START}"));
    assert_eq!(entries.len(), 3);
    assert_eq!(problems(&log), [(ProblemKind::NotOneMessage, &[1][..])]);
}

#[test]
fn a_line_in_another_encoding_is_read_and_named() {
    let (entries, log) = read(b"{\"source\":{\"uri\":\"caf\xe9\"}}\n");
    assert!(matches!(&entries[0].message, Message::Source(source) if source.uri == "caf\u{fffd}"));
    assert_eq!(problems(&log), [(ProblemKind::NotUtf8, &[1][..])]);
}

#[test]
fn half_a_surrogate_pair_does_not_lose_a_failure() {
    let result = step_finished(r#""testStepResult":{"status":"FAILED","message":"cut \ud83d"}"#).test_step_result;
    assert_eq!((result.status, result.message.as_deref()), (StepStatus::Failed, Some("cut \u{fffd}")));
}

#[test]
fn old_and_careless_producers_are_understood() {
    let quoted = step_finished(r#""testResult":{"status":"FAILED","duration":{"seconds":"2"}}"#).test_step_result;
    assert_eq!((quoted.status, quoted.duration.into()), (StepStatus::Failed, Duration::from_secs(2)));

    let negative = step_finished(r#""testStepResult":{"duration":{"seconds":1,"nanos":-189000000}}"#).test_step_result;
    assert_eq!((negative.status, negative.duration.into()), (StepStatus::Unknown, Duration::from_millis(811)));

    let doubled = step_finished(r#""timestamp":{"seconds":1700000000.25,"nanos":1700000000250000000}"#).timestamp;
    assert_eq!(doubled.since_epoch(), Duration::from_millis(1_700_000_000_250));
}

#[test]
fn a_status_that_is_made_up_or_repeated_never_passes() {
    let status = |fields: &str| step_finished(fields).test_step_result.status;
    assert_eq!(status(r#""testStepResult":{"status":"passed"}"#), StepStatus::Unknown);
    assert_eq!(status(r#""testStepResult":{"status":"FAILED","status":"PASSED"}"#), StepStatus::Failed);
    assert_eq!(
        status(r#""testStepResult":{"status":"FAILED"},"testStepResult":{"status":"PASSED"}"#),
        StepStatus::Failed
    );
}

#[test]
fn attachment_bodies_are_kept_only_on_request_and_an_object_spoils_nothing() {
    let stream = "{\"attachment\":{\"body\":{\"a\":1}}}\n{\"attachment\":{\"body\":\"text\"}}";
    let bodies = |keep| {
        let (entries, _) = read_with(Reader::new(stream.as_bytes()).keep_attachment_bodies(keep));
        let body = |message| if let Message::Attachment(attachment) = message { attachment.body } else { panic!() };
        entries.into_iter().map(|entry| body(entry.message)).collect::<Vec<_>>()
    };
    assert_eq!(bodies(true), [r#"{"a":1}"#, "text"]);
    assert_eq!(bodies(false), ["", ""]);
}

#[test]
fn many_bad_lines_fold_into_a_short_log() {
    let stream: String = (0..20_000).map(|n| format!("noise\n{{\"kind{n}\":{{}}}}\n")).collect();
    let (_, log) = read(stream);
    assert!(log.problems().len() <= 52);
    assert_eq!(log.problems().iter().map(|problem| problem.count).sum::<u64>(), 40_000);
    assert_eq!(log.problems()[0].to_string(), "the line is not JSON (20000 times: lines 1, 3, 5, 7, 9, …)");
}

#[test]
fn deep_nesting_is_refused_by_name() {
    let groups = r#"{"children":["#.repeat(100_000);
    let line = format!(
        r#"{{"testCase":{{"testSteps":[{{"stepMatchArgumentsLists":[{{"stepMatchArguments":[{{"group":{groups}"#
    );
    let (_, log) = read(line + "\n");
    assert_eq!(
        log.problems()[0].message,
        "the line nests deeper than the limit of 128 levels, and may have been a message"
    );
}

#[test]
fn an_endless_line_is_refused() {
    let first = format!("{START}\n");
    let error = Reader::new(first.as_bytes().chain(io::repeat(b'x'))).find_map(Result::err).unwrap();
    assert!(matches!(error, ReadError::LineTooLong { line: 2, .. }), "{error}");
}

#[test]
fn any_number_of_threads_reads_the_same() {
    let text = (Stream::fixture("runs/mixed").text() + "noise\n").repeat(40);
    let alone = read_with(Reader::new(text.as_bytes()).strict(true));
    for threads in [1, 2, 5].into_iter().filter_map(NonZeroUsize::new) {
        let mut entries = Vec::new();
        let log = Reader::new(text.as_bytes()).strict(true).read_parallel(threads, |it| entries.push(it)).unwrap();
        assert!((entries, log) == alone, "{threads} threads");
    }
}

#[test]
fn a_failing_input_is_an_error_on_any_number_of_threads() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("unplugged"))
        }
    }
    let text = format!("{START}\n").repeat(20_000);
    let error = Reader::new(text.as_bytes().chain(Broken)).read_parallel(NonZeroUsize::MAX, drop).unwrap_err();
    assert_eq!(error.to_string(), "unplugged");
}

#[test]
fn a_short_line_cannot_ask_for_unbounded_memory() {
    let children = "{},".repeat(2_000_000);
    let text =
        format!("\n{{\"gherkinDocument\":{{\"feature\":{{\"children\":[{children}{{}}]}}}}}}\n{{\"meta\":{{}}}}\n");
    let error = Reader::new(text.as_bytes()).read_parallel(2.try_into().unwrap(), drop).unwrap_err();
    assert_eq!(error.to_string(), "line 2 holds too many values: the limit is 256 MiB of memory");
}
