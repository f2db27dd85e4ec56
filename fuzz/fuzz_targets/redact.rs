//! No text makes the redactor panic, or stop hiding a header that follows it. JSON stays JSON.
#![no_main]

use cukeproof_redact::{Redactor, TextKind};

const SECRET: &str = "Zq81Kx02planted";

libfuzzer_sys::fuzz_target!(|text: &str| {
    let is_json = |text: &str| serde_json::from_str::<serde_json::Value>(text).is_ok_and(|it| it.is_object());
    let mut redactor = Redactor::default();
    redactor.learn(TextKind::Output, text);
    redactor.redact(TextKind::Feature, text);
    redactor.key(text);
    if let Some(hidden) = Redactor::default().redact(TextKind::Output, text) {
        assert!(!is_json(text) || is_json(&hidden));
    }
    let planted = format!("{text}\nAuthorization: Bearer {SECRET}");
    assert!(redactor.redact(TextKind::Output, &planted).is_some_and(|hidden| !hidden.ends_with(SECRET)));
});
