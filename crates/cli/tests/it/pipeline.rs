//! The settings file, and the commands that do a pipeline's job with it.

use std::collections::BTreeSet;
use std::fs;

use cukeproof_test_support::{Saved, fixture};
use tempfile::TempDir;

use crate::support::{Ran, command, finish, run_in};

struct Project(TempDir);

impl Project {
    /// A run in three shards, two of whose scenarios failed, and the features that it ran.
    fn new(settings: &str) -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        for shard in 1..=3 {
            project.copy(&format!("sharded-rerun/shards/{shard}.ndjson"), &format!("results/{shard}.ndjson"));
        }
        for name in ["catalog/search", "orders/checkout", "payments/refunds"] {
            project.copy(&format!("behave-shards/features/{name}.feature"), &format!("features/{name}.feature"));
        }
        if !settings.is_empty() {
            project.write("cukeproof.toml", settings);
        }
        project
    }

    fn copy(&self, case: &str, to: &str) {
        self.write(to, fs::read(fixture("cases/identity").join(case)).unwrap());
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, content)).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn run(&self, words: &str) -> Ran {
        run_in(self.0.path(), words)
    }
}

#[test]
fn a_newcomer_needs_two_commands_and_no_flag() {
    let project = Project::new("");
    project.write("package.json", r#"{"devDependencies": {"@cucumber/cucumber": "12"}}"#);
    assert!(project.run("init").out.contains("cucumber-js"));
    let settings = project.read("cukeproof.toml");
    assert!(
        settings.contains("results = [\"results\"]") && settings.contains("\nfeatures = \"features\""),
        "{settings}"
    );
    assert_eq!((project.run("init").code, project.read("cukeproof.toml")), (2, settings));

    assert_eq!(project.run("ci").code, 1);
    assert_eq!(project.read("cukeproof-report/@rerun.txt").lines().count(), 2);
    for (name, words) in [
        ("junit.xml", "junit"),
        ("summary.md", "summary -f md"),
        ("summary.json", "summary -f json"),
        ("ctrf.json", "ctrf"),
    ] {
        assert_eq!(project.read(&format!("cukeproof-report/{name}")), project.run(words).out, "{name}");
    }

    project.copy("sharded-rerun/rerun.ndjson", "reruns/1.ndjson");
    let ran = project.run("ci");
    assert_eq!((ran.code, &*ran.err, &*project.read("cukeproof-report/@rerun.txt")), (0, "", ""));
    assert!(project.read("cukeproof-report/site/index.html").contains("passed on a retry"));
    assert_eq!(project.run("history show -f json").json()["runs"].as_array().unwrap().len(), 1);
}

#[test]
fn its_own_outputs_among_the_results_are_not_read_again() {
    let project = Project::new("results = \".\"\nhistory = \"history.db\"\nshards = 3");
    let [first, second] = [(); 2].map(|()| project.run("ci"));
    assert_eq!((second.code, &*second.err, second.out), (1, "", first.out));
}

#[test]
fn an_output_that_fails_stops_no_other() {
    let project = Project::new("results = \"results\"\nout = \"out\"");
    project.write("out/junit.xml", "<testsuite name=\"the team's own\"/>");
    let ran = project.run("ci");
    assert!(ran.code == 2 && ran.err.contains("junit.xml") && ran.out.contains("Outcome: failed"), "{}", ran.err);
    assert!(project.read("out/junit.xml").contains("own") && project.read("out/ctrf.json").contains("CTRF"));
}

#[test]
fn an_earlier_green_result_does_not_outlive_a_run_that_left_none() {
    let project = Project::new("results = \"results\"\nreruns = \"reruns\"\nout = \"out\"");
    project.copy("sharded-rerun/rerun.ndjson", "reruns/1.ndjson");
    assert_eq!(project.run("ci").code, 0);
    fs::remove_dir_all(project.0.path().join("results")).unwrap();
    assert_eq!(project.run("ci").code, 2);
    for name in ["summary.md", "summary.json", "junit.xml", "ctrf.json", "site/index.html"] {
        assert!(project.read(&format!("out/{name}")).contains("the run was not read"), "{name}");
    }
}

#[test]
fn flags_win_and_a_path_or_verify_leaves_the_settings_out() {
    let project = Project::new("results = [\"results\"]\nshards = 4\ncaptures = [\"absent\"]\ntags = \"@nothing\"");
    let says_short = |words: &str| project.run(words).out.contains("4 shards were expected");
    let commands = [
        "summary",
        "summary --shards 3",
        "summary results",
        "summary results --config cukeproof.toml",
        "verify results",
    ];
    assert_eq!(commands.map(says_short), [true, false, false, true, false]);
    assert_eq!(project.run("summary -f json").json()["scenarios"]["failed"], 2, "the tags setting hides no result");
}

#[test]
fn an_unknown_key_is_named_with_its_line_however_the_file_was_saved() {
    let project = Project::new("");
    for saved in Saved::ALL {
        project.write("cukeproof.toml", saved.bytes("results = \"results\"\n"));
        assert_eq!(project.run("summary").code, 0, "{saved:?}");
    }
    project.write("cukeproof.toml", "results = \"results\"\n\nquarentine = \"a.txt\"\n");
    let ran = project.run("summary");
    assert!(
        ran.code == 2
            && ran.err.contains("cukeproof.toml:3: unknown key `quarentine`; the nearest known key is `quarantine`"),
        "{}",
        ran.err
    );
}

#[test]
fn a_failure_has_its_owner_links_and_comment_beside_it() {
    let project = Project::new(
        "results = \"results\"\nquarantine = \"known.txt\"\nrepository = \"git@github.com:acme/shop.git\"\ncommit = \"abc123\"\nout = \"out\"\n\
         [links]\n\"@smo*\" = \"https://tracker.example/{}\"\n\"@*\" = \"javascript:alert(1)\"",
    );
    project.write("known.txt", "features/catalog/search.feature :: Find a mug  # the index is slow\n");
    let summary = project.0.path().join("job.md");
    let ran = finish(
        command("ci", &[]).current_dir(&project.0).env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", summary),
    );
    assert!(ran.out.contains("\n::warning file=features/catalog/search.feature,line=5,"), "{}", ran.out);
    let source = "https://github.com/acme/shop/blob/abc123/features/catalog/search.feature#L5";
    for name in ["job.md", "out/summary.json", "out/site/index.html"] {
        let text = project.read(name);
        let has_all = ["team-catalog", source, "https://tracker.example/ke", "the index is slow"]
            .iter()
            .all(|it| text.contains(it));
        assert!(has_all && !text.contains("javascript:"), "{name}");
    }
    assert_eq!(project.run("summary --owner team-catalog -f json").json()["scenarios"]["total"], 3);

    project.write("results/1.ndjson", fs::read(fixture("runs/mixed.ndjson")).unwrap());
    project.write(".github/CODEOWNERS", "* @acme/all\n/features/basket.* @acme/basket\n");
    let groups = project.run("summary results/1.ndjson --by owner -f json").json()["groups"].clone();
    assert_eq!([&groups[0]["name"], &groups[1]["name"]], ["@acme/basket", "@acme/all"]);
}

#[test]
fn a_new_failure_comes_before_a_known_one() {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("history.db").display().to_string();
    (1..=9).for_each(|night| {
        drop(run_in("cases/history/outage", &format!("history add n{night:02}.ndjson --db {database}")))
    });
    for format in ["text", "md", "github"] {
        let out = run_in("cases/history/outage", &format!("summary n10.ndjson --history {database} -f {format}")).out;
        assert!(out.find(" new").unwrap() < out.find("known since").unwrap(), "{out}");
    }
}

#[test]
fn a_plan_deals_every_scenario_once_and_an_empty_shard_names_none() {
    let project = Project::new("results = \"results\"\nfeatures = \"features\"\nhistory = \"history.db\"");
    let all = project.run("scenarios -f rerun").out;
    for _ in ["without a history", "with one"] {
        let dealt: String = (1..=4).map(|index| project.run(&format!("plan --shards 4 --index {index}")).out).collect();
        assert_eq!((dealt.lines().count(), BTreeSet::from_iter(dealt.lines())), (11, all.lines().collect()));
        project.run("history add");
    }
    let empty = project.run("plan --shards 20 --index 20");
    assert!(empty.out.lines().count() == 1 && !all.contains(&empty.out) && empty.err.contains("no scenario"));
    assert_eq!(project.run("plan --shards 2 --index 3").code, 2);
}
