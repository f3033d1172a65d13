//! Selects the file that contains the graph and reads the others as node tables. The result does
//! not depend on the order of the files.

use std::borrow::Cow;
use std::cmp::Reverse;

use foldhash::HashSet;

use super::arrays::{self, NamedArray};
use super::builder::ImportBuilder;
use super::column_names::{self, CLASS_NAMES, ID_NAMES};
use super::edges::{self, EdgeTableLayout};
use super::formats::{self, FileContent};
use super::results::{ResultFile, ResultKind};
use super::source::{ImportContext, Source};
use super::table::Table;
use super::unpack::UnpackedFile;
use super::{ColumnRole, TableKind, TablePreview, nodes, text};
use crate::error::ImportError;
use crate::number::is_fraction;
use crate::{Error, Result};

/// Confidence that a file contains the graph, in increasing order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum GraphConfidence {
    None,
    /// The table has one row per node, like both a node table and the edge list of a tree. More
    /// distinct `targets` rank higher, because a class column has few distinct values.
    Possible {
        targets: usize,
    },
    /// The id column has duplicates, which a node table does not.
    Likely,
    /// The file format or the column names identify a graph.
    Declared,
    /// The user set the table's kind.
    Chosen,
}

struct DetectedFile<'a> {
    source: Source<'a>,
    content: FileContent<'a>,
    is_sheet: bool,
}

fn decode_text_files<'a>(members: &'a [UnpackedFile]) -> Vec<(&'a UnpackedFile<'a>, Cow<'a, str>)> {
    let text_members = members.iter().filter(|member| !arrays::is_array(&member.file));
    text_members.map(|member| (member, text::decode_text(&member.file.bytes))).collect()
}

fn detect_file<'a>(
    member: &'a UnpackedFile,
    text: &'a str,
    context: &'a ImportContext,
) -> Result<DetectedFile<'a>> {
    let source = Source { name: &member.file.name, text, context };
    Ok(DetectedFile {
        source,
        content: formats::detect_content(source, member.is_sheet)?,
        is_sheet: member.is_sheet,
    })
}

/// Builds previews after assembly has failed. The table with the highest confidence is assigned the
/// edge roles, and the other tables the node roles.
pub fn build_fallback_previews(
    members: &[UnpackedFile],
    context: &ImportContext,
) -> Vec<TablePreview> {
    let texts = decode_text_files(members);
    let files: Vec<_> =
        texts.iter().filter_map(|(member, text)| detect_file(member, text, context).ok()).collect();
    let graph_index =
        (0..files.len()).min_by_key(|&index| Reverse(files[index].compute_confidence()));
    let build_preview = |(index, file): (usize, &DetectedFile)| {
        let table = file.as_table()?;
        let kind = context.get_kind(table.name);
        let is_graph = kind.map_or(Some(index) == graph_index, |kind| kind == TableKind::Edges);
        let mut preview = match is_graph.then(|| EdgeTableLayout::detect_layout(table.clone())) {
            Some(Ok(EdgeTableLayout::Edges(list))) => TablePreview { kind, ..list.build_preview() },
            _ => TablePreview::from_table(table, kind),
        };
        if kind.is_none() {
            preview.allowed_roles =
                if is_graph { ColumnRole::EDGE_ROLES } else { ColumnRole::NODE_ROLES }.into();
        }
        Some(preview)
    };
    files.iter().enumerate().filter_map(build_preview).collect()
}

/// Builds previews of the skipped result tables, so that the user can select them as input.
pub fn build_result_previews(results: &[ResultFile], context: &ImportContext) -> Vec<TablePreview> {
    let build_preview = |ResultFile { member, .. }: &ResultFile| {
        let text = text::decode_text(&member.file.bytes);
        Some(TablePreview::from_table(
            detect_file(member, &text, context).ok()?.as_table()?,
            Some(TableKind::Skip),
        ))
    };
    results
        .iter()
        .filter(|result| result.kind == ResultKind::NodeTable)
        .filter_map(build_preview)
        .collect()
}

/// Whether any of `members` has at least `GraphConfidence::Likely`, even if parsing it fails.
pub fn has_graph(members: &[UnpackedFile], context: &ImportContext) -> bool {
    let is_graph = |(member, text): &(&UnpackedFile, Cow<str>)| {
        detect_file(member, text, context)
            .is_ok_and(|file| file.compute_confidence() >= GraphConfidence::Likely)
    };
    decode_text_files(members).iter().any(is_graph)
}

/// Reads the graph from `export`, with `files` as its node tables. Returns `None` if one of `files`
/// is a graph.
fn read_export(
    export: &UnpackedFile,
    files: &[DetectedFile],
    context: &ImportContext,
) -> Result<Option<ImportBuilder>> {
    let confidences: Vec<_> = files.iter().map(DetectedFile::compute_confidence).collect();
    if confidences.iter().any(|&confidence| confidence >= GraphConfidence::Declared) {
        return Ok(None);
    }
    let text = text::decode_text(&export.file.bytes);
    let export = detect_file(export, &text, context)?;
    // The edge list of a tree, or an adjacency matrix, would also be a valid node table.
    let measure_graph = |file: &DetectedFile| {
        let (graph, _) = file.read_graph().ok()?.graph.build();
        Some((graph.node_count(), graph.edges.len()))
    };
    let mut sizes = files.iter().filter(|file| !file.has_node_columns()).filter_map(measure_graph);
    if sizes.any(|size| Some(size) == measure_graph(&export)) {
        return Ok(None);
    }
    let mut builder = export.read_graph()?;
    match add_node_tables(files, None, &mut builder) {
        Err(_) if confidences.contains(&GraphConfidence::Likely) => Ok(None),
        result => result.map(|()| Some(builder)),
    }
}

/// Reads `members` into one builder. `export` is a result file that is read only if no member
/// contains the graph.
pub fn read_members(
    members: &[UnpackedFile],
    export: Option<&UnpackedFile>,
    context: &ImportContext,
) -> Result<ImportBuilder> {
    let is_skipped = |name: &str| context.get_kind(name) == Some(TableKind::Skip);
    let texts = decode_text_files(members);
    let mut files = Vec::new();
    let mut skipped = Vec::new();
    for (member, text) in &texts {
        match detect_file(member, text, context) {
            file if is_skipped(&member.file.name) => skipped.extend(file),
            file => files.push(file?),
        }
    }
    let input_files = members.iter().map(|member| &*member.file);
    let mut arrays = arrays::load_arrays(
        input_files.filter(|file| arrays::is_array(file) && !is_skipped(&file.name)),
    )?;
    let export = export.filter(|_| !arrays::has_graph(&arrays));
    let exported = export.map_or(Ok(None), |export| read_export(export, &files, context))?;
    let mut builder = if let Some(builder) = exported {
        builder
    } else if let Some(mut builder) = arrays::take_graph(&mut arrays, files.is_empty())? {
        add_node_tables(&files, None, &mut builder).map(|()| builder)?
    } else {
        select_graph_file(&files)?
    };
    NamedArray::add_node_arrays(arrays, &mut builder)?;
    for file in skipped {
        builder.notes.push(format!("Skipped {}.", file.source.name));
        builder.previews.extend(
            file.as_table().map(|table| TablePreview::from_table(table, Some(TableKind::Skip))),
        );
    }
    Ok(builder)
}

impl<'a> DetectedFile<'a> {
    fn as_table(&self) -> Option<&Table<'a>> {
        let FileContent::Table(table) = &self.content else { return None };
        Some(table)
    }

    fn read_graph(&self) -> Result<ImportBuilder> {
        match &self.content {
            FileContent::Graph(reader) => reader(self.source),
            FileContent::Table(table) => {
                EdgeTableLayout::detect_layout(Table::clone(table))?.read_graph()
            }
        }
    }

    fn has_node_columns(&self) -> bool {
        let has_known_column = |table: &Table| {
            [ID_NAMES, CLASS_NAMES]
                .iter()
                .any(|list| column_names::find_best_name(table.column_names(), list).is_some())
        };
        self.as_table().is_some_and(has_known_column)
    }

    fn compute_confidence(&self) -> GraphConfidence {
        let Some(table) = self.as_table() else { return GraphConfidence::Declared };
        match (
            self.source.context.get_kind(table.name),
            EdgeTableLayout::detect_layout(table.clone()),
        ) {
            (Some(TableKind::Nodes), _) | (None, Err(_)) => GraphConfidence::None,
            (Some(_), _) => GraphConfidence::Chosen,
            (None, Ok(EdgeTableLayout::Edges(list))) => compute_edge_list_confidence(&list),
            (None, Ok(EdgeTableLayout::Lists(..))) => GraphConfidence::Likely,
            // A feature table is also a matrix, but rarely a square one.
            (None, Ok(EdgeTableLayout::Matrix(table, _))) => {
                let is_square = table.count_rows().abs_diff(table.width) <= 1;
                GraphConfidence::Possible { targets: if is_square { usize::MAX } else { 0 } }
            }
        }
    }
}

fn add_node_tables(
    files: &[DetectedFile],
    graph: Option<usize>,
    builder: &mut ImportBuilder,
) -> Result<()> {
    for (_, file) in files.iter().enumerate().filter(|file| Some(file.0) != graph) {
        let Some(table) = file.as_table() else {
            return Err(create_multiple_graphs_error(&builder.file_name, file.source.name));
        };
        match nodes::NodeTable::new(table.clone(), builder) {
            Err(Error::File { message, .. }) if file.is_sheet => {
                builder.notes.push(format!("Skipped {}: {message}.", table.name));
                builder.previews.push(TablePreview::from_table(table, Some(TableKind::Skip)));
            }
            node_table => node_table?.read_into_builder(builder)?,
        }
    }
    Ok(())
}

fn create_multiple_graphs_error(first: &str, second: &str) -> Error {
    let [first, second] = [first.min(second), first.max(second)].map(String::from);
    ImportError::MultipleGraphs { first, second }.into()
}

fn select_graph_file(files: &[DetectedFile]) -> Result<ImportBuilder> {
    let assemble = |graph: usize| {
        let mut builder = files[graph].read_graph()?;
        add_node_tables(files, Some(graph), &mut builder).map(|()| builder)
    };
    match files.len() {
        0 => return Err(ImportError::NoGraph.into()),
        1 => return assemble(0),
        _ => {}
    }
    let mut ranked: Vec<_> = files.iter().map(DetectedFile::compute_confidence).zip(0..).collect();
    ranked.sort_by_key(|&(confidence, _)| Reverse(confidence));
    let [(best, first), (next, second)] = [ranked[0], ranked[1]];
    let [a, b] = [first, second].map(|index: usize| files[index].source.name);
    let conflict_error = create_multiple_graphs_error(a, b);
    match (best, next) {
        (GraphConfidence::None, _) => {
            Err(ImportError::NoEdgeList { first: a.into(), second: b.into() }.into())
        }
        (_, GraphConfidence::Declared | GraphConfidence::Chosen) => Err(conflict_error),
        // A feature table without ids also has duplicate values, so choose the candidate for which
        // all other files are valid node tables.
        (GraphConfidence::Likely, GraphConfidence::Likely) if !files[second].is_sheet => {
            let mut candidates = ranked.iter().take_while(|candidate| candidate.0 == best);
            candidates.find_map(|candidate| assemble(candidate.1).ok()).ok_or(conflict_error)
        }
        (GraphConfidence::Likely, GraphConfidence::Likely) => Err(conflict_error),
        (_, GraphConfidence::Likely) if !files[second].has_node_columns() => {
            files[first].read_graph()?;
            assemble(first).or(Err(conflict_error))
        }
        _ => assemble(first),
    }
}

fn compute_edge_list_confidence(list: &edges::EdgeList) -> GraphConfidence {
    let table = &list.table;
    let [source, target] = list.endpoint_columns;
    let is_binary = |column| table.column(column).all(|cell| matches!(cell, "0" | "1"));
    if column_names::find_named_endpoints(table.column_names()).is_some() {
        return GraphConfidence::Declared;
    } else if table.column(source).any(is_fraction)
        || (table.sample.len() > 1 && is_binary(source) && is_binary(target))
    {
        return GraphConfidence::None;
    }
    let id = column_names::find_best_name(table.column_names(), ID_NAMES);
    let mut keys = HashSet::default();
    let mut targets = HashSet::default();
    let first_duplicate = table.find_row(|row| {
        targets.insert(row.cell(target).to_owned());
        !keys.insert(row.cell(id.unwrap_or(source)).to_owned())
    });
    match (first_duplicate, id) {
        (Some(_), _) => GraphConfidence::Likely,
        (None, Some(_)) => GraphConfidence::Possible { targets: 0 },
        (None, None) => GraphConfidence::Possible { targets: targets.len() },
    }
}
