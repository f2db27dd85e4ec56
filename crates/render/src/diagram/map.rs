//! The services of a run, from left to right in the direction of their calls.

use cukeproof_captures::{Edge, ServiceMap};
use maud::{Markup, html};

use super::layout::{Column, MARGIN, width_of};
use super::svg::{HEAD, head};
use crate::html::{count, plain};

const ROW: usize = 84;
const GAP: usize = 190;
/// Room above the first row for an edge that arcs over it.
const TOP: usize = 44;

/// A participant's box, and the middle of its height.
struct Node<'a> {
    shape: Column<'a>,
    layer: usize,
    y: usize,
}

/// Edge N links to the id `edge-N`.
pub(crate) fn draw(map: &ServiceMap<'_>) -> Markup {
    let nodes = arrange(map);
    let width = nodes.iter().map(|it| it.shape.centre + it.shape.width / 2).max().unwrap_or(0) + MARGIN;
    let height = nodes.iter().map(|it| it.y).max().unwrap_or(0) + HEAD + TOP / 2;
    html! {
        div.scroll style={ "--width:" (width) "px" } {
            svg.diagram.map viewBox={ "0 0 " (width) " " (height) } width=(width) role="group" aria-label="Map of the services" {
                @for (number, edge) in map.edges.iter().enumerate() { (arrow(edge, number, &nodes)) }
                @for node in &nodes { g transform={ "translate(0 " (node.y - HEAD / 2) ")" } { (head(&node.shape)) } }
            }
        }
    }
}

fn arrange<'a>(map: &ServiceMap<'a>) -> Vec<Node<'a>> {
    // A service stands right of its callers. In a circle of calls, whoever appeared first stands left.
    let mut layers = vec![0; map.participants.len()];
    let onward: Vec<_> = map
        .edges
        .iter()
        .filter(|edge| edge.caller < edge.service || !reaches(map, edge.service, edge.caller))
        .collect();
    for _ in 0..map.participants.len() {
        onward.iter().for_each(|edge| layers[edge.service] = layers[edge.service].max(layers[edge.caller] + 1));
    }
    let mut nodes: Vec<_> =
        map.participants.iter().zip(layers).map(|(it, layer)| Node { shape: Column::of(it), layer, y: 0 }).collect();
    let (mut used, mut left): (Vec<_>, _) = (nodes.iter().map(|node| node.layer).collect(), MARGIN);
    used.sort_unstable();
    used.dedup();
    for (rank, layer) in used.into_iter().enumerate() {
        let widest =
            nodes.iter().filter(|it| it.layer == layer && it.y == 0).map(|it| it.shape.width).max().unwrap_or(0);
        for (row, node) in nodes.iter_mut().filter(|it| it.layer == layer && it.y == 0).enumerate() {
            (node.shape.centre, node.y, node.layer) = (left + widest / 2, TOP + HEAD / 2 + row * ROW, rank);
        }
        left += widest + GAP;
    }
    nodes
}

fn reaches(map: &ServiceMap<'_>, from: usize, to: usize) -> bool {
    let (mut seen, mut waiting) = (vec![false; map.participants.len()], vec![from]);
    while let Some(at) = waiting.pop() {
        if !std::mem::replace(&mut seen[at], true) {
            waiting.extend(map.edges.iter().filter(|edge| edge.caller == at).map(|edge| edge.service));
        }
    }
    seen[to]
}

fn arrow(edge: &Edge<'_>, number: usize, nodes: &[Node<'_>]) -> Markup {
    let (from, to) = (&nodes[edge.caller], &nodes[edge.service]);
    let label = count(edge.calls, "call")
        + &if edge.errors > 0 { format!(", {}", count(edge.errors, "error")) } else { String::new() };
    let (line, tip, [x, y]) = if to.layer == from.layer + 1 {
        let (start, end) = (from.shape.centre + from.shape.width / 2, to.shape.centre - to.shape.width / 2);
        let middle = start.midpoint(end);
        // Edges that fan out part near their services, and edges that meet part near their callers.
        let near = if to.y >= from.y {
            [end - 12 - width_of(&label) / 2, to.y - 6]
        } else {
            [start + 12 + width_of(&label) / 2, from.y - 6]
        };
        (
            format!("M{start} {}C{middle} {0} {middle} {1} {end} {1}", from.y, to.y),
            format!("M{} {}l7 4-7 4", end - 7, to.y - 4),
            near,
        )
    } else if to.layer > from.layer {
        let ([start, end], [leaves, arrives]) =
            ([from, to].map(|it| it.shape.centre), [from, to].map(|it| it.y - HEAD / 2));
        let line = format!("M{start} {leaves}C{start} {} {end} {} {end} {arrives}", leaves - 36, arrives - 36);
        (line, format!("M{} {}l4 7 4-7", end - 4, arrives - 7), [start.midpoint(end), leaves.midpoint(arrives) - 31])
    } else {
        let ([start, end], [leaves, arrives]) =
            ([from.shape.centre + 8, to.shape.centre - 8], [from, to].map(|it| it.y + HEAD / 2));
        let line = format!("M{start} {leaves}C{start} {} {end} {} {end} {arrives}", leaves + 26, arrives + 26);
        (line, format!("M{} {}l4-7 4 7", end - 4, arrives + 7), [start.midpoint(end), leaves.midpoint(arrives) + 32])
    };
    html! {
        a.request.bad[edge.errors > 0] href={ "#edge-" (number) } tabindex="-1" {
            title { (plain(&from.shape.participant.name)) " → " (plain(&to.shape.participant.name)) }
            path.line d=(line) {} path.tip d=(tip) {}
            text x=(x) y=(y) { (label) }
        }
    }
}
