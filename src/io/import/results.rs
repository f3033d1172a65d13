//! Recognizes the files that npivgae writes, so that they are not read as input by accident.
//!
//! Detection uses content, because browsers rename downloads and archives lose directories. The
//! file name must also match only if a user's file could have the same content.

use itertools::Itertools;

use super::source::ImportContext;
use super::unpack::UnpackedFile;
use super::{InputFile, arrays, get_extension};
use crate::io::workspace::{self};
use crate::state_dict::StateDict;

/// The number of leading bytes that are inspected. This covers the header of the widest result
/// table.
const PREFIX_LENGTH: usize = 1 << 16;

/// The declarations of `block` and `degree` in a GEXF and in a GraphML export of any release.
const NETWORK_SIGNATURES: [&str; 2] = [
    r#"
   <attribute id="block" title="block" type="long"/>
   <attribute id="degree" title="degree" type="double"/>"#,
    r#"
 <key id="block" for="node" attr.name="block" attr.type="long"/>
 <key id="degree" for="node" attr.name="degree" attr.type="double"/>"#,
];

const ARRAY_NAMES: &str = "ids names embeddings memberships pi curves missing doubtful labels";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ResultKind {
    /// A GEXF or GraphML export. It is read if no other file contains the graph.
    Network,
    /// The columns of `missing.csv` under another name. It is read if no other file contains the
    /// graph.
    RenamedLinks,
    /// A table with one row per node.
    NodeTable,
    Workspace,
    Other,
}

pub struct ResultFile<'a> {
    pub kind: ResultKind,
    pub member: UnpackedFile<'a>,
}

impl ResultFile<'_> {
    pub fn get_name(&self) -> &str {
        &self.member.file.name
    }

    /// Whether this is a node table with a column called `name`, ignoring case.
    pub fn has_column(&self, name: &str) -> bool {
        let prefix = decode_prefix(&self.member.file);
        self.kind == ResultKind::NodeTable
            && split_header(&prefix).iter().any(|column| column.eq_ignore_ascii_case(name))
    }
}

/// Removes the result files from `members`, except a sole input file and those that an import
/// option names.
pub fn extract_results<'a>(
    members: &mut Vec<UnpackedFile<'a>>,
    context: &ImportContext,
) -> Vec<ResultFile<'a>> {
    let is_single = members.len() == 1;
    let mut inputs = Vec::new();
    let mut results = Vec::new();
    for member in members.drain(..) {
        match detect_result(&member.file) {
            Some(kind) if !is_single || kind == ResultKind::Workspace => {
                results.push(ResultFile { kind, member });
            }
            _ => inputs.push(member),
        }
    }
    // An option for `labels.csv` refers to the user's file of that name, if there is one.
    let is_requested = |result: &mut ResultFile| {
        context.is_requested(result.get_name())
            && inputs.iter().all(|input| input.file.name != result.get_name())
    };
    let requested = results.extract_if(.., is_requested).collect_vec();
    members.extend(inputs.into_iter().chain(requested.into_iter().map(|result| result.member)));
    results.sort_by_key(|result| result.kind);
    results
}

fn detect_result(file: &InputFile) -> Option<ResultKind> {
    if workspace::is_workspace(file) {
        return Some(ResultKind::Workspace);
    }
    let name = &*file.name;
    let prefix = decode_prefix(file);
    if arrays::is_array(file) {
        // npyz ends a shape with ", )". NumPy writes "(3, 2)" and "(3,)".
        let is_result = has_word(name, ARRAY_NAMES) && prefix.lines().next()?.contains(", ), }");
        return is_result.then_some(ResultKind::Other);
    } else if is_network_export(&prefix) {
        return Some(ResultKind::Network);
    }
    let header = split_header(&prefix);
    match header[..] {
        _ if is_node_result(name, &header) => Some(ResultKind::NodeTable),
        ["source", "target", "probability", "score"]
        | ["source", "target", "probability", "score", "source_name", "target_name"] => {
            let has_own_name = has_word(name, "missing doubtful");
            Some(if has_own_name { ResultKind::Other } else { ResultKind::RenamedLinks })
        }
        ["step", "reconstruction", "prior", "train_auc", ..]
        | ["row", "column", "mean", "deviation", "runs", "paper"]
        | ["plot", "series", "x", "y"] => Some(ResultKind::Other),
        _ => {
            let is_matrix = has_word(name, "pi vectors") && header.iter().all(is_formatted_f32);
            let is_tensors =
                get_extension(name) == "safetensors" && StateDict::from_bytes(&file.bytes).is_ok();
            (is_matrix || is_tensors).then_some(ResultKind::Other)
        }
    }
}

pub fn is_network_export(text: &str) -> bool {
    let prefix = text[..text.floor_char_boundary(PREFIX_LENGTH)].replace('\r', "");
    NETWORK_SIGNATURES.iter().any(|signature| prefix.contains(signature))
}

/// Whether `header` belongs to the embeddings, blocks, labels, t-SNE or metadata export.
pub fn is_node_result(file_name: &str, header: &[&str]) -> bool {
    let is_numbered = |columns: &[&str], symbol: char| {
        !columns.is_empty()
            && columns.iter().zip(0..).all(|(name, index)| *name == format!("{symbol}{index}"))
    };
    match header.strip_suffix(&["name"]).unwrap_or(header) {
        ["node", "label", "predicted", "confidence", "role"]
        | ["name", "node", "block", "degree", ..]
        | ["name", "node", "label", "block", "degree", ..] => true,
        ["node", "x0", "x1"] => has_word(file_name, "tsne"),
        ["node", "block", columns @ ..] => is_numbered(columns, 'q'),
        ["node", columns @ ..] => is_numbered(columns, 'z'),
        _ => false,
    }
}

fn decode_prefix(file: &InputFile) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(&file.bytes[..file.bytes.len().min(PREFIX_LENGTH)])
}

/// The cells of the first line. It also accepts a table that Excel or pandas has saved again.
fn split_header(text: &str) -> Vec<&str> {
    let line = text.split(['\r', '\n']).next().unwrap_or_default();
    let cells = line.trim_start_matches(['\u{feff}', ',']).split([',', ';', '\t']);
    cells.map(|cell| cell.trim_matches('"')).collect()
}

/// Whether `file_name` contains one of the space-separated `words`, as `pi (1).csv` contains `pi`.
fn has_word(file_name: &str, words: &str) -> bool {
    let mut parts = file_name.split(|character: char| !character.is_alphanumeric());
    parts.any(|part| words.split(' ').contains(&part))
}

fn is_formatted_f32(cell: &&str) -> bool {
    cell.parse().is_ok_and(|value: f32| format!("{value:?}") == *cell)
}
