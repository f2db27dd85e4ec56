use serde_json::json;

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
