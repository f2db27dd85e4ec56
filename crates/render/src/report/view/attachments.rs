//! Attachments: images and short texts in the page, and everything else as a link.

use maud::{Markup, html};

use crate::html::{plain, size, web_link};
use crate::report::attachments::{Content, FOLDER};
use crate::report::media::Medium;
use crate::report::step::Attached;

/// A longer text starts closed.
const LINES_IN_VIEW: usize = 6;

pub(super) fn attachments(all: &[Attached<'_>]) -> Markup {
    html! { @if !all.is_empty() { div.attachments { @for attached in all { (one(attached)) } } } }
}

fn one(attached: &Attached<'_>) -> Markup {
    let name = plain(attached.name.or(Some(attached.media_type)).filter(|it| !it.is_empty()).unwrap_or("attachment"));
    let (file, medium, bytes, preview) = match attached.content {
        Content::Web(url) => return html! { p { (web_link(url, &plain(attached.name.unwrap_or(url)))) } },
        Content::Missing(reason) => return html! { p.soft { (name) " is left out, because " (reason) "." } },
        Content::Saved { file, medium, bytes, preview } => (file, medium, bytes, preview),
    };
    let href = file.as_ref().map(|file| format!("{FOLDER}/{file}"));
    let text = plain(preview.as_deref().unwrap_or_default());
    let caption = html! {
        @if *medium == Medium::Vector { (name) } @else { a href=[&href] { (name) } }
        " " span.time { (size(*bytes)) }
    };
    html! {
        @match medium {
            Medium::Image => figure { a href=[&href] { img src=[&href] alt=(name) loading="lazy"; } figcaption { (caption) } },
            Medium::Vector => figure { img src=[&href] alt=(name) loading="lazy"; figcaption { (caption) } },
            Medium::Video => figure { video src=[&href] controls preload="none" {} figcaption { (caption) } },
            Medium::Log if href.is_none() => pre.log { (text) },
            Medium::Links if href.is_none() => @for url in text.lines().filter(|it| !it.starts_with('#')) { p { (web_link(url, url)) } },
            Medium::Other => p { (caption) },
            _ => details open[text.len() < 400 && text.lines().count() <= LINES_IN_VIEW] {
                summary { (name) " " span.time { (size(*bytes)) } }
                pre.doc { code { (text) } }
                a href=[&href] { "Open the file" }
            },
        }
    }
}
