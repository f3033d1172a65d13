//! The user's ids, names and values are unchanged in the node table and in every export.

use itertools::Itertools;
use npivgae::analysis::{NodeDetails, NodeTableQuery};
use npivgae::config::parse_settings;
use npivgae::graph::Graph;
use npivgae::io::export::{self, iter_exports};
use npivgae::io::import::{self, ImportOptions, InputFile, escape_formula};
use npivgae::state_dict::StateDict;
use npivgae::tasks::classification::{Classification, ClassificationConfig, ClassificationJob};
use npivgae::tasks::link_prediction::ScoredLink;
use npivgae::train::{Checkpoint, Job, Trainer};

use crate::fixtures::train_model;

const EDGES: &str = "source,target,weight\na,b,250000.01\nb,c,16777217\nc,d,0.1\nd,a,1\n";
const NODES: &str = "id,name,class,amount,size,phone,color\n\
    a,Ann,x,\"1,200\",16777217,+44123,red\n\
    b,Bob,x,250000.01,16777216,+44124,red\n\
    c,Cy,y,1.10,3,+44125,blue\n\
    d,Di,y,NA,4,+44126,blue\n";

fn read_graph(files: &[(&str, &str)]) -> Graph {
    let files =
        files.iter().map(|&(name, text)| InputFile { name: name.into(), bytes: text.into() });
    import::import_graph(&files.collect_vec(), &ImportOptions::default()).unwrap().graph
}

fn train_graph(files: &[(&str, &str)]) -> Trainer {
    train_model(&read_graph(files).into(), "steps=2")
}

fn train_example() -> Trainer {
    train_graph(&[("edges.csv", EDGES), ("nodes.csv", NODES)])
}

fn classify_example(run: &Trainer) -> Classification {
    ClassificationJob::new(run, parse_settings::<ClassificationConfig>([("labels", "1")]).unwrap())
        .unwrap()
        .finish()
}

fn get_checkpoint(run: &Trainer) -> Checkpoint<'_> {
    run.checkpoint(run.default_step_choice())
}

fn export_bytes(run: &Trainer, file_name: &str) -> Vec<u8> {
    let export = iter_exports().find(|export| export.file_name == file_name).unwrap();
    (export.serialize)(get_checkpoint(run)).unwrap()
}

fn export_text(run: &Trainer, file_name: &str) -> String {
    String::from_utf8(export_bytes(run, file_name)).unwrap()
}

/// The cells of the node table's column `label`, sorted by that column.
fn sort_column(run: &Trainer, label: &str) -> Vec<String> {
    let headings = NodeTableQuery::default().build_page(get_checkpoint(run)).headers;
    let index = headings.iter().position(|heading| heading.label == label).unwrap();
    let query = NodeTableQuery {
        sort_key: headings[index].key.clone(),
        limit: 4,
        ..NodeTableQuery::default()
    };
    query.build_page(get_checkpoint(run)).rows.into_iter().map(|row| row.1[index].clone()).collect()
}

#[test]
fn node_table_and_details_preserve_input_text_and_sort_numerically() {
    let run = train_example();
    assert_eq!(sort_column(&run, "amount"), ["1.10", "1,200", "250000.01", "NA"]);
    assert_eq!(sort_column(&run, "size"), ["3", "4", "16777216", "16777217"]);
    let facts = NodeDetails::new(get_checkpoint(&run), 0).attributes;
    assert!(facts.iter().any(|(heading, text)| heading.label == "amount" && text == "1,200"));
}

#[test]
fn decimal_commas_parse_consistently_in_features_exports_and_workspaces() {
    let nodes = "id;amount\na;1,200\nb;2\nc;1,100\nd;0\n";
    let run = train_graph(&[("edges.csv", EDGES), ("nodes.csv", nodes)]);
    assert_eq!(sort_column(&run, "amount"), ["0", "1,100", "1,200", "2"]);
    assert!(export_text(&run, "graph.graphml").contains(">1.2</data>"));

    let mut archive = StateDict::default();
    run.graph().save_state(&mut archive);
    assert_eq!(Graph::from_state_dict(&archive).unwrap(), **run.graph());
}

#[test]
fn exports_preserve_input_values_and_weights() {
    let run = train_example();
    let [gexf, graphml] = ["graph.gexf", "graph.graphml"].map(|name| export_text(&run, name));
    for value in ["1200", "250000.01", "1.10", "16777217", "+44123"] {
        assert!(gexf.contains(&format!("value=\"{value}\"")), "{value} in {gexf}");
        assert!(graphml.contains(&format!(">{value}</data>")), "{value} in {graphml}");
    }
    for weight in ["250000.01", "16777217", "0.1"] {
        assert!(gexf.contains(&format!("weight=\"{weight}\"")), "{weight} in {gexf}");
        assert!(graphml.contains(&format!("\"weight\">{weight}<")), "{weight} in {graphml}");
    }
    for (title, kind) in [("amount", "double"), ("size", "long"), ("phone", "string")] {
        assert!(gexf.contains(&format!("title=\"{title}\" type=\"{kind}\"")), "{title} in {gexf}");
    }
    let metadata = export_text(&run, "metadata.tsv");
    assert!(metadata.contains("\t1,200\t16777217\t+44123\t") && metadata.contains("\t1.10\t"));
}

#[test]
fn exported_columns_avoid_reserved_gephi_names() {
    let run = train_example();
    let gexf = export_text(&run, "graph.gexf");
    assert!(gexf.contains(r#"<attribute id="class" title="class""#), "{gexf}");
    assert!(gexf.contains(r#"<node id="a" label="Ann">"#) && !gexf.contains(r#"for="label""#));

    let graphml = export_text(&run, "graph.graphml");
    let node_keys = graphml.lines().filter(|line| line.contains(r#"for="node""#));
    let ids_and_titles = node_keys.map(|line| {
        let parts = line.split('"').collect_vec();
        format!("{}={}", parts[1], parts[5])
    });
    assert_eq!(
        ids_and_titles.collect_vec().join(" "),
        "name=label x=x y=y class=class block=block degree=degree uncertainty=uncertainty \
         attribute0=amount attribute1=size_ attribute2=phone attribute3=color_"
    );
}

#[test]
fn node_and_pair_tables_end_with_name_columns() {
    let run = train_example();
    let graph = run.graph();
    let link = ScoredLink { nodes: [0, 2], score: 1.0, probability: Some(0.25) };
    assert_eq!(
        export::serialize_links(graph, &[link]),
        b"source,target,probability,score,source_name,target_name\na,c,0.25,1,Ann,Cy\n"
    );
    let classification = classify_example(&run);
    let labels = String::from_utf8(export::serialize_labels(graph, &classification)).unwrap();
    let tables = ["embeddings.csv", "blocks.csv", "tsne.csv"].map(|name| export_text(&run, name));
    for table in tables.iter().chain([&labels]) {
        let ends = table.lines().map(|line| [line.split(',').next(), line.rsplit(',').next()]);
        let ends = ends.flatten().flatten().join(" ");
        assert_eq!(ends, "node name a Ann b Bob c Cy d Di");
    }
    assert_eq!(
        export_bytes(&run, "names.npy"),
        export::serialize_strings(&["Ann", "Bob", "Cy", "Di"])
    );
}

#[test]
fn only_formula_like_ids_are_escaped() {
    for id in ["-5", "+44123", "+1 (555) 010-0100", "@alice", "@bo@host.org", "-Nab_c", "-1,200"] {
        assert_eq!(escape_formula(id), id);
    }
    for formula in ["=A1", "+1+1", "-2-3", "-A1", "@SUM(1)", "-cmd|' /C calc'!A0", "+Sheet1!A1"] {
        assert_eq!(escape_formula(formula), format!("'{formula}"));
    }
}

#[test]
fn exports_in_the_input_directory_do_not_affect_the_imported_graph() {
    let run = train_example();
    let offered = iter_exports().filter(|export| (export.is_available)(get_checkpoint(&run)));
    let results = offered.map(|export| (export.file_name, export_bytes(&run, export.file_name)));
    let lists = [
        ("missing.csv", export::serialize_links(run.graph(), &[])),
        ("labels.csv", export::serialize_labels(run.graph(), &classify_example(&run))),
    ];
    let inputs = [("edges.csv", EDGES.into()), ("nodes.csv", NODES.into())];
    let files = results.chain(lists).chain(inputs);
    let files = files.map(|(name, bytes)| InputFile { name: name.into(), bytes }).collect_vec();
    assert_eq!(
        import::import_graph(&files, &ImportOptions::default()).unwrap().graph,
        **run.graph()
    );
}

#[test]
fn results_never_become_features_over_repeated_export_and_import() {
    for file_name in ["graph.gexf", "graph.graphml"] {
        let mut run = train_graph(&[("edges.csv", EDGES)]);
        for _ in 0..3 {
            run = train_graph(&[(file_name, &export_text(&run, file_name))]);
            assert_eq!((run.graph().features(), run.graph().labels()), (None, None));
        }
    }
}
