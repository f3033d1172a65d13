//! A fitted model whose logit for the pair (i, j) is zᵢᵀ Π zⱼ.

use crate::graph::Pair;
use crate::linalg::Matrix;
use crate::models::FittedModel;
use crate::models::autoencoder::Embedding;
use crate::state_dict::impl_stateful;

pub struct BilinearModel {
    pub embedding: Embedding,
    pub pi: Matrix,
    /// The embedding to plot, export and classify, if it differs from Z.
    pub output: Option<Matrix>,
}

impl BilinearModel {
    /// Creates a model with the latent × latent matrix `pi` and a zero embedding.
    pub fn zeros(pi: Matrix, node_count: usize) -> Self {
        Self { embedding: Embedding::zeros(pi.nrows(), node_count), pi, output: None }
    }
}

impl Clone for BilinearModel {
    fn clone(&self) -> Self {
        Self { embedding: self.embedding.clone(), pi: self.pi.clone(), output: self.output.clone() }
    }

    /// Copies `source` into the existing buffers, so `source` must have the same shapes.
    fn clone_from(&mut self, source: &Self) {
        self.embedding.copy_from(&source.embedding);
        self.pi.copy_from(&source.pi);
        self.output.clone_from(&source.output);
    }
}

impl FittedModel for BilinearModel {
    /// Writes the logit of each of `pairs` to `out`. A sigmoid would saturate and tie confident
    /// pairs.
    fn score_pairs(&self, pairs: &[Pair], out: &mut [f32]) {
        self.embedding.compute_logits(pairs, out);
    }

    fn compute_score_factors(&self) -> [Matrix; 2] {
        [self.embedding.pi_z.clone(), self.embedding.z.clone()]
    }

    fn embedding(&self) -> &Matrix {
        self.output.as_ref().unwrap_or(&self.embedding.z)
    }

    fn pi(&self) -> &Matrix {
        &self.pi
    }
}

impl_stateful!(BilinearModel, |model| {
    "" => model.embedding,
    "pi" => model.pi,
    "output" => model.output,
});
