//! Folders of reports for the tests of the matrix, made by editing `fixtures/reports`.

use std::fs;
use std::path::Path;

use serde_json::json;
use tempfile::TempDir;

use crate::{Draft, Stream};

/// Text that breaks out of any element, attribute or table cell that it is not escaped for.
pub const MARKUP: &str = r#"</title></script>"'><img src=x onerror=alert(1)>&amp;"#;

const GHERKIN: &[&str] = &["source", "gherkinDocument", "pickle"];

/// Writes a report to this path, and its stream beside it.
pub fn save(mut draft: Draft, envelope: impl AsRef<Path>) {
    let (envelope, stream) = (envelope.as_ref(), envelope.as_ref().with_extension("ndjson"));
    draft.envelope["results"]["location"] = stream.file_name().unwrap().to_str().into();
    let written = draft.write();
    fs::create_dir_all(envelope.parent().unwrap()).unwrap();
    fs::copy(&written.envelope, envelope).unwrap();
    fs::copy(&written.stream, stream).unwrap();
}

/// The ids, in quotes, of the attempt and test case of the first pickle that holds `text`.
pub fn attempt_and_case(stream: &mut Stream, text: &str) -> [String; 2] {
    let pickle = stream.find("pickle", text)["id"].to_string();
    let case = stream.find("testCase", &pickle)["id"].to_string();
    [stream.find("testCaseStarted", &case)["id"].to_string(), case]
}

/// Six reports that count and show every state between them, and three inputs that do not count.
pub fn gallery() -> TempDir {
    let folder = TempDir::new().unwrap();
    let at = |name: &str| folder.path().join(name);
    save(Draft::fixture("sound"), at("sound.json"));
    save(Draft::fixture("failing"), at("failing.json"));
    save(acknowledging(), at("acknowledging.json"));
    save(of_another_emitter(), at("java/report.json"));
    save(on_an_earlier_revision(), at("ruby/report.json"));
    save(skipping(), at("skipping.json"));
    save(Draft::fixture("doctored"), at("doctored.json"));
    fs::write(at("cut.json"), r#"{"schemaVersion": "1", "provider": {"na"#).unwrap();
    fs::write(at("bare.ndjson"), Stream::fixture("reports/sound").text()).unwrap();
    folder
}

/// One report that counts and one that does not, with [`MARKUP`] in every text that is their author's.
pub fn hostile_gallery() -> TempDir {
    let mut draft = acknowledging();
    let escaped = MARKUP.replace('"', "\\\"");
    for text in ["Reading flags", "A refusal gives", "A flag of another", "dark-mode", "A disabled flag"] {
        draft.stream.replace(GHERKIN, text, &format!("{text} {escaped}"));
    }
    draft.stream.replace(GHERKIN, "@stale", "@\\\"><img/src=x>");
    draft.stream.replace(GHERKIN, "disabled.feature", "\\\"><img src=x>.feature");
    draft.stream.replace(&["testStepFinished"], "expected 7", &escaped);
    let envelope = &mut draft.envelope;
    envelope["provider"] = json!({
        "name": MARKUP, "language": "go", "version": MARKUP, "configuration": MARKUP, "repository": "javascript:alert(1)"
    });
    envelope["sdk"] = json!({"name": MARKUP, "version": MARKUP});
    envelope["tck"] = json!({"implementation": MARKUP, "version": MARKUP, "specRevision": MARKUP});
    envelope["declaration"]["notApplicable"]["@stale"] = MARKUP.into();
    envelope["knownDeviations"] = json!([
        {"summary": MARKUP, "issue": "javascript://%0aalert(1)"},
        {"summary": MARKUP, "issue": "https://example.org/'onclick='alert(1)"}
    ]);
    envelope[MARKUP] = true.into();

    let folder = TempDir::new().unwrap();
    save(draft.clone(), folder.path().join("it's &amp; #1.json"));
    draft.stream.remove("pickle", "A flag of another");
    save(draft, folder.path().join("invalid.json"));
    folder
}

/// Links its deviation, calls `@stale` not applicable, and declares a tag that no scenario has.
fn acknowledging() -> Draft {
    let mut draft = Draft::fixture("known-deviation");
    draft.envelope["provider"]["language"] = "go".into();
    draft.envelope["knownDeviations"][0]["issue"] = "https://example.org/issues/619".into();
    draft.envelope["declaration"] =
        json!({"declared": ["@events", "@object", "@targeting"], "notApplicable": {"@stale": "It has no backend."}});
    draft
}

/// Has other ids and uris.
fn of_another_emitter() -> Draft {
    let mut draft = Draft::fixture("sound");
    draft.envelope["provider"]["language"] = "java".into();
    draft.stream = draft.stream.with_counted_ids();
    draft.stream.replace(GHERKIN, "\"gherkin/", "\"classpath:tck/features/");
    draft
}

/// Lacks `outage.feature`, and fails a scenario that it words differently.
fn on_an_earlier_revision() -> Draft {
    let mut draft = Draft::fixture("failing");
    draft.envelope["provider"] = json!({"name": "in-memory", "language": "ruby"});
    let stream = &mut draft.stream;
    let [attempt, case] = attempt_and_case(stream, "outage");
    [&attempt, &case, "outage.feature"].into_iter().for_each(|text| stream.remove_all(text));
    stream.replace(GHERKIN, "TYPE_MISMATCH", "WRONG_TYPE");
    draft
}

/// Declares `@stale`, and skips it all the same. Its provider is named just as that of `sound.json`.
fn skipping() -> Draft {
    let mut draft = Draft::fixture("sound");
    draft.envelope["declaration"]["declared"] = json!(["@object", "@stale", "@targeting"]);
    draft
}
