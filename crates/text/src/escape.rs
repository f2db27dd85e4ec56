use std::borrow::Cow;

/// Writes each control character as its escape, such as `\n`, so that the text is one line and steers no terminal.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    // With no early exit, the check is vectorised.
    if text.bytes().fold(true, |all, byte| all & (b' '..=b'~').contains(&byte)) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

/// Escapes the controls in each line, and starts all but the first with a bar. The bar keeps a line that starts with `::`
/// from being a command to a CI runner, which ignores spaces before it.
pub fn escape_lines(text: &str) -> String {
    Vec::from_iter(text.lines().map(escape_controls)).join("\n  | ")
}
