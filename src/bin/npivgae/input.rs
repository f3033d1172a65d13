//! The arguments that select the input files and the import options.

use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;
use npivgae::io::import::{ImportOptions, RoleAssignment, TableKind};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::dataset_cache::DatasetCache;

#[derive(Args)]
pub struct InputArgs {
    /// The graph and any node tables: files, directories, URLs, or - for standard input. Or cora,
    /// citeseer or pubmed, to download that.
    #[arg(required = true, value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub import: ImportArgs,
    #[command(flatten)]
    pub cache: DatasetCache,
}

#[derive(Args)]
pub struct ImportArgs {
    /// The edge list's two columns hold two kinds of node, such as people and films.
    #[arg(long = "two-sided", help_heading = "Reading")]
    is_bipartite: bool,
    /// Use a column, by its name or place, as source, target, weight, id, name, label, side,
    /// feature, category or unused.
    #[arg(long = "role", value_name = "[FILE:]COLUMN=ROLE", help_heading = "Reading")]
    #[arg(value_parser = parse_role)]
    roles: Vec<RoleAssignment>,
    /// Read a table as edges, nodes, adjacency, incidence, edge-columns, lists or sif, or skip it.
    #[arg(long = "read-as", value_name = "[FILE=]KIND", help_heading = "Reading")]
    #[arg(value_parser = parse_table_kind)]
    kinds: Vec<(String, TableKind)>,
    /// Whether a table's first row is a header.
    #[arg(long = "header", value_name = "[FILE=]yes|no", help_heading = "Reading")]
    #[arg(value_parser = parse_header_option)]
    headers: Vec<(String, bool)>,
}

impl ImportArgs {
    pub fn to_options(&self) -> ImportOptions {
        ImportOptions {
            bipartite: self.is_bipartite,
            roles: self.roles.clone(),
            kinds: self.kinds.clone(),
            headers: self.headers.clone(),
        }
    }

    /// The text that is hashed into the dataset names of runs.jsonl. Changing it would discard the
    /// results in existing logs.
    pub fn format_hash_key(&self) -> String {
        let Self { is_bipartite, roles, kinds, headers } = self;
        let format_role = |RoleAssignment { table, column, role }: &RoleAssignment| {
            format!("Assignment {{ table: {table:?}, column: {column:?}, role: {role:?} }}")
        };
        let roles = roles.iter().map(format_role).join(", ");
        format!(
            "Options {{ two_sided: {is_bipartite}, kinds: {kinds:?}, headers: {headers:?}, \
             roles: [{roles}] }}"
        )
    }
}

/// Parses a variant of the enum `T` from its serde name, ignoring case.
pub fn parse_variant<T: DeserializeOwned>(name: &str) -> Result<T, String> {
    T::deserialize(name.to_lowercase().into_deserializer())
        .map_err(|error: value::Error| error.to_string())
}

fn parse_role(text: &str) -> Result<RoleAssignment, String> {
    let (column, role) = text.rsplit_once('=').ok_or("expected [FILE:]COLUMN=ROLE")?;
    // A column name may contain a colon, so only a prefix with a dot is treated as a file name.
    let (table, column) =
        column.split_once(':').filter(|(table, _)| table.contains('.')).unwrap_or(("", column));
    Ok(RoleAssignment { table: table.into(), column: column.into(), role: parse_variant(role)? })
}

fn parse_table_kind(text: &str) -> Result<(String, TableKind), String> {
    let (table, kind) = text.rsplit_once('=').unwrap_or(("", text));
    Ok((table.into(), parse_variant(kind)?))
}

fn parse_header_option(text: &str) -> Result<(String, bool), String> {
    match text.rsplit_once('=').unwrap_or(("", text)) {
        (table, value @ ("yes" | "no")) => Ok((table.into(), value == "yes")),
        _ => Err("expected yes or no".into()),
    }
}
