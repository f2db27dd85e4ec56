//! What a media type is saved as, and how it is shown.

/// How a page shows an attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ShownAs {
    Image,
    /// An SVG, which is published only within one of ours.
    Vector,
    Video,
    Text,
    /// A line that a step logged.
    Log,
    /// A URL on each line.
    Links,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Format {
    pub extension: &'static str,
    pub shown_as: ShownAs,
}

/// Markup is saved as text, which no browser or server will run.
const FORMATS: [(&str, &str, ShownAs); 23] = [
    ("image/png", "png", ShownAs::Image),
    ("image/jpeg", "jpg", ShownAs::Image),
    ("image/jpg", "jpg", ShownAs::Image),
    ("image/gif", "gif", ShownAs::Image),
    ("image/webp", "webp", ShownAs::Image),
    ("image/avif", "avif", ShownAs::Image),
    ("image/bmp", "bmp", ShownAs::Image),
    ("image/svg+xml", "svg", ShownAs::Vector),
    ("video/webm", "webm", ShownAs::Video),
    ("video/mp4", "mp4", ShownAs::Video),
    ("application/pdf", "pdf", ShownAs::Other),
    ("application/zip", "zip", ShownAs::Other),
    ("application/gzip", "gz", ShownAs::Other),
    ("application/json", "json", ShownAs::Text),
    ("text/plain", "txt", ShownAs::Text),
    ("text/markdown", "md", ShownAs::Text),
    ("text/csv", "csv", ShownAs::Text),
    ("text/html", "html.txt", ShownAs::Text),
    ("application/xhtml+xml", "html.txt", ShownAs::Text),
    ("application/xml", "xml.txt", ShownAs::Text),
    ("text/xml", "xml.txt", ShownAs::Text),
    ("text/uri-list", "txt", ShownAs::Links),
    ("text/x.cucumber.log+plain", "txt", ShownAs::Log),
];

impl Format {
    pub const VECTOR_AS_TEXT: Format = Format { extension: "svg.txt", shown_as: ShownAs::Text };

    /// By the bytes that a picture, video or document starts with.
    pub fn of_signature(head: &[u8]) -> Option<Format> {
        let extension = match head {
            [0x89, b'P', b'N', b'G', ..] => "png",
            [0xff, 0xd8, 0xff, ..] => "jpg",
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => "gif",
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "webp",
            [_, _, _, _, b'f', b't', b'y', b'p', b'a', b'v', b'i', ..] => "avif",
            [0, _, _, _, b'f', b't', b'y', b'p', ..] => "mp4",
            [b'B', b'M', _, _, _, _, 0, 0, 0, 0, ..] => "bmp",
            [0x1a, 0x45, 0xdf, 0xa3, ..] => "webm",
            [b'%', b'P', b'D', b'F', b'-', ..] => "pdf",
            [b'P', b'K', 3, 4, ..] => "zip",
            _ => return None,
        };
        Some(Format::of("", &format!(".{extension}")))
    }

    /// A type for a `data:` URL that lets a picture or video show, and lets nothing else be opened as a document.
    pub fn inert_media_type(self) -> &'static str {
        let is_shown = matches!(self.shown_as, ShownAs::Image | ShownAs::Vector | ShownAs::Video);
        let known = FORMATS.iter().find(|(_, extension, _)| is_shown && *extension == self.extension);
        known.map_or("application/octet-stream", |(media_type, ..)| media_type)
    }

    /// By the media type, or by the name's extension if the type is not one that we know.
    pub fn of(media_type: &str, name: &str) -> Format {
        let essence = media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        let ending = name.rsplit_once('.').map_or(String::new(), |(_, ending)| ending.to_ascii_lowercase());
        let is_named = |(media_type, extension, _): &&(&str, &str, ShownAs)| {
            extension.split('.').next() == Some(&ending) || media_type.strip_prefix("image/") == Some(&ending)
        };
        let known = FORMATS.iter().find(|(known, ..)| *known == essence).or_else(|| FORMATS.iter().find(is_named));
        let (extension, shown_as) = match known {
            Some((_, extension, shown_as)) => (*extension, *shown_as),
            None if essence.ends_with("+json") => ("json", ShownAs::Text),
            None if essence.starts_with("text/") || essence.ends_with("+xml") => ("txt", ShownAs::Text),
            None => ("bin", ShownAs::Other),
        };
        Format { extension, shown_as }
    }
}
