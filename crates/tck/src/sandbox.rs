//! Runs an adopter's code where a panic or a hang cannot take the suite with it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::mpsc;
use std::time::Duration;
use std::{io, thread};

use tokio::runtime::{Builder, Handle, Runtime};

use crate::BoxError;
use crate::error::describe;

pub(crate) type LocalFuture<'a, T> = Pin<Box<dyn Future<Output = Result<T, BoxError>> + 'a>>;

/// How a job failed, panicked or overran.
#[derive(Debug)]
pub(crate) struct Fault {
    /// `error`, `panic` or `timeout`.
    pub(crate) kind: &'static str,
    pub(crate) message: String,
}

type Job<S> = Box<dyn FnOnce(&mut S) + Send>;

/// A thread that owns a state `S` and runs jobs on it in turn, with a Tokio runtime of its own.
///
/// A job that overruns is cancelled at its next `await`. One that blocks cannot be stopped, so its thread is left
/// behind. Dropping the sandbox ends every task that the jobs spawned.
pub(crate) struct Sandbox<S> {
    jobs: mpsc::Sender<Job<S>>,
    handle: Handle,
    runtime: Option<Runtime>,
}

impl<S: Send + 'static> Sandbox<S> {
    pub(crate) fn new(mut state: S) -> io::Result<Self> {
        let (jobs, queue) = mpsc::channel::<Job<S>>();
        thread::Builder::new().name("cukeproof-tck".into()).spawn(move || {
            for job in queue {
                job(&mut state);
            }
        })?;
        let runtime = Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        Ok(Self { jobs, handle: runtime.handle().clone(), runtime: Some(runtime) })
    }

    /// Runs asynchronous code.
    pub(crate) fn run<T: Send + 'static>(
        &self,
        limit: Duration,
        job: impl for<'a> FnOnce(&'a mut S) -> LocalFuture<'a, T> + Send + 'static,
    ) -> Result<T, Fault> {
        let handle = self.handle.clone();
        self.submit(limit, move |state| {
            let timely = handle.block_on(async { tokio::time::timeout(limit, job(state)).await });
            timely.map_err(|_| overran(limit))?.map_err(failed)
        })
    }

    /// Runs blocking code, outside the runtime.
    pub(crate) fn call<T: Send + 'static>(
        &self,
        limit: Duration,
        job: impl FnOnce(&mut S) -> Result<T, BoxError> + Send + 'static,
    ) -> Result<T, Fault> {
        self.submit(limit, |state| job(state).map_err(failed))
    }

    fn submit<T: Send + 'static>(
        &self,
        limit: Duration,
        job: impl FnOnce(&mut S) -> Result<T, Fault> + Send + 'static,
    ) -> Result<T, Fault> {
        let (reply, answer) = mpsc::channel();
        let job = move |state: &mut S| {
            let outcome = catch_unwind(AssertUnwindSafe(|| job(state)));
            // Nobody listens to a job that overran.
            reply.send(outcome.unwrap_or_else(|payload| Err(panicked(&*payload)))).ok();
        };
        self.jobs.send(Box::new(job)).map_err(|_| failed("the scenario's thread has ended".into()))?;
        answer.recv_timeout(limit).unwrap_or_else(|_| Err(overran(limit)))
    }
}

impl<S> Drop for Sandbox<S> {
    fn drop(&mut self) {
        // Dropping a runtime would wait for any task that blocks.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

fn failed(error: BoxError) -> Fault {
    Fault { kind: "error", message: describe(&*error) }
}

fn overran(limit: Duration) -> Fault {
    Fault { kind: "timeout", message: format!("did not finish within {limit:?}") }
}

fn panicked(payload: &(dyn Any + Send)) -> Fault {
    let text = payload.downcast_ref::<&str>().copied().or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    Fault { kind: "panic", message: format!("panicked: {}", text.unwrap_or("(no message)")) }
}
