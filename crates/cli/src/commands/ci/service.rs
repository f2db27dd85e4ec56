//! What the CI service that runs us says of the build, and what it is told in return.

use std::env;
use std::fs::OpenOptions;

use anyhow::anyhow;
use cukeproof_load::LoadedRun;
use cukeproof_render::{github, markdown};
use cukeproof_rollup::Build;

use crate::output::Destination;

/// From the variables of GitHub Actions, GitLab, Azure Pipelines, Bitbucket, CircleCI and Jenkins. Cucumber JSON has no
/// place for any of it.
pub fn build() -> Build {
    let first = |names: &[&str]| names.iter().find_map(|name| variable(name));
    let joined = |parts: &[(&str, &str)]| {
        parts.iter().map(|(before, name)| Some(format!("{before}{}", variable(name)?))).collect::<Option<String>>()
    };
    let on_github = [("", "GITHUB_SERVER_URL"), ("/", "GITHUB_REPOSITORY"), ("/actions/runs/", "GITHUB_RUN_ID")];
    let mut build = Build::default();
    build.commit =
        first(&["GITHUB_SHA", "CI_COMMIT_SHA", "BUILD_SOURCEVERSION", "BITBUCKET_COMMIT", "CIRCLE_SHA1", "GIT_COMMIT"]);
    build.branch = first(&[
        "GITHUB_HEAD_REF",
        "GITHUB_REF_NAME",
        "CI_COMMIT_REF_NAME",
        "BUILD_SOURCEBRANCHNAME",
        "BITBUCKET_BRANCH",
        "CIRCLE_BRANCH",
        "BRANCH_NAME",
    ]);
    build.build_url = joined(&on_github).or_else(|| first(&["CI_PIPELINE_URL", "CIRCLE_BUILD_URL", "BUILD_URL"]));
    build.repository = joined(&on_github[..2]).or_else(|| {
        first(&[
            "CI_PROJECT_URL",
            "BUILD_REPOSITORY_URI",
            "BITBUCKET_GIT_HTTP_ORIGIN",
            "CIRCLE_REPOSITORY_URL",
            "GIT_URL",
        ])
    });
    build
}

/// On GitHub, writes annotations and adds to the job summary.
pub fn report(loaded: &LoadedRun) -> Vec<anyhow::Result<()>> {
    if variable("GITHUB_ACTIONS").as_deref() != Some("true") {
        return Vec::new();
    }
    let add_summary = |path: String| {
        let file = OpenOptions::new().append(true).create(true).open(&path);
        file.and_then(|file| markdown::write_run(loaded, None, file))
            .map_err(|error| anyhow!("cannot write {path}: {error}"))
    };
    let annotated = Destination::Stdout.write(|output| github::write_run(loaded, output));
    [annotated].into_iter().chain(variable("GITHUB_STEP_SUMMARY").map(add_summary)).collect()
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}
