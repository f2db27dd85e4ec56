//! What a media type is saved as, and how it is shown.

/// How a page shows an attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Medium {
    Image,
    /// An image that could run script if it were opened by itself, so nothing links to it.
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
pub(super) struct Format {
    pub extension: &'static str,
    pub medium: Medium,
}

/// Markup is saved as text, which no browser or server will run.
const FORMATS: [(&str, &str, Medium); 23] = [
    ("image/png", "png", Medium::Image),
    ("image/jpeg", "jpg", Medium::Image),
    ("image/jpg", "jpg", Medium::Image),
    ("image/gif", "gif", Medium::Image),
    ("image/webp", "webp", Medium::Image),
    ("image/avif", "avif", Medium::Image),
    ("image/bmp", "bmp", Medium::Image),
    ("image/svg+xml", "svg", Medium::Vector),
    ("video/webm", "webm", Medium::Video),
    ("video/mp4", "mp4", Medium::Video),
    ("application/pdf", "pdf", Medium::Other),
    ("application/zip", "zip", Medium::Other),
    ("application/gzip", "gz", Medium::Other),
    ("application/json", "json", Medium::Text),
    ("text/plain", "txt", Medium::Text),
    ("text/markdown", "md", Medium::Text),
    ("text/csv", "csv", Medium::Text),
    ("text/html", "html.txt", Medium::Text),
    ("application/xhtml+xml", "html.txt", Medium::Text),
    ("application/xml", "xml.txt", Medium::Text),
    ("text/xml", "xml.txt", Medium::Text),
    ("text/uri-list", "txt", Medium::Links),
    ("text/x.cucumber.log+plain", "txt", Medium::Log),
];

impl Format {
    pub const VECTOR_AS_TEXT: Format = Format { extension: "svg.txt", medium: Medium::Text };

    /// By the media type, or by the name's extension if the type is not one that we know.
    pub fn of(media_type: &str, name: &str) -> Format {
        let essence = media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        let ending = name.rsplit_once('.').map_or(String::new(), |(_, ending)| ending.to_ascii_lowercase());
        let is_named = |(media_type, extension, _): &&(&str, &str, Medium)| {
            extension.split('.').next() == Some(&ending) || media_type.strip_prefix("image/") == Some(&ending)
        };
        let known = FORMATS.iter().find(|(known, ..)| *known == essence).or_else(|| FORMATS.iter().find(is_named));
        let (extension, medium) = match known {
            Some((_, extension, medium)) => (*extension, *medium),
            None if essence.ends_with("+json") => ("json", Medium::Text),
            None if essence.starts_with("text/") || essence.ends_with("+xml") => ("txt", Medium::Text),
            None => ("bin", Medium::Other),
        };
        Format { extension, medium }
    }
}
