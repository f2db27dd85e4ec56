//! What is known of the suites and runners that write streams.

use std::fmt;

/// What a language runs on. Java and Kotlin share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Platform {
    DotNet,
    Go,
    JavaScript,
    Jvm,
    Php,
    Python,
    Ruby,
    Rust,
    Swift,
}

/// A suite or runner, as `tck.implementation` or a stream's `meta` names it.
#[derive(Debug)]
pub(crate) struct Producer {
    name: &'static str,
    pub platform: Platform,
    pub detail: Detail,
}

/// What a producer gives results for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    EachStep,
    /// It writes nothing for a step that is undefined or skips, or for those after one that did not pass.
    StepsThatRan,
    EachScenario,
}

const PRODUCERS: &[Producer] = &[
    Producer { name: "go-sdk-contrib", platform: Platform::Go, detail: Detail::EachStep },
    Producer { name: "java-sdk-contrib", platform: Platform::Jvm, detail: Detail::EachStep },
    Producer { name: "python-sdk-contrib", platform: Platform::Python, detail: Detail::EachStep },
    Producer { name: "js-sdk-contrib", platform: Platform::JavaScript, detail: Detail::EachScenario },
    Producer { name: "@openfeature/tck", platform: Platform::JavaScript, detail: Detail::EachScenario },
    Producer { name: "cukeproof-tck", platform: Platform::Rust, detail: Detail::EachStep },
    Producer { name: "cucumber-rs", platform: Platform::Rust, detail: Detail::EachStep },
    Producer { name: "cucumber-js", platform: Platform::JavaScript, detail: Detail::EachStep },
    Producer { name: "cucumber-jvm", platform: Platform::Jvm, detail: Detail::EachStep },
    Producer { name: "cucumber-ruby", platform: Platform::Ruby, detail: Detail::EachStep },
    Producer { name: "cypress-cucumber-preprocessor", platform: Platform::JavaScript, detail: Detail::EachStep },
    Producer { name: "godog", platform: Platform::Go, detail: Detail::EachStep },
    Producer { name: "playwright-bdd", platform: Platform::JavaScript, detail: Detail::EachStep },
    Producer { name: "pytest-bdd-ng", platform: Platform::Python, detail: Detail::StepsThatRan },
    Producer { name: "reqnroll", platform: Platform::DotNet, detail: Detail::EachStep },
];

impl Producer {
    /// Whether it reaches providers through adapters, so that its own language says nothing of theirs.
    pub fn tests_any_language(&self) -> bool {
        self.name == "cukeproof-tck"
    }

    /// The one with this name, or whose name is a part of this path, as in `go-sdk-contrib/tools/tck`.
    pub fn named(name: &str) -> Option<&'static Producer> {
        let name = name.trim();
        PRODUCERS.iter().find(|it| name.split('/').chain([name]).any(|part| part.eq_ignore_ascii_case(it.name)))
    }
}

impl Platform {
    /// That of a `provider.language`, or of a runtime as `meta` names it.
    pub fn named(name: &str) -> Option<Platform> {
        let name = name.trim().to_ascii_lowercase();
        Some(match name.as_str() {
            "dotnet" | ".net" => Platform::DotNet,
            "go" => Platform::Go,
            "javascript" | "node.js" | "node" | "deno" | "bun" => Platform::JavaScript,
            "java" | "kotlin" | "jvm" => Platform::Jvm,
            "php" => Platform::Php,
            "python" | "cpython" | "pypy" => Platform::Python,
            "ruby" | "jruby" => Platform::Ruby,
            "rust" => Platform::Rust,
            "swift" => Platform::Swift,
            _ if name.starts_with("openjdk") || name.starts_with("java ") => Platform::Jvm,
            _ => return None,
        })
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Platform::DotNet => f.write_str(".NET"),
            Platform::Jvm => f.write_str("the JVM"),
            Platform::Php => f.write_str("PHP"),
            _ => fmt::Debug::fmt(self, f),
        }
    }
}
