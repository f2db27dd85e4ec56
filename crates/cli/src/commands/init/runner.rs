//! Tells a project's Cucumber runner from its files.

use std::path::Path;

use crate::args::read_text;

pub struct Runner {
    pub name: &'static str,
    /// What a file of the project holds if it uses this runner.
    mark: &'static str,
    /// How to make it write results. `{}` stands for their folder.
    pub advice: &'static str,
}

/// The files that name a project's dependencies, or set up its runner.
const PROJECT_FILES: [&str; 22] = [
    "package.json",
    "cucumber.js",
    "cucumber.cjs",
    "cucumber.mjs",
    "cucumber.json",
    "cucumber.yaml",
    "cucumber.yml",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "src/test/resources/junit-platform.properties",
    "src/test/resources/cucumber.properties",
    "pyproject.toml",
    "requirements.txt",
    "requirements-dev.txt",
    "Pipfile",
    "setup.cfg",
    "behave.ini",
    "go.mod",
    "Gemfile",
    "Cargo.toml",
    "reqnroll.json",
];

/// A runner that is built on another comes before it.
const RUNNERS: [Runner; 12] = [
    Runner {
        name: "playwright-bdd",
        mark: "playwright-bdd",
        advice: "add cucumberReporter('message', { outputFile: '{}/run.ndjson' }) to `reporter` in playwright.config",
    },
    Runner {
        name: "Cypress",
        mark: "cypress-cucumber-preprocessor",
        advice: r#"set "messages": { "enabled": true, "output": "{}/run.ndjson" } in the preprocessor's configuration"#,
    },
    Runner {
        name: "WebdriverIO",
        mark: "@wdio/cucumber-framework",
        advice: "add ['cucumberjs-json', { jsonFolder: '{}' }] to `reporters`",
    },
    Runner { name: "cucumber-js", mark: "@cucumber/cucumber", advice: "run it with --format message:{}/run.ndjson" },
    Runner {
        name: "Karate",
        mark: "karate",
        advice: "call outputCucumberJson(true) and reportDir(\"{}\") on its Runner",
    },
    Runner {
        name: "Cucumber-JVM",
        mark: "io.cucumber",
        advice: "set cucumber.plugin=message:{}/run.ndjson in junit-platform.properties or cucumber.properties; \
                 from version 8, also depend on jackson-databind and jackson-datatype-jdk8",
    },
    Runner { name: "pytest-bdd", mark: "pytest-bdd", advice: "run it with --cucumber-json {}/run.json" },
    Runner { name: "behave", mark: "behave", advice: "run it with -f json -o {}/run.json" },
    Runner { name: "godog", mark: "cucumber/godog", advice: "run it with --format cucumber:{}/run.json" },
    Runner {
        name: "Reqnroll",
        mark: "reqnroll",
        advice: r#"set "formatters": { "message": { "outputFilePath": "{}/run.ndjson" } } in reqnroll.json"#,
    },
    Runner {
        name: "Cucumber-Ruby",
        mark: "Gemfile cucumber",
        advice: "run it with --format message --out {}/run.ndjson",
    },
    Runner {
        name: "cucumber-rs",
        mark: "Cargo.toml cucumber",
        advice: "have the writer of the cukeproof-cucumber-rs crate write {}/run.ndjson",
    },
];

/// The project's files, each with its name in front.
pub struct ProjectFiles(Vec<String>);

impl ProjectFiles {
    pub fn read() -> Self {
        ProjectFiles(
            PROJECT_FILES
                .iter()
                .filter_map(|name| Some(format!("{name}\n{}", read_text(Path::new(name)).ok()?)))
                .collect(),
        )
    }

    pub fn runner(&self) -> Option<&'static Runner> {
        RUNNERS.iter().find(|runner| self.0.iter().any(|file| runner.mark.split(' ').all(|word| file.contains(word))))
    }

    /// The stream that the runner is already set to write.
    pub fn message_path(&self) -> Option<&str> {
        let after = self.0.iter().filter_map(|file| file.split_once("message:")).map(|(_, rest)| rest);
        after
            .filter_map(|rest| rest.split(|it: char| it.is_whitespace() || "\"',`<".contains(it)).next())
            .find(|path| path.ends_with("json"))
    }
}
