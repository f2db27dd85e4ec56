//! An SVG attachment as a picture that cannot run script, even at its own address.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use quick_xml::Reader;
use quick_xml::events::Event;

/// Our own SVG of the same size, which shows the attachment as an image. Browsers run no script in an image.
pub(super) fn without_script(mut svg: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    svg.read_to_end(&mut bytes)?;
    let (size, content) = (size_attributes(&bytes), STANDARD.encode(&bytes));
    let image = format!(r#"<image width="100%" height="100%" href="data:image/svg+xml;base64,{content}"/>"#);
    Ok(format!(r#"<svg xmlns="http://www.w3.org/2000/svg"{size}>{image}</svg>"#))
}

/// The root's `width`, `height` and the extent of its `viewBox`, if they are only numbers and units.
fn size_attributes(svg: &[u8]) -> String {
    let text = String::from_utf8_lossy(svg);
    let mut reader = Reader::from_str(&text);
    let root = loop {
        match reader.read_event() {
            Ok(Event::Start(root) | Event::Empty(root)) => break root,
            Ok(Event::Eof) | Err(_) => return String::new(),
            Ok(_) => {}
        }
    };
    let value = |name: &str| {
        let value = root.try_get_attribute(name).ok()??.value.to_string();
        value.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" .,%-".contains(&byte)).then_some(value)
    };
    let view_box = value("viewBox").and_then(|view_box| {
        let numbers: Vec<_> = view_box.split([' ', ',']).filter(|number| !number.is_empty()).collect();
        Some(format!("0 0 {} {}", numbers.get(2)?, numbers.get(3)?))
    });
    let attributes = [("width", value("width")), ("height", value("height")), ("viewBox", view_box)];
    attributes.into_iter().filter_map(|(name, value)| Some(format!(r#" {name}="{}""#, value?))).collect()
}
