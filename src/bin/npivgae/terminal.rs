//! Output to the terminal.

use std::io::Write;

use serde_json::Value;

/// The result of a command as JSON and as text. `--json` selects which is printed.
pub struct CommandOutput {
    pub json: Value,
    pub text: String,
}

impl CommandOutput {
    /// Adds the entries of the JSON object `object` to `self.json`.
    pub fn extend_json(&mut self, object: Value) {
        if let (Value::Object(entries), Value::Object(new_entries)) = (&mut self.json, object) {
            entries.extend(new_entries);
        }
    }

    pub fn append_paragraph(&mut self, paragraph: &str) {
        self.text += "\n\n";
        self.text += paragraph;
    }
}

/// Replaces control characters, so that a name from an input file cannot inject escape sequences.
pub fn sanitize_text(text: &str) -> String {
    let is_unsafe = |character: char| character.is_control() && !"\n\t".contains(character);
    text.replace(is_unsafe, "\u{fffd}")
}

/// Writes `message` to standard error. Unlike `eprintln!`, it does not panic once the terminal is
/// closed.
pub fn write_stderr(message: &str) {
    _ = writeln!(std::io::stderr(), "{}", sanitize_text(message));
}
