//! Steps, with their arguments, errors and assertions.

use std::time::Duration;

use cukeproof_captures::Assertion;
use cukeproof_messages::Step;
use cukeproof_rollup::Status;
use maud::{Markup, Render, html};

use super::attachments::attachments;
use crate::html::{Look, duration, plain};
use crate::report::step::{Argument, Fault, Line, Role, Text};

impl Render for Text<'_> {
    fn render_to(&self, out: &mut String) {
        for (part, is_value) in &self.0 {
            if *is_value { html! { mark { (plain(part)) } }.render_to(out) } else { plain(part).render_to(out) }
        }
    }
}

/// Steps as their feature has them, with the placeholders of these columns marked.
pub(super) fn written(steps: &[Step], columns: &[&str]) -> Markup {
    lines(&steps.iter().map(|step| Line::written(step, columns)).collect::<Vec<_>>())
}

pub(super) fn lines(lines: &[Line<'_>]) -> Markup {
    html! {
        @for group in lines.chunk_by(|one, two| one.role == two.role) {
            @let background = if let Role::Background(keyword) = group[0].role { Some(plain(keyword)) } else { None };
            ol.steps.hooks[group[0].role == Role::Hook] aria-label=[background] {
                @for step in group { (line(step)) }
            }
        }
    }
}

fn line(line: &Line<'_>) -> Markup {
    let look = line.status.map(Look::from);
    let unusual = look.filter(|_| !matches!(line.status, Some(Status::Passed | Status::Failed | Status::Skipped)));
    html! {
        li.unrun[look.is_none()].skipped[line.status == Some(Status::Skipped)]
            style=[(line.level > 0).then(|| format!("margin-inline-start:{}em", line.level.min(8) * 2))] {
            @if let Some(look) = look { (look.mark()) }
            span dir="auto" {
                @if !line.keyword.is_empty() { b { (plain(&line.keyword)) } }
                (line.text)
                @if let Some(word) = line.ending.or(unusual.map(|look| look.word)) { " " span.tag { (plain(word)) } }
            }
            (time(line.duration))
            @for it in &line.arguments { (argument(it)) }
            (assertions(&line.assertions))
            (fault(line.fault, line.status.unwrap_or(Status::Skipped)))
            (attachments(&line.attachments))
        }
    }
}

fn argument(argument: &Argument<'_>) -> Markup {
    html! {
        @match argument {
            Argument::Table(rows) => div.scroll { table.data {
                @for (place, row) in rows.iter().enumerate() {
                    tr { @for cell in row { @if place == 0 && rows.len() > 1 { th { (cell) } } @else { td { (cell) } } } }
                }
            } },
            // A browser drops one line break after `<pre>`, but not after `<code>`.
            Argument::DocString(text, media_type) => pre.doc data-type=[media_type.map(plain)] { code { (text) } },
        }
    }
}

pub(super) fn assertions(assertions: &[&Assertion]) -> Markup {
    html! {
        @if !assertions.is_empty() {
            ul.assertions {
                @for it in assertions {
                    li {
                        (Look::from(it.status).mark()) " " (plain(&it.text))
                        (fault(Fault::new(it.message.as_deref(), it.stack_trace.as_deref()), it.status))
                    }
                }
            }
        }
    }
}

pub(super) fn fault(fault: Fault<'_>, status: Status) -> Markup {
    html! {
        @if !fault.is_empty() { pre class={ "message " (Look::from(status).tone.class()) } { (plain(fault.message)) } }
        @if !fault.stack.is_empty() { details.stack { summary { "Stack trace" } pre { (plain(fault.stack)) } } }
    }
}

pub(super) fn time(time: Option<Duration>) -> Markup {
    html! { @if let Some(time) = time { span.time { (duration(time)) } } }
}
