//! The models. [`MODELS`] lists each one with its constructor and its defaults.

pub mod autoencoder;
mod bilinear;
pub mod blocks;
mod builder;
mod capabilities;
mod config;
mod parameters;
pub mod predictor;
pub mod shallow;
mod traits;

use crate::nn::prior;
pub use crate::nn::prior::{PRIORS, Prior};
use autoencoder::{Autoencoder, Decoder};
pub use bilinear::BilinearModel;
pub use builder::ModelBuilder;
pub use capabilities::{Activations, Encoding, GraphEncoder, JointClassifier, ShardedStep};
pub use config::{FeatureColumns, Override, RunConfig, RunParams, Setting};
pub use parameters::Parameters;
use predictor::LinkPredictor;
use serde::Serialize;
pub use traits::{FittedModel, Loss, Model, ModelSnapshot, StepOutput};

use crate::settings::{Choice, NamedOption, OptionTable};

/// Identifies a model in code. [`Self::spec`] returns its description and its constructor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ModelKind {
    /// The graph autoencoder.
    Gae,
    /// The variational graph autoencoder.
    Vgae,
    /// VGAE with a noninformative prior.
    Npvgae,
    /// NPVGAE with a learned interaction matrix Π.
    Npivgae,
    /// The block model.
    Blocks,
    /// The link predictor.
    Predictor,
    /// The adversarially regularized GAE.
    Arge,
    /// The adversarially regularized VGAE.
    Arvge,
    /// The epitomic VGAE.
    Evgae,
    /// Large-scale information network embedding.
    Line,
    /// Text-associated DeepWalk.
    Tadw,
}

impl ModelKind {
    /// Returns this model's entry in [`MODELS`].
    pub fn spec(self) -> &'static ModelSpec {
        MODELS.iter().find(|spec| spec.kind == self).expect("MODELS lists every ModelKind")
    }
}

/// An option of the `model` setting.
#[derive(Debug)]
pub struct ModelSpec {
    /// Identifies the model.
    pub kind: ModelKind,
    pub choice: Choice,
    /// The default prior.
    pub prior: &'static Prior,
    /// The settings that the model ignores, besides those that are specific to another model.
    pub ignored_settings: &'static [Setting],
    /// Describes the values of [`StepOutput::extra_metrics`].
    pub extra_metrics: Option<ExtraMetricsSpec>,
    pub builder: ModelBuilder,
    /// The value of `latent=auto`, or an estimate if the value depends on the data.
    pub default_latent_dim: usize,
    /// Estimates the peak memory of a run, in 4-byte words.
    pub estimate_memory_words: fn(ProblemSize) -> f64,
}

/// The dimensions that determine the memory of a run.
#[derive(Debug, Clone, Copy)]
pub struct ProblemSize {
    pub node_count: f64,
    pub edge_count: f64,
    /// The width of the model's input: the feature columns, the identity's n, or both.
    pub input_dim: f64,
    /// The graph's feature count, which is 0 if it has no features.
    pub feature_columns: f64,
    pub hidden_dim: f64,
    pub latent_dim: f64,
}

impl ProblemSize {
    /// Counts W0 with its gradient, moments and checkpoint, the hidden buffers, `latent_buffers`
    /// buffers of the latent size, and the edge lists and adjacency matrices.
    fn estimate_encoder_word_count(self, latent_buffers: f64) -> f64 {
        let per_node = (1.0 + f64::from(self.feature_columns > 0.0)) * self.hidden_dim
            + latent_buffers * self.latent_dim;
        5.0 * self.input_dim * self.hidden_dim + self.node_count * per_node + 14.0 * self.edge_count
    }
}

/// The chart of a model's extra metrics.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ExtraMetricsSpec {
    pub title: &'static str,
    pub help: &'static str,
    /// The label of each series. If empty, the series are numbered.
    pub labels: &'static [&'static str],
}

impl ModelSpec {
    /// Returns whether `setting` is one of the model's [`ignored_settings`](Self::ignored_settings).
    pub fn ignores(&self, setting: Setting) -> bool {
        self.ignored_settings.contains(&setting)
    }
}

impl OptionTable for &'static ModelSpec {
    fn iter_options() -> impl Iterator<Item = Self> {
        MODELS.iter()
    }
}

impl NamedOption for ModelSpec {
    fn choice(&self) -> Choice {
        self.choice
    }
}

const fn create_choice(name: &'static str, label: &'static str, help: &'static str) -> Choice {
    Choice { name, label, help }
}

const GAE: ModelSpec = ModelSpec {
    kind: ModelKind::Gae,
    choice: create_choice("gae", "GAE", "No prior, and a dot product."),
    prior: &prior::NONE,
    ignored_settings: &[],
    extra_metrics: None,
    builder: ModelBuilder::Direct(|graph, config| {
        Box::new(Autoencoder::new(graph, Decoder::InnerProduct, config))
    }),
    default_latent_dim: autoencoder::DEFAULT_LATENT_DIM,
    estimate_memory_words: |size| size.estimate_encoder_word_count(14.0),
};

const ARGE: ModelSpec = ModelSpec {
    kind: ModelKind::Arge,
    choice: create_choice(
        "arge",
        "ARGE",
        "GAE, with a discriminator that wants its embeddings normal.",
    ),
    extra_metrics: Some(ExtraMetricsSpec {
        title: "Contest",
        help: "The discriminator's loss, which is 1.39 when it can only guess, and the encoder's in fooling it.",
        labels: &["discriminator", "encoder"],
    }),
    builder: ModelBuilder::Direct(|graph, config| {
        Box::new(Autoencoder::new_adversarial(graph, config))
    }),
    estimate_memory_words: |size| {
        size.estimate_encoder_word_count(20.0)
            + 2.0 * size.input_dim * size.hidden_dim
            + size.node_count * (192.0 + 4.0 * size.hidden_dim)
    },
    ..GAE
};

/// Every model, in the order of the `model` setting's options.
pub const MODELS: &[ModelSpec] = &[
    GAE,
    ModelSpec {
        kind: ModelKind::Vgae,
        choice: create_choice("vgae", "VGAE", "The normal prior, and a dot product."),
        prior: &prior::NORMAL,
        ..GAE
    },
    ModelSpec {
        kind: ModelKind::Npvgae,
        choice: create_choice("npvgae", "NPVGAE", "The Jeffreys prior, and a dot product."),
        prior: &prior::JEFFREYS,
        ..GAE
    },
    ModelSpec {
        kind: ModelKind::Npivgae,
        choice: create_choice(
            "npivgae",
            "NPIVGAE",
            "The paper's model: the Jeffreys prior, and a learned Π between the embeddings.",
        ),
        prior: &prior::JEFFREYS,
        builder: ModelBuilder::Direct(|graph, config| {
            Box::new(Autoencoder::new(graph, Decoder::Bilinear, config))
        }),
        ..GAE
    },
    ModelSpec {
        kind: ModelKind::Blocks,
        choice: create_choice(
            "blocks",
            "Blocks",
            "NPIVGAE with block memberships for embeddings, so that Π holds link rates.",
        ),
        prior: &prior::JEFFREYS,
        ignored_settings: &[Setting::NegativeSampling, Setting::NegativesPerEdge, Setting::Scaling],
        builder: ModelBuilder::Search {
            build: |graph, config, progress| {
                Box::pin(async move {
                    Box::new(blocks::BlockModel::new(graph, config, progress).await)
                        as Box<dyn Model>
                })
            },
            restore: |graph, config, state| {
                Ok(Box::new(blocks::BlockModel::restore(graph, config, state)?))
            },
        },
        default_latent_dim: 8,
        estimate_memory_words: |size| size.estimate_encoder_word_count(24.0),
        ..GAE
    },
    ModelSpec {
        kind: ModelKind::Predictor,
        choice: create_choice(
            "predictor",
            "Link predictor",
            "The best at finding missing links: it weighs embeddings, paths and features.",
        ),
        ignored_settings: &[
            Setting::Prior,
            Setting::HiddenDim,
            Setting::NegativeSampling,
            Setting::NegativesPerEdge,
            Setting::Scaling,
            Setting::Dropout,
            Setting::Weighted,
        ],
        builder: ModelBuilder::Search {
            build: |graph, config, progress| {
                Box::pin(async move {
                    Box::new(LinkPredictor::new(graph, config, progress).await) as Box<dyn Model>
                })
            },
            restore: |graph, config, state| {
                Ok(Box::new(LinkPredictor::restore(graph, config, state)?))
            },
        },
        default_latent_dim: predictor::LATENT,
        estimate_memory_words: predictor::estimate_word_count,
        ..GAE
    },
    ARGE,
    ModelSpec {
        kind: ModelKind::Arvge,
        choice: create_choice("arvge", "ARVGE", "VGAE, with ARGE's discriminator as well."),
        prior: &prior::NORMAL,
        ..ARGE
    },
    ModelSpec {
        kind: ModelKind::Evgae,
        choice: create_choice(
            "evgae",
            "EVGAE",
            "VGAE, whose prior acts on a few units of each node.",
        ),
        prior: &prior::NORMAL,
        ignored_settings: &[Setting::Prior, Setting::Sigma0],
        extra_metrics: Some(ExtraMetricsSpec {
            title: "Use of each epitome",
            help: "The share of the nodes that the gate gives to each group of latent units.",
            labels: &[],
        }),
        builder: ModelBuilder::Direct(|graph, config| {
            Box::new(Autoencoder::new_epitomic(graph, config))
        }),
        estimate_memory_words: |size| {
            size.estimate_encoder_word_count(24.0) + 10.0 * size.input_dim * size.latent_dim
        },
        ..GAE
    },
    ModelSpec {
        kind: ModelKind::Line,
        choice: create_choice("line", "LINE", "A vector for each node, from the edges alone."),
        ignored_settings: &[
            Setting::Prior,
            Setting::HiddenDim,
            Setting::NegativeSampling,
            Setting::NegativesPerEdge,
            Setting::Scaling,
            Setting::Dropout,
            Setting::WeightDecay,
            Setting::Weighted,
            Setting::FeatureColumns,
        ],
        builder: ModelBuilder::Direct(|graph, config| Box::new(shallow::Line::new(graph, config))),
        default_latent_dim: shallow::line::LATENT,
        estimate_memory_words: |size| {
            9.0 * size.node_count * size.latent_dim + 10.0 * size.edge_count
        },
        ..GAE
    },
    ModelSpec {
        kind: ModelKind::Tadw,
        choice: create_choice(
            "tadw",
            "TADW",
            "Factorises short walks, with the features as one factor.",
        ),
        ignored_settings: &[
            Setting::LearningRate,
            Setting::Prior,
            Setting::HiddenDim,
            Setting::NegativeSampling,
            Setting::NegativesPerEdge,
            Setting::Scaling,
            Setting::Dropout,
            Setting::WeightDecay,
            Setting::Weighted,
        ],
        builder: ModelBuilder::Direct(|graph, config| Box::new(shallow::Tadw::new(graph, config))),
        default_latent_dim: shallow::tadw::LATENT,
        estimate_memory_words: |size| {
            let rank = size.feature_columns.min(shallow::tadw::TEXT_RANK as f64);
            size.node_count * (12.0 * size.latent_dim + 2.0 * rank)
                + rank * size.feature_columns
                + 14.0 * size.edge_count
        },
        ..GAE
    },
];
