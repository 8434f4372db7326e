//! Names, numbers and labelled lines, safe to print.

use serde_json::Value;
use snappick::glam::DVec3;

/// Text from a file, with whatever could steer a terminal written out as an escape.
pub(crate) fn printable(text: &str) -> String {
    let escape = |c: char| if steers(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(escape).collect()
}

/// Control characters, and those that change the direction of text.
fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line of JSON. serde_json escapes only the ASCII controls; the rest can be in strings alone.
pub(crate) fn json_line(value: &Value) -> String {
    let mut line = String::new();
    for c in value.to_string().chars() {
        if steers(c) { line += &format!("\\u{:04x}", u32::from(c)) } else { line.push(c) }
    }
    line + "\n"
}

/// To a micrometre, if the unit is the metre.
pub(super) fn number(value: f64) -> String {
    let text = format!("{value:.6}");
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        trimmed => trimmed.to_owned(),
    }
}

pub(super) fn vector(vector: DVec3) -> String {
    vector.to_array().map(number).join(", ")
}

pub(super) fn ends([from, to]: [DVec3; 2]) -> String {
    format!("{} to {}", vector(from), vector(to))
}

/// A heading, and labelled lines under it.
#[derive(Default)]
pub(super) struct Block(pub(super) String);

impl Block {
    pub(super) fn new(heading: &str) -> Self {
        Self(printable(heading) + "\n")
    }

    pub(super) fn with(mut self, label: &str, value: Option<impl ToString>) -> Self {
        if let Some(value) = value {
            self.0 += &format!("  {label:<11}{}\n", printable(&value.to_string()));
        }
        self
    }

    /// Only the first line has the label.
    pub(super) fn with_list(self, label: &str, lines: impl IntoIterator<Item = String>) -> Self {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        labels.zip(lines).fold(self, |block, (label, line)| block.with(label, Some(line)))
    }
}
