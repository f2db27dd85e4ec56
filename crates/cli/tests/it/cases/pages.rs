use crate::support::run_in;

fn page(case: &str, words: &str) -> String {
    run_in(format!("cases/{case}"), &format!("report --single-file -o - {words}")).out
}

#[test]
fn a_download_keeps_its_name() {
    assert!(page("history/named-download", "run.ndjson").contains(r#"download="invoice.xlsx""#));
}

#[test]
fn the_failure_that_fails_the_gate_comes_before_quarantined_ones() {
    let page = page("history/same-cause", "same-cause.ndjson --quarantine same-cause.txt");
    let listed = page.split_once("What went wrong").unwrap().1.split("<li>").skip(1);
    assert_eq!(Vec::from_iter(listed.take(2).map(|entry| entry.contains("quarantined"))), [false, true]);
}

#[test]
fn an_amount_in_a_description_keeps_its_sign() {
    let page = page("diagrams/signs", "run.ndjson");
    assert!(page.contains("<p>+ 5 EUR") && page.contains("<p>- 10 EUR"));
}
