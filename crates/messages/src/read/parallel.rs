//! Parses chunks on several threads and delivers them in order.
//!
//! Each thread reads a chunk, parses it, waits for the baton from the thread that took the chunk
//! before, delivers, and passes the baton on. A chunk thus stays in one core's cache throughout.

use std::io::Read;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

use super::chunk::Chunker;
use super::decode::Options;
use super::log::LogBuilder;
use super::parse::Batch;
use super::reader::{Entry, ReadError};

/// Reading and delivering are serial, so more threads than this would only wait.
const MOST_THREADS: usize = 6;

struct Baton<'a> {
    log: &'a mut LogBuilder,
    visit: &'a mut (dyn FnMut(Entry) + Send),
    outcome: &'a mut Result<(), ReadError>,
}

struct Queue<'a, R> {
    chunker: Chunker<R>,
    /// Where the baton arrives once the latest chunk is delivered.
    next_turn: Receiver<Baton<'a>>,
}

pub(super) fn read<R: Read + Send>(
    chunker: Chunker<R>,
    options: Options,
    threads: NonZeroUsize,
    log: &mut LogBuilder,
    visit: &mut (dyn FnMut(Entry) + Send),
) -> Result<(), ReadError> {
    let mut outcome = Ok(());
    let (first, next_turn) = sync_channel(1);
    let _ = first.send(Baton { log, visit, outcome: &mut outcome });
    let queue = Mutex::new(Queue { chunker, next_turn });
    thread::scope(|scope| {
        for _ in 1..threads.get().min(MOST_THREADS) {
            // A thread that cannot start only leaves more for the others.
            let _ = thread::Builder::new().spawn_scoped(scope, || work(&queue, options));
        }
        work(&queue, options);
    });
    drop((first, queue));
    outcome
}

/// Returns at the end of the input, or when the baton is lost to an error or another thread's panic.
fn work<R: Read>(queue: &Mutex<Queue<'_, R>>, options: Options) -> Option<()> {
    let mut buffer = Vec::new();
    let mut batch = Batch::default();
    loop {
        let (pass_on, next_turn) = sync_channel(1);
        let (chunk, turn) = {
            let mut queue = queue.lock().ok()?;
            (queue.chunker.next(&mut buffer)?, std::mem::replace(&mut queue.next_turn, next_turn))
        };
        let parsed = chunk.and_then(|chunk| batch.parse(chunk, options));
        let baton = turn.recv().ok()?;
        match parsed {
            Ok(()) => {
                baton.log.absorb(&mut batch);
                batch.entries.drain(..).for_each(&mut *baton.visit);
            }
            Err(error) => {
                *baton.outcome = Err(ReadError::after(baton.log.lines, error));
                return None;
            }
        }
        pass_on.send(baton).ok()?;
    }
}
