use serde_json::Value;

use crate::support::run_in;

/// Each scenario's strip and trend after these nights.
fn after(case: &str, nights: impl IntoIterator<Item = String>) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let history = |words: &str| {
        run_in(format!("cases/history/{case}"), &format!("history {words} --db {}/h.db", folder.path().display()))
    };
    nights.into_iter().for_each(|night| assert_eq!(history(&format!("add {night}")).code, 0));
    let text = |it: &Value| format!("{} {}", it["strip"].as_str().unwrap(), it["trend"].as_str().unwrap());
    history("show -f json").json()["scenarios"].as_array().unwrap().iter().map(text).collect()
}

#[test]
fn neither_a_skip_nor_an_outage_makes_a_real_failure_flaky() {
    let trends = after("outage", (1..=10).map(|night| format!("n{night:02}.ndjson")));
    assert_eq!(trends[..2], ["..F......F newly-failing", "FFFFFFFFsF failing"]);
}

#[test]
fn a_run_with_one_shard_run_again_replaces_itself() {
    let trends = after("shard-rerun", ["n1", "n2", "n3", "n3-again"].map(String::from));
    assert_eq!(trends, ["..F newly-failing", "... stable"]);
}

#[test]
fn each_row_of_cucumber_json_keeps_its_own_past() {
    let trends = after("json-shards", (1..=4).map(|night| format!("n{night} --started 2026-01-0{night}")));
    assert_eq!(trends, ["FFFF failing", ".... stable", ".... stable"]);
}
