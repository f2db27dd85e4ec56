//! Draws the rows from the top down.

use std::cmp::Ordering;
use std::collections::HashMap;

use cukeproof_captures::{Call, CallKind, Event, Sequence, Shape};
use maud::{Markup, Render, html};

use super::layout::{self, Column, Layout, MARGIN};
use super::numbering::{LANE_WIDTH, MOST_LANES};
use crate::html::{Look, count, plain};

pub(super) const HEAD: usize = 40;
const ROW: usize = 26;
const BOX: usize = 22;

pub(super) fn draw(sequence: &Sequence, events: &[Event], layout: &Layout<'_>, id: &str) -> Markup {
    let mut pen = Pen {
        sequence,
        layout,
        id,
        y: HEAD + 12,
        rows: String::new(),
        behind: Vec::new(),
        open: HashMap::new(),
        loops: Vec::new(),
    };
    events.iter().for_each(|event| pen.add(event));
    while !pen.loops.is_empty() {
        pen.add(&Event::LoopEnd);
    }
    let (width, height) = (layout.width, pen.y + 6);
    let label =
        format!("Sequence diagram of {}", count(sequence.calls.iter().filter(|call| !call.is_asset).count(), "call"));
    html! {
        svg.diagram viewBox={ "0 0 " (width) " " (height) } width=(width) role="group" aria-label=(label) {
            @for column in layout.columns.values() {
                path.life d={ "M" (column.centre) " " (HEAD) "V" (height) } {}
                (head(column))
            }
            @for shape in pen.behind.iter().rev() { (shape) }
            (maud::PreEscaped(pen.rows))
        }
    }
}

struct Pen<'a> {
    sequence: &'a Sequence,
    layout: &'a Layout<'a>,
    id: &'a str,
    y: usize,
    rows: String,
    behind: Vec<Markup>,
    /// For each call that awaits its response, where it was made and its lane at its service.
    open: HashMap<usize, (usize, usize)>,
    /// Where each open loop starts.
    loops: Vec<usize>,
}

impl Pen<'_> {
    fn add(&mut self, event: &Event) {
        let remark = layout::remark(self.sequence, event);
        let row = match event {
            Event::Request(index) => self.request(*index),
            Event::Response(index) => self.response(*index),
            Event::Step(bar) => {
                let tone = bar.status.map_or("muted", |status| Look::from(status).tone.class());
                self.boxed(&format!("step {tone}"), &remark, None)
            }
            Event::Assertion(it) => {
                self.boxed(&format!("note {}", Look::from(it.status).tone.class()), &remark, Some(MARGIN))
            }
            Event::Row(_) => self.boxed("band warn", &remark, None),
            Event::Phase(_) => self.boxed("band phase muted", &remark, None),
            Event::Note(_) => self.boxed("note muted", &remark, Some(MARGIN)),
            Event::Loop(_) => {
                let left = self.inset();
                self.loops.push(self.y);
                self.y += 18;
                html! { text.loop x=(left + 8) y=(self.y - 4) { (remark) } }
            }
            Event::LoopEnd => {
                let top = self.loops.pop().unwrap_or(self.y);
                let (left, height) = (self.inset(), self.y - top);
                self.y += 6;
                html! { rect.frame x=(left) y=(top) width=(self.layout.width.saturating_sub(2 * left)) height=(height) rx="4" {} }
            }
            _ => return,
        };
        row.render_to(&mut self.rows);
    }

    fn inset(&self) -> usize {
        4 + 4 * self.loops.len().min(4)
    }

    /// A bar across the diagram, or a note that is indented and only as wide as its text.
    fn boxed(&mut self, class: &str, text: &str, indent: Option<usize>) -> Markup {
        let (top, shown) = (self.y, self.layout.across(text));
        let width = if indent.is_some() { layout::width_of(&shown) + 18 } else { self.layout.width };
        self.y += BOX + 5;
        html! {
            g class=(class) {
                @if shown != text { title { (plain(text)) } }
                rect x=[indent] y=(top) width=(width) height=(BOX) rx="4" {}
                text x=(indent.unwrap_or(0) + 9) y=(top + 15) { (shown) }
            }
        }
    }

    fn request(&mut self, index: usize) -> Markup {
        let call = &self.sequence.calls[index];
        let class = match call.kind {
            CallKind::Action => "action",
            CallKind::Event => "event",
            _ => "request",
        };
        if call.response.is_some() {
            let alike =
                self.open.iter().filter(|(other, _)| self.sequence.calls[**other].service.name == call.service.name);
            let taken: Vec<_> = alike.map(|(_, (_, lane))| *lane).collect();
            let lane = (0..MOST_LANES).find(|lane| !taken.contains(lane)).unwrap_or(MOST_LANES - 1);
            self.open.insert(index, (self.y + ROW - 7, lane));
        }
        let label = layout::request_label(self.sequence, &self.layout.numbering, index);
        self.arrow(index, call, self.ends(index), class, &label)
    }

    fn response(&mut self, index: usize) -> Markup {
        let call = &self.sequence.calls[index];
        let [caller, service] = self.ends(index);
        let class = if call.is_error() { "response bad" } else { "response" };
        let label = layout::response_label(self.sequence, &self.layout.numbering, index);
        let arrow = self.arrow(index, call, [service, caller], class, &label);
        if let Some((top, _)) = self.open.remove(&index) {
            self.behind.push(html! { rect.busy x=(service - 4) y=(top) width="8" height=(self.y - 7 - top) {} });
        }
        arrow
    }

    /// A call leaves from the lane of the call that caused it, and arrives in its own.
    fn ends(&self, index: usize) -> [usize; 2] {
        let call = &self.sequence.calls[index];
        let [caller, service] = self.layout.ends(call);
        let shift =
            |call: Option<usize>| call.and_then(|it| self.open.get(&it)).map_or(0, |(_, lane)| lane * LANE_WIDTH);
        if caller == service {
            [service + shift(Some(index)); 2]
        } else {
            [caller + shift(call.parent), service + shift(Some(index))]
        }
    }

    /// A link to the call's payloads. The list beside the diagram serves the keyboard, so it takes no focus.
    fn arrow(&mut self, index: usize, call: &Call, [from, to]: [usize; 2], class: &str, label: &str) -> Markup {
        let (top, y) = (self.y, self.y + ROW - 7);
        self.y += ROW + if from == to { 8 } else { 0 };
        let (line, tip) = match from.cmp(&to) {
            Ordering::Less => (format!("M{} {y}H{}", from + 4, to - 4), format!("M{} {}l7 4-7 4", to - 11, y - 4)),
            Ordering::Greater => (format!("M{} {y}H{}", from - 4, to + 4), format!("M{} {}l-7 4 7 4", to + 11, y - 4)),
            Ordering::Equal => (format!("M{} {y}h24v8h-24", from + 4), format!("M{} {}l-7 4 7 4", to + 11, y + 4)),
        };
        let label_width = layout::width_of(label);
        let left = if from <= to { from + 14 } else { from.saturating_sub(14 + label_width) };
        html! {
            a class=(class) href={ "#" (self.id) "-" (index) } tabindex="-1" {
                title { (plain(&layout::request_text(call))) }
                rect x=(from.min(to)) y=(top) width=(from.abs_diff(to).max(label_width + 14)) height=(ROW) {}
                path.line d=(line) {} path.tip d=(tip) {}
                text x=(left) y=(y - 5) { (label) }
            }
        }
    }
}

pub(super) fn head(column: &Column<'_>) -> Markup {
    let (left, width, category) =
        (column.centre - column.width / 2, column.width, layout::category(column.participant));
    let (class, corners) = match column.participant.shape() {
        Shape::Actor => ("who actor", 19),
        Shape::Database => ("who database", 0),
        Shape::Store => ("who store", 0),
        Shape::Queue => ("who queue", 0),
        _ => ("who", 5),
    };
    let half = width / 2;
    html! {
        g class=(class) {
            @if column.name != column.participant.name { title { (plain(&column.participant.name)) } }
            @match column.participant.shape() {
                Shape::Database | Shape::Store => path d={
                    "M" (left) " 5a" (half) " 4 0 0 1 " (width) " 0v31a" (half) " 4 0 0 1-" (width) " 0z"
                } {},
                Shape::Queue => path d={ "M" (left) " 1h" (width - 10) "l10 19-10 19H" (left) "l6-19z" } {},
                _ => rect x=(left) y="1" width=(width) height=(HEAD - 2) rx=(corners) {},
            }
            text x=(column.centre) y=(if category.is_empty() { 24 } else { 19 }) { (column.name) }
            @if !category.is_empty() { text.category x=(column.centre) y="32" { (category) } }
        }
    }
}
