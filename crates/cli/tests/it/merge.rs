use std::fs;

use cukeproof_test_support::Stream;
use serde_json::{Value, json};

use crate::support::{piped, run};

/// Merges streams whose ids collide.
fn merged(words: &str, streams: [Stream; 2]) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (stream, name) in streams.iter().zip(["a.ndjson", "b.ndjson"]) {
        fs::write(folder.path().join(name), stream.with_counted_ids().text()).unwrap();
    }
    run(words, &[&folder.path()]).out
}

fn runs(first: &str, second: &str) -> [Stream; 2] {
    [first, second].map(|name| Stream::fixture(&format!("runs/{name}")))
}

fn summary(stream: &str) -> Value {
    piped(stream, "summary - -f json").json()
}

#[test]
fn shards_become_one_sound_run_with_their_counts() {
    let stream = merged("merge", runs("shard-1", "shard-2"));
    let (together, apart) =
        (summary(&stream), run("summary runs/shard-1.ndjson runs/shard-2.ndjson -f json", &[]).json());
    for field in ["outcome", "scenarios", "steps", "durationMs"] {
        assert_eq!(together[field], apart[field], "{field}");
    }
    assert_eq!(["meta", "testRunStarted", "source"].map(|kind| &together["messages"][kind]), [1, 1, 2]);
    let verified = piped(&stream, "verify - -f json --allow flaky-scenario").json();
    assert_eq!(verified["reports"][0]["findings"], json!([]));
}

#[test]
fn a_rerun_becomes_the_next_attempt() {
    let stream = merged("merge --rerun", runs("shard-1", "rerun"));
    let summary = summary(&stream);
    assert_eq!(summary["outcome"], "partial", "the other shard is not there");
    assert_eq!(["total", "failed", "flaky"].map(|count| &summary["scenarios"][count]), [4, 0, 1]);
    let mut stream = Stream::parse(stream);
    let [failed, ..] = stream.ids_of("FAILED");
    assert_eq!(stream.find("testCaseFinished", &format!("\"testCaseStartedId\":{failed}"))["willBeRetried"], true);
    assert_eq!(stream.all("testCaseStarted").last().unwrap()["attempt"], 1);
}

#[test]
fn without_the_flag_a_rerun_excuses_nothing() {
    assert_eq!(summary(&merged("merge", runs("shard-1", "rerun")))["outcome"], "failed");
}

#[test]
fn a_shard_that_was_killed_or_failed_as_a_whole_still_shows() {
    let [mut killed, whole] = runs("filtered", "shard-2");
    killed.remove("testRunFinished", "");
    assert_eq!(summary(&merged("merge", [killed, whole]))["outcome"], "incomplete");
    assert_eq!(summary(&merged("merge", runs("after-all-failed", "shard-2")))["outcome"], "failed");
    let [mut unsuccessful, whole] = runs("filtered", "rerun");
    unsuccessful.find("testRunFinished", "")["success"] = false.into();
    assert_eq!(summary(&merged("merge --rerun", [unsuccessful, whole]))["outcome"], "failed");
}

#[test]
fn a_pipe_can_be_merged() {
    let stream = piped(&Stream::fixture("runs/shard-1").text(), "merge - runs/shard-2.ndjson").out;
    assert_eq!(summary(&stream)["scenarios"]["total"], 7);
}

#[test]
fn runs_with_no_start_or_finish_merge_soundly() {
    let bare = runs("filtered", "shard-2").map(|mut stream| {
        stream.0.retain(|message| message.get("testRunStarted").or(message.get("testRunFinished")).is_none());
        stream.all_mut("testCase").for_each(|case| drop(case.as_object_mut().unwrap().remove("testRunStartedId")));
        stream.0.retain(|message| !message.to_string().contains("testRunHook"));
        stream
    });
    assert_eq!(piped(&merged("merge", bare), "verify - --allow-partial").code, 0);
}
