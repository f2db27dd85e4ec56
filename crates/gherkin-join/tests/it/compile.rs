use cukeproof_gherkin_join::{CompileErrorKind, Compiled, IdGenerator, compile_feature, read_feature};
use cukeproof_test_support::{Saved, Stream, fixture};

fn compile(text: &str) -> Compiled {
    compile_feature("a.feature", text, &mut IdGenerator::new()).unwrap()
}

fn refusal(text: &str) -> (u32, String) {
    let error = compile_feature("a.feature", text, &mut IdGenerator::new()).unwrap_err();
    (error.location.line, error.to_string())
}

fn steps(text: &str) -> Vec<String> {
    compile(text).pickles.iter().flat_map(|pickle| &pickle.steps).map(|step| step.text.clone()).collect()
}

#[test]
fn our_features_compile_as_cucumber_js_compiled_them() {
    let without_ids = |stream: &Stream| {
        let text = stream.text();
        let is_id =
            |piece: &str| piece.parse::<u32>().is_ok() || (piece.len() == 36 && piece.matches('-').count() == 4);
        let mut lines: Vec<_> =
            text.split('"').filter(|it| !is_id(it)).collect::<String>().lines().map(String::from).collect();
        lines.sort();
        lines
    };
    for name in ["reports/sound", "runs/mixed"] {
        let mut theirs = Stream::fixture(name);
        theirs.0.retain(|it| ["source", "gherkinDocument", "pickle"].iter().any(|kind| it.get(kind).is_some()));
        let ours = theirs.all("source").flat_map(|source| {
            let (uri, data) = (source["uri"].as_str().unwrap(), source["data"].as_str().unwrap());
            compile_feature(uri, data, &mut IdGenerator::new()).unwrap().into_messages()
        });
        let ours = Stream(ours.map(|message| serde_json::json!(message)).collect());
        assert_eq!(without_ids(&ours), without_ids(&theirs));
    }
}

#[test]
fn cells_keep_escapes_that_gherkin_does_not_define() {
    let text = r#"Feature: f
        Scenario Outline: s
          Given <a>
          Examples:
            | a            |
            | {\"k\": 1}   |
            | \u0000       |
            | a\|b\\c\nd   |
            |              |"#;
    assert_eq!(steps(text), [r#"{\"k\": 1}"#, r"\u0000", "a|b\\c\nd", ""]);
}

#[test]
fn keywords_inside_a_doc_string_are_text() {
    let compiled =
        compile("Feature: f\n Scenario: s\n  Given a\n   ```md\n   Scenario: no\n\n     # kept\n   ```\n  Then b");
    let steps = &compiled.pickles[0].steps;
    let doc_string = steps[0].argument.as_ref().unwrap().doc_string.as_ref().unwrap();
    assert_eq!((&*doc_string.content, doc_string.media_type.as_deref()), ("Scenario: no\n\n  # kept", Some("md")));
    assert_eq!((compiled.pickles.len(), steps.len()), (1, 2));
}

#[test]
fn other_languages_are_read() {
    assert_eq!(
        steps("# language: fr\nFonctionnalité: f\n Scénario: s\n  Étant donné qu'il pleut\n  Et que x"),
        ["il pleut", "x"]
    );
    assert_eq!(steps("# language: ja\n機能: f\n ルール: r\n  シナリオ: s\n   前提雨"), ["雨"]);
}

#[test]
fn a_feature_compiles_the_same_however_it_was_saved() {
    let text = read_feature(fixture("suite/gherkin/flags.feature")).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    for saved in Saved::ALL {
        std::fs::write(&file, saved.bytes(&text)).unwrap();
        let (ours, clean) = (compile(&read_feature(file.path()).unwrap()), compile(&text));
        assert_eq!((ours.document, ours.pickles), (clean.document, clean.pickles), "{saved:?}");
    }
    std::fs::write(&file, b"Feature: f\n  caf\xe9").unwrap();
    assert_eq!(read_feature(file.path()).unwrap_err().to_string(), "line 2 is not UTF-8; save the file as UTF-8");
}

#[test]
fn what_cannot_be_read_is_refused_with_a_line_and_a_cause() {
    let cases = [
        ("\nScenario: s", 2, "expected a Feature"),
        ("Feature: f\nScenario: s\nGiven a\nWhn b", 4, "but found \"Whn b\""),
        ("Feature: f\nScenario: s\nGiven a\n| a |\n| a | b |", 5, "this row has 2 cells"),
        ("Feature: f\nScenario: s\nGiven a\n\"\"\"\nopen", 4, "never closed"),
        ("Feature: f\n@a b\nScenario: s", 2, "whitespace"),
        ("# language: xx\nFeature: f", 1, "\"xx\" is not supported"),
        ("Feature: f\rScenario: s\r", 1, "carriage return"),
    ];
    for (text, line, cause) in cases {
        let refusal = refusal(text);
        assert!(refusal.0 == line && refusal.1.contains(cause), "{text:?} gave {refusal:?}");
    }
}

#[test]
fn a_small_feature_cannot_ask_for_a_huge_result() {
    let rows_by_steps = format!("Feature: f\nScenario: s\n{}Examples:\n{}", "* a\n".repeat(5000), "|a|\n".repeat(5000));
    let columns: String = (0..40).map(|n| format!("|{n}")).collect();
    let doubling: String = (1..=40).map(|n| format!("|<{n}><{n}>")).collect();
    let doubling = format!("Feature: f\nScenario: s\n* {}\nExamples:\n{columns}|\n{doubling}|", "<0>".repeat(100));
    let doubling = doubling.replace("|<1><1>|", &format!("|<1>{}|", "x".repeat(4 << 20)));
    for text in [rows_by_steps, doubling, "#\n".repeat(200_001)] {
        let error = compile_feature("a.feature", &text, &mut IdGenerator::new()).unwrap_err();
        assert!(matches!(error.kind, CompileErrorKind::TooLarge(_)), "{error}");
    }
}
