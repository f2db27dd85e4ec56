//! A world that cucumber-rs really runs, and the ways to look at what came of it.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};
use std::task::Poll;

use cucumber::writer::{self, Coloring, Ext as _};
use cucumber::{Cucumber, World, given, parser, runner, then, when};
use cukeproof_cucumber_rs::Messages;
use futures::FutureExt;

#[derive(Debug, Default, World)]
pub struct Shop {
    apples: usize,
}

thread_local! {
    static TILL_HAS_FAILED: Cell<bool> = const { Cell::new(false) };
}

#[given("a basket")]
#[given("ein Korb")]
async fn basket(_: &mut Shop) {}

/// The more apples, the longer it takes, so scenarios overlap and finish out of order.
#[when(expr = "{int} apples are added")]
async fn add(shop: &mut Shop, count: usize) {
    let mut turns = count;
    futures::future::poll_fn(|context| {
        context.waker().wake_by_ref();
        turns = turns.saturating_sub(1);
        if turns == 0 { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
    shop.apples += count;
    tracing::info!("added {count}");
}

#[then(expr = "the basket holds {int}")]
#[then(expr = "sind es {int}")]
fn holds(shop: &mut Shop, count: usize) {
    assert!(shop.apples == count, "it holds {}", shop.apples);
}

#[when("two functions match")]
#[when(regex = "^two functions .*$")]
fn ambiguous(_: &mut Shop) {}

#[when("the payload is not text")]
fn odd_panic(_: &mut Shop) {
    std::panic::panic_any(7);
}

#[when("the till fails once")]
fn flaky(_: &mut Shop) {
    assert!(TILL_HAS_FAILED.replace(true), "the till is jammed");
}

/// What the terminal was sent.
#[derive(Clone, Debug, Default)]
pub struct Screen(Rc<RefCell<Vec<u8>>>);

impl Screen {
    pub fn text(&self) -> String {
        String::from_utf8(self.0.borrow().clone()).unwrap()
    }

    pub fn writer(&self) -> Terminal {
        writer::Basic::new(self.clone(), Coloring::Never, 0).summarized()
    }
}

impl Write for Screen {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub type Terminal = writer::Summarize<writer::Normalize<Shop, writer::Basic<Screen>>>;
pub type Recorded<'a> = Cucumber<Shop, parser::Basic, &'a Path, runner::Basic<Shop>, Messages<Terminal>>;

/// A folder for a stream, and for any features that a test writes.
pub struct Bench {
    pub folder: tempfile::TempDir,
    pub screen: Screen,
}

impl Bench {
    pub fn new() -> Self {
        Bench { folder: tempfile::tempdir().unwrap(), screen: Screen::default() }
    }

    pub fn stream(&self) -> PathBuf {
        self.folder.path().join("made/on/demand.ndjson")
    }

    pub fn feature(&self, name: &str, text: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        path
    }

    pub fn cucumber<'a>(&self) -> Recorded<'a> {
        let messages = Messages::create_beside(self.stream(), self.screen.writer()).unwrap();
        Shop::cucumber().with_writer(messages).with_default_cli()
    }

    /// Runs with hooks that fail where a scenario's tags tell them to.
    pub fn run_with_hooks(&self, features: &Path) -> Messages<Terminal> {
        let fail_on = |tag: &'static str, scenario: &cucumber::gherkin::Scenario| {
            let fails = scenario.tags.iter().any(|it| it == tag);
            async move { assert!(!fails, "{tag}") }.boxed_local()
        };
        let cucumber = self.cucumber().before(move |_, _, scenario, _| fail_on("failing-before", scenario));
        run(cucumber.after(move |_, _, scenario, _, _| fail_on("failing-after", scenario)).run(features))
    }
}

/// One at a time, since cucumber swaps the process's panic hook for the length of a run.
pub fn run<T>(cucumber: impl Future<Output = T>) -> T {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    TILL_HAS_FAILED.set(false);
    futures::executor::block_on(cucumber)
}
