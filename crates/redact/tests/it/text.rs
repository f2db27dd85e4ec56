use cukeproof_redact::Redaction;
use cukeproof_test_support::seeded;
use proptest::prelude::*;
use serde_json::{Value, json};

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
        let secret = if mask.starts_with('"') { r#""hun\"ter2""# } else { "hunter2" };
        assert_eq!(Redaction::standard().text(&template.replace('§', secret)), template.replace('§', mask));
    }
}

/// Each has a secret at every `§`.
const TEXTS: &[&str] = &[
    r#"{"passwordConfirm":"§","password2":"§","oldPasswordHash":"§","X-Api-Key-2":"§","JWTValue":"§","user":"ada"}"#,
    r#"{"headers":[{"value":"§","name":"Authorization"},{"name":"Accept","value":"*/*"}]}"#,
    r#"{"name":"password","type":"text","value":"§"}"#,
    r#"[{"ParameterKey":"DbPassword","ParameterValue":"§"},{"op":"replace","path":"/password","value":"§"}]"#,
    r#"{"headers":[["Cookie","§"],["Accept","*/*"]],"raw":["Host","a","Authorization","§"]}"#,
    r#"{"db":"Server=x;User Id=a;Password=§;","echo":"Authorization: §","n":1}"#,
    r#"{"query":"mutation($p: String!) { signIn(password: $p) { id } }","variables":{"p":"§","q":"kept"}}"#,
    "user%5Bpassword%5D=§&password1=§&page=2",
    "name=password&value=§&page=2",
    "{'password': '§', 'user': 'ada'}",
    "[{'value': '§', 'name': 'Cookie'}, {'name': 'Accept', 'value': 'text'}]",
    "{ password: §, user: ada }",
    "headers = [('Authorization', '§'), ('Accept', 'text')]",
    ":password => '§', :user => 'ada'",
    "config['api_key'] = \"§\" # the shed's",
    "User(name=ada, password=§, role=clerk)",
    "User(name=ada, password=§)",
    "UPDATE users SET password = '§', name = 'Ada' WHERE id=1",
    "UPDATE users SET `password`=N'§' WHERE token = § AND id = 1",
    "SELECT 1 FROM users WHERE \"api_key\" = '§' OR token LIKE '§' OR secret IN (§)",
    "INSERT INTO users (name, password, age) VALUES ('Ada, O''Neil', '§', 3), (upper('b'), §, 4);",
    "CREATE USER ada WITH PASSWORD '§'; ALTER USER bo IDENTIFIED BY '§'",
    "Server=db;Password=§;User Id=ada",
    "Driver={SQL};Pwd=§;Uid=ada",
    "AccountName=a;AccountKey=§;EndpointSuffix=b",
    "host=db password=§ dbname=shed",
    "sign-in failed token=§ for ada",
    "[db]\npassword = §\nuser = ada\n",
    "export DB_PASSWORD=\"§\"\nrun --token § --user ada",
    "curl -u ada:§ https://shed.example && curl --user='bo:§' -u https://shed.example",
    "<login><user>ada</user><ns:Password Type=\"text\">§</ns:Password></login>",
    "<credentials>\n  §\n</credentials><user>ada</user>",
    "<add key=\"ApiKey\" value=\"§\"/><add key=\"Port\" value=\"80\"/><db password='§' user='ada'/>",
    "<input value=\"§\" name=\"password\"><p>Welcome</p>",
    "<property name=\"password\">§</property><property name=\"user\">ada</property>",
    "<p><value>§</value><name>token</name></p><p><name>user</name><value>ada</value></p>",
    "<body>&lt;password&gt;§&lt;/password&gt;</body>",
    "db:\n  password: §\n  user: ada\nAPI key: §\nport: 1",
    "secrets:\n  §\nuser: ada\ntokens:\n§\nport: 1",
    "env:\n  - name: DB_PASSWORD\n    value: §\n  - name: PORT\n    value: 80\n  - value: \"§\"\n    name: TOKEN\n",
    "mutation { signIn(user: \"ada\", password: \"§\") { id token } }",
    "mutation($password: String = \"§\") { signIn(password: $password) { id } }",
    "GET / HTTP/1.1\r\nCookie: §\r\nHost: a\r\n\r\n  body",
    "> Authorization: §\n> Accept: text",
    "curl -H 'X-Auth-Token: §' https://shed.test/a",
    "\r\n--b\r\nContent-Type: text/plain\r\ncontent-disposition: form-data; name=new_password\r\n\r\n§\r\n--b\r\nContent-Disposition: form-data; name=\"user\"\r\n\r\nada\r\n--b--",
];

#[test]
fn an_assignment_in_any_syntax_loses_its_value_and_nothing_else() {
    let wrong = TEXTS.iter().filter_map(|template| {
        let secret = if template.contains("tokens:\n§") { "- hunter2" } else { "hunter2" };
        let (text, expected) = (template.replace('§', secret), template.replace('§', "[REDACTED]"));
        let as_string = |text: &str| json!({"body": text}).to_string();
        let [plain, wrapped] = [&text, &as_string(&text)].map(|it| Redaction::standard().text(it));
        (plain != expected || wrapped != as_string(&expected)).then_some((plain, wrapped))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), []);
}

#[test]
fn a_value_goes_whole_whatever_it_holds() {
    let texts = [
        r#"{"tokens":["a","hunter2"],"secrets":{"db":{"main":"hunter2"}},"password":1234,"pin_token":1234}"#,
        "password: correct horse, hunter2; staple",
        "password: |\n  a\n\n  hunter2\nuser: ada",
        "tokens: [a, 'b]', hunter2]",
        "Password=a b;hunter2;User=ada",
        "Password={a;hunter2};User=ada",
        "password=(a)hunter2&user=ada",
        "SET password = 'it''s hunter2'",
        "SET password = crypt('hunter2', gen_salt('bf')) WHERE id = 1",
        "password: \"a\\\" hunter2\"",
        "password: \"\"\"a \" hunter2\"\"\"",
        "<password><![CDATA[a</b>hunter2]]></password>",
        "<tokens><item>a</item><item>hunter2",
        "<password value=\"hunter2\"/>",
        "sent Authorization=Bearer hunter2 to the desk",
        "it sent Bearer hunter2",
        "/reset/eyJhbGciOiJIUzI1.hunter2.abc",
        "curl -u eyJhbGciOiJIUzI1.hunter2.abc:x",
        "-----BEGIN PRIVATE KEY-----\nhunter2\n-----END PRIVATE KEY-----",
        "--b\nContent-Disposition: form-data; name=\"secret\"\n\na\n--c\nhunter2\n--b--",
    ];
    let clean = texts.iter().map(|text| Redaction::standard().text(text));
    assert_eq!(clean.filter(|it| it.contains("hunter2") || it.contains("1234")).collect::<Vec<_>>(), [""; 0]);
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
    let texts = [
        "/flags?key=dark-mode&tokens=3",
        r#"{"key":"token","note":"ada@shed.test","max_tokens":5,"tokenCount":5,"hasPassword":true,"token":null}"#,
        r#"{"author":"ada","secretary":"bo","design":"c","passed":3,"shipping":"d"}"#,
        "a == b",
        "tokenCount: 5",
        "http://auth:8080/v1/tokens:list?page=2",
        "SELECT token FROM users WHERE password = $1 AND secret = ?",
        "<auth:User>ada</auth:User>",
        "Your password is too short.",
    ];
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
    fn no_text_causes_a_panic(text in r#"(token|name|value|values|é|--|://|%3D|&lt;|\r|\n|[\\"'=&@:{}\[\]()<>/$, ]){0,30}"#) {
        Redaction::standard().text(&text);
    }
}

#[test]
fn ordinary_names_and_known_forms_are_hidden() {
    // Built from parts, so that no scanner of repositories takes them for real.
    let tokens = ["ghp_", "glpat-", "sk_live_", "xoxb-", "npm_", "AIza", "hf_"]
        .map(|it| format!("it sent {it}{}", "a1B2".repeat(9)));
    for token in tokens.into_iter().chain([format!("it sent AKIA{}", "A2".repeat(8))]) {
        assert_eq!(Redaction::standard().text(&token), "it sent [REDACTED]");
    }
    let texts = [
        r#"{"pin":"§","cvv":"§","newPass":"§","pw":"§"}"#,
        "/geocode?address=x&key=§",
        "grant_type=authorization_code&code=§&client_id=a",
        "/b?PHPSESSID=§ /d;jsessionid=§?page=2",
        "X-Functions-Key: §\nX-Session: §\nAuthentication: §\nX-Idempotency-Key: order-7",
        "curl -u §: https://shed.example",
        r#"Fill "Password" with "§""#,
        r#"Fill "§" getByLabel('Password')"#,
        "page.fill('#password', '§'); page.fill('#user', 'ada')",
        "page.getByLabel('Password').fill('§')",
        r#"{"method":"fill","params":{"selector":"input[name=password]","value":"§"}}"#,
        r#"{"cookies":[{"name":"sid","value":"§","domain":"shed.test","secure":true}]}"#,
        "Your temporary password is §.",
        "Invalid token: § expired at noon",
    ];
    for template in texts {
        assert_eq!(Redaction::standard().text(&template.replace('§', "hunter2")), template.replace('§', "[REDACTED]"));
    }
}

#[test]
fn a_card_number_keeps_its_last_four_digits() {
    let table = [
        ("4111111111111111", "[REDACTED]1111"),
        ("card 4111 1111 1111 1111 2030", "card [REDACTED] 1111 2030"),
        (r#"{"n":"3782-822463-10005","card":4111111111111111}"#, r#"{"n":"[REDACTED]0005","card":"[REDACTED]1111"}"#),
        (
            "order 4111111111111112, 0.4111111111111111 at 1798740666339",
            "order 4111111111111112, 0.4111111111111111 at 1798740666339",
        ),
    ];
    for (text, expected) in table {
        assert_eq!(Redaction::standard().text(text), expected);
    }
}

#[test]
fn what_explains_a_failure_is_left() {
    let texts = [
        r#"{"errors":{"password":["is too short"],"token":"has been used before"}}"#,
        r#"{"password":["This password is too common."],"pin":"must be four digits"}"#,
        r#"{"items":["cookies","milk"],"product":{"name":"Chocolate cookie","value":"3 EUR"},"token_type":"bearer"}"#,
        r#"{"type":"password_reset_requested","data":{"user":"ada"}}"#,
        "Invalid token: expired at noon",
        "TokenExpiredError: jwt expired\n    at TokenTest.java:42\n    at auth::Token::new",
        "npm_config_user_agent_of_the_shed",
    ];
    for text in texts {
        assert_eq!(Redaction::standard().text(text), text);
    }
}
