//! A chromedriver process of our own, and WebDriver calls to it over loopback.

use std::env;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

const FLAGS: [&str; 8] = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
];

#[derive(Debug)]
pub(crate) struct Driver {
    process: Child,
    agent: ureq::Agent,
    session_url: String,
    profile: TempDir,
}

impl Driver {
    pub fn start() -> Driver {
        let chromium = on_path(&["chromium", "chromium-browser", "google-chrome"]);
        let process = Command::new(on_path(&["chromedriver"])).arg("--port=0").stdout(Stdio::piped()).spawn();
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(120)));
        let mut driver = Driver {
            process: process.expect("chromedriver starts"),
            agent: config.build().into(),
            session_url: String::new(),
            profile: tempfile::tempdir().expect("a folder for the profile"),
        };
        driver.session_url = format!("http://127.0.0.1:{}/session", driver.port());

        let mut flags = FLAGS.map(String::from).to_vec();
        flags.push(format!("--user-data-dir={}", driver.profile.path().display()));
        if driver.is_root() {
            flags.push("--no-sandbox".into());
        }
        let capabilities = json!({
            "goog:chromeOptions": {"binary": chromium, "args": flags, "prefs": {"download_restrictions": 3}},
            "goog:loggingPrefs": {"browser": "ALL", "performance": "ALL"},
        });
        let session = driver.post("", json!({"capabilities": {"alwaysMatch": capabilities}}));
        driver.session_url += &format!("/{}", session["sessionId"].as_str().expect("a session id"));
        driver
    }

    pub fn post(&self, path: &str, body: Value) -> Value {
        let request = self.agent.post(format!("{}{path}", self.session_url)).content_type("application/json");
        let mut response = request.send(body.to_string()).expect("chromedriver answers");
        let mut answer: Value = serde_json::from_reader(BufReader::new(response.body_mut().as_reader())).expect("JSON");
        assert!(response.status().is_success(), "{path} {body}: {}", answer["value"]["message"]);
        answer["value"].take()
    }

    fn port(&mut self) -> u16 {
        let mut output = BufReader::new(self.process.stdout.take().expect("its output is piped"));
        let announced = |line: String| line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok();
        let port =
            (&mut output).lines().map_while(Result::ok).find_map(announced).expect("chromedriver names its port");
        // It must be able to go on writing.
        std::thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        port
    }

    /// Chromium will not start as root with its sandbox on.
    fn is_root(&self) -> bool {
        #[cfg(unix)]
        return self.profile.path().metadata().is_ok_and(|made| std::os::unix::fs::MetadataExt::uid(&made) == 0);
        #[cfg(not(unix))]
        false
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        // Ending the session closes the browser. A test that is already failing must not panic again.
        self.agent.delete(&self.session_url).call().ok();
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

fn on_path(names: &[&str]) -> PathBuf {
    let folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let in_folders = |name| folders.iter().map(move |folder| folder.join(format!("{name}{}", env::consts::EXE_SUFFIX)));
    let found = names.iter().flat_map(in_folders).find(|path| path.is_file());
    found.unwrap_or_else(|| panic!("{} is not on PATH", names[0]))
}
