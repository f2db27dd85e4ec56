//! Converts on two threads. Each parses a batch of items and then hands it over, while the other does the reverse. A
//! batch thus stays in one core's cache, and is freed by the thread that allocated it.

use std::io::Read;
use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::ConvertError;
use crate::read::{End, Item, Parser};

/// A batch ends with its feature, or when it has so many elements or bytes of attachments.
const BATCH_ITEMS: usize = 128;
const BATCH_BYTES: usize = 256 << 10;

/// Gives `accept` each item, in order, until it fails.
pub(crate) fn read(
    parser: Parser<impl Read + Send>,
    accept: impl FnMut(u64, Item) -> Result<(), ConvertError> + Send,
) -> Result<End, ConvertError> {
    let (parser, receiver) = (Mutex::new(parser), Mutex::new((accept, Ok(()))));
    let work = || -> Option<()> {
        let mut batch = Vec::new();
        loop {
            let mut parser = parser.lock().ok()?;
            fill(&mut batch, &mut parser);
            // Taking this before the parser is released keeps the batches in order.
            let (accept, outcome) = &mut *receiver.lock().ok()?;
            drop(parser);
            if batch.is_empty() || outcome.is_err() {
                return None;
            }
            *outcome = batch.drain(..).try_for_each(|item| item.and_then(|(line, item)| accept(line, item)));
        }
    };
    thread::scope(|scope| {
        // A thread that cannot start only leaves more for this one.
        let _ = thread::Builder::new().spawn_scoped(scope, work);
        work();
    });
    receiver.into_inner().unwrap_or_else(PoisonError::into_inner).1?;
    Ok(parser.into_inner().unwrap_or_else(PoisonError::into_inner).end())
}

fn fill(batch: &mut Vec<Result<(u64, Item), ConvertError>>, parser: &mut Parser<impl Read>) {
    let mut body_bytes = 0;
    while batch.len() < BATCH_ITEMS && body_bytes < BATCH_BYTES {
        match parser.next().map(|item| &*batch.push_mut(item)) {
            Some(Ok((_, Item::Element(_, bytes)))) => body_bytes += bytes,
            _ => return,
        }
    }
}
