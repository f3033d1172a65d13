//! The file name and leading content by which a format is detected.

use quick_xml::events::Event;

use crate::io::import::get_extension;
use crate::io::import::source::Source;
use crate::io::import::text::split_lines;

const HEAD_CHARS: usize = 2000;
const BINARY_SAMPLE_BYTES: usize = 8192;

pub struct SniffInput<'a> {
    extension: String,
    pub text: &'a str,
    /// The first lines of `text` that are not comments, trimmed and in lowercase.
    pub head: String,
}

impl<'a> SniffInput<'a> {
    pub fn new(Source { name, text, .. }: Source<'a>) -> Self {
        let is_content = |line: &&str| !line.starts_with(['#', '%']) && !line.starts_with("//");
        let head = split_lines(text).filter(is_content).flat_map(|line| line.chars().chain(['\n']));
        let head = head.take(HEAD_CHARS).flat_map(char::to_lowercase).collect();
        Self { extension: get_extension(name), text, head }
    }

    /// Whether the file has one of the space-separated `extensions`.
    pub fn has_extension(&self, extensions: &str) -> bool {
        extensions.split(' ').any(|extension| extension == self.extension)
    }

    /// Whether `head` starts with one of the lowercase `prefixes`.
    pub fn starts_with_any(&self, prefixes: &[&str]) -> bool {
        prefixes.iter().any(|prefix| self.head.starts_with(prefix))
    }

    pub fn is_binary(&self) -> bool {
        self.text.bytes().take(BINARY_SAMPLE_BYTES).any(|byte| byte < b'\t')
    }

    /// Whether the file is XML or HTML. An edge list with ids such as `<b>` or `<http://…>` is not.
    pub fn is_markup(&self) -> bool {
        self.starts_with_any(&["<?xml", "<!", "<html", "<graph", "<gexf", "<svg"])
            || (self.starts_with_any(&["<"])
                && self.has_extension("xml html htm graphml gexf xgmml"))
    }

    /// Whether the file is markup whose root element is `name`, with any namespace prefix.
    pub fn has_root_element(&self, name: &str) -> bool {
        if !self.is_markup() {
            return false;
        }
        let mut reader = quick_xml::Reader::from_str(self.text);
        loop {
            match reader.read_event() {
                Ok(Event::Start(tag) | Event::Empty(tag)) => {
                    return tag.local_name().into_inner().eq_ignore_ascii_case(name);
                }
                Ok(Event::Eof) | Err(_) => return self.head.contains(&format!("<{name}")),
                Ok(_) => {}
            }
        }
    }

    /// Whether the first `{` opens a block, rather than a networkx attribute dictionary.
    pub fn has_brace_block(&self) -> bool {
        self.head.split_once('{').is_some_and(|(_, rest)| !rest.starts_with(['}', '\'']))
    }
}
