//! Reads Pajek `.net` files, and the first network and partition of a `.paj` file.

use foldhash::HashMap;

use super::document::{Document, LabelRole};
use super::sniff::SniffInput;
use crate::Result;
use crate::graph::Node;
use crate::io::import::builder::ImportBuilder;
use crate::io::import::notes::quote_text;
use crate::io::import::source::Source;
use crate::io::import::text::split_lines;
use crate::number::{is_number, parse_matrix_cell};

const NO_FIELDS: &[(&str, &str)] = &[];

/// A section: its lowercase keyword, its `*Keyword` line, and its data lines.
struct Section<'a> {
    keyword: String,
    head: &'a str,
    lines: Vec<&'a str>,
}

/// Splits at whitespace outside double quotes.
fn split_tokens(mut rest: &str) -> Vec<&str> {
    let next = || {
        rest = Some(rest.trim_start()).filter(|rest| !rest.is_empty())?;
        let quoted = rest.strip_prefix('"').and_then(|inside| inside.split_once('"'));
        let token;
        (token, rest) =
            quoted.or_else(|| rest.split_once(char::is_whitespace)).unwrap_or((rest, ""));
        Some(token)
    };
    std::iter::from_fn(next).collect()
}

fn split_sections(text: &str) -> Vec<Section<'_>> {
    let mut sections: Vec<Section> = Vec::new();
    for line in split_lines(text).filter(|line| !line.starts_with(['%', '#'])) {
        if let Some(rest) = line.strip_prefix('*') {
            let keyword = split_tokens(rest).first().copied().unwrap_or_default().to_lowercase();
            sections.push(Section { keyword, head: line, lines: Vec::new() });
        } else if let Some(last) = sections.last_mut() {
            last.lines.push(line);
        }
    }
    sections
}

struct Network<'a> {
    source: Source<'a>,
    document: Document<'a>,
    nodes_by_label: HashMap<&'a str, Node>,
    /// The number of the first vertex: 1, or 0 for some writers.
    first: usize,
    count: usize,
    /// The number of vertices in the first mode of a two-mode network.
    first_mode_count: Option<usize>,
}

pub fn matches_format(file: &SniffInput) -> bool {
    let keywords = ["*vertices", "*network", "*edges", "*arcs"];
    file.head.lines().take(5).any(|line| keywords.iter().any(|keyword| line.starts_with(keyword)))
}

pub fn read_graph(source: Source) -> Result<ImportBuilder> {
    let sections = split_sections(source.text);
    let other_keywords = ["partition", "vector", "permutation", "cluster", "hierarchy"];
    let end = sections
        .iter()
        .position(|section| other_keywords.contains(&&*section.keyword))
        .unwrap_or(sections.len());
    let mut vertex_sections =
        sections[..end].iter().filter(|section| section.keyword == "vertices");
    let Some(vertices) = vertex_sections.next() else {
        return Err(source.error(0, "a Pajek file starts with *Vertices and their number. Add it"));
    };
    if let Some(second) = vertex_sections.next() {
        return Err(source.error(
            source.get_offset(second.head),
            "a second network starts here. Keep one per file",
        ));
    }
    let partition = sections.windows(2).find(|pair| pair[0].keyword == "partition");
    let mut network = Network::new(source, vertices, partition.map_or(&[], |pair| &pair[1].lines))?;
    sections[..end].iter().try_for_each(|section| network.add_links(section))?;
    let mut builder = network.document.finish()?;
    builder.bipartition = network
        .first_mode_count
        .map(|first| (0..network.count).map(|node| node >= first).collect());
    Ok(builder)
}

impl<'a> Network<'a> {
    fn new(source: Source<'a>, vertices: &Section<'a>, classes: &[&str]) -> Result<Self> {
        let mut document = Document::new(source, LabelRole::Id);
        let head = source.get_offset(vertices.head);
        let mut sizes =
            split_tokens(vertices.head).into_iter().filter_map(|token| token.parse::<u64>().ok());
        let count = document.builder.check_declared_node_count(
            sizes.next().unwrap_or(vertices.lines.len() as u64),
            source.text.len(),
        )?;
        let first =
            usize::from(vertices.lines.first().is_none_or(|line| split_tokens(line)[0] != "0"));
        let of_first_kind =
            sizes.next().filter(|&size| 0 < size && size < count as u64).map(|size| size as usize);
        document.builder.add_numbered_nodes(first..first + count, None)?;
        let mut network = Self {
            source,
            document,
            nodes_by_label: HashMap::default(),
            first,
            count,
            first_mode_count: of_first_kind,
        };

        let mut vertex_lines = vec![None; count];
        for line in &vertices.lines {
            let node = network.resolve_vertex(split_tokens(line)[0])?;
            let tokens = split_tokens(line);
            if vertex_lines[node as usize].replace(*line).is_some() {
                return Err(
                    source.error(source.get_offset(line), "this vertex is listed twice. Keep one")
                );
            }
            network.nodes_by_label.extend(tokens.get(1).map(|&label| (label, node)));
        }
        for (node, line) in vertex_lines.into_iter().enumerate() {
            let mut fields = parse_vertex_fields(&split_tokens(line.unwrap_or_default()));
            fields.extend(classes.get(node).map(|&class| ("class", class)));
            network.document.declare_node(head, &(node + first).to_string(), &fields)?;
        }
        Ok(network)
    }

    /// Finds a vertex by its number or, as networkx allows, by its label.
    fn resolve_vertex(&self, token: &str) -> Result<Node> {
        let numbered = token
            .trim_start_matches('-')
            .parse::<usize>()
            .ok()
            .and_then(|id| id.checked_sub(self.first));
        let node = numbered.filter(|&node| node < self.count).map(|node| node as Node);
        node.or_else(|| self.nodes_by_label.get(token).copied()).ok_or_else(|| {
            let message = format!(
                "{} is not one of the {} vertices. Correct it, or their number",
                quote_text(token),
                self.count
            );
            self.source.error(self.source.get_offset(token), message)
        })
    }

    fn add_links(&mut self, Section { keyword, head, lines }: &Section) -> Result<()> {
        let source = self.source;
        let reject = |slice: &str, message| Err(source.error(source.get_offset(slice), message));
        if keyword == "matrix" {
            let cells: Vec<_> = lines.iter().flat_map(|line| line.split_whitespace()).collect();
            let (height, offset) =
                self.first_mode_count.map_or((self.count, 0), |first| (first, first));
            let width = self.count - offset;
            if height.checked_mul(width) != Some(cells.len())
                || !cells.iter().all(|cell| parse_matrix_cell(cell).is_some())
            {
                return reject(
                    head,
                    "this matrix lacks a number for each pair of vertices. Correct it",
                );
            }
            for (index, &cell) in cells.iter().enumerate() {
                let endpoints = [index / width, offset + index % width].map(|node| node as Node);
                match parse_matrix_cell(cell) {
                    Some(0.0) => {}
                    Some(value) if value.is_nan() => self.document.builder.missing_cell_count += 1,
                    _ => self.document.add_edge(endpoints, &[("weight", cell)]),
                }
            }
            return Ok(());
        }
        let is_list = match &**keyword {
            "arcs" | "edges" => false,
            "arcslist" | "edgeslist" => true,
            "vertices" | "network" => return Ok(()),
            _ => return reject(head, "this kind of section cannot be read. Use *Edges or *Arcs"),
        };
        for line in lines {
            source.context.report_progress(source.get_offset(line), source.text.len());
            let mut tokens = split_tokens(line);
            // In a multi-relational network, a prefix such as `2:` selects the relation.
            tokens.retain(|token| token.strip_suffix(':').is_none_or(|rest| !is_number(rest)));
            match tokens[..] {
                [node, ref neighbors @ ..] if is_list => {
                    for neighbor in neighbors {
                        self.document.add_edge(
                            [self.resolve_vertex(node)?, self.resolve_vertex(neighbor)?],
                            NO_FIELDS,
                        );
                    }
                }
                [a, b, weight, ..] => self.document.add_edge(
                    [self.resolve_vertex(a)?, self.resolve_vertex(b)?],
                    &[("weight", weight)],
                ),
                [a, b] => self
                    .document
                    .add_edge([self.resolve_vertex(a)?, self.resolve_vertex(b)?], NO_FIELDS),
                _ => return reject(line, "an edge needs two vertices. Add the other"),
            }
        }
        Ok(())
    }
}

/// Parses a vertex line: number, label, coordinates, shape, then key-value pairs.
fn parse_vertex_fields<'a>(tokens: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    let [_, label, rest @ ..] = tokens else { return Vec::new() };
    let mut fields = vec![("label", *label)];
    match rest {
        // Coordinates need two numbers, so a single integer is a group.
        [group] if group.parse::<i64>().is_ok() => fields.push(("group", group)),
        _ => {
            let shapes = ["ellipse", "box", "diamond", "triangle", "cross", "empty"];
            let rest: Vec<_> = rest
                .iter()
                .skip_while(|token| is_number(token) || shapes.contains(token))
                .collect();
            fields.extend(rest.as_chunks().0.iter().map(|&[key, value]| (*key, *value)));
        }
    }
    fields
}
