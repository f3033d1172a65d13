//! A model's parameters and its encoder's inputs, as safetensors files for PyTorch Geometric.

use itertools::Itertools;

use super::{Export, ExportFormat};
use crate::Result;
use crate::settings::Choice;
use crate::state_dict::StateDict;
use crate::train::{Checkpoint, Trainer};

pub const FORMAT: ExportFormat = ExportFormat {
    choice: Choice {
        name: "weights",
        label: "Weights",
        help: "With the encoder's inputs, for PyTorch Geometric.",
    },
    files: &[
        Export::new("weights.safetensors", serialize_weights),
        Export::new("inputs.safetensors", |checkpoint| Ok(serialize_inputs(checkpoint.run)))
            .with_availability(|checkpoint| checkpoint.run.activations().is_some()),
    ],
};

/// The model's parameters as a PyTorch state dict. The encoder's layers have the names and shapes
/// of three `GCNConv`s without biases; every other tensor has a row per node or per input.
fn serialize_weights(checkpoint: Checkpoint) -> Result<Vec<u8>> {
    let model = checkpoint.fitted_model();
    let mut state_dict = StateDict::default();
    for (name, tensor) in checkpoint.parameters()?.iter() {
        match name {
            "w0" => state_dict.insert_matrix("hidden.lin.weight", &tensor.transpose()),
            "w1" => state_dict.insert_matrix("mean.lin.weight", &tensor.transpose()),
            "w2" => state_dict.insert_matrix("log_sigma.lin.weight", &tensor.transpose()),
            _ => state_dict.insert_matrix(name, tensor),
        }
    }
    state_dict.insert_matrix("pi", model.pi());
    if let Some(blocks) = model.blocks() {
        state_dict.insert_matrix("memberships", &blocks.memberships);
        state_dict.insert("theta", &[blocks.theta.len()], &blocks.theta);
    }
    Ok(state_dict.to_bytes_with_description(Some(checkpoint.format_description())))
}

/// The training edges in both directions, their weights, and the encoder input as a COO tensor.
fn serialize_inputs(run: &Trainer) -> Vec<u8> {
    let graph = run.graph();
    let edges = &run.split().train;
    let mut state_dict = StateDict::default();
    let endpoints =
        [0, 1, 1, 0].into_iter().flat_map(|end| edges.iter().map(move |edge| i64::from(edge[end])));
    state_dict.insert("edge_index", &[2, 2 * edges.len()], &endpoints.collect_vec());
    let edge_weights =
        run.config().uses_edge_weights().then(|| graph.get_edge_weights(edges)).flatten();
    let magnitudes = edge_weights
        .unwrap_or_else(|| vec![1.0; edges.len()])
        .iter()
        .map(|x| x.abs())
        .collect_vec();
    let mean = magnitudes.iter().map(|&x| f64::from(x)).sum::<f64>() / magnitudes.len() as f64;
    let weights = magnitudes.iter().map(|&x| (f64::from(x) / mean) as f32).collect_vec();
    state_dict.insert("edge_weight", &[2 * edges.len()], &weights.repeat(2));

    let x = run.build_encoder_input();
    let cells = || {
        (0..x.nrows())
            .flat_map(|row| x.row(row).map(move |(column, _)| [row as i64, column.into()]))
    };
    let indices = [0, 1].into_iter().flat_map(|axis| cells().map(move |cell| cell[axis]));
    state_dict.insert("x.indices", &[2, x.values().len()], &indices.collect_vec());
    state_dict.insert("x.values", &[x.values().len()], x.values());
    state_dict.insert("x.size", &[2], &[x.nrows() as i64, x.ncols() as i64]);
    state_dict.to_bytes()
}
