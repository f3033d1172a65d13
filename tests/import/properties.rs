use npivgae::io::import::{ImportOptions, InputFile, import_graph};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::writers::{WRITERS, build_zip, compress_gzip};
use crate::{collect_edge_ids, create_input_file, planetoid, to_undirected_set};

fn create_config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Edges among twelve nodes, whose ids are numbers, words or names that need quoting.
fn generate_edges() -> impl Strategy<Value = Vec<[String; 2]>> {
    let pattern = select(vec!["@", "00@", "n@", "Zoë @x", "Lee, A@", "O\"Neil@;|x", "節@"]);
    (pattern, vec((0..12, 1..12), 4..40)).prop_map(|(pattern, pairs)| {
        let id = |node: i32| pattern.replace('@', &(node % 12).to_string());
        pairs.into_iter().map(|(a, step)| [id(a), id(a + step)]).collect()
    })
}

fn format_delimited(
    edges: &[[String; 2]],
    separator: &str,
    header: bool,
    weight: Option<&str>,
) -> String {
    let quote = |id: &String| match id.contains([' ', ',', '"']) {
        true => format!("\"{}\"", id.replace('"', "\"\"")),
        false => id.clone(),
    };
    let header = header.then(|| ["Source", "Target"].map(String::from));
    let line = |(index, endpoints): (usize, &[String; 2])| {
        let third =
            weight.map(|weight| if index == 0 && header.is_some() { "Weight" } else { weight });
        let cells: Vec<_> = endpoints.iter().map(quote).chain(third.map(String::from)).collect();
        cells.join(separator) + "\n"
    };
    header.iter().chain(edges).enumerate().map(line).collect()
}

/// Random sequences of format tokens, which reach more parser states than random bytes do.
fn generate_tokens() -> impl Strategy<Value = Vec<u8>> {
    let words = "0~1~2~0.5~a~b~é~,~,~;~\t~ ~  ~\n~\n~\n~\r~\"~#~% bip~{}~{'~sep=~source~target~\
        id~class~bipartite~graph [~node [ id ~edge [ source ~]~->~\u{feff}";
    let pieces = vec(select(words.split('~').collect::<Vec<_>>()), 0..50);
    let text = pieces.prop_map(|pieces| pieces.concat().into_bytes());
    prop_oneof![9 => text, 1 => vec(any::<u8>(), 0..80)]
}

fn assert_valid_graph_or_error(files: &[InputFile], two_sided: bool) {
    let Ok(result) =
        import_graph(files, &ImportOptions { bipartite: two_sided, ..ImportOptions::default() })
    else {
        return;
    };
    assert!(!result.graph.edges().is_empty());
}

proptest! {
    #![proptest_config(create_config(2000))]

    #[test]
    fn a_graph_round_trips_in_every_dialect(
        edges in generate_edges(),
        separator in select(vec![" ", "   ", "\t", ",", ", ", ";", "|"]),
        header: bool,
        weight in select(vec![None, Some("2"), Some("-0.5")]),
        line_end in select(vec!["\n", "\r\n", "\r", "\n\n"]),
        preamble in select(vec!["", "\u{feff}", "# a, b; c\n", "% made today\n"]),
        utf16: bool,
    ) {
        let rows = format_delimited(&edges, separator, header, weight);
        let text = format!("{preamble}{rows}").replace('\n', line_end);
        let with_bom = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'));
        let utf16_bytes = with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let bytes = if utf16 { utf16_bytes } else { text.into_bytes() };
        let graph = import_graph(&[create_input_file("edges.txt", bytes)], &ImportOptions::default())?.graph;
        prop_assert_eq!(collect_edge_ids(&graph), to_undirected_set(edges.iter().map(|[a, b]| [&**a, b])));
    }

    #[test]
    fn arbitrary_bytes_produce_a_valid_graph_or_an_error(bytes in generate_tokens(), two_sided: bool) {
        let any = create_input_file("any", bytes);
        assert_valid_graph_or_error(std::slice::from_ref(&any), two_sided);
        assert_valid_graph_or_error(&[create_input_file("edges", "from,to\n0,1\n1,2\n"), any], two_sided);
    }
}

proptest! {
    #![proptest_config(create_config(150))]

    #[test]
    fn a_graph_round_trips_in_every_format(edges in generate_edges(), packing in 0..3) {
        for (name, write) in WRITERS {
            let plain = create_input_file(name, write(&edges));
            let packed = match packing {
                0 => plain,
                1 => create_input_file(&format!("{name}.gz"), compress_gzip(&plain.bytes)),
                _ => create_input_file("all.zip", build_zip(&[plain])),
            };
            let graph = import_graph(&[packed], &ImportOptions::default())?.graph;
            let named = graph.edges().iter().map(|edge| edge.map(|node| graph.node_name(node)));
            prop_assert_eq!(to_undirected_set(named), to_undirected_set(edges.iter().map(|[a, b]| [&**a, b])), "{}", name);
        }
    }

    #[test]
    fn corrupt_file_produces_a_valid_graph_or_an_error(
        edges in generate_edges(),
        splices in vec((any::<Index>(), 0..12_usize, generate_tokens()), 1..4),
    ) {
        for (name, write) in WRITERS {
            let mut bytes = write(&edges);
            for (index, length, tokens) in &splices {
                let index = index.index(bytes.len() + 1);
                bytes.splice(index..bytes.len().min(index + length), tokens.iter().copied().take(*length));
            }
            assert_valid_graph_or_error(&[create_input_file(name, bytes)], false);
        }
    }
}

#[test]
fn corrupt_planetoid_file_produces_a_valid_graph_or_an_error() {
    let Some(files) = planetoid::load_dataset("cora") else { return };
    proptest!(create_config(200), |(part in 0..6_usize, index: Index, byte: u8)| {
        let mut files = files.clone();
        // Mutate one of the first 250 bytes, which contain the pickle's structural opcodes.
        files[part].bytes[index.index(250)] = byte;
        assert_valid_graph_or_error(&files, false);
    });
}
