//! Known column names, as space-separated lists in order of preference.

/// Pairs of source and target column names.
const ENDPOINT_NAMES: [(&str, &str); 16] = [
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("src", "tgt"),
    ("src", "trg"),
    ("src", "dest"),
    ("source", "dest"),
    ("source", "destination"),
    ("origin", "destination"),
    ("origin", "dest"),
    ("sender", "receiver"),
    ("sender", "recipient"),
    ("head", "tail"),
    ("pre", "post"),
    ("ego", "alter"),
    ("subject", "object"),
];
/// Common prefixes and suffixes of an endpoint name, as in `source_id`.
const AFFIXES: [&str; 7] = ["", "id", "node", "nodeid", "name", "vertex", "nodename"];

pub const ID_NAMES: &str = "id nodeid node vertex key name nodename";
pub const DISPLAY_NAMES: &str = "displayname label name title";
pub const CLASS_NAMES: &str = "class classlabel label labels gt groundtruth group community club \
    faction cluster block category modularityclass department party target value type";
pub const TOTAL_NAMES: &str = "total totals grandtotal subtotal sum";
pub const PARTITION_NAMES: &str = "bipartite";
/// Edge list columns that are never an endpoint.
pub const NON_ENDPOINT_NAMES: &str = "weight type relation interaction date time timestamp year";
pub const WEIGHT_NAMES: &str = "weight weights edgeweight w value strength count score combinedscore \
    synapses frequency connected linked link exists";
/// Edge list columns in which 0 does not mean that the edge is absent.
pub const NON_WEIGHT_NAMES: &str =
    "id key index type kind class relation sign directed time timestamp";
/// Statistics of the full graph. As features they would leak the held-out edges.
pub const GRAPH_STATISTIC_NAMES: &str = "degree indegree outdegree weighteddegree weightedindegree \
    weightedoutdegree strength pagerank pageranks betweenness betweennesscentrality \
    betweenesscentrality closeness closenesscentrality closnesscentrality \
    harmonicclosnesscentrality eigencentrality eigenvectorcentrality degreecentrality centrality \
    eccentricity clustering clusteringcoefficient triangles coreness authority hub \
    modularityclass componentnumber";
/// Graph file keys that describe a node's appearance or provenance.
pub const PRESENTATION_NAMES: &str = "x y z vx vy fx fy pos pos0 pos1 position size radius width height value \
    val color colour fill r g b shape tooltip url image icon source id index suid selected \
    displayname label name sharedname ic bc bw lc lr fos xfact yfact sz";
/// Entity types. A row of these is a header unless they also occur as node ids.
pub const ENTITY_NAMES: &str = "id node vertex name user item person people friend follower followee \
    author coauthor paper citing cited actor movie character gene protein drug disease parent \
    child employee manager customer product student course city country airport word start end \
    left right first second quelle ziel von nach origen destino cible";

/// Lowercases a column name, and removes its whitespace, punctuation and any unit in brackets.
pub fn normalize_name(name: &str) -> String {
    let name = name.split(['(', '[']).next().unwrap_or(name);
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The index of the normalized `name` in `list`.
pub fn rank_name(name: &str, list: &str) -> Option<usize> {
    let key = normalize_name(name);
    list.split(' ').position(|word| word == key)
}

/// The column whose name comes earliest in `list`.
pub fn find_best_name<'a>(names: impl Iterator<Item = &'a str>, list: &str) -> Option<usize> {
    let ranked =
        names.enumerate().filter_map(|(column, name)| Some((rank_name(name, list)?, column)));
    ranked.min().map(|(_, column)| column)
}

/// Whether `name` is a common column name in edge lists.
pub fn is_edge_column_name(name: &str) -> bool {
    let key = normalize_name(name);
    let ends = ENDPOINT_NAMES.iter().flat_map(|&(source, target)| [source, target]);
    let mut words = ENTITY_NAMES.split(' ').chain(NON_ENDPOINT_NAMES.split(' ')).chain(ends);
    words.any(|word| matches_with_affix(&key, word) || key.strip_suffix('s') == Some(word))
}

/// Whether two columns are named for two kinds of node, such as users and items.
pub fn are_bipartite_names(names: [&str; 2]) -> bool {
    let is_listed = |name, list: &str| {
        list.split(' ').any(|word| matches_with_affix(&normalize_name(name), word))
    };
    is_listed(names[0], "user customer person actor author student drug")
        && is_listed(names[1], "item product movie book paper course event disease")
}

fn matches_with_affix(key: &str, word: &str) -> bool {
    let affixes = [key.strip_prefix(word), key.strip_suffix(word)];
    affixes.iter().flatten().any(|rest| AFFIXES.contains(rest))
}

/// The columns named like Source and Target.
pub fn find_named_endpoints<'a>(names: impl Iterator<Item = &'a str>) -> Option<[usize; 2]> {
    let keys: Vec<_> = names.map(normalize_name).collect();
    let column = |word| {
        let exact = keys.iter().position(|key| key == word);
        exact.or_else(|| keys.iter().position(|key| matches_with_affix(key, word)))
    };
    ENDPOINT_NAMES.iter().find_map(|&(source, target)| Some([column(source)?, column(target)?]))
}

/// The columns named like `node1` and `node2`, or `Gene A` and `Gene B`.
pub fn find_numbered_endpoints<'a>(names: impl Iterator<Item = &'a str>) -> Option<[usize; 2]> {
    // Endpoints are among the first columns. The limit avoids quadratic time on wide tables.
    let keys: Vec<_> = names.take(16).map(normalize_name).collect();
    let pair = |(first, key): (usize, &String)| {
        let (stem, suffix) = [('1', '2'), ('a', 'b')]
            .into_iter()
            .find_map(|(one, two)| Some((key.strip_suffix(one)?, two)))?;
        let column = |suffix| keys.iter().position(|key| *key == format!("{stem}{suffix}"));
        let third = column((suffix as u8 + 1) as char);
        column(suffix)
            .filter(|_| stem.chars().count() > 1 && third.is_none())
            .map(|second| [first, second])
    };
    keys.iter().enumerate().find_map(pair)
}
