//! The table of a run's settings. Each row defines a flag, a URL key, a control and a saved value.

use crate::models::autoencoder::NegativeSampling;
use crate::models::{ModelKind, ModelSpec};
use crate::nn::features::{FeatureScaling, UNSCALED};
use crate::nn::prior::Prior;
use crate::settings::{Choice, NamedOption, OptionTable, ValueType, define_settings};

define_settings! {
    /// The unchecked settings of a run. [`RunConfig::new`](super::RunConfig::new) validates them.
    ///
    /// The text form of `None` is `auto`. Floats are `f64`, so that they are reported and saved as
    /// the user typed them. The `Config` of each model family rounds them to `f32`.
    pub struct RunParams {
        Model => model: &'static ModelSpec = ModelKind::Blocks.spec(), {
            key: "model",
            label: "Model",
            help: "The paper's four, the block model, the link predictor, or one of the paper's baselines.",
            accepts: ValueType::from_options::<&ModelSpec>(),
            restarts_run: true,
        }
        Prior => prior_override: Option<&'static Prior> = None, {
            key: "prior",
            label: "Prior",
            help: "What the embeddings are drawn towards, in place of the model's own prior.",
            accepts: ValueType::from_options_with_auto::<&Prior>(
                "Model's own",
                "The prior that the model names.",
            ),
            restarts_run: false,
        }
        Beta => beta: f64 = 1.0, {
            key: "beta",
            label: "Prior weight β",
            help: "The weight of the summed prior term in the loss. It is β / n² for n nodes, except \
                β / 2n in EVGAE, and β / (n · training edges) in the block model. Usually β = 1.",
            accepts: ValueType::Float { min: 0.0, max: 1e9 },
            restarts_run: false,
        }
        HiddenDim => hidden_dim: usize = 64, {
            key: "hidden",
            label: "Hidden",
            help: "The width of the encoder's first layer, and of the discriminator in ARGE and ARVGE.",
            accepts: ValueType::Integer { min: 1, max: 1024 },
            restarts_run: true,
        }
        LatentDim => latent_dim: Option<usize> = None, {
            key: "latent",
            label: "Latent",
            help: "The size d of each node's embedding. Π is d × d. With auto it is 16 in the \
                autoencoders, 64 in the link predictor, 128 in LINE, 160 in TADW, and in the block \
                model the number of blocks that describes the graph best. The link predictor \
                rounds it up to a multiple of 4, and LINE and TADW to a multiple of 2.",
            accepts: ValueType::AutoOrInteger { min: 1, max: 256 },
            restarts_run: true,
        }
        DegreeCorrected => degree_corrected: Option<bool> = None, {
            key: "corrected",
            label: "Degree correction",
            help: "For the block model, whether nodes of one block may differ in degree.",
            accepts: ValueType::Choice { choices: DEGREE_CORRECTION_CHOICES.into() },
            restarts_run: true,
        }
        LearningRate => learning_rate: f64 = 0.01, {
            key: "rate",
            label: "Learning rate",
            help: "The learning rate of Adam. ARGE and ARVGE use 1/20 and 1/10 of it, and LINE \
                starts plain gradient descent at 2.5 times it.",
            accepts: ValueType::Float { min: 1e-6, max: 1.0 },
            restarts_run: false,
        }
        Steps => steps: usize = 200, {
            key: "steps",
            label: "Steps",
            help: "How many steps to train for. Each uses all training edges, except in LINE and \
                the link predictor, which sample them.",
            accepts: ValueType::Integer { min: 1, max: 1_000_000 },
            restarts_run: false,
        }
        Seed => seed: u32 = 0, {
            key: "seed",
            label: "Seed",
            help: "Fixes the split, the starting weights and all noise: one seed replays one run.",
            accepts: ValueType::Seed,
            restarts_run: true,
        }
        Holdout => holdout: bool = true, {
            key: "holdout",
            label: "Hold edges out",
            help: "Whether 15% of the edges are kept from training, to score the model on.",
            accepts: ValueType::Choice { choices: HOLDOUT_CHOICES.into() },
            restarts_run: true,
        }
        Weighted => weighted: bool = false, {
            key: "weighted",
            label: "Use edge weights",
            help: "Whether the sizes of the weights weigh the encoder's adjacency. The loss never uses them.",
            accepts: ValueType::Choice { choices: WEIGHTED_CHOICES.into() },
            restarts_run: true,
        }
        NegativeSampling => negative_sampling: Option<NegativeSampling> = None, {
            key: "pairs",
            label: "Pairs",
            help: "Which non-edges the reconstruction loss is summed over.",
            accepts: ValueType::from_options_with_auto::<NegativeSampling>(
                "By graph size",
                "All pairs up to 5,000 nodes, and sampled non-edges on larger graphs.",
            ),
            restarts_run: false,
        }
        NegativesPerEdge => negatives_per_edge: usize = 2, {
            key: "samples",
            label: "Samples per edge",
            help: "With sampled non-edges, how many each step draws for each training edge.",
            accepts: ValueType::Integer { min: 1, max: 1000 },
            restarts_run: false,
        }
        FeatureColumns => feature_columns: FeatureColumns = FeatureColumns::Auto, {
            key: "columns",
            label: "Feature columns",
            help: "With auto, the training edges decide which features the model reads. With all, \
                every feature is read, in place of one input for each node.",
            accepts: ValueType::from_options::<FeatureColumns>(),
            restarts_run: true,
        }
        Scaling => scaling: &'static FeatureScaling = &UNSCALED, {
            key: "scaling",
            label: "Feature scaling",
            help: "What is done to the features before the encoder sees them.",
            accepts: ValueType::from_options::<&FeatureScaling>(),
            restarts_run: true,
        }
        Pi0 => pi0: f64 = 1.0, {
            key: "pi0",
            label: "Start of Π",
            help: "For NPIVGAE, Π starts as this times the identity. The larger, the less it drifts.",
            accepts: ValueType::Float { min: 0.01, max: 1000.0 },
            restarts_run: true,
        }
        EpitomeCount => epitome_count: usize = 8, {
            key: "epitomes",
            label: "Epitomes",
            help: "For EVGAE, how many overlapping groups the latent units form, up to one for each unit.",
            accepts: ValueType::Integer { min: 1, max: 256 },
            restarts_run: true,
        }
        WeightDecay => weight_decay: f64 = 0.0, {
            key: "decay",
            label: "Weight decay",
            help: "This times each encoder weight is added to its gradient.",
            accepts: ValueType::Float { min: 0.0, max: 1.0 },
            restarts_run: false,
        }
        Dropout => dropout: f64 = 0.0, {
            key: "dropout",
            label: "Dropout",
            help: "The share of features and of hidden units that each step leaves out.",
            accepts: ValueType::Float { min: 0.0, max: 0.95 },
            restarts_run: false,
        }
        Sigma0 => sigma0: f64 = 1.0, {
            key: "sigma0",
            label: "Prior width σ₀",
            help: "The normal prior is N(0, σ₀² I). The wider it is, the nearer to the flat prior.",
            accepts: ValueType::Float { min: 0.01, max: 10_000.0 },
            restarts_run: false,
        }
        MinLogSigma => min_log_sigma: f64 = -4.0, {
            key: "floor",
            label: "Floor on log σ",
            help: "Where the Jeffreys prior stops shrinking σ. Without a floor it has no minimum.",
            accepts: ValueType::Float { min: -30.0, max: 0.0 },
            restarts_run: false,
        }
    }
}

const HOLDOUT_CHOICES: [Choice; 2] = [
    Choice { name: "yes", label: "Yes", help: "85% train, 5% validate and 10% test." },
    Choice {
        name: "no",
        label: "No",
        help: "Every edge trains, for the best blocks and embeddings. There are no held-out scores.",
    },
];

const WEIGHTED_CHOICES: [Choice; 2] = [
    Choice { name: "no", label: "No", help: "Every edge counts the same." },
    Choice { name: "yes", label: "Yes", help: "A heavier edge carries more between its nodes." },
];

const DEGREE_CORRECTION_CHOICES: [Choice; 3] = [
    Choice {
        name: "auto",
        label: "From the data",
        help: "Whichever describes the graph in fewer bits.",
    },
    Choice {
        name: "yes",
        label: "Yes",
        help: "Blocks say whom a node links to, and its own θ says how often.",
    },
    Choice {
        name: "no",
        label: "No",
        help: "Nodes of one block link alike, so hubs get blocks of their own.",
    },
];

/// Which feature columns a model reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FeatureColumns {
    /// The columns that feature selection picks from the training edges.
    Auto,
    /// Every column, without the identity matrix.
    All,
}

impl NamedOption for FeatureColumns {
    fn choice(&self) -> Choice {
        match self {
            Self::Auto => Choice {
                name: "auto",
                label: "From the data",
                help: "The columns that are related to the training edges, beside one input for each node. \
                    Features that identify the nodes and predict the edges are used alone.",
            },
            Self::All => Choice {
                name: "all",
                label: "All, alone",
                help: "Every column, with no input for each node, as in the paper.",
            },
        }
    }
}

impl OptionTable for FeatureColumns {
    fn iter_options() -> impl Iterator<Item = Self> {
        [Self::Auto, Self::All].into_iter()
    }
}
