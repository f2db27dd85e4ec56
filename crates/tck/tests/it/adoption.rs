//! What an adoption may claim, and how that gates scenarios.

use std::sync::Arc;
use std::thread;

use cukeproof_tck::verify::Completeness;
use cukeproof_tck::verify::rollup::{CapabilityState, Status, StepKind};
use cukeproof_tck::{
    Deviation, EXTRA_CAPABILITIES, Error, InMemoryProvider, MemoryBackend, OFFICIAL_CAPABILITIES, Problem, Tck, Verdict,
};

use crate::support::correct;

fn bare(name: &str) -> Tck {
    Tck::new(name, MemoryBackend::new(), async |flags| Ok(InMemoryProvider::new(flags)))
}

#[test]
fn a_correct_provider_passes_but_proves_no_completeness() {
    let assessment = correct().run().unwrap();
    assert!(assessment.is_accepted(), "{assessment}");
    assert_eq!(
        assessment.to_string(),
        "in-memory: 69 passed, 14 skipped, 0 failed\n  verdict: passed, completeness unproven"
    );
    let verification = assessment.verification();
    assert_eq!(verification.suite().completeness, Completeness::Unproven);
    assert_eq!(Vec::from_iter(verification.findings().iter().map(|it| it.code.to_string())), ["unrecognized-suite"]);
    for tag in OFFICIAL_CAPABILITIES.iter().chain(EXTRA_CAPABILITIES) {
        let expected = if *tag == "@outage" { CapabilityState::NotApplicable } else { CapabilityState::Passed };
        assert_eq!(verification.capabilities().unwrap().tags[*tag].state, expected, "{tag}");
    }
}

#[test]
fn an_undeclared_capability_is_skipped_in_the_first_hook_with_its_reason() {
    let tck = bare("some").capabilities(["@object"]).not_applicable("@variants", "values have no names");
    let assessment =
        tck.extension("events.feature", "Feature: E\n @events @mine\n Scenario: S\n  Given unheard of").run().unwrap();
    assert!(assessment.is_accepted(), "{assessment}");
    let run = assessment.verification().run().unwrap();
    let reason = |place: &str, line| {
        let scenario = run.scenarios().find(|it| it.path() == place && it.line() == Some(line)).unwrap();
        let attempt = scenario.last_attempt().unwrap();
        assert!(attempt.steps().all(|step| step.status() == Status::Skipped));
        let gate = attempt.steps().next().unwrap();
        assert!(matches!(gate.kind(), StepKind::Hook { .. }));
        gate.message().unwrap()
    };
    assert_eq!(
        reason("gherkin/refusals.feature", 58),
        "the provider does not declare @string-typing; the provider does not declare @fully-typed-values"
    );
    assert_eq!(reason("gherkin/values.feature", 63), "@variants does not apply to this provider: values have no names");
    assert_eq!(
        reason("extensions/events.feature", 3),
        "the Rust SDK cannot express @events: it has no provider events"
    );
    assert_eq!(assessment.verification().capabilities().unwrap().tags["@object"].scenarios.passed, 4);
}

#[test]
fn contradictions_are_refused_each_in_its_own_words() {
    let tck = || bare("refused");
    let cases = [
        (bare(" "), "needs a name"),
        (tck().capabilities(["@caching"]), "@caching is reserved"),
        (tck().not_applicable("@caching", "none"), "@caching is reserved"),
        (tck().capabilities(["@events"]), "the Rust SDK cannot express @events"),
        (tck().capabilities(["@lifecycle"]), "the Rust SDK cannot express @lifecycle"),
        (tck().not_applicable("@stale", "none"), "the Rust SDK cannot express @stale"),
        (tck().capabilities(["object"]), "\"object\" is not a capability; they are @disabled-flags"),
        (tck().capabilities(["@object"]).not_applicable("@object", "flat"), "both declared and not applicable"),
        (tck().not_applicable("@object", " "), "without a reason"),
        (tck().known_deviation(Deviation::new(" ").scenarios(["x"])), "needs a summary"),
        (tck().known_deviation(Deviation::new("vague")), "must list its scenarios"),
        (tck().all_capabilities().known_deviation(Deviation::new("vague").capability("@object")), "must list"),
        (tck().known_deviation(Deviation::new("x").capability("@caching")), "@caching is reserved"),
        (tck().repository("github.com/acme"), "\"github.com/acme\" is not a URL"),
        (tck().known_deviation(Deviation::new("x").capability("@object").issue("#12")), "\"#12\" is not a URL"),
        (tck().step("a {colour} flag", async |_, _| Ok(())), "\"a {colour} flag\" is not valid"),
    ];
    for (tck, wording) in cases {
        let error = tck.run().unwrap_err();
        assert!(matches!(error, Error::Config(_)) && error.to_string().contains(wording), "{error} lacks {wording}");
    }
}

#[test]
fn an_outage_cannot_be_claimed_in_process_or_excused() {
    let excuse = Deviation::new("no connection")
        .scenarios([9, 19, 28].map(|line| format!("gherkin/outage.feature:{line}")))
        .scenarios([23, 29, 37].map(|line| format!("gherkin/provider-status.feature:{line}")));
    let assessment = bare("connected").all_capabilities().known_deviation(excuse).run().unwrap();
    assert_eq!(assessment.verification().verdict(), Verdict::Failed);
    let [Problem::Finding(finding)] = assessment.problems() else { panic!("{assessment}") };
    assert!(finding.message.contains("mark @outage as not applicable"), "{finding}");
}

#[test]
fn adoptions_and_what_they_give_can_cross_threads() {
    let tck = bare("moved").repository("https://example.com/acme#readme");
    let shared = Arc::new(thread::spawn(move || tck.run()).join().unwrap());
    assert!(thread::spawn(move || shared.as_ref().as_ref().unwrap().is_accepted()).join().unwrap());
}

#[test]
#[should_panic(expected = "refused: @caching is reserved")]
fn a_refusal_fails_the_test() {
    bare("refused").capabilities(["@caching"]).test();
}
