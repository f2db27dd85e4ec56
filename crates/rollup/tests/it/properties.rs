use std::collections::VecDeque;

use cukeproof_rollup::{Outcome, Run};
use cukeproof_test_support::{Stream, seeded};
use indexmap::IndexMap;
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use crate::run_of;

/// Runs the test cases in parallel: each keeps its own order, and `turns` says whose message comes next.
fn interleaved(stream: &Stream, turns: &[Index]) -> Stream {
    let first = stream.position("testCaseStarted", "");
    let end = 1 + stream.0.iter().rposition(|message| message.get("testCaseFinished").is_some()).unwrap();
    let mut cases = IndexMap::<String, VecDeque<Value>>::new();
    let mut case = String::new();
    for message in &stream.0[first..end] {
        if let Some(started) = message.get("testCaseStarted") {
            case = started["testCaseId"].to_string();
        }
        cases.entry(case.clone()).or_default().push_back(message.clone());
    }
    let mut lines = stream.0[..first].to_vec();
    for turn in turns.iter().cycle().take(end - first) {
        let whose = turn.index(cases.len());
        lines.extend(cases[whose].pop_front());
        cases.retain(|_, messages| !messages.is_empty());
    }
    Stream([&lines, &stream.0[end..]].concat())
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn any_interleaving_of_attempts_gives_the_same_run(turns in prop::collection::vec(any::<Index>(), 2..200)) {
        let stream = Stream::fixture("runs/mixed");
        let [serial, parallel] = [run_of(&stream), run_of(&interleaved(&stream, &turns))];
        prop_assert_eq!(json!(serial), json!(parallel));
    }

    #[test]
    fn once_its_run_has_started_no_prefix_of_a_failing_stream_passes(cut in any::<Index>()) {
        for name in ["runs/mixed", "runs/after-all-failed", "reports/failing"] {
            let text = Stream::fixture(name).text();
            let started = text.find("{\"testRunStarted\"").unwrap();
            let in_a_line = started + cut.index(text.len() - started);
            let after_it = in_a_line + text[text.floor_char_boundary(in_a_line)..].find('\n').unwrap();
            for length in [in_a_line, after_it] {
                prop_assert_ne!(Run::read(&text.as_bytes()[..length]).unwrap().outcome(), Outcome::Passed);
            }
        }
    }

    #[test]
    fn no_lost_line_turns_a_failing_stream_into_a_pass(lost in any::<Index>()) {
        let mut stream = Stream::fixture("runs/shard-1");
        stream.find("testRunFinished", "")["success"] = true.into();
        stream.0.remove(lost.index(stream.0.len()));
        prop_assert_ne!(run_of(&stream).outcome(), Outcome::Passed);
    }
}
