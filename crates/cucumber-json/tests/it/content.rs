//! What the file has is kept, and nothing is added.

use cukeproof_cucumber_json::{Converter, Message};
use serde_json::{Value, json};

use crate::support::{convert, file, scenario, step, try_convert, with};

fn with_step(fields: Value) -> Value {
    scenario("passed", json!({"steps": [with(step("passed"), fields)]}))
}

#[test]
fn each_spelling_of_an_argument_is_read() {
    let argument = |fields| convert([with_step(fields)]).find("pickle", "")["steps"][0]["argument"].clone();
    let rows = json!([{"cells": ["a"]}, {"cells": [1]}]);
    let table = json!({"dataTable": {"rows": [{"cells": [{"value": "a"}]}, {"cells": [{"value": "1"}]}]}});
    for fields in [
        json!({"rows": rows}),
        json!({"arguments": [{"rows": rows}]}),
        json!({"table": {"headings": ["a"], "rows": [["1"]]}}),
    ] {
        assert_eq!(argument(fields), table);
    }
    for fields in [
        json!({"doc_string": {"value": "a\nb"}}),
        json!({"doc_string": "a\nb"}),
        json!({"arguments": [{"content": "a\nb"}]}),
        json!({"arguments": ["a\nb"]}),
        json!({"text": ["a", "b"]}),
    ] {
        assert_eq!(argument(fields), json!({"docString": {"content": "a\nb"}}));
    }
}

#[test]
fn tags_get_their_sign_and_are_inherited_once() {
    let tagged = scenario("passed", json!({"tags": ["a", {"name": "b"}, {"name": "@a"}]}));
    let mut stream = convert([tagged]);
    let tags = stream.find("pickle", "")["tags"].as_array().unwrap();
    assert_eq!(tags.iter().map(|tag| &tag["name"]).collect::<Vec<_>>(), ["@a", "@b"]);
}

#[test]
fn durations_are_nanoseconds_but_for_behaves_seconds() {
    let result = |duration: f64, fields| {
        let timed =
            with_step(json!({"result": {"status": "failed", "duration": duration, "error_message": ["a", "b"]}}));
        convert([with(timed, fields)]).find("testStepFinished", "")["testStepResult"].clone()
    };
    let expected = json!({"status": "FAILED", "duration": {"seconds": 1, "nanos": 500_000_000}, "message": "a\nb"});
    assert_eq!(result(1.5e9, json!({})), expected);
    assert_eq!(result(1.5, json!({"location": "till.feature:3"})), expected);
}

#[test]
fn only_a_start_that_the_file_gives_is_kept() {
    let start =
        |fields| convert([scenario("passed", fields)]).find("testRunStarted", "")["timestamp"]["seconds"].clone();
    assert_eq!(start(json!({"start_timestamp": "1970-01-02T00:00:00.000Z"})), 86_400);
    assert_eq!(start(json!({})), 0);
    let stream = convert([scenario("passed", json!({}))]);
    assert_eq!(stream.all("source").chain(stream.all("meta")).count(), 0);
}

#[test]
fn embeddings_and_output_become_attachments() {
    let embeddings = json!([{"mime_type": "image/png", "data": "AAEC\nAw==", "name": "a.png"}, {"media": {"type": "text/plain"}, "data": "as it is"}]);
    let stream = convert([with_step(json!({"embeddings": embeddings, "output": ["hello"]}))]);
    let fields = ["mediaType", "contentEncoding", "body", "fileName"];
    let attached: Value = stream.all("attachment").map(|it| json!(fields.map(|field| &it[field]))).collect();
    let expected = json!([
        ["text/x.cucumber.log+plain", "IDENTITY", "hello", null],
        ["image/png", "BASE64", "AAECAw==", "a.png"],
        ["text/plain", "IDENTITY", "as it is", null],
    ]);
    assert_eq!(attached, expected);
}

#[test]
fn large_bodies_are_handed_over_before_their_feature_ends_or_not_kept_at_all() {
    let photographed = with_step(json!({"embeddings": [{"data": "AAAA".repeat(700_000)}]}));
    let file = file(vec![photographed; 3]);
    let sizes = |converter: Converter| {
        let mut sizes = Vec::new();
        let note = |_, message| match message {
            Message::Attachment(attachment) => sizes.push(Some(attachment.body.len())),
            Message::GherkinDocument(_) => sizes.push(None),
            _ => {}
        };
        converter.convert(file.as_bytes(), note).unwrap();
        sizes
    };
    let body = Some(2_800_000);
    assert_eq!(sizes(Converter::new().keep_attachment_bodies(true)), [body, body, body, None]);
    assert_eq!(sizes(Converter::new()), [None, Some(0), Some(0), Some(0)]);
}

#[test]
fn the_bodies_of_pictures_can_be_dropped_alone() {
    let hook = json!({"embeddings": [{"data": "iVBORw0KGgoA"}, {"data": "dGV4dA=="}], "result": {"status": "passed"}});
    let file = file([with_step(json!({"after": [hook]}))]);
    let bodies = |converter: Converter| {
        let mut bodies = Vec::new();
        let note = |_, message| bodies.extend(if let Message::Attachment(it) = message { Some(it.body) } else { None });
        converter.keep_attachment_bodies(true).convert(file.as_bytes(), note).unwrap();
        bodies
    };
    assert_eq!(bodies(Converter::new()), ["iVBORw0KGgoA", "dGV4dA=="]);
    assert_eq!(bodies(Converter::new().keep_picture_bodies(false)), ["", "dGV4dA=="]);
}

#[test]
fn a_character_that_is_not_unicode_is_replaced_in_any_field() {
    // The padding makes the scenario too large to be parsed at the first try.
    for (bad, padding) in [(&b"\xe9"[..], 0), (br"\ud83d", 0), (b"\xe9", 2 << 20)] {
        let fields = json!({"output": ["caf~", " ".repeat(padding)], "rows": [{"cells": ["caf~"]}]});
        let file = file([with(with_step(fields), json!({"tags": [{"name": "@caf~"}]})), scenario("failed", json!({}))]);
        let (stream, _) = try_convert(&Vec::from_iter(file.split('~').map(str::as_bytes)).join(bad)).unwrap();
        let (pickle, log) = (stream.all("pickle").next().unwrap(), stream.all("attachment").next().unwrap());
        let cell = &pickle["steps"][0]["argument"]["dataTable"]["rows"][0]["cells"][0]["value"];
        assert_eq!(
            json!([log["body"], cell, pickle["tags"][0]["name"]]),
            json!(["caf\u{fffd}", "caf\u{fffd}", "@caf\u{fffd}"])
        );
        assert_eq!(stream.all("testCaseFinished").count(), 2);
    }
}
