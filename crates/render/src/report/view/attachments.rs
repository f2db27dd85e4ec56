//! Attachments: images and short texts in the page, and everything else as a link.

use cukeproof_text::byte_size;
use maud::{Markup, html};

use crate::html::{nothing, plain, web_link};
use crate::report::attachments::{Content, Embedded, Embedding, Format, ShownAs};
use crate::report::step_view::Attached;

/// A longer text starts closed.
const LINES_IN_VIEW: usize = 6;
const LEFT_OUT: &str = "is left out, to keep this file small";

/// `embedding` holds their files if the report is a single file.
pub(super) fn attachments(all: &[Attached<'_>], embedding: Option<&Embedding>) -> Markup {
    if all.is_empty() {
        return nothing();
    }
    html! { div.attachments { @for attached in all { (one(attached, embedding)) } } }
}

/// How a page refers to a file.
#[derive(Default)]
struct Reference<'a> {
    /// None where the script copies it from the file's first use.
    address: Option<String>,
    /// The name of a file within the page. It is offered as a download, and never opened as a document.
    embedded: Option<&'a str>,
    /// What the test called the file, if that can name the download.
    own_name: Option<&'a str>,
}

impl<'a> Reference<'a> {
    /// None if the file is left out.
    fn to(file: &'a str, name: Option<&'a str>, format: Format, embedding: Option<&Embedding>) -> Option<Self> {
        let embedded = file.rsplit('/').next();
        let own_name = name.and_then(|name| name.rsplit(['/', '\\']).next()).filter(|name| is_file_name(name));
        match embedding.map(|embedding| embedding.take(file)) {
            None => Some(Reference { address: Some(file.to_owned()), embedded: None, own_name: None }),
            Some(Embedded::Here(content)) => Some(Reference {
                address: Some(format!("data:{};base64,{content}", format.inert_media_type())),
                embedded,
                own_name,
            }),
            Some(Embedded::Earlier) => Some(Reference { address: None, embedded, own_name }),
            Some(Embedded::LeftOut) => None,
        }
    }

    fn link(&self, label: &str) -> Markup {
        html! { a href=[&self.address] download=[self.own_name.or(self.embedded)] data-file=[self.embedded] { (label) } }
    }
}

/// It has an ending, and no control or direction mark that could disguise that.
fn is_file_name(name: &str) -> bool {
    let is_ending =
        |ending: &str| (1..=8).contains(&ending.len()) && ending.bytes().all(|it| it.is_ascii_alphanumeric());
    name.rsplit_once('.').is_some_and(|(stem, ending)| !stem.is_empty() && is_ending(ending))
        && name.chars().all(|it| it.is_alphanumeric() || it.is_ascii_graphic() || it == ' ')
}

fn one(attached: &Attached<'_>, embedding: Option<&Embedding>) -> Markup {
    let name = plain(attached.name.or(Some(attached.media_type)).filter(|it| !it.is_empty()).unwrap_or("attachment"));
    let (file, format, bytes, preview) = match attached.content {
        Content::Web(url) => return html! { p { (web_link(url, &plain(attached.name.unwrap_or(url)))) } },
        Content::Missing(problem) => return html! { p.soft { (name) " " (problem) "." } },
        Content::Saved { file, format, bytes, preview } => (file, *format, *bytes, preview),
    };
    let text = plain(preview.as_deref().unwrap_or_default());
    let Some(file) = file else {
        let urls = text.lines().filter(|it| !it.starts_with('#'));
        return html! {
            @if format.shown_as == ShownAs::Links { @for url in urls { p { (web_link(url, url)) } } }
            @else { pre.log { (text) } }
        };
    };
    let size = html! { " " span.time { (byte_size(bytes)) } };
    let reference = Reference::to(file, attached.name, format, embedding);
    html! {
        @match (format.shown_as, &reference) {
            (ShownAs::Text | ShownAs::Log | ShownAs::Links, _) => details open[text.len() < 400 && text.lines().count() <= LINES_IN_VIEW] {
                summary { (name) (size) }
                pre.doc { code { (text) } }
                @if let Some(reference) = &reference { (reference.link(if embedding.is_some() { "Save the file" } else { "Open the file" })) }
                @else { p.soft.left-out { "The whole file " (LEFT_OUT) "." } }
            },
            (_, None) => p.soft.left-out { (name) (size) " " (LEFT_OUT) "." },
            (ShownAs::Other, Some(reference)) => p { (reference.link(&name)) (size) },
            (shown_as, Some(reference)) => (figure(shown_as, reference, &name, &size)),
        }
    }
}

fn figure(shown_as: ShownAs, reference: &Reference<'_>, name: &str, size: &Markup) -> Markup {
    let Reference { address, embedded, .. } = reference;
    let is_linked = shown_as != ShownAs::Vector && embedded.is_none();
    let image = || html! { img src=[address] data-file=[embedded] alt=(name) loading="lazy"; };
    html! {
        figure {
            @if shown_as == ShownAs::Video { video src=[address] data-file=[embedded] controls preload="none" {} }
            @else if is_linked { a href=[address] { (image()) } }
            @else { (image()) }
            figcaption {
                @if is_linked { (reference.link(name)) } @else { (name) } (size)
                @if address.is_none() { span.soft.without-script { " is shown further up." } }
            }
        }
    }
}
