//! Both readers give the same messages, which survive being written, and can be merged.
#![no_main]

use cukeproof_messages::{Merger, Message, Reader};

fn messages(bytes: &[u8], strict: bool) -> Vec<Message> {
    let reader = Reader::new(bytes).strict(strict).keep_attachment_bodies(true);
    reader.map(|entry| entry.expect("a short input in memory is readable").message).collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let read = messages(bytes, false);
    assert_eq!(read, messages(bytes, true));

    // A space before a line's first key keeps it from the shortcut for compact JSON.
    if let Some(rest) = bytes.strip_prefix(b"{") {
        assert_eq!(read, messages(&[b"{ ", rest].concat(), false));
    }

    let mut written = Vec::new();
    read.iter().try_for_each(|message| message.write_line(&mut written)).expect("memory is writable");
    assert_eq!(read, messages(&written, true));

    let mut merger = Merger::new();
    merger.mark_as_rerun(1, 0);
    merger.merge(&[|| Ok(bytes); 2], std::io::sink()).expect("any stream merges");
});
