//! The stream against what is known of the producer that it and the envelope name.

use cukeproof_envelope::Envelope;
use cukeproof_messages::Meta;
use cukeproof_rollup::{Scenario, StepKind};

use super::subject::Subject;
use crate::code::Code;
use crate::finding::{Finding, Findings, quoted};
use crate::producer::{Detail, Platform, Producer};

/// Returns whether there is one result for each scenario, and none for its steps.
pub(super) fn check(subject: &Subject<'_>, findings: &mut Findings) -> bool {
    let without_steps = subject.judged().find(|scenario| has_one_result(*scenario));
    let Some((envelope, _)) = subject.report else { return without_steps.is_some() };
    for shard in subject.run.shards() {
        let Some((line, meta)) = shard.meta() else { continue };
        let found = |message, is_warning| {
            Finding::new(Code::ProducerMismatch, shard.name(), line, message).warning_if(is_warning)
        };
        findings.extend(match other_suite(envelope, meta) {
            Some(message) => Some(found(message, false)),
            // A provider can be tested through a wrapper in another language.
            None => other_language(envelope, meta).or_else(|| other_protocol(envelope, meta)).map(|it| found(it, true)),
        });
    }
    findings.extend(without_steps.and_then(|scenario| check_steps_are_not_reported(subject, envelope, scenario)));
    without_steps.is_some()
}

fn has_one_result(scenario: Scenario<'_>) -> bool {
    let Some(mut steps) = scenario.last_attempt().map(|attempt| attempt.steps()) else { return false };
    matches!((steps.next(), steps.next()), (Some(only), None) if matches!(only.kind(), StepKind::Bare))
}

fn check_steps_are_not_reported(subject: &Subject<'_>, envelope: &Envelope, scenario: Scenario<'_>) -> Option<Finding> {
    let in_meta = scenario.shard().meta().map(|(_, meta)| &meta.implementation.name);
    let mut names = in_meta.into_iter().chain([&envelope.tck.implementation]);
    let found = |reason| {
        let predicate = format_args!("has one result for all its steps, but {reason}");
        let count = subject.judged().filter(|scenario| has_one_result(*scenario)).count();
        Finding::on(Code::MissingSteps, scenario, None, predicate).times(count as u64)
    };
    match names.find(|name| Producer::named(name).is_some_and(|producer| producer.detail != Detail::EachScenario)) {
        Some(name) => Some(found(format!("{} reports each step", quoted(name)))),
        None => scenario
            .shard()
            .step_definitions()
            .next()
            .is_some()
            .then(|| found("the stream declares step definitions".to_owned()).warning_if(true)),
    }
}

/// What `meta` says that is not of this platform, worded to follow "but".
fn other_than(platform: Platform, meta: &Meta) -> Option<String> {
    let (producer, runtime) = (&meta.implementation.name, &meta.runtime.name);
    let stated = [(producer, Producer::named(producer).map(|it| it.platform)), (runtime, Platform::named(runtime))];
    let (name, other) = stated.into_iter().find_map(|(name, it)| Some((name, it.filter(|it| *it != platform)?)))?;
    Some(format!("`meta` names {}, which is for {other}", quoted(name)))
}

fn other_suite(envelope: &Envelope, meta: &Meta) -> Option<String> {
    let suite = &envelope.tck.implementation;
    let platform = Producer::named(suite)?.platform;
    let other = other_than(platform, meta)?;
    Some(format!("the envelope names {}, which is for {platform}, but {other}", quoted(suite)))
}

fn other_language(envelope: &Envelope, meta: &Meta) -> Option<String> {
    if Producer::named(&meta.implementation.name).is_some_and(Producer::tests_any_language) {
        return None;
    }
    let language = &envelope.provider.language;
    let other = other_than(Platform::named(language)?, meta)?;
    Some(format!("the provider's language is {language}, but {other}"))
}

fn other_protocol(envelope: &Envelope, meta: &Meta) -> Option<String> {
    let major = |version: &str| version.split('.').next()?.parse::<u32>().ok();
    let (claimed, actual) = (envelope.results.format_version.as_ref()?, &meta.protocol_version);
    (major(claimed)? != major(actual)?)
        .then(|| format!("`results.formatVersion` is {}, but `meta` says {}", quoted(claimed), quoted(actual)))
}
