//! An adopter's own features and steps.

use std::fs;

use cukeproof_tck::open_feature::provider::NoOpProvider;
use cukeproof_tck::open_feature::{StructValue, Value};
use cukeproof_tck::{Deviation, InMemoryProvider, Tck, Verdict};
use serde_json::{Value as Json, json};

use crate::support::{correct, failed};

const FAILING: &str = r#"Feature: Mine
  Scenario: Wrong
    Given a stable provider
    And a Integer-flag with key "integer-flag" and a default value "1"
    When the flag was evaluated with details
    Then the resolved details value should be "11"
"#;

#[test]
fn steps_reach_the_provider_the_client_and_their_arguments() {
    let feature = r#"Feature: Mine
  Scenario Outline: Everything
    Given a stable provider
    And a context containing a nested property with outer key "a" and inner key "b", with value "c"
    And a String-flag with key "string-flag" and a default value ""
    When the flag was evaluated with details
    And 'it\'s' is counted 1.5 times
      | x |
    Then the count is
      """
      1.5
      """
    Examples:
      | run |
      | 1   |
      | 2   |
"#;
    let tck = correct()
        .extension("mine.feature", feature)
        .step("{string} is counted {float} time(s)", async |world, args| {
            assert_eq!((args.text(0)?, args.table()?), ("it's", vec![vec!["x"]]));
            assert!(world.provider::<InMemoryProvider>().is_ok() && world.provider::<NoOpProvider>().is_err());
            assert_eq!(world.client()?.get_bool_value("boolean-flag", None, None).await, Ok(true));
            assert_eq!(world.last_result()?.as_ref().unwrap().value, Value::from("hi"));
            let nested = world.context().custom_fields["a"].as_struct().unwrap();
            assert_eq!(nested.downcast_ref(), Some(&StructValue::default().with_field("b", "c")));
            *world.state::<f64>() += args.parse::<f64>(1)?;
            Ok(())
        })
        .step("the count is", async |world, args| {
            assert_eq!(world.state::<f64>().to_string(), args.doc_string()?);
            Ok(())
        });
    let assessment = tck.run().unwrap();
    assert!(assessment.is_accepted(), "{assessment}");
    assert_eq!(assessment.verification().extension_counts().passed, 2);
}

#[test]
fn a_failing_extension_fails_the_test_but_not_the_verdict() {
    let tck = correct().extension("mine.feature", FAILING);
    let assessment = tck.run().unwrap();
    assert_eq!(failed(&assessment), ["extensions/mine:2"]);
    assert_eq!((assessment.verification().verdict(), assessment.is_accepted()), (Verdict::Passed, false));

    let listed =
        tck.known_deviation(Deviation::new("x").scenarios(["extensions/mine.feature :: Wrong"])).run().unwrap();
    assert!(listed.is_accepted(), "{listed}");
    assert_eq!(listed.verification().envelope().unwrap().known_deviations, []);
}

#[test]
fn undefined_and_ambiguous_steps_cannot_be_excused() {
    let feature = "Feature: Mine\n Scenario: A\n  Given unheard of\n Scenario: B\n  Given twice\n";
    let tck = correct()
        .extension("mine.feature", feature)
        .step("twice", async |_, _| Ok(()))
        .step("twice(r)", async |_, _| Ok(()));
    let excuse = Deviation::new("x").scenarios(["extensions/mine.feature:2", "extensions/mine.feature:4"]);
    let assessment = tck.known_deviation(excuse).run().unwrap();
    assert_eq!(failed(&assessment), ["extensions/mine:2", "extensions/mine:4"]);
    let counts = assessment.verification().extension_counts();
    assert_eq!((counts.undefined, counts.ambiguous), (1, 1));
}

#[test]
fn a_folder_brings_features_and_flags() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("deep")).unwrap();
    fs::write(folder.path().join("deep/mine.feature"), FAILING.replace("integer-flag", "eleven")).unwrap();
    let define = |key: &str| {
        let flag = r#"{"state": "ENABLED", "defaultVariant": "a", "variants": {"a": 11}}"#;
        fs::write(folder.path().join("flags.json"), format!(r#"{{"flags": {{"{key}": {flag}}}}}"#)).unwrap();
        correct().extensions(folder.path()).run()
    };
    let assessment = define("eleven").unwrap();
    assert!(assessment.is_accepted(), "{assessment}");
    let last = assessment.verification().run().unwrap().scenarios().next_back().unwrap();
    assert_eq!(last.key(), "extensions/deep/mine.feature :: Wrong");
    for key in ["integer-flag", "missing-flag"] {
        assert!(define(key).unwrap_err().to_string().contains(&format!("may not define {key}")));
    }
}

#[test]
fn shared_rules_and_metadata_reach_the_backend() {
    let folder_with = |flags: Json| {
        let folder = tempfile::tempdir().unwrap();
        let feature = r#"Feature: Mine
  Scenario: Inherited
    Given a stable provider
    And a Boolean-flag with key "annotated-flag" and a default value "false"
    When the flag was evaluated with details
    Then the flag metadata should contain
      | key   | type   | value    |
      | set   | String | mine     |
      | owner | String | checkout |
"#;
        fs::write(folder.path().join("mine.feature"), feature).unwrap();
        fs::write(folder.path().join("flags.json"), flags.to_string()).unwrap();
        folder
    };
    let flags =
        json!({"flags": {}, "$evaluators": {"staff": {"var": "staff"}}, "metadata": {"set": "mine", "owner": "all"}});
    let (first, second) =
        (folder_with(flags.clone()), folder_with(json!({"flags": {}, "$evaluators": {"staff": true}})));
    let tck = correct().extensions(first.path());
    let served: Json = serde_json::from_str(&tck.flags().unwrap().to_json()).unwrap();
    assert_eq!((&served["$evaluators"], &served["metadata"]), (&flags["$evaluators"], &flags["metadata"]));
    assert_eq!(tck.run().unwrap().verification().extension_counts().passed, 1);
    assert!(tck.extensions(second.path()).flags().unwrap_err().to_string().contains("may not define staff"));
}

#[test]
fn an_extension_cannot_replace_a_feature_or_use_a_reserved_tag() {
    let refusal = |tck: Tck| tck.run().unwrap_err().to_string();
    assert!(refusal(correct().extension("../gherkin/values.feature", FAILING)).contains("stays under extensions/"));
    assert!(refusal(correct().extension("a.feature", FAILING).extension("a.feature", "")).contains("two features"));
    assert!(
        refusal(correct().extension("a.feature", format!("@caching\n{FAILING}"))).contains("reserved tag @caching")
    );
}
