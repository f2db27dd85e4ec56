//! What the commands write, against the published schemas and Cucumber's own JUnit formatter.

use std::fs;

use crate::support::{piped, run};
use cukeproof_test_support::{Stream, assert_valid_envelope, assert_valid_stream, corpus, files, name_of};

/// Each scenario's class, name, time and outcome.
fn cases(xml: &str) -> Vec<(String, String, f64, Option<String>)> {
    let xml = roxmltree::Document::parse(xml).unwrap();
    let case = |node: roxmltree::Node<'_, '_>| {
        let [class, name, time] = ["classname", "name", "time"].map(|name| node.attribute(name).unwrap());
        let outcome = node.children().map(|it| it.tag_name().name()).find(|it| ["failure", "skipped"].contains(it));
        (class.to_owned(), name.to_owned(), time.parse().unwrap(), outcome.map(str::to_owned))
    };
    xml.descendants().filter(|node| node.has_tag_name("testcase")).map(case).filter(|it| it.0 != "Test run").collect()
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn junit_has_the_cases_of_cucumbers_formatter() {
    let streams = files(corpus("upstream/junit"), ".ndjson");
    assert_eq!(streams.len(), 44);
    for path in streams {
        let (ours, theirs) = (run("junit", &[&path]).out, fs::read_to_string(path.with_extension("default.xml")));
        assert_eq!(cases(&ours), cases(&theirs.unwrap()), "{}", name_of(&path));
        let is_red = run("summary -f json", &[&path]).json()["outcome"] == "failed";
        assert_eq!(ours.contains("<failure"), is_red, "{}", name_of(&path));
    }
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn any_producers_stream_merges_into_a_valid_one_with_its_counts() {
    let copy = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let folders = ["upstream/cck", "upstream/streams", "reports"];
    for path in folders.into_iter().flat_map(|folder| files(corpus(folder), ".ndjson")) {
        println!("{}", name_of(&path));
        // Every id of a stream collides with its copy's.
        fs::write(&copy, fs::read(&path).unwrap()).unwrap();
        let merged = run("merge", &[&path, &copy]).out;
        // A producer's line 0 is kept, and the merged stream then declares a protocol that allows it.
        assert!(!merged.contains("\"line\":0") || merged.contains("\"protocolVersion\":\"31."));
        // So is a source's media type, though no schema has AsciiDoc's.
        assert_valid_stream(&Stream::parse(
            merged.replace("\"line\":0", "\"line\":1").replace("+asciidoc", "+markdown"),
        ));
        let apart = run("summary -f json", &[&path, &copy]).json();
        let together = piped(&merged, "summary - -f json").json();
        for field in ["outcome", "scenarios", "steps"] {
            assert_eq!(together[field], apart[field], "{field}");
        }
        let verdict = |ran: crate::support::Ran| ran.json()["reports"][0]["verdict"].clone();
        if verdict(run("verify -f json", &[&path])) != "invalid" {
            assert_ne!(verdict(piped(&merged, "verify - -f json")), "invalid");
        }
    }
}

#[test]
#[ignore = "needs outside data: cargo xtask corpus DIR"]
fn compiled_features_and_sealed_reports_are_valid() {
    assert_valid_stream(&Stream::parse(run("compile", &[&corpus("upstream/gherkin/good")]).out));
    assert_valid_stream(&Stream::parse(run("compile", &[&corpus("upstream/gherkin/bad")]).out));
    let folder = tempfile::tempdir().unwrap();
    for template in files(corpus("reports"), ".json") {
        let envelope = folder.path().join(name_of(&template));
        let stream = template.with_extension("ndjson");
        assert_eq!(
            run("seal --control-api in-process", &[&stream, &"--template", &template, &"-o", &envelope]).err,
            ""
        );
        assert_valid_envelope(&envelope);
        assert_eq!(run("verify", &[&envelope]).code, 0, "{}", name_of(&template));
    }
}
