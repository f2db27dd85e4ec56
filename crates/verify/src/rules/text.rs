//! When two parsers' readings of one piece of Gherkin are the same for every purpose.

/// Parsers differ on which kinds of space they trim.
pub(super) fn same_line(ours: &str, theirs: &str) -> bool {
    ours == theirs || ours.trim() == theirs.trim()
}

/// Parser versions differ on a backslash that escapes nothing.
pub(super) fn same_cell(ours: &str, theirs: &str) -> bool {
    let unescaped = |text: &str| text.trim().replace('\\', "");
    same_line(ours, theirs) || (ours.contains('\\') && unescaped(ours) == unescaped(theirs))
}

/// They differ on a doc string's line ends, its indent and its escaped delimiters.
pub(super) fn same_block(ours: &str, theirs: &str) -> bool {
    ours == theirs || same_all(ours.trim().lines(), theirs.trim().lines(), |a, b| same_cell(a, b) || same_cell(b, a))
}

/// Whether both have the same tags, however often and in whatever order.
pub(super) fn same_tags<'a>(
    ours: impl Iterator<Item = &'a str> + Clone,
    theirs: impl Iterator<Item = &'a str> + Clone,
) -> bool {
    ours.clone().eq(theirs.clone()) || ours.collect::<foldhash::HashSet<_>>() == theirs.collect()
}

pub(super) fn same_all<T>(
    ours: impl IntoIterator<Item = T>,
    theirs: impl IntoIterator<Item = T>,
    same: impl Fn(T, T) -> bool,
) -> bool {
    let mut theirs = theirs.into_iter();
    ours.into_iter().all(|our| theirs.next().is_some_and(|their| same(our, their))) && theirs.next().is_none()
}

pub(super) fn same_option<T>(ours: &Option<T>, theirs: &Option<T>, same: impl Fn(&T, &T) -> bool) -> bool {
    same_all(ours, theirs, same)
}

pub(super) fn tag_list<'a>(tags: impl Iterator<Item = &'a str>) -> String {
    match tags.collect::<Vec<_>>().join(" ") {
        none if none.is_empty() => "no tags".to_owned(),
        list => format!("the tags {}", crate::finding::quoted(&list)),
    }
}
