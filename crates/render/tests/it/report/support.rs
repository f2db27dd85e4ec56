use std::fs;
use std::path::{Path, PathBuf};

use cukeproof_gherkin_join::{IdGenerator, compile_feature};
use cukeproof_messages::{Product, Recorder, Slot, StepOutcome};
pub use cukeproof_render::load::Loader;
use cukeproof_render::report::{Reporter, Written};
use cukeproof_rollup::Input;
use cukeproof_test_support::{Stream, fixture};
use scraper::{ElementRef, Html, Selector};
use tempfile::TempDir;

/// A report in `site/` of a folder that also holds its inputs.
pub struct Site {
    pub folder: TempDir,
    pub written: Written,
}

impl Site {
    pub fn of(stream: &Stream) -> Site {
        Site::with(Reporter::new(), stream)
    }

    pub fn with(reporter: Reporter, stream: &Stream) -> Site {
        Site::within(TempDir::new().unwrap(), reporter, stream)
    }

    pub fn within(folder: TempDir, reporter: Reporter, stream: &Stream) -> Site {
        let path = folder.path().join("run.ndjson");
        fs::write(&path, stream.text()).unwrap();
        let written = reporter.write(&[Input::stream(path)], folder.path().join("site")).unwrap();
        Site { folder, written }
    }

    pub fn open(reporter: Reporter, paths: &[&Path]) -> Site {
        let folder = TempDir::new().unwrap();
        let written = reporter.write(&Input::find(paths).unwrap(), folder.path().join("site")).unwrap();
        Site { folder, written }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("site").join(name)
    }

    pub fn source(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn page(&self, name: &str) -> Html {
        Html::parse_document(&self.source(name))
    }

    pub fn results(&self) -> Html {
        self.page("index.html")
    }

    pub fn specifications(&self) -> Html {
        self.page("specifications.html")
    }

    /// The names in one of its folders, in order.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

/// Looks into a page, or a part of one.
pub trait Query<'a>: Copy {
    fn element(self) -> ElementRef<'a>;

    fn all(self, selector: &str) -> Vec<ElementRef<'a>> {
        self.element().select(&Selector::parse(selector).unwrap()).collect()
    }

    fn words(self) -> String {
        self.element().text().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn texts(self, selector: &str) -> Vec<String> {
        self.all(selector).into_iter().map(Query::words).collect()
    }

    fn attributes(self, selector: &str, name: &str) -> Vec<&'a str> {
        self.all(selector).into_iter().filter_map(|element| element.attr(name)).collect()
    }

    /// The first scenario or row that says `text`.
    fn case(self, text: &str) -> ElementRef<'a> {
        let found = self.all(".case").into_iter().find(|case| case.words().contains(text));
        found.unwrap_or_else(|| panic!("no scenario says {text}"))
    }

    /// The text of each step.
    fn steps(self) -> Vec<String> {
        self.texts(".steps > li > [dir]")
    }
}

impl<'a> Query<'a> for ElementRef<'a> {
    fn element(self) -> ElementRef<'a> {
        self
    }
}

impl<'a> Query<'a> for &'a Html {
    fn element(self) -> ElementRef<'a> {
        self.root_element()
    }
}

/// A run of these features. A step passes, unless it says `fails with MESSAGE` or `skips because REASON`.
pub fn run_of(features: &[&str]) -> Stream {
    let mut ids = IdGenerator::new();
    let mut recorder = Recorder::new(Vec::new(), Product::new("test".into())).unwrap();
    let mut pickles = Vec::new();
    for (number, text) in features.iter().enumerate() {
        let compiled = compile_feature(&format!("features/{number}.feature"), text, &mut ids).unwrap();
        pickles.extend(compiled.pickles.clone());
        compiled.into_messages().for_each(|message| recorder.declare(message).unwrap());
    }
    for pickle in &pickles {
        let mut case = recorder.plan(pickle, &[], &[]).unwrap();
        let mut attempt = recorder.start_attempt(&mut case).unwrap();
        for (place, step) in pickle.steps.iter().enumerate() {
            let failed = step.text.strip_prefix("it fails with ").map(|it| StepOutcome::failed("Error", it));
            let skipped = step.text.strip_prefix("it skips because ").map(StepOutcome::skipped);
            let outcome = failed.or(skipped).unwrap_or_else(StepOutcome::passed);
            recorder.finish_step(&mut attempt, Slot::Step(place), outcome).unwrap();
        }
        recorder.finish_attempt(attempt, false).unwrap();
    }
    Stream::parse(recorder.finish().unwrap())
}

pub fn one_scenario() -> Stream {
    run_of(&["Feature: Lamps\n Scenario: Lit\n  Given a lamp\n"])
}

/// A file of the run that playwright-bdd recorded.
pub fn recorded(name: &str) -> PathBuf {
    fixture(&format!("traffic/run/{name}.ndjson"))
}

/// That run's report, with its traffic and log.
pub fn toolshed(reporter: Reporter) -> Site {
    Site::open(reporter.captures([recorded("traffic")]).tests([recorded("tests")]), &[&recorded("messages")])
}
