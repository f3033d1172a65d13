//! TADW (Yang et al., 2015): M ≈ Wᵀ H T, where M = (P + P²) / 2 for the random-walk matrix P, and T
//! holds the text features. Alternating least squares minimizes
//! J = ‖M − Wᵀ H T‖² + λ (‖W‖² + ‖H‖²) / 2.

use super::Config;
use crate::graph::{TrainingGraph, build_normalized_adjacency};
use crate::linalg::matmul::{OutputMode, matmul, matmul_transposed};
use crate::linalg::{CsrMatrix, Matrix, sample_glorot_uniform};
use crate::models::{BilinearModel, Loss, Model, ModelSnapshot, RunConfig, StepOutput};
use crate::nn::features::rescale_features;
use crate::nn::pca::compute_truncated_svd;
use crate::rng::{Rng, RngStream};
use crate::state_dict::impl_stateful;

/// The default dimension of the embedding, which stacks W and H T.
pub const LATENT: usize = 160;
/// The maximum number of rows of T.
pub const TEXT_RANK: usize = 200;
const LAMBDA: f64 = 0.2;
/// Features that are appended to the identity matrix are weighted by this constant divided by the
/// mean degree, because they add the most information in a sparse graph.
const FEATURE_WEIGHT: f32 = 5.0;
/// The minimum IDF. The authors' IDF is 0 for a feature that every node has, such as an age.
const MIN_IDF: f64 = 0.01;

/// The truncated SVD of the features.
struct TextFeatures {
    /// The text features T, rank × nodes, with orthonormal rows.
    singular_vectors: Matrix,
    singular_values: Vec<f32>,
}

/// The TADW model.
pub struct Tadw {
    /// The random-walk matrix P. M is never materialized.
    transition_matrix: CsrMatrix,
    /// The factors of the text features T, or `None` if T is the identity matrix.
    text: Option<TextFeatures>,
    /// Orthonormal rows that span the features, if the features are appended to the identity
    /// matrix.
    feature_basis: Option<Matrix>,
    /// The factor W, latent / 2 × nodes.
    pub w: Matrix,
    /// The factor H, latent / 2 × the rows of T.
    pub h: Matrix,
    current: BilinearModel,
}

impl Tadw {
    /// Computes T from the features of `graph`, and initializes W and H at random.
    pub fn new(graph: TrainingGraph, config: &RunConfig) -> Self {
        let config = &Config::from(config);
        let factor_dim = config.latent_dim.unwrap_or(LATENT).div_ceil(2);
        let mut rng = RngStream::Weights.create_rng(config.seed);
        let features = graph.features.filter(|features| features.ncols() > 0);
        let text = features.filter(|_| !graph.append_identity).map(|features| {
            decompose_features(&rescale_features(features, compute_idf, None), &mut rng)
        });
        let rank = text.as_ref().map_or(graph.node_count, |(vectors, _)| vectors.nrows());
        let w = sample_glorot_uniform(factor_dim, graph.node_count, &mut rng);
        let h = sample_glorot_uniform(factor_dim, rank, &mut rng);
        let mut model = Self::from_factors(graph, text, w, h);
        if let Some(features) = features.filter(|_| graph.append_identity) {
            let (basis, _) = decompose_features(features, &mut rng);
            model.feature_basis = Some(basis);
            model.update_outputs();
        }
        model
    }

    /// `text` is T, with orthonormal rows, and its singular values. `None` stands for the identity.
    pub fn from_factors(
        graph: TrainingGraph,
        text: Option<(Matrix, Vec<f32>)>,
        w: Matrix,
        h: Matrix,
    ) -> Self {
        let node_count = graph.node_count;
        let adjacency = build_normalized_adjacency(node_count, graph.edges);
        let mut transition_matrix = CsrMatrix::new(node_count);
        for node in 0..node_count {
            // Each row of `adjacency` includes a self-loop.
            let probability = ((adjacency.row(node).len() - 1) as f32).recip();
            let neighbors = adjacency.row(node).filter(|&(other, _)| other as usize != node);
            transition_matrix.push_row(neighbors.map(|(neighbor, _)| (neighbor, probability)));
        }
        // z stacks W on B = H T, and Π swaps the halves, so a logit is wᵢ · bⱼ + wⱼ · bᵢ.
        let factor_dim = w.nrows();
        let pi = Matrix::from_fn(2 * factor_dim, 2 * factor_dim, |row, column| {
            f32::from(row.abs_diff(column) == factor_dim)
        });
        let fitted = BilinearModel::zeros(pi, node_count);
        let mut model = Self {
            transition_matrix,
            text: text.map(|(singular_vectors, singular_values)| TextFeatures {
                singular_vectors,
                singular_values,
            }),
            feature_basis: None,
            w,
            h,
            current: fitted,
        };
        model.update_outputs();
        model
    }

    /// Returns the product of `h` and the text features T.
    fn multiply_by_text(&self, h: &Matrix) -> Matrix {
        self.text.as_ref().map_or_else(|| h.clone(), |text| multiply(h, &text.singular_vectors))
    }

    /// Returns `input` Mᵀ if `apply` is [`CsrMatrix::multiply`], or `input` M if it is
    /// [`CsrMatrix::multiply_transposed`].
    fn multiply_by_walk_matrix(
        &self,
        input: &Matrix,
        apply: fn(&CsrMatrix, &Matrix, &mut Matrix),
    ) -> Matrix {
        let mut one_step = input.clone();
        let mut two_steps = input.clone();
        apply(&self.transition_matrix, input, &mut one_step);
        apply(&self.transition_matrix, &one_step, &mut two_steps);
        (one_step + two_steps) / 2.0
    }

    /// Minimizes J over W. Returns the two terms of J: the squared error minus the constant ‖M‖², and
    /// the penalty.
    pub fn solve_w(&mut self) -> [f64; 2] {
        let b = self.multiply_by_text(&self.h);
        let gram = multiply_transposed(&b, &b);
        let right_side = self.multiply_by_walk_matrix(&b, CsrMatrix::multiply);
        self.w = solve_ridge(&gram, &right_side);
        let dot =
            |a: &Matrix, b: &Matrix| a.iter().zip(b).map(|(a, b)| f64::from(a * b)).sum::<f64>();
        let squared_error =
            dot(&multiply_transposed(&self.w, &self.w), &gram) - 2.0 * dot(&self.w, &right_side);
        [squared_error, LAMBDA / 2.0 * (dot(&self.w, &self.w) + dot(&self.h, &self.h))]
    }

    /// Minimizes J over H. The closed form is exact because T Tᵀ = I.
    pub fn solve_h(&mut self) {
        let mut right_side = self.multiply_by_walk_matrix(&self.w, CsrMatrix::multiply_transposed);
        if let Some(text) = &self.text {
            right_side = multiply_transposed(&right_side, &text.singular_vectors);
        }
        self.h = solve_ridge(&multiply_transposed(&self.w, &self.w), &right_side);
    }

    /// Recomputes `current`. As in the authors' code, the output embedding scales T by its singular
    /// values, and then scales each dimension to a root mean square of 1.
    fn update_outputs(&mut self) {
        // Features that are appended to the identity matrix add the H T that `solve_h` would
        // compute for them alone.
        let feature_weight = FEATURE_WEIGHT * self.transition_matrix.nrows() as f32
            / self.transition_matrix.values().len() as f32;
        let h = match &self.feature_basis {
            Some(basis) => {
                &(&self.h + multiply(&multiply_transposed(&self.h, basis), basis) * feature_weight)
            }
            None => &self.h,
        };
        let scaled_h = h.map_with_location(|_, component, h| {
            h * self.text.as_ref().map_or(1.0, |text| text.singular_values[component])
        });
        let mut output = stack_rows(&self.w, &self.multiply_by_text(&scaled_h));
        drop(scaled_h);
        let rms = output.component_mul(&output).column_mean().map(|x| x.sqrt().max(1e-20));
        output.column_iter_mut().for_each(|mut node| node.component_div_assign(&rms));
        let b = self.multiply_by_text(h);
        self.current.embedding.z = stack_rows(&self.w, &b);
        self.current.embedding.pi_z = stack_rows(&b, &self.w);
        self.current.output = Some(output);
    }
}

/// Returns ln(`inverse_frequency`), at least `MIN_IDF`. `inverse_frequency` is the node count
/// divided by the number of nodes that have the feature.
fn compute_idf(inverse_frequency: f64) -> f64 {
    inverse_frequency.ln().max(MIN_IDF)
}

/// Returns the leading singular vectors of `features` (rank × nodes), and their singular values.
fn decompose_features(features: &CsrMatrix, rng: &mut Rng) -> (Matrix, Vec<f32>) {
    let mut vectors = compute_truncated_svd(features, TEXT_RANK.min(features.nrows()), false, rng);
    let norms = vectors.row_iter_mut().map(|mut row| row.try_normalize_mut(0.0).unwrap_or(0.0));
    let singular_values = norms.collect();
    (vectors, singular_values)
}

/// Concatenates `top` and `bottom` vertically. They must have the same shape.
fn stack_rows(top: &Matrix, bottom: &Matrix) -> Matrix {
    let row_count = top.nrows();
    let mut stacked = top.clone().resize_vertically(2 * row_count, 0.0);
    stacked.rows_mut(row_count, row_count).copy_from(bottom);
    stacked
}

/// Returns the matrix product `a` · `b`.
fn multiply(a: &Matrix, b: &Matrix) -> Matrix {
    let mut product = Matrix::zeros(a.nrows(), b.ncols());
    matmul(&mut product, OutputMode::Overwrite, a, b);
    product
}

/// Returns the matrix product `a` · `b`ᵀ.
fn multiply_transposed(a: &Matrix, b: &Matrix) -> Matrix {
    let mut product = Matrix::zeros(a.nrows(), b.nrows());
    matmul_transposed(&mut product, a, b);
    product
}

/// Returns (`gram` + λ I / 2)⁻¹ `right_side`.
fn solve_ridge(gram: &Matrix, right_side: &Matrix) -> Matrix {
    let mut system = gram.map(f64::from);
    system.set_diagonal(&system.diagonal().add_scalar(LAMBDA / 2.0));
    let cholesky = system.cholesky().expect("λ > 0 makes the system positive definite");
    multiply(&cholesky.inverse().cast(), right_side)
}

impl Model for Tadw {
    /// Solves for W and then for H. Reports (J − ‖M‖²) per node, between the two solves.
    fn step(&mut self, _: &RunConfig) -> Option<StepOutput> {
        let [reconstruction, prior] = self.solve_w().map(|term| term / self.w.ncols() as f64);
        self.solve_h();
        self.update_outputs();
        Some(Loss { reconstruction, prior }.into())
    }

    fn visit_parameters(&self, visit: &mut dyn FnMut(&str, &Matrix)) {
        visit("w", &self.w);
        visit("h", &self.h);
    }

    fn current_model(&self) -> &dyn ModelSnapshot {
        &self.current
    }
}

impl_stateful!(TextFeatures, |text| {
    "vectors" => text.singular_vectors,
    "values" => text.singular_values[..],
});
impl_stateful!(Tadw, |model| {
    "w" in Parameters => model.w,
    "h" in Parameters => model.h,
    "feature_svd" => model.text,
    "feature_basis" => model.feature_basis,
} after_load {
    model.update_outputs();
});
