//! The commands that a Compose backend gives, to a stand-in for `docker` that logs them.
//!
//! A test cannot change its own `PATH`, so each runs itself again as the adopter, with the stand-in on it.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use cukeproof_tck::open_feature::provider::NoOpProvider;
use cukeproof_tck::{ComposeBackend, Limit, Tck};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::server::Server;

/// `UP`, `PORT` and so on are shell commands that stand for those of Compose. Its answers are those of a real engine.
/// With `REAL`, the real Compose resolves the files.
const DOCKER: &str = r#"#!/bin/sh
[ "$1" = compose ] && shift || case "$1" in
context) echo "${CONTEXT:-unix://$STAND_IN/engine.sock}"; exit ;;
network) echo "::1 ::/64 127.0.0.1 127.0.0.0/8 "; exit ;;
esac
[ "$1" = version ] && { eval "${VERSION:-echo Docker Compose version v2.40.1}"; exit; }
case "$*" in *" config --format json") [ "$REAL" ] && exec "$REAL" "$@"; echo '{}'; exit ;; esac
project=$2 file=$4 isolation=$6
echo "$project $isolation" >> "$STAND_IN/projects"
[ -f "$isolation" ] || exit 9
shift 6
[ "$1" = ps ] || echo "$*" >> "$STAND_IN/commands"
state() { echo "{\"Service\":\"$1\",\"State\":\"$2\",\"ExitCode\":$3,\"Health\":\"\",\"Publishers\":null}"; }
case "$1" in
up) [ "$REAL" ] && "$REAL" -p "$project" -f "$file" -f "$isolation" config --format json > "$STAND_IN/resolved"
    eval "$UP" ;;
port) eval "${PORT:-echo 0.0.0.0:$CONTROL_PORT; echo [::]:1}" ;;
ps) state job exited 0; eval "${PS:-state backend running 0}" ;;
logs) echo "backend-1 | no licence" ;;
down) eval "$DOWN" ;;
esac
"#;

/// An `up` whose plugin hangs, and would go on to make containers if only `docker` itself were ended.
const HANGING_UP: &str = r#"(trap 'echo "up ended" >> "$STAND_IN/commands"; exit' TERM
    echo "up hangs" >> "$STAND_IN/commands"; sleep 30 & wait) & wait"#;

const UP: &str = "up --detach --build";
const DOWN: &str = "down --volumes --remove-orphans --rmi local";

/// As the adopter, runs one scenario and prints what came of it.
fn ran_as_adopter() -> bool {
    let Some(folder) = env::var_os("STAND_IN").map(PathBuf::from) else { return false };
    let backend = ComposeBackend::new(folder.join("my compose.yaml"), [8016]).service_port("proxy", 80);
    let tck = Tck::new("compose", backend, async |endpoint| {
        println!("host {}, same port {}", endpoint.host(), endpoint.port(8016)? == endpoint.service_port("proxy", 80)?);
        if env::var_os("HANG").is_some() {
            std::future::pending::<()>().await;
        }
        Ok(NoOpProvider::default())
    });
    let startup = Duration::from_secs(env::var("STARTUP").map_or(60, |seconds| seconds.parse().unwrap()));
    let feature = "Feature: F\n Scenario: S\n  Given a provider that has just been initialised";
    match tck.time_limit(Limit::Startup, startup).extension("f.feature", feature).only("extensions/").run() {
        Ok(assessment) => println!("{assessment}"),
        Err(error) => println!("{error}"),
    }
    true
}

struct StandIn {
    folder: TempDir,
    server: Server,
}

impl StandIn {
    fn new(health: fn(&str, usize) -> u16) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("my compose.yaml"), "").unwrap();
        fs::write(folder.path().join("docker"), DOCKER).unwrap();
        fs::set_permissions(folder.path().join("docker"), fs::Permissions::from_mode(0o755)).unwrap();
        Self { folder, server: Server::start(None, health) }
    }

    fn adopter(&self, variables: &[(&str, &str)]) -> Command {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["--nocapture", "--exact", "compose::the_stack_is_built_started_once_and_removed"]).env_clear();
        command
            .env("PATH", format!("{}:/usr/bin:/bin", self.folder.path().display()))
            .env("STAND_IN", self.folder.path());
        command.env("CONTROL_PORT", self.server.port.to_string()).envs(variables.iter().copied());
        command
    }

    fn run(&self, variables: &[(&str, &str)]) -> String {
        String::from_utf8(self.adopter(variables).output().unwrap().stdout).unwrap()
    }

    /// What was asked of Compose, which must all be of one project and file.
    fn commands(&self) -> Vec<String> {
        let lines = |name| Vec::from_iter(self.read(name).lines().map(str::to_owned));
        let projects = lines("projects");
        assert!(projects.iter().all(|it| it.starts_with("cukeproof-tck-") && *it == projects[0]), "{projects:?}");
        lines("commands")
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap_or_default()
    }

    fn wait_for(&self, command: &str) {
        let began = Instant::now();
        while !self.commands().iter().any(|it| it == command) {
            assert!(began.elapsed() < Duration::from_secs(60), "no {command} in {:?}", self.commands());
            thread::sleep(Duration::from_millis(20));
        }
    }
}

fn healthy() -> StandIn {
    StandIn::new(|_, _| 200)
}

#[test]
fn the_stack_is_built_started_once_and_removed() {
    if ran_as_adopter() {
        return;
    }
    let stand_in = healthy();
    let text = stand_in.run(&[]);
    assert!(text.contains("same port true") && text.contains("extensions: 1 passed"), "{text}");
    assert_eq!(stand_in.commands(), [UP, "port backend 8016", "port backend 8080", "port proxy 80", DOWN]);
    assert!(!fs::exists(stand_in.read("projects").lines().next().unwrap().split_once(' ').unwrap().1).unwrap());
    assert_eq!(*stand_in.server.requests.lock().unwrap(), ["/healthz", "/start?config=default", "/reset"]);
}

#[test]
fn a_start_that_times_out_is_ended_and_then_removed() {
    let stand_in = healthy();
    let text = stand_in.run(&[("UP", HANGING_UP), ("STARTUP", "2")]);
    assert!(text.contains("`docker compose up` did not finish within 2s"), "{text}");
    assert_eq!(stand_in.commands(), [UP, "up hangs", "logs --no-color --tail 20", "up ended", DOWN]);
}

#[test]
fn a_start_that_fails_says_why_and_is_removed() {
    let cases = [
        (healthy(), ("UP", "echo no such image >&2; exit 1"), "no such image"),
        (healthy(), ("PORT", "echo :0"), "the service backend does not publish port 8016"),
        (healthy(), ("PORT", "echo service is not running >&2; exit 1"), "is not running\nbackend-1 | no licence"),
        (StandIn::new(|_, _| 503), ("STARTUP", "3"), "backend-1 | no licence"),
    ];
    for (stand_in, variable, wording) in cases {
        let text = stand_in.run(&[variable]);
        assert!(text.contains("the backend could not be opened") && text.contains(wording), "{text}");
        assert_eq!(stand_in.commands().last().unwrap(), DOWN);
    }
}

#[test]
fn a_stack_that_cannot_be_removed_fails_the_run() {
    let text = healthy().run(&[("DOWN", "echo volume is in use >&2; exit 1")]);
    assert!(text.contains("could not be closed: `docker compose down` failed"), "{text}");
}

#[test]
fn an_interrupted_test_leaves_no_stack() {
    let moments = [(("UP", HANGING_UP), "up hangs", "up ended"), (("HANG", "1"), "port proxy 80", "port proxy 80")];
    for signal in ["INT", "KILL"] {
        for (variable, reached, before_down) in moments {
            let stand_in = healthy();
            let mut adopter = stand_in.adopter(&[variable]).process_group(0).stdout(Stdio::null()).spawn().unwrap();
            stand_in.wait_for(reached);
            // As a terminal does, to the whole group. A test that was started in the background ignores INT.
            let kill = format!("kill -s {signal} -- -{}", adopter.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
            adopter.kill().and_then(|()| adopter.wait()).unwrap();
            stand_in.wait_for(DOWN);
            assert!(stand_in.commands().ends_with(&[before_down, DOWN].map(String::from)), "{:?}", stand_in.commands());
        }
    }
}

#[test]
fn ports_are_looked_for_on_the_engine_s_host() {
    let passes_tls_on = ("UP", r#"test "$DOCKER_TLS_VERIFY $DOCKER_CERT_PATH" = "1 certs""#);
    let cases: [(&[_], _); 6] = [
        (&[], "localhost"),
        (&[("PORT", "echo 127.0.0.1:$CONTROL_PORT")], "127.0.0.1"),
        (&[("CONTEXT", "ssh://me@localhost")], "localhost"),
        (&[("CONTEXT", "tcp://localhost"), ("DOCKER_HOST", "tcp://127.0.0.1")], "localhost"),
        (&[("DOCKER_HOST", "tcp://localhost"), ("TESTCONTAINERS_HOST_OVERRIDE", "127.0.0.1")], "127.0.0.1"),
        (
            &[
                ("DOCKER_HOST", "tcp://localhost"),
                ("DOCKER_TLS_VERIFY", "1"),
                ("DOCKER_CERT_PATH", "certs"),
                passes_tls_on,
            ],
            "localhost",
        ),
    ];
    for (variables, host) in cases {
        let text = healthy().run(variables);
        assert!(text.contains(&format!("host {host},")), "{variables:?}: {text}");
    }
}

#[test]
fn what_is_missing_is_named() {
    let stand_in = healthy();
    let install = "install Docker with its Compose plugin, 2.24.4 or later";
    for version in ["echo docker: unknown command: docker compose >&2; exit 1", "echo Docker Compose version v2.9.0"] {
        assert!(stand_in.run(&[("VERSION", version)]).contains(install), "{version}");
    }
    assert_eq!(stand_in.read("commands"), "");
    fs::remove_file(stand_in.folder.path().join("docker")).unwrap();
    let only_the_folder = [("PATH", stand_in.folder.path().to_str().unwrap())];
    assert!(stand_in.run(&only_the_folder).contains(install));
    fs::remove_file(stand_in.folder.path().join("my compose.yaml")).unwrap();
    assert!(stand_in.run(&only_the_folder).contains("there is no Compose file at"));
}

#[test]
fn a_service_that_exits_is_named_without_waiting_for_the_limit() {
    let cases = [
        ("state backend exited 3", "backend exited with status 3"),
        ("state backend exited 0", "backend exited with status 0"),
        ("state backend running 0; state database exited 1", "database exited with status 1"),
    ];
    for (states, wording) in cases {
        let stand_in = StandIn::new(|_, _| 503);
        let text = stand_in.run(&[("PS", states)]);
        assert!(text.contains(&format!("opened: the service {wording}\nbackend-1 | no licence")), "{text}");
        assert!(!text.contains("was not ready within") && !text.contains("job"), "{text}");
        assert_eq!(stand_in.commands().last().unwrap(), DOWN);
    }
}

#[test]
fn a_service_that_dies_in_the_run_shows_its_state_and_log() {
    let dies = r#"if [ -f "$STAND_IN/seen" ]; then state backend exited 137; else touch "$STAND_IN/seen"; fi"#;
    // Before a call to it, and after the last.
    for stand_in in [StandIn::new(|target, _| if target == "/reset" { 502 } else { 200 }), healthy()] {
        let text = stand_in.run(&[("PS", dies)]);
        assert!(text.contains("the service backend exited with status 137") && text.contains("no licence"), "{text}");
    }
}

#[test]
#[ignore = "needs docker-compose: cargo xtask compose"]
fn real_compose_resolves_a_run_to_a_stack_of_its_own() {
    let stand_in = healthy();
    fs::write(stand_in.folder.path().join("my compose.yaml"), include_str!("development.compose.yaml")).unwrap();
    let mut programs =
        env::split_paths(&env::var_os("PATH").unwrap()).map(|it| it.join("docker-compose")).collect::<Vec<_>>();
    programs.retain(|program| program.is_file());
    let text = stand_in.run(&[("REAL", programs.first().expect("docker-compose is on PATH").to_str().unwrap())]);
    assert!(text.contains("extensions: 1 passed"), "{text}");

    let projects = stand_in.read("projects");
    let resolved = stand_in.read("resolved").replace(projects.split(' ').next().unwrap(), "RUN");
    let resolved: Value = serde_json::from_str(&resolved).unwrap();
    let port = |address, target, protocol| json!({"mode": "ingress", "host_ip": address, "target": target, "protocol": protocol});
    let expected = [
        ("/services/backend/image", Value::Null),
        ("/services/backend/build/tags", Value::Null),
        ("/services/backend/container_name", Value::Null),
        ("/services/backend/networks/default/aliases", json!(["flags", "flags-backend"])),
        ("/services/backend/networks/company", Value::Null),
        ("/services/backend/ports/0", port("127.0.0.1", 8080, "tcp")),
        ("/services/backend/ports/1", port("127.0.0.2", 8016, "tcp")),
        ("/services/backend/ports/2", port("127.0.0.1", 53, "udp")),
        ("/services/backend/ports/3", Value::Null),
        ("/services/job/image", json!("RUN-backend")),
        ("/services/job/pull_policy", json!("never")),
        ("/services/job/network_mode", json!("service:backend")),
        ("/services/job/volumes_from", json!(["backend:ro"])),
        ("/services/second-proxy/image", json!("RUN-proxy")),
        ("/services/database/image", json!("postgres")),
        ("/volumes/data", json!({"name": "RUN_data"})),
        ("/volumes/on-disk", json!({"name": "RUN_on-disk"})),
        ("/volumes/licences", json!({"name": "flags-licences", "external": true})),
        ("/networks/default/name", json!("RUN_default")),
        ("/networks/default/ipam/config", Value::Null),
        ("/networks/company/name", json!("company")),
    ];
    for (pointer, value) in expected {
        assert_eq!(resolved.pointer(pointer).unwrap_or(&Value::Null), &value, "{pointer} in {resolved:#}");
    }
}
