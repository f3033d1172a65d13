"""Writes tests/fixtures/torch.json: the paper's models on one small case, in PyTorch.

Usage: python tests/reference/paper_models.py
"""
import json
from pathlib import Path

import torch
from torch.nn.functional import softplus

torch.set_default_dtype(torch.float64)
torch.manual_seed(0)

N, FEATURES, HIDDEN, LATENT = 7, 4, 5, 2
EDGES = [[0, 1], [0, 2], [1, 2], [2, 3], [3, 4], [3, 5], [4, 5]]  # node 6 is isolated
BETA, FLOOR, RATE, DECAY, STEPS = 3.0, -0.05, 0.05, 0.01, 10
# The first draws of the core's noise stream under seed 0, which the test checks.
NOISE = [
    -0.6785599, 0.22886099, -0.5215596, -0.96643, 0.45223767, 1.8812536, 0.75584465,
    0.3633402, 0.4206148, 0.08168953, -2.223054, -0.026663851, -0.6731541, -0.6295902,
]
PRIOR_TERMS = {
    "normal": lambda mean, log_sigma: (mean**2 + (2 * log_sigma).exp() - 1) / 2 - log_sigma,
    "flat": lambda _, log_sigma: -log_sigma,
    "jeffreys": lambda _, log_sigma: log_sigma,
    "jeffreys-printed": lambda _, log_sigma: log_sigma,
}

targets = torch.eye(N)
for i, j in EDGES:
    targets[i, j] = targets[j, i] = 1
scale = targets.sum(1).rsqrt()
adjacency = scale[:, None] * targets * scale
x = torch.randn(N, FEATURES).relu()
pi_perturbation = 0.2 * torch.randn(LATENT, LATENT)
layers = [0.6 * torch.randn(shape) for shape in [(FEATURES, HIDDEN), (HIDDEN, LATENT), (HIDDEN, LATENT)]]
initial_weights = [*layers, torch.eye(LATENT) + pi_perturbation + pi_perturbation.T]


def compute_losses(weights, prior, learns_pi):
    w0, w1, w2, pi = weights
    propagated = adjacency @ (adjacency @ x @ w0).relu()
    z, log_sigma, prior_term = propagated @ w1, propagated @ w2, torch.zeros(())
    if prior != "none":
        log_sigma = log_sigma.clamp(min=FLOOR) if prior == "jeffreys" else log_sigma
        prior_term = BETA * PRIOR_TERMS[prior](z, log_sigma).sum() / N**2
        z = z + log_sigma.exp() * torch.tensor(NOISE).reshape(N, LATENT)
    logits, arc_count = z @ ((pi + pi.T) / 2 if learns_pi else torch.eye(LATENT)) @ z.T, 2 * len(EDGES)
    positive_loss, negative_loss = (targets * softplus(-logits)).sum(), ((1 - targets) * softplus(logits)).sum()
    return positive_loss / (2 * arc_count) + negative_loss / (2 * (N**2 - arc_count)), prior_term


def clone_weights():
    return [weight.clone().requires_grad_() for weight in initial_weights]


def flatten_matrices(matrices):
    return [[round(value, 9) for value in matrix.flatten().tolist()] for matrix in matrices]


def compute_case(prior, learns_pi):
    weights = clone_weights()
    reconstruction, prior_term = compute_losses(weights, prior, learns_pi)
    gradient = torch.autograd.grad(reconstruction + prior_term, weights, materialize_grads=True)
    return dict(prior=prior, learns_pi=learns_pi, loss=[reconstruction.item(), prior_term.item()], gradient=flatten_matrices(gradient))


def train_with_adam():
    weights = clone_weights()
    groups = [dict(params=weights[:2], weight_decay=DECAY), dict(params=weights[3:])]
    adam = torch.optim.Adam(groups, RATE)
    for _ in range(STEPS):
        adam.zero_grad()
        compute_losses(weights, "none", True)[0].backward()
        adam.step()
    return flatten_matrices(weights)


fixture = dict(
    settings=f"hidden={HIDDEN} latent={LATENT} beta={BETA} floor={FLOOR} rate={RATE} decay={DECAY} steps={STEPS}",
    edges=EDGES,
    features=x.tolist(),
    noise=NOISE,
    start=flatten_matrices(initial_weights),
    cases=[compute_case(prior, learns_pi) for prior in ["none", *PRIOR_TERMS] for learns_pi in (False, True)],
    trained=train_with_adam(),
)
(Path(__file__).parent.parent / "fixtures" / "torch.json").write_text(json.dumps(fixture) + "\n")
