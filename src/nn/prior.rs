//! The priors on the latent variables. Each defines a penalty per latent unit, with its derivatives.

use super::posterior::{
    GaussianParams, LatentUnit, Posterior, PriorPenalty, PriorScale, clamp_log_sigma,
};
use crate::linalg::{Matrix, copy_matrix};
use crate::rng::Rng;
use crate::settings::{Choice, NamedOption, OptionTable};

/// An option of the `prior` setting.
#[derive(Debug)]
pub struct Prior {
    pub choice: Choice,
    /// Whether log σ is clamped from below by the `floor` setting.
    pub uses_min_log_sigma: bool,
    /// Whether the prior is a distribution, with standard deviation `sigma0`, that can be sampled.
    pub is_proper: bool,
    /// The penalty functions, or `None` for a deterministic model with z = μ.
    penalty: Option<PenaltyFns>,
}

/// The monomorphized functions of one [`PriorPenalty`].
#[derive(Debug)]
struct PenaltyFns {
    evaluate: fn(LatentUnit, PriorScale) -> (f32, [f32; 2]),
    backward: fn(&Posterior, f32, PriorScale, &mut GaussianParams) -> f64,
}

impl PenaltyFns {
    const fn new<P: PriorPenalty>() -> Self {
        Self { evaluate: P::evaluate, backward: Posterior::backward::<P> }
    }
}

impl Prior {
    /// Whether z is sampled from the posterior, as opposed to z = μ.
    pub fn is_variational(&self) -> bool {
        self.penalty.is_some()
    }

    fn get_lower_bound(&self, min_log_sigma: f32) -> f32 {
        if self.uses_min_log_sigma { min_log_sigma } else { f32::NEG_INFINITY }
    }

    /// Clamps the encoder's `log_sigma` as sampling under this prior does.
    pub fn clamp_log_sigma(&self, log_sigma: f32, min_log_sigma: f32) -> f32 {
        clamp_log_sigma(log_sigma, self.get_lower_bound(min_log_sigma))
    }

    /// Samples `z` (latent × n) from `posterior`, or copies μ if the prior is not variational.
    pub fn sample(
        &self,
        posterior: &mut Posterior,
        min_log_sigma: f32,
        rng: &mut Rng,
        z: &mut Matrix,
    ) {
        if self.is_variational() {
            posterior.sample(self.get_lower_bound(min_log_sigma), rng, z);
        } else {
            copy_matrix(z, &posterior.params.mean);
        }
    }

    /// Returns the penalty of one latent unit of one node.
    pub fn compute_penalty(&self, mean: f32, log_sigma: f32, sigma0: f32) -> f32 {
        let unit = LatentUnit { mean, log_sigma, sigma: log_sigma.exp() };
        self.penalty
            .as_ref()
            .map_or(0.0, |penalty| (penalty.evaluate)(unit, PriorScale::new(sigma0)).0)
    }

    /// Returns `weight` times the summed penalty, and updates `grad` as [`Posterior::backward`] does.
    pub fn backward(
        &self,
        posterior: &Posterior,
        weight: f64,
        sigma0: f32,
        grad: &mut GaussianParams,
    ) -> f64 {
        let sum = self.penalty.as_ref().map_or(0.0, |penalty| {
            (penalty.backward)(posterior, weight as f32, PriorScale::new(sigma0), grad)
        });
        weight * sum
    }
}

impl NamedOption for Prior {
    fn choice(&self) -> Choice {
        self.choice
    }
}

impl OptionTable for &'static Prior {
    fn iter_options() -> impl Iterator<Item = Self> {
        PRIORS.iter()
    }
}

/// Every prior, in menu order.
pub const PRIORS: &[Prior] = &[NONE, NORMAL, FLAT, JEFFREYS, JEFFREYS_AS_PRINTED];

pub const NONE: Prior = Prior {
    choice: Choice { name: "none", label: "None", help: "No prior and no noise: z = μ." },
    uses_min_log_sigma: false,
    is_proper: false,
    penalty: None,
};

pub const NORMAL: Prior = Prior {
    choice: Choice {
        name: "normal",
        label: "Normal",
        help: "The KL divergence from N(0, σ₀² I), which pulls μ to 0 and σ to σ₀.",
    },
    is_proper: true,
    penalty: Some(PenaltyFns::new::<KlPenalty>()),
    ..NONE
};

/// The KL divergence of N(μ, σ²) from N(0, σ₀²).
struct KlPenalty;

impl PriorPenalty for KlPenalty {
    fn evaluate(unit: LatentUnit, scale: PriorScale) -> (f32, [f32; 2]) {
        let LatentUnit { mean, log_sigma, sigma } = unit;
        let grad_mean = scale.precision * mean;
        let grad_log_sigma = scale.precision * sigma * sigma - 1.0;
        let divergence = 0.5 * (grad_mean * mean + grad_log_sigma) - log_sigma + scale.log_sigma0;
        (divergence, [grad_mean, grad_log_sigma])
    }
}

/// The improper flat prior.
pub const FLAT: Prior = Prior {
    choice: Choice {
        name: "flat",
        label: "Flat",
        help: "−log σ alone: no pull on μ, and ever more noise.",
    },
    penalty: Some(PenaltyFns::new::<EntropyPenalty>()),
    ..NONE
};

/// The negative entropy of the posterior, without its constant term.
struct EntropyPenalty;

impl PriorPenalty for EntropyPenalty {
    fn evaluate(unit: LatentUnit, _: PriorScale) -> (f32, [f32; 2]) {
        (-unit.log_sigma, [0.0, -1.0])
    }
}

pub const JEFFREYS: Prior = Prior {
    choice: Choice {
        name: "jeffreys",
        label: "Jeffreys",
        help: "The paper's term, +log σ, which shrinks σ. We add a floor, as it has no minimum.",
    },
    uses_min_log_sigma: true,
    ..JEFFREYS_AS_PRINTED
};

const JEFFREYS_AS_PRINTED: Prior = Prior {
    choice: Choice {
        name: "jeffreys-printed",
        label: "Jeffreys as printed",
        help: "The paper's Eq. 11: log σ falls without end.",
    },
    penalty: Some(PenaltyFns::new::<JeffreysPenalty>()),
    ..NONE
};

/// The paper's Eq. 11, without its constant term.
struct JeffreysPenalty;

impl PriorPenalty for JeffreysPenalty {
    fn evaluate(unit: LatentUnit, _: PriorScale) -> (f32, [f32; 2]) {
        (unit.log_sigma, [0.0, 1.0])
    }
}
