//! Ten real nights of cucumber-js, in three shards each.

use cukeproof_test_support::{files, fixture};
use tempfile::tempdir;

use super::{add, each, show};
use crate::support::run;

#[test]
fn ten_nights_have_their_trends() {
    let folder = tempdir().unwrap();
    let database = folder.path().join("history.db");
    files(fixture("cases/nights"), "").iter().rev().for_each(|night| add("", &database, night));
    let json = show("", &database);
    let scenarios = json["scenarios"].as_array().unwrap();
    assert_eq!((json["runs"].as_array().unwrap().len(), scenarios.len()), (10, 60));

    let name = |key: &serde_json::Value| key.as_str().unwrap().rsplit(" :: ").next().unwrap().to_owned();
    let notable = scenarios.iter().filter(|it| it["strip"] != ".........." && it["strip"] != "ssssssssss");
    let notable: Vec<_> = notable.map(|it| format!("{} {} {}", it["strip"], it["trend"], name(&it["key"]))).collect();
    let expected = [
        ".........F newly-failing Reset by mail",
        ".........F newly-failing VAT is added",
        ".........F newly-failing VAT on shipping",
        "FFFFFFFFFF failing Expired coupon is refused",
        "UUUUUUUUUU failing Earn points",
        "PPPPPPPPPP failing Gift points",
        "AAAAAAAAAA failing Spend points",
        ".F..F..F.F flaky Refund a payment",
        "~.~~..~..~ flaky Pay with 3-D Secure",
        ".~......~. flaky Pay by wallet",
        ".....~.... flaky Single sign-on",
        "...FFF.... stable Coupon for members",
    ];
    assert_eq!(notable.iter().map(|line| line.replace('"', "")).collect::<Vec<_>>(), expected);

    // Neither the busy tenth night nor any shorter window accuses another scenario.
    for last in 6..=10 {
        let json = show(&format!("--last {last}"), &database);
        let slower = json["scenarios"].as_array().unwrap().iter().filter(|it| it["slower"] == true);
        let slower: Vec<_> = slower.map(|it| name(&it["key"])).collect();
        assert!(
            slower.iter().all(|name| ["Faceted search", "Full-text search"].contains(&name.as_str())),
            "{slower:?}"
        );
        assert!(last < 10 || slower.len() == 2, "{slower:?}");
    }
}

#[test]
fn three_definitions_are_used_by_no_shard() {
    let json = run("steps -f json", &[&fixture("cases/nights/10")]).json();
    let patterns = each(&json["definitions"], "pattern");
    assert_eq!(patterns[15..], ["a fax is sent", "nobody uses this step", "the legacy shop {word} is open"]);
    assert!(json["definitions"][14]["uses"] != 0 && json["definitions"][15]["uses"] == 0);
    assert_eq!(json["undefined"][0]["snippets"].as_array().unwrap().len(), 2);
    assert_eq!(
        each(&json["ambiguous"][0]["definitions"], "pattern"),
        ["I spend {int} points", r"^I spend (\d+) points$"]
    );
}
