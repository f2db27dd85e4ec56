//! Indents JSON without parsing it into values, which would reorder keys and round long numbers.

/// Below this depth the indent stops growing.
const DEEPEST: usize = 20;

/// None if it is not JSON.
pub(super) fn indented(json: &str) -> Option<String> {
    serde_json::from_str::<serde::de::IgnoredAny>(json).ok()?;
    let mut out = String::with_capacity(json.len() * 2);
    let (mut depth, mut in_string, mut escaped, mut just_opened) = (0, false, false, false);
    let new_line = |out: &mut String, depth: usize| out.extend(["\n", &"  ".repeat(depth.min(DEEPEST))]);
    for character in json.chars() {
        if in_string {
            in_string = escaped || character != '"';
            escaped = !escaped && character == '\\';
            out.push(character);
        } else if !character.is_whitespace() {
            let closes = matches!(character, '}' | ']');
            depth -= usize::from(closes);
            if closes != just_opened {
                new_line(&mut out, depth);
            }
            out.push(character);
            (in_string, just_opened) = (character == '"', matches!(character, '{' | '['));
            depth += usize::from(just_opened);
            match character {
                ',' => new_line(&mut out, depth),
                ':' => out.push(' '),
                _ => {}
            }
        }
    }
    Some(out)
}

#[cfg(test)]
mod tests {
    use super::indented;

    #[test]
    fn only_white_space_changes() {
        let json = r#"{"z":[1.50,{}],"a" : "x, \"{y}\\","n":12345678901234567890123}"#;
        let expected =
            "{\n  \"z\": [\n    1.50,\n    {}\n  ],\n  \"a\": \"x, \\\"{y}\\\\\",\n  \"n\": 12345678901234567890123\n}";
        assert_eq!(indented(json).as_deref(), Some(expected));
        assert_eq!(indented("{\"cut\":"), None);
    }
}
