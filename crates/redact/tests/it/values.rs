use cukeproof_redact::{Redaction, Redactor, TextKind};

fn after_learning(learnt: &str, kind: TextKind, text: &str) -> String {
    let mut redactor = Redactor::new(Redaction::standard());
    redactor.learn(TextKind::Output, learnt);
    redactor.redact(kind, text).unwrap_or_else(|| text.to_owned())
}

#[test]
fn an_unmistakable_value_is_hidden_wherever_it_occurs() {
    let table = [
        ("Authorization: Bearer 4f9c1b7e22", "4f9c1b7e22"),
        ("Cookie: theme=dark; sid=4f9c1b7e22; Path=/", "4f9c1b7e22"),
        (r#"{"password":"a&b=4f9c"}"#, "a%26b%3D4f9c"),
        ("Authorization: Basic YWRhOmh1bnRlcjI=", "hunter2"),
    ];
    for (learnt, value) in table {
        assert_eq!(
            after_learning(learnt, TextKind::Feature, &format!("I send {value} twice")),
            "I send [REDACTED] twice"
        );
    }
}

#[test]
fn a_word_a_path_and_a_value_under_a_doubtful_name_stay_elsewhere() {
    let learnt = "password=welcome\ntoken=/home/ci2/shop\n/a?key=dark42mode&code=SAVE10NOW";
    let text = "welcome to /home/ci2/shop, in dark42mode with SAVE10NOW";
    assert_eq!(after_learning(learnt, TextKind::Output, text), text);
}

#[test]
fn a_feature_loses_only_assignments_and_known_forms() {
    let rules =
        ["the password \"Passw0rd!\" is accepted", "Password: at least eight letters", "I log in with password=<pw>"];
    for text in rules {
        assert_eq!(after_learning("", TextKind::Feature, text), text);
    }
    assert_eq!(after_learning("", TextKind::Feature, "I open /in?token=abc"), "I open /in?token=[REDACTED]");
    assert_eq!(after_learning("", TextKind::Feature, "Authorization: Bearer abc"), "Authorization: [REDACTED]");
}
