use cukeproof_captures::Redaction;
use cukeproof_test_support::seeded;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn the_usual_headers_keep_their_names_and_lose_their_values() {
    let names = "Authorization proxy-authorization COOKIE Set-Cookie x-api-key X-Auth-Token api-key x-amz-security-token x-goog-api-key";
    let headers: Vec<_> = names.split(' ').map(|key| json!({"key": key, "value": "hunter2"})).collect();
    let sequence = sequence(&[with(request("A B /x", 0), json!({"headers": headers}))]);
    let expected: Vec<_> = names.split(' ').map(|name| (name.to_owned(), "[REDACTED]".to_owned())).collect();
    assert_eq!(sequence.calls[0].request.as_ref().unwrap().headers, expected);
}

#[test]
fn no_field_of_a_call_keeps_a_secret() {
    let fields = json!({"method": "Go to /in?token=hunter2", "content": {"password": "hunter2"},
        "headers": [{"key": "Location", "value": "/back#access_token=hunter2"}]});
    let sequence = sequence(&[with(request("A B https://ada:hunter2@b.test/x?api_key=hunter2", 0), fields)]);
    assert_eq!(format!("{sequence:?}").matches("[REDACTED]").count(), 5);
    assert!(!format!("{sequence:?}").contains("hunter2"));
}

#[test]
fn secrets_go_and_all_else_stays() {
    let cases = [
        ("/a?user=ada&access_token=§&page=2", "[REDACTED]"),
        ("/a?X-Amz-Signature=§", "[REDACTED]"),
        ("user%5Bpassword%5D=§&remember=1", "[REDACTED]"),
        ("Server=db;User=ada;Password=§", "[REDACTED]"),
        ("postgres://ada:§@db/shed", "[REDACTED]"),
        ("[info] \"GET /a\" password=§", "[REDACTED]"),
        ("--b\r\nContent-Disposition: form-data; name=\"password\"\r\n\r\n§\r\n--b--", "[REDACTED]"),
        (r#"{"a": [{"clientSecret" : §}], "n": 1.50}"#, r#""[REDACTED]""#),
        (r#"{"pass\u0077ord":§,"next":"/b?c=d"}"#, r#""[REDACTED]""#),
        (r#"{"link":"/reset?token=§"}"#, "[REDACTED]"),
    ];
    for (template, mask) in cases {
        let secret = if mask.starts_with('"') { r#"{"x": ["hun\"ter2"]}"# } else { "hunter2" };
        assert_eq!(Redaction::standard().text(&template.replace('§', secret)), template.replace('§', mask));
    }
}

#[test]
fn a_secret_is_found_when_it_is_wrapped_or_cut_short() {
    let bodies = [
        json!({"body": json!({"password": "hunter2"}).to_string()}).to_string(),
        "/login?next=%2Fa%3Ftoken%3Dhunter2&b=1".into(),
        "payload=%7B%22password%22%3A%22hunter2%22%7D".into(),
        r#"{"user":"ada","password":"hunter2"#.into(),
        r#"{"body":"{\"password\":\"hunter2"#.into(),
        "{\"a\":1}\n{\"token\":\"hunter2\"}".into(),
        "data: {\"token\":\"hunter2\"}\n\n".into(),
        json!({"query": r#"mutation { signIn(user: "ada", password: "hunter2") { id } }"#}).to_string(),
        r#"{"headers":[{"name":"Authorization","value":"hunter2"}]}"#.into(),
    ];
    for body in bodies {
        let clean = Redaction::standard().text(&body);
        assert!(clean.contains("[REDACTED]") && !clean.contains("hunter2"), "{clean}");
    }
}

#[test]
fn what_only_resembles_a_secret_is_left() {
    let texts = ["/flags?key=dark-mode&tokens=3", r#"{"key":"token","note":"ada@shed.test","max_tokens":5}"#, "a == b"];
    for text in texts {
        assert_eq!(Redaction::standard().text(text), text);
    }
}

#[test]
fn names_can_be_added_with_or_without_the_usual_ones() {
    let uri = "/a?card-pin=1&token=2";
    assert_eq!(Redaction::none().text(uri), uri);
    assert_eq!(Redaction::none().with("").text("a == b"), "a == b");
    assert_eq!(Redaction::none().with("CardPin").text(uri), "/a?card-pin=[REDACTED]&token=2");
    assert_eq!(Redaction::standard().with("card_pin").text(uri), "/a?card-pin=[REDACTED]&token=[REDACTED]");
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn json_stays_json_and_loses_its_secret(before in "\\PC{0,12}", after in r#"[\\"=&%@:/{}\[\]a ]{0,12}"#, cut in 0..80usize) {
        let body = json!({"a": before, "b": [after, {"password": format!("hunter2{after}")}], "z": after}).to_string();
        let clean = Redaction::standard().text(&body);
        prop_assert_eq!(&serde_json::from_str::<Value>(&clean).unwrap()["b"][1]["password"], "[REDACTED]");
        prop_assert!(!Redaction::standard().text(&body.chars().take(cut).collect::<String>()).contains("hunter2"));
    }

    #[test]
    fn no_text_causes_a_panic(text in r#"(token|é|--|://|%3D|\r|\n|[\\"=&@:{}\[\], ]){0,20}"#) {
        Redaction::standard().text(&text);
    }
}
