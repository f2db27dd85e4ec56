use cukeproof_envelope::{Digest, Envelope, LineEnds, MAX_ENVELOPE_BYTES, ReadError, detect_line_ending_change};
use cukeproof_test_support::{Draft, Saved};
use serde_json::{Value, json};

fn sound() -> Value {
    Draft::fixture("known-deviation").envelope
}

fn check(edit: impl FnOnce(&mut Value)) -> Result<cukeproof_envelope::Checked, ReadError> {
    let mut envelope = sound();
    edit(&mut envelope);
    Envelope::check_slice(envelope.to_string().as_bytes())
}

#[test]
fn an_envelope_is_written_back_equal() {
    assert_eq!(json!(check(|_| ()).unwrap().envelope), sound());
}

#[test]
fn every_shape_that_emitters_write_is_sound() {
    let b = check(|envelope| {
        envelope.as_object_mut().unwrap().remove("backend");
        envelope["declaration"]["notApplicable"] = json!({"@stale": "It has no backend."});
        envelope["knownDeviations"] = json!([{"capability": "@object"}]);
    });
    assert_eq!(b.unwrap().envelope.declaration.not_applicable["@stale"], "It has no backend.");
    let d = check(|envelope| envelope["backend"] = json!({"backendType": "custom"})).unwrap();
    assert_eq!(d.envelope.backend.unwrap().control(), Some("custom"));
    assert_eq!(d.unknown_fields, [""; 0]);
}

#[test]
fn every_violation_has_its_pointer() {
    let Err(ReadError::Invalid { violations }) = check(|envelope| {
        envelope["declaration"]["declared"][1] = "Targeting".into();
        envelope["provider"]["language"] = "cobol".into();
        envelope["results"]["digest"] = "md5:0".into();
        envelope["sdk"] = json!({"name": "x"});
    }) else {
        panic!("it was accepted")
    };
    let mut pointers: Vec<_> = violations.iter().map(|violation| violation.pointer.as_str()).collect();
    pointers.sort();
    assert_eq!(pointers, ["/declaration/declared/1", "/provider/language", "/results/digest", "/sdk"]);
}

#[test]
fn an_unknown_field_is_listed_and_accepted() {
    assert_eq!(check(|envelope| envelope["tck"]["a/b"] = 1.into()).unwrap().unknown_fields, ["/tck/a~1b"]);
}

#[test]
fn other_formats_are_unsupported_and_not_malformed() {
    let edits: [fn(&mut Value); 3] = [
        |envelope| envelope["schemaVersion"] = "2".into(),
        |envelope| envelope["results"]["format"] = "junit-xml".into(),
        |envelope| *envelope = json!({"schemaVersion": "1", "scenarios": []}),
    ];
    for edit in edits {
        assert!(matches!(check(edit), Err(ReadError::Unsupported { .. })));
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = format!("{:#}\n", sound());
    for saved in Saved::ALL {
        assert_eq!(Envelope::check_slice(&saved.bytes(&text)).unwrap(), check(|_| ()).unwrap(), "{saved:?}");
    }
}

#[test]
fn what_is_not_plain_json_is_refused_with_its_line_and_cause() {
    let error = |bytes: &[u8]| Envelope::from_slice(bytes).unwrap_err().to_string();
    assert!(error(b"{\n\"a\": 1,\n\"a\": 2}").contains("line 3, column 3: the key \"a\" is repeated"));
    assert!(error(b"{\n\"a\": \"caf\xe9\"}").contains("line 2, column 10: the text is not valid UTF-8"));
    assert!(error("[".repeat(100_000).as_bytes()).contains("recursion limit"));
    assert!(error(&vec![b' '; MAX_ENVELOPE_BYTES as usize + 1]).contains("larger than 16 MiB"));
}

#[test]
fn a_digest_is_sha_256_of_the_bytes() {
    let digest = "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(Digest::of(b"abc").to_string(), digest);
    assert_eq!(digest.parse(), Ok(Digest::of(b"abc")));
}

#[test]
fn converted_line_ends_are_recognised_and_an_edit_is_not() {
    let explain =
        |now: &str, then: &str| detect_line_ending_change(now.as_bytes(), &Digest::of(then.as_bytes())).unwrap();
    assert_eq!(explain("a\r\nb\r\n", "a\nb\n"), Some(LineEnds::LfToCrlf));
    assert_eq!(explain("a\nb\n", "a\r\nb\r\n"), Some(LineEnds::CrlfToLf));
    assert_eq!(explain("\u{feff}a\r\n", "a\n"), Some(LineEnds::BomAddedAndLfToCrlf));
    assert_eq!(explain("a\r\nc\r\n", "a\nb\n"), None);
}
