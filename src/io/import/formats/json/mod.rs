//! Reads JSON: node-link data, adjacency lists, or records that form a table.

mod records;
mod value;

use itertools::Itertools;

use self::value::{Json, RecordFields, replace_non_finite};
use super::FileContent;
use super::document::{Document, LabelRole};
use super::sniff::SniffInput;
use crate::graph::Node;
use crate::io::import::builder::ImportBuilder;
use crate::io::import::column_names::{
    ID_NAMES, find_best_name, find_named_endpoints, find_numbered_endpoints, rank_name,
};
use crate::io::import::normalize::normalize_cell;
use crate::io::import::source::Source;
use crate::io::import::table::Table;
use crate::{Error, Result};

const NODE_LIST_KEYS: &str = "nodes vertices";
const EDGE_LIST_KEYS: &str = "links edges relationships arcs";
/// Keys under which the graph may be nested.
const WRAPPER_KEYS: &str = "graph graphs elements data network";

pub fn matches_format(file: &SniffInput) -> bool {
    let Some(rest) = file.head.strip_prefix(['{', '[']) else { return false };
    rest.trim_start().starts_with(['"', '\'', '{', '[', '(', '}', ']'])
        || file.has_extension("json jsonl ndjson cyjs")
}

pub fn detect_content(source: Source) -> Result<FileContent> {
    let text = replace_non_finite(source.text);
    Ok(match records::convert_to_tsv(&Json::parse(Source { text: &text, ..source })?) {
        Some(table) => FileContent::Table(Box::new(Table::from_tsv(source, table.into())?)),
        None => FileContent::Graph(read_graph),
    })
}

fn read_graph(source: Source) -> Result<ImportBuilder> {
    let text = replace_non_finite(source.text);
    let source = Source { text: &text, ..source };
    let mut reader =
        JsonGraphReader { source, document: Document::new(source, LabelRole::Any), has_ids: false };
    let mut level = Json::parse(source)?;
    for _ in 0..4 {
        let [value] = level[..] else { break };
        let Some(members) = value.parse_object() else {
            level = value.parse_array().unwrap_or_default();
            continue;
        };
        let get_member = |list| {
            find_best_name(members.iter().map(|member| &*member.0), list)
                .map(|index| members[index].1)
        };
        let nodes = get_member(NODE_LIST_KEYS).map_or(Ok(()), |nodes| reader.read_nodes(nodes));
        match (get_member(EDGE_LIST_KEYS), get_member("adjacency"), get_member(WRAPPER_KEYS)) {
            (Some(edges), ..) => nodes.and_then(|()| reader.read_edges(edges))?,
            (_, Some(lists), _) => nodes.and_then(|()| reader.read_adjacency(lists))?,
            (.., Some(inner)) if get_member(NODE_LIST_KEYS).is_none() => {
                level = vec![inner];
                continue;
            }
            _ if get_member(NODE_LIST_KEYS).is_none()
                && members.iter().all(|member| member.1.parse_scalar().is_none()) =>
            {
                reader.read_neighbor_lists(&members)?
            }
            _ => break,
        }
        return reader.document.finish();
    }
    let message = "this JSON holds no one graph. It needs \"nodes\", and \"links\" with a source and a target";
    Err(Error::in_file(source.name, None, message))
}

struct JsonGraphReader<'a> {
    source: Source<'a>,
    document: Document<'a>,
    /// Whether nodes were declared with ids, and not by name or position alone.
    has_ids: bool,
}

/// The items of an array, or the values of an object with their keys.
fn list_entries(list: Json<'_>) -> Vec<(Option<String>, Json<'_>)> {
    let keyed = list.parse_object().into_iter().flatten().map(|(key, value)| (Some(key), value));
    keyed.chain(list.parse_array().into_iter().flatten().map(|item| (None, item))).collect()
}

impl<'a> JsonGraphReader<'a> {
    fn read_nodes(&mut self, list: Json<'a>) -> Result<()> {
        let mut records: Vec<(Json, RecordFields)> = Vec::new();
        for (key, node) in list_entries(list) {
            let id = key.map(Into::into).or_else(|| node.parse_scalar());
            let id_field = id.map(|id| ("id".into(), id)).into_iter();
            records.push((node, id_field.chain(node.flatten_fields()).collect()));
        }
        let keys = records.first().into_iter().flat_map(|record| &record.1).map(|field| &*field.0);
        let key = keys
            .filter_map(|key| {
                Some((
                    rank_name(key, ID_NAMES)
                        .or(rank_name(key, "label 0").map(|index| index + 99))?,
                    key,
                ))
            })
            .min();
        let find_field =
            |fields: &RecordFields, key: &str| fields.iter().position(|field| field.0 == key);
        // Names may have duplicates when links refer to nodes by position.
        let key = key.map(|key| key.1.to_owned()).filter(|key| {
            rank_name(key, "name label").is_none()
                || records
                    .iter()
                    .map(|(_, fields)| find_field(fields, key).map(|index| &fields[index].1))
                    .all_unique()
        });
        self.has_ids = key.as_ref().is_some_and(|key| rank_name(key, "name label").is_none());
        for (position, (node, mut fields)) in records.into_iter().enumerate() {
            let id = match &key {
                Some(key) => {
                    find_field(&fields, key).map(|index| fields.remove(index).1).unwrap_or_default()
                }
                None => position.to_string().into(),
            };
            self.document.declare_node(self.source.get_offset(node.0), &id, &fields)?;
        }
        Ok(())
    }

    /// Splits `link` into its endpoint ids and its other fields.
    fn split_link(&self, link: Json<'a>) -> Result<([String; 2], RecordFields<'a>)> {
        let mut fields = link.flatten_fields();
        let keys = || fields.iter().map(|field| &*field.0);
        let standard_keys = ["source", "target"].map(|end| keys().position(|key| key == end));
        let is_pair = link.0.starts_with('[') && fields.len() >= 2;
        let endpoints =
            standard_keys[0].zip(standard_keys[1]).map(Into::into).or(is_pair.then_some([0, 1]));
        let Some(endpoints) = endpoints
            .or_else(|| find_named_endpoints(keys()))
            .or_else(|| find_numbered_endpoints(keys()))
        else {
            return Err(self.source.error(
                self.source.get_offset(link.0),
                "this link lacks a source or a target. Add it",
            ));
        };
        let ids = endpoints.map(|index| normalize_cell(&fields[index].1).into_owned());
        fields = fields
            .into_iter()
            .enumerate()
            .filter(|field| !endpoints.contains(&field.0))
            .map(|field| field.1)
            .collect();
        if let Some((key, _)) = fields.first_mut().filter(|field| is_pair && field.0 == "2") {
            *key = "weight".into();
        }
        Ok((ids, fields))
    }

    fn read_edges(&mut self, list: Json<'a>) -> Result<()> {
        let links = list_entries(list);
        let builder = &self.document.builder.graph;
        let node_count = builder.ids().len();
        // Links refer to positions only if all endpoints are integers and some are not node ids.
        let mut has_unknown_id = false;
        let mut range = Some([usize::MAX, 0]);
        for (_, link) in links.iter().take_while(|_| node_count > 0) {
            for id in self.split_link(*link)?.0 {
                // An unquoted number never refers to a name, even if the name is numeric.
                let is_unquoted = || !self.has_ids && !link.0.contains(&format!("\"{id}\""));
                has_unknown_id |= builder.find_node(&id).is_none() || is_unquoted();
                range = range
                    .zip(id.parse::<usize>().ok())
                    .map(|([low, high], id)| [low.min(id), high.max(id)]);
            }
            if range.is_none() {
                break;
            }
        }
        let has_numbers = self.has_ids && builder.ids().all(|id| id.parse::<u64>().is_ok());
        let first = match range.filter(|_| has_unknown_id) {
            Some([_, high]) if high < node_count => Some(0),
            Some([(1..), high]) if high == node_count && !has_numbers => Some(1),
            Some([_, high]) if !has_numbers => {
                let message = format!(
                    "a link goes to node {high}, which is no id, and there are only {node_count}. Correct it"
                );
                return Err(Error::in_file(self.source.name, None, message));
            }
            _ => None,
        };
        if let Some(first) = first {
            self.document
                .builder
                .notes
                .push(format!("Links name nodes by their position, from {first}."));
        }
        for (_, link) in links {
            let (ids, fields) = self.split_link(link)?;
            let position = |id: &String| Some((id.parse::<usize>().ok()? - first?) as Node);
            match ids.each_ref().map(position) {
                [Some(a), Some(b)] => self.document.add_edge([a, b], &fields),
                _ => self.document.add_edge_by_ids(
                    self.source.get_offset(link.0),
                    [&ids[0], &ids[1]],
                    &fields,
                )?,
            }
        }
        Ok(())
    }

    /// Reads networkx's `adjacency_data` format, which has one neighbor list per node, in node
    /// order.
    fn read_adjacency(&mut self, lists: Json<'a>) -> Result<()> {
        let ids = self.document.builder.graph.ids().map(String::from).collect_vec();
        let lists = list_entries(lists);
        let id = |(index, (key, list)): (usize, (Option<String>, Json<'a>))| {
            (key.or_else(|| ids.get(index).cloned()).unwrap_or_else(|| index.to_string()), list)
        };
        self.read_neighbor_lists(&lists.into_iter().enumerate().map(id).collect_vec())
    }

    fn read_neighbor_lists(&mut self, lists: &[(String, Json<'a>)]) -> Result<()> {
        for (id, list) in lists {
            self.document.builder.add_node(&normalize_cell(id))?;
            for (key, neighbor) in list_entries(*list) {
                let mut fields = neighbor.flatten_fields();
                let id_value = fields
                    .iter()
                    .position(|field| field.0 == "id")
                    .map(|index| fields.remove(index).1);
                let name = match (key, neighbor.parse_scalar()) {
                    (Some(key), weight) => {
                        fields.extend(weight.map(|weight| ("weight".into(), weight)));
                        key.into()
                    }
                    (None, text) => text.or(id_value).unwrap_or_default(),
                };
                self.document.add_edge_by_ids(
                    self.source.get_offset(neighbor.0),
                    [id, &name],
                    &fields,
                )?;
            }
        }
        self.document
            .builder
            .notes
            .push(format!("{} lists each node's neighbours.", self.source.name));
        Ok(())
    }
}
