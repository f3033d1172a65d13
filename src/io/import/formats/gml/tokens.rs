//! Tokenizes GML. Lists are reported as `Open` and `Close` events, so nesting uses no memory.

pub enum GmlEntry<'a> {
    /// A key and its value, without quotes.
    Value(&'a str, &'a str),
    Open(&'a str),
    Close,
}

pub struct GmlEntries<'a> {
    pub rest: &'a str,
}

impl<'a> GmlEntries<'a> {
    fn next_token(&mut self) -> Option<Result<&'a str, &'static str>> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest.trim_start_matches(|c| c != '\n' && c != '\r').trim_start();
        }
        let length = match self.rest.chars().next()? {
            '[' | ']' => 1,
            '"' => match self.rest[1..].find('"') {
                Some(content_length) => content_length + 2,
                None => return Some(Err("a quote is never closed. Close it")),
            },
            _ => {
                let ends_word = |c: char| c.is_whitespace() || matches!(c, '[' | ']' | '"');
                self.rest.find(ends_word).unwrap_or(self.rest.len())
            }
        };
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest;
        Some(Ok(token))
    }
}

impl<'a> Iterator for GmlEntries<'a> {
    type Item = Result<GmlEntry<'a>, &'static str>;

    fn next(&mut self) -> Option<Self::Item> {
        const UNPAIRED_MESSAGE: &str =
            "keys and values do not pair up. Put quotes around text with spaces";
        Some(self.next_token()?.and_then(|key| match key {
            "]" => Ok(GmlEntry::Close),
            _ if key.starts_with(['[', '"']) => Err(UNPAIRED_MESSAGE),
            _ => match self.next_token().unwrap_or(Err(super::TRUNCATED_MESSAGE))? {
                "[" => Ok(GmlEntry::Open(key)),
                "]" => Err(UNPAIRED_MESSAGE),
                value => Ok(GmlEntry::Value(key, value.trim_matches('"').trim())),
            },
        }))
    }
}
