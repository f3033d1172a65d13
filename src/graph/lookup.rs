//! Node lookup by id or name, and names that identify a node unambiguously.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::{Graph, Node};
use crate::{Error, Result};

/// The maximum number of nodes that an error message lists.
const MAX_LISTED_NODES: usize = 8;

impl Graph {
    /// Each node's name, followed by its id in parentheses where several nodes have that name.
    pub fn display_names(&self) -> Vec<String> {
        let Some(names) = self.names() else { return self.ids().to_vec() };
        let mut name_counts = foldhash::HashMap::<&str, u32>::default();
        names.iter().for_each(|name| *name_counts.entry(name).or_default() += 1);
        let format_name = |(name, id): (&String, &String)| {
            if name_counts[name.as_str()] > 1 { format!("{name} ({id})") } else { name.clone() }
        };
        names.iter().zip(self.ids()).map(format_name).collect()
    }

    /// Returns the node that `text` matches, or an error if no node or several nodes match. In
    /// order of precedence, `text` is compared with ids, with names, with both ignoring case, with
    /// both ignoring case and diacritics, and with [`Self::display_names`].
    pub fn find_node(&self, text: &str) -> Result<Node> {
        let (text, nodes) = (text.trim(), 0..self.node_count() as Node);
        let get_id = |node: Node| self.ids()[node as usize].as_str();
        let get_keys = |node: Node| [get_id(node), self.node_name(node)];
        let (lowercase, normalized) = (text.to_lowercase(), normalize_text(text));
        let predicates: [&dyn Fn(&Node) -> bool; 5] = [
            &|&node| get_id(node) == text,
            &|&node| self.node_name(node) == text,
            &|&node| get_keys(node).iter().any(|key| key.to_lowercase() == lowercase),
            &|&node| get_keys(node).iter().any(|key| normalize_text(key) == normalized),
            &|&node| format!("{} ({})", self.node_name(node), get_id(node)) == text,
        ];
        let mut matches = predicates.iter().map(|test| nodes.clone().filter(test).collect_vec());
        match matches.find(|found| !found.is_empty()).as_deref() {
            Some(&[node]) => Ok(node),
            Some(found) => {
                let ids = found.iter().take(MAX_LISTED_NODES).map(|&node| get_id(node).to_owned());
                Err(Error::AmbiguousNode {
                    query: text.into(),
                    ids: ids.collect(),
                    match_count: found.len(),
                })
            }
            None => Err(Error::UnknownNode { query: text.into() }),
        }
    }
}

/// Removes letter case and diacritics (U+0300 to U+036F), as `www/components/node-search.ts` does.
fn normalize_text(text: &str) -> String {
    let mut normalized = String::with_capacity(text.len());
    for letter in text.nfkd().flat_map(char::to_lowercase) {
        match letter {
            '\u{300}'..='\u{36f}' => {}
            // These letters have no Unicode decomposition.
            'ø' => normalized.push('o'),
            'ł' => normalized.push('l'),
            'đ' => normalized.push('d'),
            'ı' => normalized.push('i'),
            'ß' => normalized.push_str("ss"),
            'æ' => normalized.push_str("ae"),
            'œ' => normalized.push_str("oe"),
            'ς' => normalized.push('σ'),
            _ => normalized.push(letter),
        }
    }
    normalized
}
