"""Louvain and spectral clustering, on the training graphs that `cargo bench --bench blocks -- labelled` writes."""

import warnings
from collections import defaultdict
from pathlib import Path

import networkx as nx
import numpy as np
from sklearn.cluster import SpectralClustering
from sklearn.metrics import normalized_mutual_info_score

GRAPH_DIRECTORY = Path(__file__).resolve().parents[2] / "target/tmp/labelled"


def cluster_louvain(graph, _, seed):
    communities = nx.community.louvain_communities(graph, seed=seed)
    community_by_node = {node: index for index, community in enumerate(communities) for node in community}
    return np.array([community_by_node[node] for node in graph])


def cluster_spectral(graph, cluster_count, seed):
    """Regularised spectral clustering: otherwise small components dominate the eigenvectors."""
    adjacency = nx.to_numpy_array(graph)
    return SpectralClustering(cluster_count, affinity="precomputed", random_state=seed).fit_predict(adjacency + adjacency.mean())


warnings.filterwarnings("ignore")
scores = defaultdict(list)
for path in sorted(GRAPH_DIRECTORY.iterdir()):
    label_line, *edges = path.read_text().splitlines()
    labels = np.array(label_line.split(), int)  # -1 where a node is not scored
    graph = nx.empty_graph(len(labels))
    graph.add_edges_from(tuple(map(int, edge.split())) for edge in edges)
    partitions = [method(graph, labels.max() + 1, int(path.suffix[1:])) for method in (cluster_louvain, cluster_spectral)]
    scores[path.stem].append([normalized_mutual_info_score(labels[labels >= 0], partition[labels >= 0]) for partition in partitions])

print("| Graph | Louvain | Spectral |")
for name, rows in scores.items():
    print("| {} | {:.3f} | {:.3f} |".format(name, *np.mean(rows, 0)))
