mod commands;
mod nights;
mod processes;
mod steps;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::support::run;

/// Writes the stream of a run on this day of January 1970, in which each named scenario has one step with a status.
fn write_night(folder: &Path, day: u64, scenarios: &[(&str, &str)]) -> PathBuf {
    let time = json!({ "seconds": (day - 1) * 86_400 + 7200, "nanos": 0 });
    let mut stream = format!("{}\n", json!({ "testRunStarted": { "timestamp": time } }));
    for (id, (name, status)) in scenarios.iter().enumerate() {
        let name = Value::from(*name);
        let message = if *status == "FAILED" { format!(r#""message":{name},"#) } else { String::new() };
        stream += &format!(
            r#"{{"pickle":{{"id":"p{id}","uri":"shop.feature","name":{name},"language":"en","astNodeIds":["n{id}"],"tags":[],"steps":[{{"id":"g{id}","text":"it works","astNodeIds":["m{id}"]}}]}}}}
{{"testCase":{{"id":"c{id}","pickleId":"p{id}","testSteps":[{{"id":"s{id}","pickleStepId":"g{id}"}}]}}}}
{{"testCaseStarted":{{"id":"a{id}","testCaseId":"c{id}","attempt":0,"timestamp":{time}}}}}
{{"testStepStarted":{{"testCaseStartedId":"a{id}","testStepId":"s{id}","timestamp":{time}}}}}
{{"testStepFinished":{{"testCaseStartedId":"a{id}","testStepId":"s{id}","timestamp":{time},"testStepResult":{{{message}"status":"{status}","duration":{{"seconds":0,"nanos":0}}}}}}}}
{{"testCaseFinished":{{"testCaseStartedId":"a{id}","willBeRetried":false,"timestamp":{time}}}}}
"#
        );
    }
    let success = scenarios.iter().all(|(_, status)| ["PASSED", "SKIPPED"].contains(status));
    stream += &format!("{}\n", json!({ "testRunFinished": { "success": success, "timestamp": time } }));
    let path = folder.join(format!("night-{day}.ndjson"));
    fs::write(&path, stream).unwrap();
    path
}

fn add(flags: &str, database: &Path, input: &Path) {
    let ran = run(&format!("history add {flags} --db"), &[&database, &input]);
    assert_eq!(ran.code, 0, "{}", ran.err);
}

fn show(flags: &str, database: &Path) -> Value {
    run(&format!("history show -f json {flags} --db"), &[&database]).json()
}

/// One text field of each item.
fn each<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}
