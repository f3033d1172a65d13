//! Import errors that concern the files as a set, rather than the content of one file.

/// The reason why a set of files, with its import options, does not form one graph.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum ImportError {
    #[error("load one graph file and its node tables, {max} files at most")]
    FileCount { file_count: usize, max: usize },
    #[error("the files exceed {} GiB. Load a part of the graph", max_bytes >> 30)]
    TooLarge { bytes: u64, max_bytes: u64 },
    #[error("there are {feature_count} features, and the limit is {max}. Keep fewer")]
    FeatureCount { feature_count: usize, max: usize },

    #[error("no file holds a graph. Add an edge list")]
    NoGraph,
    /// `first` and `second` name the two tables that are most likely to be the edge list.
    #[error(
        "neither of {first} and {second} is an edge list. Add one, with the header Source,Target"
    )]
    NoEdgeList { first: String, second: String },
    #[error(
        "{first} and {second} both look like graphs. Load one at a time, or say which holds the edges"
    )]
    MultipleGraphs { first: String, second: String },
    #[error("{file} is a workspace, which holds its own graph. Open it alone")]
    WorkspaceWithTables { file: String },
    #[error("the files, such as {example}, are results of npivgae. Add the graph's edge list")]
    OnlyResults { example: String },

    #[error("the Planetoid set lacks {}. Load all its files together", missing_files.join(", "))]
    IncompletePlanetoid { missing_files: Vec<String> },
    #[error("the sizes of the {prefix}* files disagree. Download the set again")]
    InconsistentPlanetoid { prefix: String },

    /// An import option names a table that does not exist.
    #[error("there is no table \"{table}\"")]
    UnknownTable { table: String },
    /// A role assignment matches no column.
    #[error("there is no column \"{column}\" that can have that role")]
    UnknownColumn { column: String },
    /// The `bipartite` option is set for a format that it does not apply to.
    #[error(
        "only an edge list has a column for each side. \
         Turn two-sided off, or give every node a \"bipartite\" key of 0 or 1"
    )]
    NotBipartite,
    /// The partition column does not have exactly two values. `examples` lists the first few.
    #[error(
        "{column} has {value_count} value{} ({examples}). Give the two sides one each",
        if *value_count == 1 { "" } else { "s" }
    )]
    PartitionCount { column: String, value_count: usize, examples: String },
    #[error("{column} gives no side for {node}. Give every node one")]
    MissingPartition { column: String, node: String },
}
