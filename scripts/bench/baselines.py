"""Times networkx or scikit-learn, and prints JSON.

Usage: baselines.py read EDGE_LIST
       baselines.py tsne DIRECTORY, which contains npivgae's embeddings.csv and tsne.csv
"""
import json
import sys
import time

import networkx
import numpy
from sklearn.manifold import TSNE, trustworthiness


def measure_seconds(task):
    """Returns the seconds that `task()` takes, and its result."""
    start_time = time.perf_counter()
    result = task()
    return time.perf_counter() - start_time, result


def read_matrix(path):
    """Reads a CSV export without its header row and id column."""
    return numpy.loadtxt(path, delimiter=",", skiprows=1)[:, 1:]


job, path = sys.argv[1:]
if job == "read":
    print(json.dumps({"seconds": measure_seconds(lambda: networkx.read_edgelist(path))[0]}))
else:
    embeddings = read_matrix(f"{path}/embeddings.csv")
    seconds, projection = measure_seconds(lambda: TSNE(n_jobs=-1, random_state=0).fit_transform(embeddings))
    projections = {"sklearn": projection, "npivgae": read_matrix(f"{path}/tsne.csv")}
    scores = {name: trustworthiness(embeddings, points, n_neighbors=10) for name, points in projections.items()}
    print(json.dumps({"seconds": seconds, **scores}))
