//! The notes that tell the user how the files were read.

#[derive(Debug, Default)]
pub struct ImportDiagnostics(pub Vec<String>);

impl ImportDiagnostics {
    pub fn push(&mut self, sentence: impl Into<String>) {
        self.0.push(sentence.into());
    }

    /// Adds "`prefix`: a, b." unless `items` is empty.
    pub fn push_list(&mut self, prefix: &str, items: &[String]) {
        if !items.is_empty() {
            self.push(format!("{prefix}: {}.", format_list(items)));
        }
    }

    /// Adds a note such as "Dropped 3 self-loops." unless `count` is 0.
    pub fn push_count(&mut self, count: usize, verb: &str, noun: &str, suffix: &str) {
        if count > 0 {
            self.push(format!("{verb} {}{suffix}.", format_count(count, noun)));
        }
    }
}

pub fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Truncates `text` to 40 characters for use in a message.
pub fn truncate_text(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

pub fn quote_text(text: &str) -> String {
    format!("\"{}\"", truncate_text(text))
}

/// Joins the first four `items`, followed by the number of remaining ones.
pub fn format_list(items: &[String]) -> String {
    match items.split_at_checked(4) {
        Some((first, rest)) if !rest.is_empty() => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => items.join(", "),
    }
}
