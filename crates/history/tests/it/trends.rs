use cukeproof_history::{FailureAge, Trend, Trends, Window};

use crate::support::{day, nights, strip, trends};

#[test]
fn the_first_rule_that_matches_gives_the_trend() {
    let expected = [
        (Trend::Failing, "FFF ...FFF ~.FFF F.F.FFF UPA .FI? F_F__F ..FF FF F F__ .FsF FFsF"),
        (Trend::Flaky, "~ ..~.. .F.F .F..F.. F.F .~FF ~F FF.FF .FFF.F"),
        (Trend::NewlyFailing, ".F ...U sF .I .? .__F .F__ __F"),
        (Trend::Fixed, "F. ..FFF. F__. .P._ Fs."),
        (Trend::Stable, ". ... sss ...FFF.... .Fs FFFs ._._"),
    ];
    for (trend, strips) in expected {
        for marks in strips.split(' ') {
            assert_eq!(trends(nights(&[("a", marks)])).get("a").unwrap().trend, trend, "{marks}");
        }
    }
}

#[test]
fn what_needs_attention_comes_first() {
    let strips = ["......", "...FF.", "..~...", "FFFFFF", ".F...F", "...FFF", ".....F", ".F...."];
    let trends = trends(nights(&strips.map(|strip| (strip, strip))));
    let order: Vec<_> = trends.scenarios().map(|scenario| &*scenario.key).collect();
    assert_eq!(order, [".....F", "...FFF", "FFFFFF", ".F...F", "..~...", "...FF.", ".F....", "......"]);
}

#[test]
fn a_failure_is_new_known_since_a_run_or_flaky() {
    let all = trends(nights(&["....F", ".F_FF", "FFFFF", ".F..F", "~...."].map(|strip| (strip, strip))));
    let age = |key| all.failure_age(all.get(key).unwrap());
    assert_eq!(age("....F"), Some(FailureAge::New));
    assert_eq!(age(".F_FF"), Some(FailureAge::Known { since: &all.runs()[1], or_earlier: false }));
    assert_eq!(age("FFFFF"), Some(FailureAge::Known { since: &all.runs()[0], or_earlier: true }));
    assert_eq!(age(".F..F"), Some(FailureAge::Flaky));
    assert_eq!(age("~...."), None);

    let first = trends(nights(&[("a", "F")]));
    assert_eq!(first.failure_age(first.get("a").unwrap()), Some(FailureAge::NoEarlierRun));
}

#[test]
fn the_window_is_the_latest_runs_of_a_branch_in_order_of_their_starts() {
    let marks = format!("~{}F", ".".repeat(29));
    let mut history = nights(&[("a", &marks)]);
    history.reverse();
    assert_eq!(strip(&trends(history), "a"), marks[1..]);

    let branches = ["main", "main", "topic", "main", "topic"];
    let history: Vec<_> = nights(&[("a", "U.FsF")]).into_iter().zip(branches).map(|(run, it)| run.branch(it)).collect();
    let within = |window: Window| strip(&Trends::of(&history, &window).unwrap(), "a");
    assert_eq!(within(Window::new().branch("main")), "U.s");
    assert_eq!(within(Window::new().branch("main").last(2.try_into().unwrap())), ".s");
}

#[test]
fn a_run_in_hand_counts_once_and_later_runs_not_at_all() {
    let all = nights(&[("a", "..F.F")]);
    let without_it = [&all[..2], &all[3..]].concat();
    for history in [all.clone(), without_it, all[..2].to_vec(), all[..3].to_vec()] {
        let trends = Trends::ending_with(all[2].clone(), &history, &Window::new()).unwrap();
        assert_eq!((strip(&trends, "a"), trends.get("a").unwrap().trend), ("..F".to_owned(), Trend::NewlyFailing));
        let short = Trends::ending_with(all[2].clone(), &history, &Window::new().last(2.try_into().unwrap()));
        assert_eq!(strip(&short.unwrap(), "a"), ".F");
    }
}

#[test]
fn a_run_in_hand_is_set_against_another_branch_and_keeps_what_was_stored_of_it() {
    let runs = nights(&[("a", ".FF")]);
    let stored = runs[2].clone().branch("topic").commit("abc").started(day(9));
    let history = vec![runs[0].clone().branch("main"), runs[1].clone().branch("topic"), stored.clone()];
    let trends = Trends::ending_with(runs[2].clone(), &history, &Window::new().branch("main")).unwrap();
    assert_eq!((strip(&trends, "a").as_str(), &trends.runs()[1]), (".F", stored.info()));
}

#[test]
fn the_json_reads_back() {
    let trends = trends(nights(&[("a", ".~sFPUA?I_"), ("b", "..........")]));
    let json = serde_json::to_value(&trends).unwrap();
    assert_eq!(
        (&json["scenarios"][0]["strip"], &json["scenarios"][0]["trend"]),
        (&".~sFPUA?I_".into(), &"failing".into())
    );
    assert_eq!(serde_json::from_value::<Trends>(json).unwrap(), trends);
}
