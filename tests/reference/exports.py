"""Reads the command line's exports back with pandas, NumPy, networkx and PyTorch Geometric.

Usage: node scripts/python.ts tests/reference/exports.py EXECUTABLE [unittest arguments]
"""

import csv
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import torch
from safetensors.torch import load_file
from torch_geometric.nn import GCNConv

FORMATS = "csv,npy,projector,gexf,graphml,weights"
# Ids that a parser could misread as numbers, missing values, markup or several cells.
TEXT_IDS = ["007", "7", "1.10", "1e3", "NA", "null", "José", "O'Neil, Pat", 'a "b" <c> & d', "9007199254740993"]
# Maps the text of each node table cell to its expected numeric value.
NUMBERS = {"1,200": 1200, "250000.01": 250000.01, "1.10": 1.1, "16777217": 16777217, "-0.000123456789": -0.000123456789}


def read_table(path, **options):
    return pd.read_csv(path, dtype=str, keep_default_na=False, **options)


def read_tsv(path):
    return read_table(path, sep="\t", quoting=csv.QUOTE_NONE)


def read_graphs(directory):
    return [nx.read_gexf(directory / "graph.gexf"), nx.read_graphml(directory / "graph.graphml")]


def get_edge_set(edges):
    return {frozenset(map(str, edge)) for edge in edges}


def create_karate_graph(ids):
    """Zachary's karate club, with `ids` for its nodes and each node's club in `class`."""
    karate = nx.karate_club_graph()
    graph = nx.Graph()
    graph.add_nodes_from((ids[node], {"class": club}) for node, club in karate.nodes(data="club"))
    graph.add_weighted_edges_from((ids[i], ids[j], weight) for i, j, weight in karate.edges(data="weight"))
    return graph


class ExportTest(unittest.TestCase):
    def setUp(self):
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_command(self, command, *arguments, formats=FORMATS):
        """Returns the new directory that contains the exports."""
        output_directory = Path(tempfile.mkdtemp(dir=self.directory))
        options = ["--steps", "30", "--export", formats, "--out", output_directory]
        result = subprocess.run([EXECUTABLE, command, *arguments, *options], capture_output=True, encoding="utf-8")
        self.assertEqual(result.returncode, 0, result.stderr)
        return output_directory

    def write_table(self, name, table):
        table.to_csv(self.directory / name, index=False)
        return self.directory / name

    def write_edges(self, graph):
        return self.write_table("edges.csv", nx.to_pandas_edgelist(graph))

    def write_named_graph(self):
        """Returns a graph with text ids, its node table indexed by id, and the two files."""
        graph = create_karate_graph(TEXT_IDS + [f"n{index}" for index in range(len(TEXT_IDS), 34)])
        nodes = pd.DataFrame(graph.nodes(data="class"), columns=["id", "class"])
        nodes["name"] = [f"Zoë {index}, <Jr>" for index in nodes.index]
        nodes["salary"] = np.resize(list(NUMBERS), len(nodes))
        nodes = nodes.sample(frac=1, random_state=0)
        return graph, nodes.set_index("id"), [self.write_edges(graph), self.write_table("nodes.csv", nodes)]

    def assert_graph_equal(self, directory, expected):
        self.assertCountEqual(read_table(directory / "embeddings.csv").node, map(str, expected))
        for graph in read_graphs(directory):
            self.assertEqual(get_edge_set(graph.edges), get_edge_set(expected.edges))
            for i, j, weight in expected.edges(data="weight"):
                self.assertEqual(graph.edges[str(i), str(j)]["weight"], weight)

    def test_all_formats_hold_the_same_results(self):
        _, _, files = self.write_named_graph()
        for model in ["blocks", "npivgae", "predictor"]:
            with self.subTest(model=model):
                directory = self.run_command("train", *files, "--model", model)
                ids, embeddings = list(np.load(directory / "ids.npy")), np.load(directory / "embeddings.npy")
                table = read_table(directory / "embeddings.csv")
                self.assertEqual(list(table.node), ids)
                self.assertEqual(list(read_tsv(directory / "metadata.tsv").node), ids)
                np.testing.assert_array_equal(table.filter(regex=r"^z\d+$").to_numpy(np.float32), embeddings)
                np.testing.assert_array_equal(np.loadtxt(directory / "vectors.tsv", np.float32, ndmin=2), embeddings)
                pi = np.loadtxt(directory / "pi.csv", np.float32, delimiter=",", ndmin=2)
                np.testing.assert_array_equal(pi, np.load(directory / "pi.npy"))
                np.testing.assert_allclose(pd.read_csv(directory / "curves.csv"), np.load(directory / "curves.npy"))
                self.assertTrue(load_file(directory / "weights.safetensors"))

                has_blocks = model != "npivgae"
                blocks = list((np.load(directory / "memberships.npy") if has_blocks else embeddings).argmax(1))
                for graph in read_graphs(directory):
                    self.assertEqual(list(graph.nodes(data="block")), list(zip(ids, blocks)))
                if has_blocks:
                    self.assertEqual(list(pd.read_csv(directory / "blocks.csv").block), blocks)

    def test_integer_ids_written_by_networkx_join_back(self):
        # The ids are a permutation that overlaps the sequential indices that GML and Pajek add.
        graph = create_karate_graph(np.random.default_rng(0).permutation(34).tolist())
        classes = {str(node): club for node, club in graph.nodes(data="class")}
        for name, write in [("graph.gml", nx.write_gml), ("graph.net", nx.write_pajek)]:
            with self.subTest(file=name):
                structure = graph.copy()
                for _, attributes in structure.nodes(data=True):
                    attributes.clear()
                write(structure, self.directory / name)
                nodes = self.write_table("nodes.csv", pd.DataFrame(classes.items(), columns=["id", "class"]))
                directory = self.run_command("train", self.directory / name, nodes)
                self.assert_graph_equal(directory, graph)
                for exported in read_graphs(directory):
                    self.assertEqual(dict(exported.nodes(data="class")), classes)

    def test_text_ids_names_and_classes_join_back(self):
        graph, nodes, files = self.write_named_graph()
        directory = self.run_command("train", *files)
        self.assert_graph_equal(directory, graph)
        for exported in read_graphs(directory):
            self.assertEqual(dict(exported.nodes(data="label")), nodes["name"].to_dict())
            self.assertEqual(dict(exported.nodes(data="class")), nodes["class"].to_dict())
        for name in ["embeddings.csv", "blocks.csv"]:
            table = read_table(directory / name).set_index("node")
            self.assertEqual(table.columns[-1], "name")
            self.assertEqual(table["name"].to_dict(), nodes["name"].to_dict())

    def test_numbers_keep_their_values(self):
        _, nodes, files = self.write_named_graph()
        directory = self.run_command("train", *files)
        expected = nodes.salary.map(NUMBERS).to_dict()
        for exported in read_graphs(directory):
            self.assertEqual(dict(exported.nodes(data="salary")), expected)
        metadata = read_tsv(directory / "metadata.tsv").set_index("node")
        self.assertEqual({node: float(cell.replace(",", "")) for node, cell in metadata.salary.items()}, expected)

    def test_links_join_back(self):
        graph, nodes, files = self.write_named_graph()
        directory = self.run_command("predict", *files, formats="csv,npy")
        ids = np.load(directory / "ids.npy")
        for stem, is_edge in [("missing", False), ("doubtful", True)]:
            table, array = read_table(directory / f"{stem}.csv"), np.load(directory / f"{stem}.npy")
            self.assertEqual({graph.has_edge(*pair) for pair in zip(table.source, table.target)}, {is_edge})
            np.testing.assert_array_equal(table[["source", "target"]], ids[array[:, :2].astype(int)])
            for end in ["source", "target"]:
                self.assertEqual(list(table[f"{end}_name"]), list(nodes["name"][table[end]]))

    def test_labels_join_back(self):
        _, nodes, files = self.write_named_graph()
        directory = self.run_command("classify", *files, "--labels", "3", formats="csv,npy")
        table = read_table(directory / "labels.csv").set_index("node")
        self.assertEqual(table.label.to_dict(), nodes["class"].to_dict())
        self.assertEqual(table["name"].to_dict(), nodes["name"].to_dict())
        self.assertEqual(list(table.predicted), list(np.load(directory / "labels.npy")))

    def test_gcnconv_reproduces_the_embeddings(self):
        graph = create_karate_graph(range(34))
        is_officer = np.array([club == "Officer" for _, club in graph.nodes(data="class")])
        random = np.random.default_rng(0)
        # `year` and `team` correlate with the two clubs, and `age` is independent of the edges.
        columns = {
            "id": list(graph),
            "age": random.integers(20, 60, 34),
            "year": 1970 + 8 * is_officer + random.integers(0, 3, 34),
            "team": np.where(is_officer, "red", "blue"),
        }
        edges, nodes = self.write_edges(graph), self.write_table("nodes.csv", pd.DataFrame(columns))
        cases = [
            (["--model", "gae"], 34),
            (["--model", "arvge", "--weighted", "yes"], 34),
            ([nodes, "--model", "npivgae"], 3 + 34),
            ([nodes, "--model", "evgae", "--scaling", "sum"], 3 + 34),
            ([nodes, "--model", "vgae", "--scaling", "tfidf", "--columns", "all"], 4),
        ]
        for arguments, input_width in cases:
            with self.subTest(arguments=arguments):
                directory = self.run_command("train", edges, *arguments, formats="npy,weights")
                weights = load_file(directory / "weights.safetensors")
                inputs = load_file(directory / "inputs.safetensors")
                size = inputs["x.size"].tolist()
                self.assertEqual(size, [34, input_width])
                x = torch.sparse_coo_tensor(inputs["x.indices"], inputs["x.values"], size, check_invariants=True)

                def convolve(name, h):
                    weight = weights[f"{name}.lin.weight"]
                    layer = GCNConv(weight.shape[1], weight.shape[0], bias=False)
                    layer.load_state_dict({"lin.weight": weight})
                    return layer(h, inputs["edge_index"], inputs["edge_weight"])

                actual = convolve("mean", convolve("hidden", x).relu()).detach().numpy()
                expected = np.load(directory / "embeddings.npy")
                np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-5 * np.abs(expected).max())


if __name__ == "__main__":
    EXECUTABLE = sys.argv.pop(1)
    unittest.main()
