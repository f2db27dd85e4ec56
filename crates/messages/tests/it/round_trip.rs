use cukeproof_messages::*;
use cukeproof_test_support::{Stream, files, fixture, seeded};
use proptest::collection::vec;
use proptest::option::of;
use proptest::prelude::*;
use proptest::sample::select;

use crate::read;

fn write<'a>(messages: impl IntoIterator<Item = &'a Message>) -> Vec<u8> {
    let mut bytes = Vec::new();
    messages.into_iter().for_each(|message| message.write_line(&mut bytes).unwrap());
    bytes
}

#[test]
fn real_streams_are_written_back_equal() {
    for path in files(fixture("runs"), ".ndjson").into_iter().chain(files(fixture("reports"), ".ndjson")) {
        let (entries, _) = read(std::fs::read(&path).unwrap());
        assert_eq!(Stream::parse(write(entries.iter().map(|entry| &entry.message))), Stream::open(&path));
    }
}

/// Long enough to cross the size at which an id moves to the heap.
fn text() -> impl Strategy<Value = String> {
    vec(any::<char>(), 0..45).prop_map(String::from_iter)
}

fn id() -> impl Strategy<Value = Id> {
    text().prop_map(Id::from)
}

fn time() -> impl Strategy<Value = Timestamp> {
    any::<(i64, i64)>().prop_map(|(seconds, nanos)| Timestamp::new(seconds, nanos))
}

fn result() -> impl Strategy<Value = TestStepResult> {
    use StepStatus::*;
    let status = select(&[Unknown, Passed, Skipped, Pending, Undefined, Ambiguous, Failed][..]);
    (status, any::<i64>(), of(text()), of(text())).prop_map(|(status, nanos, message, thrown)| {
        let mut result = TestStepResult::new(status, Duration::new(0, nanos));
        (result.message, result.exception) = (message, thrown.map(|class| Box::new(Exception::new(class))));
        result
    })
}

fn test_step() -> impl Strategy<Value = TestStep> {
    (id(), of(id()), of(vec(id(), 0..3))).prop_map(|(id, hook, definitions)| {
        let mut step = TestStep::new(id);
        (step.hook_id, step.step_definition_ids) = (hook, definitions);
        step
    })
}

fn message() -> impl Strategy<Value = Message> {
    let pickle_step = (id(), text(), vec(id(), 0..3)).prop_map(|(id, text, nodes)| PickleStep::new(id, text, nodes));
    prop_oneof![
        (text(), text()).prop_map(|(uri, data)| Message::Source(Source::new(uri, data, Source::GHERKIN.into()))),
        (id(), text(), vec(pickle_step, 0..3)).prop_map(|(id, name, steps)| {
            Message::Pickle(Pickle::new(id, name.clone(), name, "en".into(), steps, vec![], vec![]))
        }),
        (id(), id(), vec(test_step(), 0..3)).prop_map(|(a, b, steps)| Message::TestCase(TestCase::new(a, b, steps))),
        (id(), id(), any::<u32>(), time())
            .prop_map(|(a, b, number, at)| Message::TestCaseStarted(TestCaseStarted::new(a, b, number, at))),
        (id(), id(), result(), time())
            .prop_map(|(a, b, result, at)| Message::TestStepFinished(TestStepFinished::new(a, b, result, at))),
        (any::<Option<bool>>(), time()).prop_map(|(ok, at)| Message::TestRunFinished(TestRunFinished::new(ok, at))),
        (text(), text()).prop_map(|(body, media)| {
            Message::Attachment(Box::new(Attachment::new(body, ContentEncoding::Base64, media)))
        }),
    ]
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn writing_then_reading_is_the_identity(messages in vec(message(), 0..8)) {
        let (entries, log) = read(write(&messages));
        prop_assert_eq!(entries.into_iter().map(|entry| entry.message).collect::<Vec<_>>(), messages);
        prop_assert_eq!(log.problems(), []);
    }
}
