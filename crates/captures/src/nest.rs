//! Finds the call that caused each call.

use crate::call::CallKind;
use crate::pairing::Span;

/// Looking for parents takes time that grows with the square of the calls, so beyond this none has one.
const MOST_NESTED: usize = 5000;
const DEEPEST: usize = 32;

/// How a call to a service lies around a later call that the service makes, from the weakest sign to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Overlap {
    None,
    /// It was never answered.
    Hung,
    /// It was answered while the later one still ran.
    Start,
    Whole,
}

/// For each call, the place of its parent.
pub(crate) fn parents(spans: &[Span]) -> Vec<Option<usize>> {
    let mut parents: Vec<_> = spans.iter().map(|span| span.call.parent).collect();
    for child in (0..spans.len()).filter(|child| spans.len() <= MOST_NESTED && !spans[*child].knows_parent) {
        // Clocks are coarse, so a parent may be listed after a child that started in the same instant.
        let start = |span: &Span| span.times.map(|(start, _)| start);
        let tied =
            spans[child..].iter().take_while(|it| it.times.is_some() && start(it) == start(&spans[child])).count();
        let may_adopt = |parent: usize| {
            let mut ancestors = std::iter::successors(Some(parent), |at: &usize| parents[*at]).zip(0..);
            !ancestors.any(|(at, depth)| at == child || depth == DEEPEST)
        };
        // The last of equals wins, which is the latest that began before the child.
        let candidates = (child + 1..child + tied).rev().chain(0..child);
        let ranked = candidates.filter_map(|parent| Some((parent, rank(&spans[parent], &spans[child])?)));
        let best = ranked.filter(|(parent, _)| may_adopt(*parent)).max_by_key(|(_, rank)| *rank);
        parents[child] = best.map(|(parent, _)| parent);
    }
    parents
}

/// Whether the two share a trace, and how they overlap. None if `parent` cannot have caused `child`.
fn rank(parent: &Span, child: &Span) -> Option<(bool, Overlap)> {
    let (outer, inner) = (&parent.call, &child.call);
    if inner.caller.name != outer.service.name || outer.request.is_none() {
        return None;
    }
    let follows = parent.lines.0 < child.lines.0;
    let overlap = match parent.times.zip(child.times) {
        _ if outer.kind == CallKind::Exchange && outer.response.is_none() && outer.duration.is_none() => Overlap::Hung,
        Some(((_, end), (_, inner_end))) if inner_end <= end => Overlap::Whole,
        None if child.lines.1 < parent.lines.1 => Overlap::Whole,
        Some(((_, end), (inner_start, _))) if inner_start < end => Overlap::Start,
        _ if child.lines.0 < parent.lines.1 => Overlap::Start,
        _ => Overlap::None,
    };
    if !follows && (overlap != Overlap::Whole || inner.service.name == outer.caller.name) {
        return None;
    }
    match outer.trace_id().zip(inner.trace_id()) {
        // An id may span a whole test, so a call back to the caller must overlap.
        Some((one, two)) if one == two && (overlap != Overlap::None || inner.service.name != outer.caller.name) => {
            Some((true, overlap))
        }
        None if overlap != Overlap::None => Some((false, overlap)),
        _ => None,
    }
}
