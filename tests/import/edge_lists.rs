use npivgae::io::import::{ImportOptions, import_graph};

use crate::{
    assert_diagnostic_contains, assert_import_rejected, collect_edge_ids, create_input_file,
    import_in_both_orders, to_undirected_set,
};

/// Asserts that each of `texts` imports as the path a-b-c, with no other node.
#[track_caller]
fn assert_imports_as_path_graph([a, b, c]: [&str; 3], texts: &[&str]) {
    let differs = |text: &&&str| {
        !import_in_both_orders(&[create_input_file("edges.txt", text)]).is_ok_and(|result| {
            result.graph.node_count() == 3
                && collect_edge_ids(&result.graph) == to_undirected_set([[a, b], [b, c]])
        })
    };
    assert_eq!(texts.iter().filter(differs).collect::<Vec<_>>(), [&""; 0]);
}

#[test]
fn parses_separators_padding_and_comments() {
    assert_imports_as_path_graph(
        ["1", "2", "3"],
        &[
            "1 2\n2 3",
            "  1    2  \n  2    3  \n",
            "1\t2\n2 3\n",
            "1\t\t2\n2\t3\n",
            "1 2\t\n2 3\t\n",
            "1, 2\r2, 3\r",
            "1,\t2\n2,\t3\n",
            "1|2\n2|3\n",
            "sep=;\r\n1;2\r\n2;3\r\n",
            "1;2;0,5\n2;3;1,5\n1;3;0,0\n",
            "1 2 0,5\n2 3 1,5\n1 3 0\n",
            "1 2\n2 3 0.5\n",
            "1 2 {'weight': 2, 'kind': 'a b'}\n2 3 {}\n1 3 {'weight': 0}\n",
            "1,2,{'a': 1, 'b': 2}\n2,3,{}\n",
            "% made by hand\n1 2 # first one\n#1 3\n2 3 #second\n",
            "1,2 # first one\n2,3\n",
            ",,\n,1,2,\n,,\n,2,3,\n",
            "```csv\n1,2\n2,3\n```\n",
            "| from | to |\n| --- | --- |\n| 1 | 2 |\n| 2 | 3 |\n",
        ],
    );
}

#[test]
fn skips_headers_titles_and_extra_columns() {
    assert_imports_as_path_graph(
        ["1", "2", "3"],
        &[
            "left thing,right thing\n1,2\n2,3\n",
            "Source Node\tTarget Node\n1 2\n2 3\n",
            "My little test graph\n1 2\n2 3\n",
            "Survey\nExported,today\n\nwho,whom,since\n1,2,2001\n2,3,0\n",
            "# weight target source\n5 1 2\n5 2 3\n0 1 3\n",
            "Kind,TARGET_ID,Source ID\nx,1,2\nx,2,3\n",
            "score,Gene A,Gene B\n9,1,2\n9,2,3\n",
            ",0,1\n0,1,2\n1,2,3\n2,3,2\n",
            ",u,v\n4,1,2\n9,2,3\n",
            "\"from\" \"to\"\n\"1\" 1 2\n\"2\" 2 3\n",
            "from,to\n2,1,0.5\n2,3,4\n",
            "from,to,\n1,2,check this\n2,3,\n",
            "from,to\n1,2\nfrom,to\n2,3\n",
            "from,to,weight\n1,2,3\n2,3,4\nTotal,,7\n",
            "from,to,label\n1,2,1\n2,3,1\n1,3,0\n",
            "from,to,time\n1,2,0\n2,3,1\n",
            "from,to,note\n1,2,\"two\nlines\"\n2,3,\n",
        ],
    );
}

#[test]
fn headers_are_detected_with_text_ids() {
    assert_imports_as_path_graph(
        ["Ann", "Bob", "Cy"],
        &[
            "Ann,Bob\nBob,Cy\n",
            "1,Ann,Bob\n2,Bob,Cy\n",
            "date,sender,cc\nMay 1,Ann,Bob\nMay 2,Bob,Cy\n",
            "Name,Friends\nAnn,Bob\nBob,Cy\n",
            "Ann Bob friend\nBob Cy foe\n",
            "person1,person2\nAnn,Bob\nBob,Cy\n",
            "Employee,Manager\nAnn,Bob\nBob,Cy\n",
            "Asker,Helper,Hours\nAnn,Bob,1\nBob,Cy,2\n",
            "asker,helper\nAnn,Bob\nBob,Cy\nBob,Ann\nCy,Bob\nAnn,Bob\n",
        ],
    );
    assert_imports_as_path_graph(["from", "to", "the"], &["from to\nto the\n"]);
    assert_imports_as_path_graph(["node1", "node2", "node3"], &["node1,node2\nnode2,node3\n"]);
}

#[test]
fn ids_may_contain_spaces_commas_and_hashes() {
    assert_imports_as_path_graph(
        ["Ann Lee", "Bob Ray", "Cy"],
        &[
            "Ann Lee,Bob Ray\nBob\u{a0}Ray,Cy\n",
            "Ann Lee\tBob Ray\nBob Ray\tCy\n",
            "Ann Lee -> Bob Ray\nBob Ray -> Cy\n",
            "\"Ann Lee\" \"Bob Ray\"\n\"Bob Ray\" Cy\n",
            "Ann Lee   Bob Ray\nBob Ray   Cy\n",
        ],
    );
    assert_imports_as_path_graph(
        ["Lee, A", "Ray, B", "Cy, C"],
        &[
            "Lee, A;Ray, B\nRay, B;Cy, C\n",
            "Lee, A\tRay, B\nRay, B\tCy, C\n",
            "\"Lee, A\", \"Ray, B\"\n\"Ray, B\", \"Cy, C\"\n",
            "\"Lee, A\" \"Ray, B\"\n\"Ray, B\" \"Cy, C\"\n",
        ],
    );
    assert_imports_as_path_graph(["#a", "#b", "#c"], &["# tags\n#a,#b\n#b,#c\n", "#a #b\n#b #c\n"]);
    assert_imports_as_path_graph(["7", "007", "NA"], &["7,007\n007,NA\n"]);
    assert_imports_as_path_graph(["a", "Zoë", "b"], &["a,Zoë\nZoe\u{308},b\n"]);
}

#[test]
fn ambiguities_and_modifications_emit_diagnostics() {
    for (text, expected_text) in [
        ("Ann,Bob\nCy,Di\nDi,Ed\n", "Read the first row, \"Ann\" and \"Bob\", as an edge"),
        ("4 3\n0 1\n1 2\n2 3\n", "Read the first row, \"4\" and \"3\""),
        ("Ann,Bob\nbob,Ann\n", "\"Bob\" and \"bob\""),
        ("1,2.0\n2,3.0\n", "\"2.0\" and \"2\""),
        ("1 2\n2 1\n1 2\n", "Merged 2 repeated or reverse edges"),
        ("1 2\n2 2\n", "Dropped 1 self-loop."),
        ("1 2 5\n2 3 0\n", "Left out 1 pair of weight 0"),
        ("1 2\n3 4\n4 end\n", "unlike the numbers around, such as \"end\""),
        ("userId,movieId\n1,2\n2,1\n", "load the graph as two-sided"),
        ("1 2 5\n2 3 -1\n", "Kept 1 edge of negative weight"),
        ("1 2\n", "Direction is dropped"),
        ("from,to,weight\n1,2,high\n", "1 edge whose weight is not a number"),
    ] {
        assert_diagnostic_contains(
            &import_in_both_orders(&[create_input_file("e.txt", text)]).unwrap(),
            expected_text,
        );
    }
}

#[test]
fn ambiguous_or_malformed_edge_lists_are_rejected() {
    for (text, expected_text) in [
        ("from,to\r\na,b\r\nLee, Ann,b\r\n", "e.txt, line 3: this row has 3 cells, not 2"),
        ("from,to\nLee, A,Ray, B\nRay, B,Cy, C\n", "line 2: this row has 4 cells"),
        ("from,to,weight\ra,b,1\rb,c,0,5\r", "line 3: this row has 4 cells"),
        ("Ann Lee Bob\nBob Cy\nCy Ann Lee\n", "line 1: this row has 3 cells, not 2"),
        ("Ann Lee Bob Ray\nBob Ray Cy Fox\n", "unclear where each name ends"),
        ("a,b\nb,c\nc;a\n", "line 3: this row is not separated like the others"),
        ("from,to,note\na,b,\"oops\nb,c,\n", "line 2: a quote is never closed"),
        ("from,to\n", "there are no edges"),
        ("1 1\n", "there are no edges"),
        ("# nothing\n", "only comments"),
        ("(1, 2)\n(2, 3)\n", "in brackets"),
        ("0.12,0.5\n0.3,0.9\n", "table of nodes"),
        ("a\nb\n", "one column"),
        ("1 2 3 4\n2 3 4\n3 4\n", "adjacency list"),
        ("id,age,town\n1,30,Oslo\n2,41,Rome\n", "table of nodes"),
        ("digraph G {\n a -> b\n}\n", "DOT"),
        ("[(1, 2), (2, 3)]", "JSON is faulty"),
        ("a,b\nb,\u{fffd}\n", "line 2: a character is damaged"),
    ] {
        assert_import_rejected(&[create_input_file("e.txt", text)], expected_text);
    }
    assert_import_rejected(&[], "load one graph file");
}

#[test]
fn bipartite_partitions_have_separate_ids() {
    let konect =
        import_in_both_orders(&[create_input_file("out.x", "% bip unweighted\n1 1\n1 2\n")])
            .unwrap()
            .graph;
    assert_eq!(konect.ids(), ["a:1", "b:1", "b:2"]);
    assert_eq!(konect.bipartition(), Some(&[false, true, true][..]));

    let files = [create_input_file("e.csv", "Ann,tea\nBob,tea\n")];
    let declared =
        import_graph(&files, &ImportOptions { bipartite: true, ..ImportOptions::default() })
            .unwrap()
            .graph;
    assert_eq!(declared.ids(), ["Ann", "tea", "Bob"]);
    assert_eq!(declared.bipartition(), Some(&[false, true, false][..]));
}

#[test]
fn header_and_count_rows_are_not_edges() {
    let names = ["Ann", "Bob", "Cy", "Dee", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kit"];
    let chain: String = names.windows(2).map(|pair| pair.join(",") + "\n").collect();
    for (text, nodes, edges) in [
        ("mentor,mentee\nAnn,Bob\nBob,Cy\nCy,Dee\n".to_owned(), 4, 3),
        ("Airline hub,Served city\nOslo,Rome\nRome,Bern\nBern,Oslo\n".into(), 3, 3),
        (format!("Hero,Villain\n{chain}"), 11, 10),
        ("4 5\n0 1\n1 2\n2 3\n3 0\n0 2\n".into(), 4, 5),
        // Another isolated pair exists, so the first row is an edge too.
        (format!("Lee,Max\n{chain}Ned,Oz\n"), 15, 12),
    ] {
        let graph = import_in_both_orders(&[create_input_file("edges.csv", &text)]).unwrap().graph;
        assert_eq!((graph.node_count(), graph.edges().len()), (nodes, edges), "{text}");
    }
}

#[test]
fn list_cells_and_unnamed_index_columns_are_rejected() {
    for (text, expected_text) in [
        ("name,friends\nAnn,\"Bob, Cy\"\nBob,\"Cy, Dee\"\nCy,Dee\n", "several nodes"),
        ("0,5,7\n1,5,9\n2,7,9\n3,9,4\n4,4,2\n5,2,5\n6,2,7\n", "may number the rows"),
    ] {
        let message =
            import_in_both_orders(&[create_input_file("edges.csv", text)]).unwrap_err().to_string();
        assert!(message.contains(expected_text), "{message}");
    }
}

#[test]
fn full_width_digits_are_numbers() {
    let graph = crate::import_single_file("e.csv", "source,target,weight\na,b,２．５\nb,c,3\n");
    assert_eq!(graph.weights(), Some(&[2.5, 3.0][..]));
}
