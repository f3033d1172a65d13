//! Collects the nodes, edges and attributes that a graph file declares, independently of its
//! format.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::graph::Node;
use crate::io::import::attributes::{AttributeColumn, ColumnGroup, exclude_result_columns};
use crate::io::import::builder::ImportBuilder;
use crate::io::import::column_names::{DISPLAY_NAMES, WEIGHT_NAMES, rank_name};
use crate::io::import::edges::parse_weight;
use crate::io::import::limits::{MAX_BYTES, MAX_FEATURES};
use crate::io::import::normalize::normalize_cell;
use crate::io::import::notes::quote_text;
use crate::io::import::preview::PREVIEW_ROWS;
use crate::io::import::results::is_network_export;
use crate::io::import::source::Source;
use crate::io::import::{ColumnRole, TablePreview};
use crate::{Error, Result};

const NODE_KEY_ROLES: &[ColumnRole] = ColumnRole::NODE_ROLES.split_at(1).1;
const EDGE_KEY_ROLES: &[ColumnRole] = ColumnRole::EDGE_ROLES.split_at(2).1;

/// The interpretation of a node's `label` attribute in a format.
#[derive(Clone, Copy, PartialEq)]
pub enum LabelRole {
    /// The id if every node has a distinct label, as networkx reads GML and Pajek. Otherwise a name.
    Id,
    Name,
    /// A name or a class, depending on its values.
    Any,
}

struct EdgeKey {
    /// The key with the lowest rank supplies the weight. `None` if the key is not a weight.
    rank: Option<usize>,
    cells: Vec<String>,
}

pub struct Document<'a> {
    source: Source<'a>,
    pub builder: ImportBuilder,
    label_use: LabelRole,
    /// The node keys that may contain the user's ids instead of serial numbers, in order of
    /// preference.
    id_keys: Vec<&'static str>,
    declared: Vec<bool>,
    node_keys: IndexMap<String, AttributeColumn, RandomState>,
    edge_keys: IndexMap<String, EdgeKey, RandomState>,
    /// The total size of the node attributes. It is limited because defaults let a small file
    /// expand to many values.
    size: usize,
}

impl<'a> Document<'a> {
    pub fn new(source: Source<'a>, label_use: LabelRole) -> Self {
        let mut builder = ImportBuilder::new(source.name);
        builder.has_node_order = true;
        let mut id_keys = Vec::from_iter((label_use == LabelRole::Id).then_some("label"));
        if is_written_by_igraph(source.text) {
            id_keys.extend(["name", "id"]);
        }
        Self {
            source,
            builder,
            label_use,
            id_keys,
            declared: Vec::new(),
            node_keys: IndexMap::default(),
            edge_keys: IndexMap::default(),
            size: 0,
        }
    }

    fn format_table_name(&self, part: &str) -> String {
        format!("{}, {part}", self.source.name)
    }

    fn resolve_node(&mut self, offset: usize, id: &str) -> Result<Node> {
        self.source.context.report_progress(offset, self.source.text.len());
        match &*normalize_cell(id) {
            "" => Err(self.source.error(offset, "a node's id is missing here. Add it")),
            id => self.builder.add_node(id),
        }
    }

    /// Declares the node at byte `offset`. Fails if `id` is empty or already declared.
    pub fn declare_node(
        &mut self,
        offset: usize,
        id: &str,
        fields: &[(impl AsRef<str>, impl AsRef<str>)],
    ) -> Result<Node> {
        let node = self.resolve_node(offset, id)?;
        self.declared.resize(self.builder.graph.ids().len(), false);
        if std::mem::replace(&mut self.declared[node as usize], true) {
            let message = format!("two nodes have the id {}. Give each its own", quote_text(id));
            return Err(self.source.error(offset, message));
        }
        for (key, value) in fields.iter().map(|field| (field.0.as_ref(), field.1.as_ref())) {
            if !self.node_keys.contains_key(key) {
                let index = self.node_keys.len();
                let is_name = self.label_use != LabelRole::Any && key.eq_ignore_ascii_case("label");
                let mut column = AttributeColumn::new(
                    index,
                    if is_name { "displayname" } else { key },
                    quote_text(key),
                );
                let context = self.source.context;
                let table = self.format_table_name("nodes");
                column.role = context
                    .get_role(&table, index, key, NODE_KEY_ROLES)
                    .or_else(|| context.is_id_key(&table, index, key).then_some(ColumnRole::Id));
                column.has_missing_markers =
                    !is_name && column.role != Some(ColumnRole::Id) && !self.id_keys.contains(&key);
                self.node_keys.insert(key.into(), column);
            }
            self.node_keys[key].push(node, &normalize_cell(value));
            self.size += 8 + value.len();
            if self.size > MAX_BYTES || self.node_keys.len() > MAX_FEATURES {
                return Err(self
                    .source
                    .error(offset, "the nodes have too many attributes. Keep fewer"));
            }
        }
        Ok(node)
    }

    /// Adds the edge at byte `offset`. An undeclared endpoint becomes a node.
    pub fn add_edge_by_ids(
        &mut self,
        offset: usize,
        [a, b]: [&str; 2],
        fields: &[(impl AsRef<str>, impl AsRef<str>)],
    ) -> Result<()> {
        let endpoints = [self.resolve_node(offset, a)?, self.resolve_node(offset, b)?];
        self.add_edge(endpoints, fields);
        Ok(())
    }

    pub fn add_edge(&mut self, [a, b]: [Node; 2], fields: &[(impl AsRef<str>, impl AsRef<str>)]) {
        let mut weight = (usize::MAX, None);
        for (key, value) in fields.iter().map(|field| (field.0.as_ref(), field.1.as_ref())) {
            if !self.edge_keys.contains_key(key) {
                let index = self.edge_keys.len();
                let rank = match self.source.context.get_role(
                    &self.format_table_name("edges"),
                    index,
                    key,
                    EDGE_KEY_ROLES,
                ) {
                    Some(role) => (role == ColumnRole::Weight).then_some(0),
                    None => rank_name(key, WEIGHT_NAMES).map(|rank| rank + 1),
                };
                self.edge_keys.insert(key.into(), EdgeKey { rank, cells: Vec::new() });
            }
            let EdgeKey { rank, cells } = &mut self.edge_keys[key];
            if cells.len() < PREVIEW_ROWS {
                cells.push(value.into());
            }
            if let Some(rank) = rank.filter(|&rank| rank < weight.0) {
                weight = (rank, parse_weight(value.trim()));
            }
        }
        let has_weight_field = weight.0 != usize::MAX;
        self.builder.invalid_weight_count += usize::from(has_weight_field && weight.1.is_none());
        self.builder.add_edge(a, b, weight.1);
    }

    /// Replaces the declared ids with the values of the node key that contains the user's ids, if
    /// any. Returns that key's index, and the declared ids in node order.
    fn replace_ids_with_user_ids(&mut self) -> Result<Option<(usize, Vec<String>)>> {
        let requested =
            self.node_keys.values().position(|column| column.role == Some(ColumnRole::Id));
        let find_key = |name: &&str| {
            let mut keys = self.node_keys.iter();
            keys.position(|(key, column)| key.eq_ignore_ascii_case(name) && column.role.is_none())
        };
        for index in requested.into_iter().chain(self.id_keys.iter().filter_map(find_key)) {
            let column = &self.node_keys[index];
            let builder = &mut self.builder.graph;
            let declared_ids: Vec<String> = builder.ids().map(String::from).collect();
            let mut ids = vec![""; declared_ids.len()];
            column.cells().for_each(|(node, id)| ids[node as usize] = id);
            if !ids.contains(&"") && builder.replace_ids(&ids) {
                return Ok(Some((index, declared_ids)));
            } else if requested.is_some() {
                let message = format!(
                    "{} cannot be the id, because it has duplicate or missing values. \
                     Choose another role",
                    column.title
                );
                return Err(Error::in_file(self.source.name, None, message));
            }
        }
        Ok(None)
    }

    /// Resolves the node ids, builds the previews, and returns the filled builder.
    pub fn finish(mut self) -> Result<ImportBuilder> {
        let adopted = self.replace_ids_with_user_ids()?;
        let is_export = is_network_export(self.source.text);
        let nodes = self.format_table_name("nodes");
        let edges = self.format_table_name("edges");
        let node_count = self.builder.graph.ids().len();
        let Self { builder, node_keys, edge_keys, declared, .. } = &mut self;
        let undeclared = node_count - declared.iter().filter(|&&declared| declared).count();
        builder.has_node_order &= undeclared == 0;
        if undeclared < node_count {
            builder.notes.push_count(undeclared, "Added", "node", " that only edges name");
        }

        let key = |index| edge_keys.get_index(index).expect("the index is below the key count");
        let cells = |index| (key(index).0.as_str(), key(index).1.cells.iter().map(String::as_str));
        let mut preview = TablePreview::new(edges, EDGE_KEY_ROLES, edge_keys.len(), cells);
        if let Some((_, index)) =
            (0..edge_keys.len()).filter_map(|index| Some((key(index).1.rank?, index))).min()
        {
            preview.set_role(index, ColumnRole::Weight);
            builder.notes.push(format!("Weights come from {}.", quote_text(key(index).0)));
        }
        let key = |index| node_keys.get_index(index).expect("the index is below the key count");
        let cells = |index| (key(index).0.as_str(), key(index).1.cells().map(|cell| cell.1));
        let mut node_preview =
            TablePreview::new(nodes.clone(), ColumnRole::NODE_ROLES, node_keys.len(), cells);
        let id_index = adopted.as_ref().map(|adopted| adopted.0);
        if let Some(index) = id_index {
            node_preview.set_role(index, ColumnRole::Id);
            builder.notes.push(format!("Ids come from {}.", quote_text(key(index).0)));
            builder.id_key = Some(key(index).0.clone());
            builder.attributes.has_label_ids = rank_name(key(index).0, DISPLAY_NAMES).is_some();
        }
        let previews = [node_preview, preview];
        builder.previews.extend(previews.into_iter().filter(|preview| preview.width > 0));

        let key_count = node_keys.len();
        let columns = node_keys.drain(..).map(|key| key.1);
        let mut columns: Vec<_> = columns
            .filter(|column| column.value_count() > 0 && Some(column.index) != id_index)
            .collect();
        if let Some((_, declared_ids)) = adopted {
            if !is_consecutive_sequence(&declared_ids) && !builder.graph.ids().eq(&declared_ids) {
                let mut column = AttributeColumn::new(key_count, "id", quote_text("id"));
                column.role = Some(ColumnRole::Unused);
                declared_ids.iter().zip(0..).for_each(|(id, node)| column.push(node, id));
                columns.push(column);
            }
            builder.nodes_by_alias = declared_ids.into_iter().zip(0..).collect();
        } else if let Some((_, names)) = columns
            .iter()
            .filter_map(|column| Some((rank_name(&column.name, DISPLAY_NAMES)?, column)))
            .min_by_key(|ranked| ranked.0)
        {
            builder.nodes_by_alias =
                names.cells().map(|(node, name)| (name.to_owned(), node)).collect();
            if builder.nodes_by_alias.len() < node_count {
                builder.nodes_by_alias.clear();
            }
        }
        if is_export {
            exclude_result_columns(&mut columns);
        }
        let decimal_marks = ['.', ','];
        builder.attributes.groups.push(ColumnGroup {
            table_name: nodes,
            columns,
            decimal_marks,
            in_graph_file: true,
        });
        Ok(self.builder)
    }
}

/// Whether igraph wrote `text`. igraph writes serial numbers as ids, and the user's ids as the
/// attribute `name`.
fn is_written_by_igraph(text: &str) -> bool {
    let prefix = &text[..text.floor_char_boundary(1000)];
    prefix.starts_with("Creator \"igraph") || prefix.contains("<!-- Created by igraph -->")
}

/// Whether `ids` are serial numbers: `0`, `1`, … or `1`, `2`, … or `n0`, `n1`, …
fn is_consecutive_sequence(ids: &[String]) -> bool {
    let numbers = || ids.iter().map(|id| id.trim_start_matches('n').parse::<usize>().ok());
    (0..2).any(|first| numbers().zip(first..).all(|(number, index)| number == Some(index)))
}
