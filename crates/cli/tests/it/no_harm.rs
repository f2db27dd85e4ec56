//! No command destroys an input, or lets one give orders to a CI service.

use std::fs;

use cukeproof_test_support::{Draft, Stream, fixture};

use crate::support::{piped, run};

#[test]
fn no_output_overwrites_an_input() {
    let written = Draft::fixture("sound").write();
    let before = [&written.stream, &written.envelope].map(|path| fs::read(path).unwrap());
    for words in ["summary", "scenarios", "junit", "merge"] {
        for output in
            [written.stream.clone(), written.folder.path().join(".").join(written.envelope.file_name().unwrap())]
        {
            let ran = run(words, &[&written.folder.path(), &"-o", &output]);
            assert!(ran.code == 2 && ran.err.contains("is an input"), "{words}: {}", ran.err);
        }
    }
    assert_eq!([&written.stream, &written.envelope].map(|path| fs::read(path).unwrap()), before);

    let feature = written.folder.path().join("a.feature");
    fs::write(&feature, "Feature: a").unwrap();
    assert_eq!(run("compile", &[&written.folder.path(), &"-o", &feature]).code, 2);
    assert_eq!(run("summary runs/mixed.ndjson --quarantine", &[&feature, &"-o", &feature]).code, 2);
}

#[test]
fn merge_replaces_its_own_earlier_output_and_does_not_read_it() {
    let folder = tempfile::tempdir().unwrap();
    let (shard, all) = (folder.path().join("1.ndjson"), folder.path().join("all.ndjson"));
    for (name, total) in [("shard-2", 3), ("shard-1", 4)] {
        fs::copy(fixture(&format!("runs/{name}.ndjson")), &shard).unwrap();
        assert_eq!(run("merge", &[&folder.path(), &"-o", &all]).code, 0);
        assert_eq!(run("merge", &[&shard, &all, &"-o", &all]).code, 0);
        assert_eq!(run("summary -f json", &[&all]).json()["scenarios"]["total"], total);
    }
    assert_eq!(run("merge runs/shard-2.ndjson", &[&all, &"-o", &all]).code, 2);
    fs::copy(fixture("runs/shard-2.ndjson"), &shard).unwrap();
    let refused = run("merge", &[&folder.path(), &"-o", &all]);
    assert!(refused.code == 2 && refused.err.contains("a failure that no other input has"), "{}", refused.err);
}

#[test]
fn seal_overwrites_only_an_earlier_report() {
    let folder = tempfile::tempdir().unwrap();
    let [stream, envelope] = ["run.ndjson", "run.json"].map(|name| folder.path().join(name));
    let seal = "seal --template reports/sound.json";
    fs::copy(fixture("reports/sound.ndjson"), &stream).unwrap();
    fs::write(&envelope, r#"[{"keyword": "Feature", "elements": []}]"#).unwrap();
    assert_eq!(run(seal, &[&stream]).code, 2);
    assert!(fs::read_to_string(&envelope).unwrap().contains("elements"));

    fs::remove_file(&envelope).unwrap();
    assert_eq!(run(seal, &[&"runs/mixed.ndjson", &"-o", &envelope]).code, 2);
    assert_eq!([run(seal, &[&stream]).code, run(seal, &[&stream]).code], [0, 0]);
    assert_eq!(run(seal, &[&"runs/mixed.ndjson", &"-o", &envelope]).code, 0);
}

#[test]
fn no_text_output_is_a_log_command() {
    let mut stream = Stream::fixture("runs/shard-1");
    let order = "::error::a ##vso[task.complete]\n::add-mask::b";
    stream.all_mut("pickle").for_each(|pickle| pickle["name"] = order.into());
    stream.all_mut("gherkinDocument").for_each(|document| document["feature"]["name"] = order.into());
    for step in stream.all_mut("testStepFinished").filter(|it| it["testStepResult"]["status"] == "FAILED") {
        step["testStepResult"]["exception"]["message"] = order.into();
    }
    stream.0.push(serde_json::json!({order: {}}));
    for words in ["summary - --by feature", "scenarios -", "verify -"] {
        let ran = piped(&stream.text(), words);
        let text = ran.out + &ran.err;
        assert!(text.contains("task.complete"), "{words}");
        assert!(!text.contains("##vso[") && !text.lines().any(|line| line.trim_start().starts_with("::")), "{text}");
    }
}
