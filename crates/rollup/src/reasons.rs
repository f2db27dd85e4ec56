//! Finds every reason why a run is not green. Nothing else decides an outcome.

use std::fmt::Display;

use cukeproof_cucumber_json::FeatureNotes;
use cukeproof_text::more_like_it;

use crate::coverage::{self, Named, SuiteCoverage};
use crate::{Counts, Gate, Reason, ReasonKind, Run, Scenario, Shard, Status};

const SETTLE_FILTER: &str = "if the run was filtered, declare that with --tags or --allow-partial";
const SETTLE_DROPS: &str = "--suite shows whether every step is there, and --allow-partial accepts the doubt";

/// Gravest first. `counts` are those of the scenarios that the gate selects, and of any tests known from elsewhere.
pub(crate) fn find(run: &Run, gate: &Gate, counts: Counts) -> Vec<Reason> {
    let mut reasons = Reasons(run.outside_reasons.clone());
    let is_wanted = |tags: &[&str]| gate.expects(tags.iter().copied());
    let suite = coverage::compare_with_suite(run, &gate.suite, &is_wanted);
    let gaps = Gaps::of(run, gate, coverage::without_pickle(run, &is_wanted));

    reasons.of_results(run, counts);
    let is_all_answered = counts.inconclusive() == 0 && gaps.is_empty() && suite.missing.is_empty();
    reasons.of_inputs(run, &|shard| is_completed_by_rerun(run, gate, shard) && is_all_answered);
    reasons.add_for(ReasonKind::NeverStarted, &gaps.owed, "never started");
    reasons.add_for(ReasonKind::MissingFromSuite, &suite.missing, "is in the suite, and did not run");
    reasons.of_expected_counts(run, gate, counts, is_all_answered);
    if counts.passed == 0 && counts.failures() == counts.quarantined {
        let message = if counts.total == 0 { "no scenario ran" } else { "no scenario passed" };
        reasons.add(ReasonKind::NothingPassed, message);
    }
    if !gate.allows_partial {
        if suite.missing.is_empty() {
            reasons.add_with_advice(ReasonKind::NotRun, &gaps.not_run, "did not run", SETTLE_FILTER);
        }
        reasons.of_cucumber_json(run, gate, &suite);
    }
    reasons.0.sort_by_key(|reason| reason.kind.outcome());
    reasons.0
}

/// The scenarios of the run's own features that were meant to run, and have no result.
#[derive(Default)]
struct Gaps {
    /// Those that a runner planned, or that a report must hold.
    owed: Vec<Named>,
    not_run: Vec<Named>,
}

impl Gaps {
    fn of(run: &Run, gate: &Gate, without_pickle: Vec<(Named, bool)>) -> Gaps {
        let not_started = run.all_scenarios().filter(|it| it.status() == Status::NotRun && gate.selects(it.tags()));
        let listed = not_started.filter_map(|scenario| {
            let is_owed = scenario.entry.case.is_some() || (scenario.shard().is_of_report && !scenario.is_extension());
            (is_owed || gate.expects(scenario.tags())).then(|| (scenario.into(), is_owed))
        });
        let mut gaps = Gaps::default();
        for (scenario, is_owed) in listed.chain(without_pickle) {
            if is_owed { &mut gaps.owed } else { &mut gaps.not_run }.push(scenario);
        }
        gaps
    }

    fn is_empty(&self) -> bool {
        self.owed.is_empty() && self.not_run.is_empty()
    }
}

/// Whether a shard that was killed lacks nothing, given that every known scenario has a result. Only a suite, or the
/// shard's own pickles, can show what it would have run.
fn is_completed_by_rerun(run: &Run, gate: &Gate, shard: &Shard) -> bool {
    let lists_its_scenarios = !shard.is_from_cucumber_json && !shard.cases.is_empty();
    run.reruns.fills_a_gap && !shard.is_rerun && (lists_its_scenarios || !gate.suite.is_empty())
}

struct Reasons(Vec<Reason>);

impl Reasons {
    fn add(&mut self, kind: ReasonKind, message: impl Into<String>) {
        self.0.push(Reason::new(kind, message));
    }

    /// Names the first of `subjects`, if there is one.
    fn add_for(&mut self, kind: ReasonKind, subjects: &[impl Display], predicate: &str) {
        if let Some(first) = subjects.first() {
            let message = format!("{first} {predicate}").trim_end().to_owned();
            self.add(kind, message + &more_like_it(subjects.len() as u64 - 1));
        }
    }

    fn add_with_advice(&mut self, kind: ReasonKind, subjects: &[impl Display], predicate: &str, advice: &str) {
        self.add_for(kind, subjects, predicate);
        if let Some(reason) = self.0.last_mut().filter(|_| !subjects.is_empty()) {
            reason.message += &format!("; {advice}");
        }
    }

    fn of_results(&mut self, run: &Run, counts: Counts) {
        let tallies = [
            (ReasonKind::ScenarioFailed, counts.failures().saturating_sub(counts.quarantined), "", "failed"),
            (ReasonKind::QuarantinedFailure, counts.quarantined, "quarantined ", "failed"),
            (ReasonKind::NoAnswer, counts.inconclusive(), "", "started and gave no answer"),
        ];
        for (kind, count, adjective, predicate) in tallies.into_iter().filter(|(_, count, ..)| *count > 0) {
            self.add(kind, format!("{count} {adjective}scenario{} {predicate}", if count == 1 { "" } else { "s" }));
        }
        let errors = run.errors();
        let first_lines: Vec<_> = errors.iter().map(|error| error.message.lines().next().unwrap_or_default()).collect();
        self.add_for(ReasonKind::RunFailed, &first_lines, "");
    }

    fn of_inputs(&mut self, run: &Run, is_completed: &dyn Fn(&Shard) -> bool) {
        let losses = run.shards().iter().flat_map(|shard| {
            let is_made_good = is_completed(shard);
            let flaws = shard.flaws().iter().filter(move |it| it.hides_results && !(is_made_good && it.is_early_end()));
            flaws.map(|flaw| format!("{}: {}", shard.name(), flaw.message))
        });
        self.add_for(ReasonKind::CutShort, &losses.collect::<Vec<_>>(), "");
        let unread: Vec<_> = run.unread.iter().map(|it| format!("{} was not read: {}", it.name, it.cause)).collect();
        self.add_with_advice(ReasonKind::Unread, &unread, "", "if it holds no results, leave it out with --exclude");
    }

    fn of_expected_counts(&mut self, run: &Run, gate: &Gate, counts: Counts, is_all_answered: bool) {
        if let Some(expected) = gate.shards {
            let is_made_good = |it: &&Shard| !it.holds_run() && is_all_answered && is_completed_by_rerun(run, gate, it);
            let read = run.run_count().saturating_add(run.shards().iter().filter(is_made_good).count());
            let (noun, verb) =
                (if expected == 1 { "shard was" } else { "shards were" }, if read == 1 { "was" } else { "were" });
            if read != expected {
                self.add(ReasonKind::ShardCount, format!("{expected} {noun} expected, and {read} {verb} read"));
            }
        }
        if counts.passed < gate.min_passed {
            self.add(
                ReasonKind::TooFewPassed,
                format!("{} passed, and at least {} must", counts.passed, gate.min_passed),
            );
        }
    }

    fn of_cucumber_json(&mut self, run: &Run, gate: &Gate, suite: &SuiteCoverage<'_>) {
        let kind = ReasonKind::MayHaveDropped;
        let first_runs = run.shards().iter().filter(|shard| !shard.is_rerun && gate.suite.is_empty());
        let doubts: Vec<_> = first_runs.filter_map(|it| Some(format!("{}: {}", it.name(), it.doubt()?))).collect();
        self.add_with_advice(kind, &doubts, "", SETTLE_DROPS);

        let is_green =
            |it: &Scenario<'_>| it.entry.is_converted && it.status() == Status::Passed && gate.selects(it.tags());
        let short: Vec<_> = suite.short_of_steps.iter().copied().filter(is_green).map(Named::from).collect();
        self.add_with_advice(kind, &short, "has fewer steps than in the suite", "--allow-partial accepts that");
        if !short.is_empty() {
            return;
        }
        let unproven = run.scenarios().filter(|it| is_green(it) && !suite.with_every_step.contains(it.key()));
        let stepless: Vec<_> = unproven.clone().filter(|it| it.step_count() == 0).map(Named::from).collect();
        self.add_with_advice(kind, &stepless, "has no steps, as when a reporter drops undefined ones", SETTLE_DROPS);
        let mut documents: Vec<_> = unproven.filter_map(Scenario::document).collect();
        documents.dedup_by(|a, b| std::ptr::eq(*a, *b));
        if let Some(producer) = documents.into_iter().find_map(|it| FeatureNotes::of(it).lossy_producer) {
            self.add(kind, format!("{producer}'s Cucumber JSON can hide undefined steps and failures; {SETTLE_DROPS}"));
        }
    }
}
