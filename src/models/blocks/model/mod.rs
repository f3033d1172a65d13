//! NPIVGAE with block memberships q = softmax(μ + σ ε) as its latent variables.

#[cfg(test)]
mod gradient_tests;

use itertools::{Itertools, izip};
use rand::RngExt;
use rand_distr::StandardNormal;

use super::Blocks;
use super::feature_check::should_search_features;
use super::objective::{Objective, center_logits};
use super::search::{InitialPartition, find_initial_partition};
use crate::Result;
use crate::coroutine::ProgressScope;
use crate::graph::{Pair, TrainingGraph};
use crate::linalg::matmul::{OutputMode, matmul};
use crate::linalg::simd::add_scaled;
use crate::linalg::{CsrMatrix, Matrix, column, copy_matrix, is_finite, zip_apply};
use crate::models::autoencoder::{GcnEncoder, Weights};
use crate::models::blocks::Config;
use crate::models::{
    Encoding, FittedModel, GraphEncoder, Loss, Model, ModelSnapshot, Parameters, RunConfig,
    StepOutput,
};
use crate::nn::features::build_input;
use crate::nn::{Adam, Dropout, GaussianParams, Posterior};
use crate::rng::{Rng, RngStream};
use crate::state_dict::{StateDict, StateKey, impl_stateful};

/// The number of steps that fit the encoder to the initial partition, capped at half of the run.
const MAX_WARMUP_STEPS: usize = 40;
/// The offsets' learning rate relative to the weights'. Each offset serves only one node, and must
/// span the range of the logits.
const OFFSET_LR_MULTIPLIER: f32 = 10.0;
/// The standard deviation of the initial offsets. Without this noise, even an untrained graph
/// convolution would show the communities at step 0.
const OFFSET_INIT_STD: f32 = 0.7;
/// After the warm-up, the learning rate rises linearly over this many steps, because the first
/// steps of a reset Adam change every weight by the full rate.
const LR_RAMP_STEPS: usize = 20;

/// The model at the posterior mean, z = μ.
struct FittedBlockModel {
    blocks: Blocks,
    /// The posterior mean μ, with each column centered.
    embedding: Matrix,
    /// The product of the block matrix Π and the memberships q.
    pi_q: Matrix,
}

impl Clone for FittedBlockModel {
    fn clone(&self) -> Self {
        let Self { blocks, embedding, pi_q } = self;
        Self { blocks: blocks.clone(), embedding: embedding.clone(), pi_q: pi_q.clone() }
    }

    /// Copies `source` into the existing buffers, so `source` must have the same shapes.
    fn clone_from(&mut self, source: &Self) {
        copy_matrix(&mut self.embedding, &source.embedding);
        copy_matrix(&mut self.pi_q, &source.pi_q);
        copy_matrix(&mut self.blocks.memberships, &source.blocks.memberships);
        copy_matrix(&mut self.blocks.block_matrix, &source.blocks.block_matrix);
        self.blocks.theta.clone_from(&source.blocks.theta);
        self.blocks.candidates.clone_from(&source.blocks.candidates);
        self.blocks.degree_corrected = source.blocks.degree_corrected;
        self.blocks.overlapping = source.blocks.overlapping;
    }
}

/// A block model whose membership logits are a GCN's output plus a free offset per node.
pub struct BlockModel {
    objective: Objective,
    /// The logits of the initial partition, blocks × nodes, which are the target of the warm-up.
    target_logits: Matrix,
    encoder: GcnEncoder,
    /// The encoder's weights. `weights.pi` is unused: the objective computes Π in closed form.
    weights: Weights,
    grad_weights: Weights,
    /// The per-node offsets that are added to the encoder's μ, blocks × nodes. A convolution alone
    /// blurs disassortative blocks.
    offsets: Matrix,
    /// The optimizers of W0, W1, W2 and `offsets`, in that order.
    optimizers: [Adam; 4],
    /// The posterior. Between steps, it is always the encoding without dropout.
    posterior: Posterior,
    /// The sample μ + σ ε.
    z: Matrix,
    /// The gradient of the loss with respect to μ and log σ.
    grad_posterior: GaussianParams,
    current: FittedBlockModel,
    step_count: usize,
    warmup_steps: usize,
    noise_rng: Rng,
    dropout_rng: Rng,
}

impl BlockModel {
    /// Runs the block search on `graph`, and initializes the model at step 0.
    pub async fn new(
        graph: TrainingGraph<'_>,
        config: &RunConfig,
        mut progress: ProgressScope,
    ) -> Self {
        let config = &Config::from(config);
        let mut search_graph = graph;
        // The search always uses features that replace the identity matrix. Appended features must
        // pass `should_search_features`, which costs two further searches.
        if graph.features.is_some() && graph.append_identity {
            if !should_search_features(graph, config.seed, progress.subscope(2.0 / 3.0)).await {
                search_graph.features = None;
            }
            progress = progress.subscope(1.0 / 3.0);
        }
        let partition = find_initial_partition(
            search_graph,
            config.latent_dim,
            config.degree_corrected,
            config.seed,
            progress,
        )
        .await;
        Self::from_initial_partition(graph, partition, config)
    }

    /// Builds a model with the shapes in `state`, without a search. The caller then loads `state`
    /// into it.
    ///
    /// # Errors
    /// Fails if the blocks in `state` are missing or do not match `graph`.
    pub fn restore(graph: TrainingGraph, config: &RunConfig, state: &StateDict) -> Result<Self> {
        let config = &Config::from(config);
        let Blocks { memberships, degree_corrected, overlapping, candidates, .. } =
            Blocks::from_state_dict(&StateKey::default().join("blocks"), graph.node_count, state)?;
        let partition = InitialPartition {
            feature_nll: state
                .contains_key("buffers.objective.feature_nll")
                .then(|| memberships.clone()),
            block_sides: vec![false; memberships.nrows()],
            memberships,
            degree_corrected,
            overlapping,
            candidates,
        };
        Ok(Self::from_initial_partition(graph, partition, config))
    }

    fn from_initial_partition(
        graph: TrainingGraph,
        partition: InitialPartition,
        config: &Config,
    ) -> Self {
        let (objective, target_logits, blocks) =
            Objective::from_initial_partition(graph, partition);
        let (block_count, node_count) = target_logits.shape();
        let input = build_encoder_input(graph);
        let weights = Weights::init(input.ncols(), config.hidden_dim, block_count, config.seed);
        let mut noise_rng = RngStream::Noise.create_rng(config.seed);
        let offsets = Matrix::from_fn(block_count, node_count, |_, _| {
            OFFSET_INIT_STD * noise_rng.sample::<f32, _>(StandardNormal)
        });
        let zeros = || Matrix::zeros(block_count, node_count);
        let fitted = FittedBlockModel { blocks, embedding: zeros(), pi_q: zeros() };
        let mut model = Self {
            objective,
            encoder: GcnEncoder::new(graph, input, config.hidden_dim, block_count),
            grad_weights: weights.zeros_like(),
            optimizers: [&weights.w0, &weights.w1, &weights.w2, &offsets].map(Adam::new),
            target_logits,
            weights,
            offsets,
            posterior: Posterior::new(block_count, node_count),
            z: zeros(),
            grad_posterior: GaussianParams::zeros(block_count, node_count),
            current: fitted,
            step_count: 0,
            warmup_steps: MAX_WARMUP_STEPS.min(config.steps.div_ceil(2)),
            noise_rng,
            dropout_rng: RngStream::Dropout.create_rng(config.seed),
        };
        model.scale_target_logits(config);
        model.refresh_outputs(config);
        model
    }

    /// Recomputes the posterior and the fitted blocks from the weights.
    fn refresh_outputs(&mut self, config: &Config) {
        self.encode(config, false);
        self.update_outputs();
    }

    /// Sets the posterior's μ and log σ from the encoder and the offsets.
    fn encode(&mut self, config: &Config, use_dropout: bool) {
        let dropout = use_dropout
            .then_some(Dropout { probability: config.dropout, rng: &mut self.dropout_rng });
        let params = &mut self.posterior.params;
        self.encoder.forward(&self.weights, config.prior.is_variational(), dropout, params);
        zip_apply(&mut params.mean, &self.offsets, |mean, offset| *mean += offset);
    }

    /// Recomputes `current` from the posterior mean.
    fn update_outputs(&mut self) {
        let mean = &self.posterior.params.mean;
        let FittedBlockModel { blocks, embedding, pi_q } = &mut self.current;
        let progress = (self.step_count as f64 / self.warmup_steps as f64).min(1.0);
        self.objective.write_blocks(mean, progress * progress, blocks);
        matmul(pi_q, OutputMode::Overwrite, &blocks.block_matrix, &blocks.memberships);
        copy_matrix(embedding, mean);
        center_logits(embedding);
    }

    /// Returns the loss for a new sample of z, and writes its gradient to `grad_posterior`.
    fn compute_loss(&mut self, config: &Config) -> Loss {
        if config.dropout > 0.0 || self.encoder.needs_forward() {
            self.encode(config, config.dropout > 0.0);
        }
        let Self { objective, posterior, z, grad_posterior, noise_rng, .. } = self;
        config.prior.sample(posterior, config.min_log_sigma, noise_rng, z);
        let reconstruction = objective.compute_loss(z, &mut grad_posterior.mean);
        Loss { reconstruction, prior: self.compute_prior_loss(config) }
    }

    /// Returns the prior's term, weighted by β / (nodes · edges), and adds its gradient to
    /// `grad_posterior`.
    fn compute_prior_loss(&mut self, config: &Config) -> f64 {
        let weight = f64::from(config.beta) / (self.z.ncols() as f64 * self.objective.edge_count);
        config.prior.backward(&self.posterior, weight, config.sigma0, &mut self.grad_posterior)
    }

    /// Backpropagates `grad_posterior`, and returns the gradients of W0, W1, W2 and `offsets`.
    fn backward(&mut self, config: &Config) -> [&Matrix; 4] {
        let Self { encoder, weights, grad_posterior, grad_weights, .. } = self;
        encoder.backward(weights, config.prior.is_variational(), grad_posterior, grad_weights);
        [&grad_weights.w0, &grad_weights.w1, &grad_weights.w2, &grad_posterior.mean]
    }

    /// Halves `target_logits` while that lowers the loss, so that the warm-up does not oppose a
    /// prior that shrinks μ. If seven halvings all lower the loss, the target becomes 0.
    fn scale_target_logits(&mut self, config: &Config) {
        let mut compute_loss_at = |scale: f32| {
            let mean = &mut self.posterior.params.mean;
            mean.zip_apply(&self.target_logits, |mean, target| *mean = scale * target);
            self.objective.compute_loss(mean, &mut self.grad_posterior.mean)
                + self.compute_prior_loss(config)
        };
        let scales = (0..8).map(|halving_count| 0.5f32.powi(halving_count));
        let scale = scales
            .map(|scale| (scale, compute_loss_at(scale)))
            .tuple_windows()
            .find(|((_, loss), (_, next_loss))| next_loss >= loss)
            .map_or(0.0, |((scale, _), _)| scale);
        self.target_logits *= scale;
    }

    /// Changes `offsets` to move μ towards `target_logits`. The residual shrinks in proportion to
    /// `warmup_steps² − step_count²`: slowly at first, and to 0 at the last step of the warm-up.
    fn apply_warmup_update(&mut self) {
        let compute_residual = |step: usize| (self.warmup_steps.pow(2) - step.pow(2)) as f32;
        let step_size =
            1.0 - compute_residual(self.step_count) / compute_residual(self.step_count - 1);
        let mean = self.posterior.params.mean.as_mut_slice();
        for (offset, mean, target) in
            izip!(self.offsets.as_mut_slice(), mean, self.target_logits.as_slice())
        {
            let delta = step_size * (target - *mean);
            *offset += delta;
            *mean += delta;
        }
    }
}

/// Scales the features so that a row's L1 norm averages 1, as in the identity matrix. The initial
/// memberships are then nearly uniform, whatever the features' units.
fn build_encoder_input(graph: TrainingGraph) -> CsrMatrix {
    build_input(graph, |features| {
        let node_count = features.nrows() as f64;
        let l1_norm: f64 = features.values().iter().map(|x| f64::from(x.abs())).sum();
        let mut scaled = features.clone();
        for value in scaled.values_mut() {
            *value = (f64::from(*value) * node_count / l1_norm) as f32;
        }
        scaled
    })
}

impl_stateful!(FittedBlockModel, |fitted| {
    "blocks" => fitted.blocks,
    "embedding" => fitted.embedding,
    "pi_q" => fitted.pi_q,
});
// `posterior` is saved, not recomputed: the warm-up updates μ and `offsets` separately, so the two
// differ by rounding.
impl_stateful!(BlockModel, |model| {
    "" in Parameters => model.weights,
    "offsets" in Parameters => model.offsets,
    "w0" in Optimizer => model.optimizers[0],
    "w1" in Optimizer => model.optimizers[1],
    "w2" in Optimizer => model.optimizers[2],
    "offsets" in Optimizer => model.optimizers[3],
    "noise" in Rng => model.noise_rng,
    "dropout" in Rng => model.dropout_rng,
    "" => model.current,
    "objective" => model.objective,
    "posterior" => model.posterior,
    "step_count" => model.step_count,
    "warmup_steps" => model.warmup_steps,
    "warmup_target" => model.target_logits,
} after_load {
    model.encoder.forward(&model.weights, false, None, &mut model.grad_posterior);
});

impl Model for BlockModel {
    /// Always reports the objective's loss, although the warm-up minimizes the squared error between
    /// μ and `target_logits`.
    fn step(&mut self, config: &RunConfig) -> Option<StepOutput> {
        let config = &Config::from(config);
        let loss = self.compute_loss(config);
        let is_warmup = self.step_count < self.warmup_steps;
        if is_warmup {
            let scale = self.objective.edge_count.recip() as f32;
            self.grad_posterior.mean.zip_zip_apply(
                &self.posterior.params.mean,
                &self.target_logits,
                |grad, mean, target| *grad = scale * (mean - target),
            );
        }
        let gradients = self.backward(config);
        if !(loss.reconstruction + loss.prior).is_finite() || !gradients.into_iter().all(is_finite)
        {
            return None;
        }
        self.step_count += 1;
        let ramp_step = if is_warmup {
            LR_RAMP_STEPS
        } else {
            LR_RAMP_STEPS.min(self.step_count - self.warmup_steps)
        };
        let learning_rate = config.learning_rate * ramp_step as f32 / LR_RAMP_STEPS as f32;
        let [weight_optimizers @ .., offset_optimizer] = &mut self.optimizers;
        for (optimizer, weights, gradient) in
            izip!(weight_optimizers, self.weights.tensors_mut(), self.grad_weights.tensors())
        {
            optimizer.step(weights, gradient, learning_rate, config.weight_decay);
        }
        if !is_warmup {
            let offset_rate = OFFSET_LR_MULTIPLIER * learning_rate;
            offset_optimizer.step(&mut self.offsets, &self.grad_posterior.mean, offset_rate, 0.0);
        }
        self.encode(config, false);
        if is_warmup {
            self.apply_warmup_update();
        }
        if self.step_count == self.warmup_steps {
            self.optimizers.iter_mut().for_each(Adam::reset);
        }
        self.update_outputs();
        Some(StepOutput { is_warmup, ..loss.into() })
    }

    fn update_config(&mut self, config: &RunConfig) {
        self.refresh_outputs(&Config::from(config));
    }

    fn current_model(&self) -> &dyn ModelSnapshot {
        &self.current
    }

    fn visit_parameters(&self, visit: &mut dyn FnMut(&str, &Matrix)) {
        self.weights.visit_parameters(visit);
        visit("offsets", &self.offsets);
    }

    fn as_encoder(&self) -> Option<&dyn GraphEncoder> {
        Some(self)
    }
}

impl GraphEncoder for BlockModel {
    /// Much of μ is in `offsets`, which do not depend on the edges, so the logits of each node whose
    /// neighbors have changed are also adjusted by [`Blocks::shift_logits`].
    fn encode_graph(
        &self,
        parameters: &Parameters,
        fitted: &dyn FittedModel,
        graph: TrainingGraph,
        _: &RunConfig,
    ) -> Encoding {
        let input = graph.features.map(|_| build_encoder_input(graph));
        let weights = Weights::from_parameters(parameters);
        let mut mean = self.encoder.encode_graph(&weights, graph, input.as_ref()).mean;
        add_scaled(mean.as_mut_slice(), 1.0, parameters.get("offsets").as_slice());
        let blocks = fitted.blocks().expect("fitted is a snapshot of this model");
        blocks.shift_logits(&mut mean, self.encoder.adjacency(), graph);
        center_logits(&mut mean);
        Encoding { block_logits: Some(mean.clone()), embedding: mean, log_sigma: None }
    }
}

impl FittedModel for FittedBlockModel {
    /// The score is the edge rate θᵢ θⱼ qᵢᵀ Π qⱼ.
    fn score_pairs(&self, pairs: &[Pair], scores: &mut [f32]) {
        let Blocks { memberships, theta, .. } = &self.blocks;
        for (pair, score) in izip!(pairs, scores) {
            let [i, j] = pair.map(|node| node as usize);
            let terms =
                izip!(column(memberships, i), column(&self.pi_q, j)).map(|(q, pi_q)| q * pi_q);
            *score = theta[i] * theta[j] * terms.sum::<f32>();
        }
    }

    fn scores_are_rates(&self) -> bool {
        true
    }

    fn compute_score_factors(&self) -> [Matrix; 2] {
        let theta = &self.blocks.theta;
        [&self.blocks.memberships, &self.pi_q]
            .map(|factor| factor.map_with_location(|_, node, x| theta[node] * x))
    }

    fn embedding(&self) -> &Matrix {
        &self.embedding
    }

    fn pi(&self) -> &Matrix {
        &self.blocks.block_matrix
    }

    fn blocks(&self) -> Option<&Blocks> {
        Some(&self.blocks)
    }
}
