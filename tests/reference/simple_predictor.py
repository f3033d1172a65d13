"""Test AUC of a logistic regression on Cora, with its own split and none of the crate's code.

It shows that an AUC like the predictor's is reachable without leakage. Usage: simple_predictor.py PLANETOID_DIR
"""

import pickle
import sys
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, normalize

base = Path(sys.argv[1]) / "ind.cora"
graph, allx, tx = (pickle.loads(Path(f"{base}.{part}").read_bytes(), encoding="latin1") for part in ("graph", "allx", "tx"))
test_nodes = np.loadtxt(f"{base}.test.index", dtype=int)
features = sp.vstack([allx, tx]).toarray()
features[test_nodes] = features[np.sort(test_nodes)]
n = len(features)
features = normalize(features * np.log1p(n / np.maximum(features.sum(0), 1))).astype("f")
edges = np.array(sorted({(min(i, j), max(i, j)) for i, neighbors in graph.items() for j in neighbors if i != j}))


def compute_pair_features(observed_edges, pairs):
    """Cosine similarities of smoothed features, overlaps of short random walks, and degrees."""
    adjacency = sp.coo_matrix((np.ones(len(observed_edges), "f"), observed_edges.T), (n, n))
    degree = (adjacency + adjacency.T).sum(1).A1
    scale = sp.diags((degree + 1) ** -0.5)
    normalized_adjacency = (scale @ (adjacency + adjacency.T + sp.eye(n)) @ scale).astype("f")
    smoothed, walks = [features], [sp.eye(n, dtype="f").tocsr()]
    for _ in range(4):
        smoothed.append(normalized_adjacency @ smoothed[-1])
        walks.append(normalized_adjacency @ walks[-1])
    i, j = np.where(degree[pairs[:, 0]] > degree[pairs[:, 1]], pairs.T[::-1], pairs.T)
    directions = [normalize(smoothed[k]) for k in (0, 1, 2, 4)]
    cosines = [(a[i] * b[j]).sum(1) for a in directions for b in directions]
    overlaps = [np.log1p(1e4 * walks[k][i].multiply(walks[k][j]).sum(1).A1) for k in (1, 2, 4)]
    return np.column_stack([*cosines, *overlaps, np.log1p(degree[i]), np.log1p(degree[j]), degree[i] == 0])


def sample_non_edges(random, count, excluded_edges):
    excluded_edges = set(map(tuple, excluded_edges))
    pairs = np.sort(random.integers(0, n, (2 * count, 2)))
    return np.array([pair for pair in pairs if pair[0] != pair[1] and tuple(pair) not in excluded_edges][:count])


def compute_test_auc(seed):
    random = np.random.default_rng(seed)
    test, _, train = np.split(random.permutation(edges), [527, 790])
    rows, targets = [], []
    for fold in np.array_split(np.arange(len(train)), 10):
        rows.append(compute_pair_features(np.delete(train, fold, 0), np.r_[train[fold], sample_non_edges(random, 3 * len(fold), train)]))
        targets += [1] * len(fold) + [0] * 3 * len(fold)
    model = make_pipeline(StandardScaler(), LogisticRegression(max_iter=2000)).fit(np.vstack(rows), targets)
    scores = model.decision_function(compute_pair_features(train, np.r_[test, sample_non_edges(random, len(test), edges)]))
    return 100 * roc_auc_score([1] * len(test) + [0] * len(test), scores)


print(f"Test AUC, mean of 3 seeds: {np.mean([compute_test_auc(seed) for seed in range(3)]):.1f}")
