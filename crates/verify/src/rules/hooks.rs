//! In a report, test cases that are alike have the same hooks. One that lacks a hook may have lost its failure.

use cukeproof_messages::{Hook, HookType, Id};
use cukeproof_rollup::{Scenario, Shard, Status, StepKind};
use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::subject::Subject;
use crate::code::Code;
use crate::finding::{Finding, Findings, quoted};

/// Finding the test cases that lack a hook takes a pass over the run.
const HOOKS_LISTED: usize = 20;

/// What makes test cases alike. A runner may leave the teardown out of those that it skips.
#[derive(PartialEq, Eq, Hash)]
struct Likeness<'a> {
    is_skipped: bool,
    /// None for the hooks that have no tag expression, and so apply whatever the tags.
    tags: Option<Vec<&'a str>>,
}

/// Test cases that are alike.
#[derive(Default)]
struct Group<'a> {
    cases: usize,
    /// Each hook, and how many of the cases have it.
    hooks: IndexMap<&'a Id, (&'a Hook, usize), RandomState>,
}

pub(super) fn check(subject: &Subject<'_>, findings: &mut Findings) {
    if !subject.is_report() {
        return;
    }
    check_alike_cases(subject, findings);
    for shard in subject.run.shards() {
        check_declared_hooks_ran(subject, shard, findings);
    }
}

/// Cutting a hook from every test case leaves its declaration.
fn check_declared_hooks_ran(subject: &Subject<'_>, shard: &Shard, findings: &mut Findings) {
    let run_hooks = shard.run_hooks().iter().filter_map(|run_hook| run_hook.hook.as_ref());
    let any_started = subject.run.scenarios().next().is_some();
    let is_expected = |hook: &Hook| match hook.hook_type {
        // Some runners declare these, and never report them.
        Some(HookType::BeforeTestRun | HookType::AfterTestRun) => !shard.run_hooks().is_empty(),
        Some(HookType::BeforeTestStep | HookType::AfterTestStep) => false,
        _ => !is_tagged(hook) && any_started,
    };
    let mut unseen: HashSet<_> = shard.hooks().filter(|hook| is_expected(hook)).map(|hook| &hook.id).collect();
    let mut ran = run_hooks.chain(subject.run.scenarios().flat_map(hooks_of));
    while !unseen.is_empty()
        && let Some(hook) = ran.next()
    {
        unseen.remove(&hook.id);
    }
    for hook in shard.hooks().filter(|hook| unseen.contains(&hook.id)) {
        let message = format!("{} is declared, but never ran", title(hook));
        findings.push(Finding::new(Code::MissingHook, shard.name(), None, message).warning_if(true));
    }
}

fn check_alike_cases(subject: &Subject<'_>, findings: &mut Findings) {
    // Runners give no hooks to a scenario without steps.
    let cases = || subject.judged().filter(|it| it.step_count() > 0 && it.last_attempt().is_some());
    let mut groups = IndexMap::<Likeness<'_>, Group<'_>, RandomState>::default();
    let mut hooks = IndexMap::<_, _, RandomState>::default();
    for scenario in cases() {
        hooks.clear();
        hooks.extend(hooks_of(scenario).map(|hook| (&hook.id, hook)));
        for by_tags in [false, true] {
            let group = groups.entry(Likeness::of(scenario, by_tags)).or_default();
            group.cases += 1;
            for hook in hooks.values().filter(|hook| is_tagged(hook) == by_tags) {
                group.hooks.entry(&hook.id).or_insert((hook, 0)).1 += 1;
            }
        }
    }
    let uneven = groups.iter().flat_map(|(likeness, group)| {
        let hooks = group.hooks.values().filter(|(_, count)| *count < group.cases);
        hooks.map(move |(hook, count)| (count * 2 < group.cases, likeness, *hook, count, group.cases - 1))
    });
    let mut uneven: Vec<_> = uneven.collect();
    uneven.sort_by_key(|(is_rare, ..)| *is_rare);
    for (is_rare, likeness, hook, count, others) in uneven.into_iter().take(HOOKS_LISTED) {
        let predicate = format!("lacks {}, which is in {count} of the {others} test cases like it", title(hook));
        let alike = cases().filter(|it| Likeness::of(*it, is_tagged(hook)) == *likeness);
        let lacking = alike.filter(|it| hooks_of(*it).all(|own| own.id != hook.id));
        findings.extend(lacking.map(|it| Finding::on(Code::MissingHook, it, None, &predicate).warning_if(is_rare)));
    }
}

impl<'a> Likeness<'a> {
    fn of(scenario: Scenario<'a>, by_tags: bool) -> Self {
        Likeness { is_skipped: scenario.status() == Status::Skipped, tags: by_tags.then(|| scenario.tags().collect()) }
    }
}

fn hooks_of(scenario: Scenario<'_>) -> impl Iterator<Item = &Hook> {
    let steps = scenario.last_attempt().into_iter().flat_map(|attempt| attempt.steps());
    steps
        .filter(|step| step.is_hook())
        .filter_map(|step| if let StepKind::Hook(hook) = step.kind() { hook } else { None })
}

fn is_tagged(hook: &Hook) -> bool {
    hook.tag_expression.as_deref().is_some_and(|expression| !expression.trim().is_empty())
}

fn title(hook: &Hook) -> String {
    format!("the hook {}", quoted(hook.name.as_deref().filter(|name| !name.is_empty()).unwrap_or(hook.id.as_str())))
}
