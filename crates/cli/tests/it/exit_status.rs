use std::fs;

use crate::support::{command, finish, run};

#[test]
fn each_command_exits_as_documented() {
    let statuses = [
        ("verify reports/sound.json", 0),
        ("verify reports/known-deviation.json", 0),
        ("verify reports/failing.json", 1),
        ("verify reports/sound.json --deny warnings", 1),
        ("verify reports/sound.json --suite suite --deny warnings --allow skip-without-reason", 0),
        ("verify reports/doctored.json --allow missing-scenario", 3),
        ("verify reports", 3),
        ("verify runs/filtered.ndjson", 1),
        ("verify runs/filtered.ndjson --tags @smoke", 0),
        ("verify runs/mixed.ndjson", 1),
        ("summary runs/mixed.ndjson", 0),
        ("summary runs/mixed.ndjson --check", 1),
        ("summary runs/filtered.ndjson --check", 1),
        ("summary runs/filtered.ndjson --check --tags @smoke", 0),
        ("summary runs/filtered.ndjson --check --allow-partial", 0),
        ("summary reports/doctored.json --check --allow-partial", 1),
        ("summary runs/filtered.ndjson --check --tags @nothing", 1),
        ("summary runs/filtered.ndjson --check --all-ran", 1),
        ("summary reports/sound.json --check --all-ran", 0),
        ("summary runs/shard-2.ndjson runs/shard-1.ndjson --check", 1),
        ("scenarios runs/mixed.ndjson", 0),
        ("junit runs/mixed.ndjson", 0),
        ("explain digest-mismatch", 0),
    ];
    for (words, status) in statuses {
        assert_eq!(run(words, &[]).code, status, "{words}");
    }
}

#[test]
fn a_job_that_cannot_be_done_exits_2_and_says_why() {
    let causes = [
        ("verify absent.json", "absent.json"),
        ("verify reports/sound.json --suite recipe", "*.feature"),
        ("verify reports --results runs/mixed.ndjson", "one envelope"),
        ("verify reports --allow nonsense", "cukeproof explain"),
        ("summary suite", "no envelope"),
        ("summary runs/mixed.ndjson --tags (@a", "--tags"),
        ("scenarios runs/mixed.ndjson --status green", "--status"),
        ("junit runs/mixed.ndjson -o reports/sound.json/out.xml", "sound.json"),
        ("compile absent.feature", "absent.feature"),
        ("merge runs/shard-1.ndjson absent.ndjson", "absent.ndjson"),
    ];
    for (words, cause) in causes {
        let ran = run(words, &[]);
        assert_eq!((ran.code, ran.out.as_str()), (2, ""), "{words}");
        assert!(ran.err.contains(cause), "{words}: {}", ran.err);
    }
}

#[test]
fn an_output_file_gets_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("build/results/junit.xml");
    assert_eq!(run("junit runs/mixed.ndjson -o", &[&output]).code, 0);
    assert_eq!(fs::read_to_string(output).unwrap(), run("junit runs/mixed.ndjson", &[]).out);
}

#[test]
fn a_closed_pipe_changes_no_status() {
    for (words, status) in [("scenarios runs/mixed.ndjson", 0), ("verify reports/failing.json", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = finish(command(words, &[]).stdout(writer));
        assert_eq!((ran.code, ran.err.as_str()), (status, ""), "{words}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_exits_2() {
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let ran = finish(command("verify reports/sound.json", &[]).stdout(full));
    assert!(ran.code == 2 && ran.err.contains("No space left"), "{}", ran.err);
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_midway_leaves_the_earlier_output_whole() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("run.ndjson");
    fs::write(&output, "earlier").unwrap();
    let merge = command("merge runs/mixed.ndjson -o", &[&output]);
    let mut limited = std::process::Command::new("sh");
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 4; exec \"$@\"", "sh"])
        .arg(merge.get_program())
        .args(merge.get_args());
    let ran = finish(limited.current_dir(merge.get_current_dir().unwrap()));
    assert!(ran.code == 2 && ran.err.contains("run.ndjson"), "{}", ran.err);
    assert_eq!(fs::read_to_string(&output).unwrap(), "earlier");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
