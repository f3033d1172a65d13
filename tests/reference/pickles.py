"""Writes tests/fixtures/pickles: one small Planetoid set, in each of Python 3's pickle protocols."""

import pickle
import zipfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix

features = csr_matrix(np.diag(np.arange(6, dtype="f4") + 0.5))
labels = np.asfortranarray(np.eye(2, dtype="i4")[[0, 0, 1, 0, 1, 1]])
parts = {
    "x": features[:2],
    "allx": features[:4],
    "tx": features[4:],
    "y": labels[:2].copy(),
    "ally": labels[:4].copy(order="F"),
    "ty": labels[4:].copy(order="C"),
    "graph": defaultdict(list, {node: [(node + 1) % 6] for node in range(6)}),
}
for protocol in range(2, 6):
    with zipfile.ZipFile(Path(__file__).parents[1] / f"fixtures/pickles/{protocol}.zip", "w") as out:
        out.writestr("ind.ring.test.index", "4\n5\n")
        for name, part in parts.items():
            out.writestr(f"ind.ring.{name}", pickle.dumps(part, protocol))
