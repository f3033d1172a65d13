//! The classifiers. Each receives only the training labels, so test labels cannot leak.

use super::propagated;
use crate::coroutine::{Coroutine, ProgressScope};
use crate::linalg::{Matrix, center_columns};
use crate::models::ModelKind::{self, Arge, Arvge, Evgae, Gae, Npivgae, Npvgae, Vgae};
use crate::models::ModelSpec;
use crate::nn::{ClassifierHead, TrainingLabels};
use crate::settings::{Choice, NamedOption, OptionTable};
use crate::train::{Job, Progress, Trainer};
use crate::{Error, Result};

/// Adam's hyperparameters for the linear layer on a frozen embedding.
const FROZEN_STEP_COUNT: usize = 300;
const FROZEN_LEARNING_RATE: f32 = 0.05;
const FROZEN_WEIGHT_DECAY: f32 = 0.003;

/// The method by which a node classifier is trained.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ClassifierMethod {
    /// A linear layer on the run's embedding.
    Frozen,
    /// A new run that trains the encoder and a linear layer together.
    Joint,
    /// Self-training on propagated features, with no embedding.
    Propagated,
    /// As `Propagated`, with the run's embedding appended to the features.
    Combined,
}

impl OptionTable for ClassifierMethod {
    fn iter_options() -> impl Iterator<Item = Self> {
        [Self::Frozen, Self::Joint, Self::Propagated, Self::Combined].into_iter()
    }
}

/// The models that support [`ClassifierMethod::Joint`], which are the autoencoders.
pub const JOINT_MODELS: [ModelKind; 7] = [Npivgae, Npvgae, Vgae, Gae, Arge, Arvge, Evgae];

impl ClassifierMethod {
    /// Whether the method reads the run's embedding, and so needs a trained run.
    pub fn uses_embedding(self) -> bool {
        matches!(self, Self::Frozen | Self::Combined)
    }

    /// Returns an error if this method cannot be used with `model`. It needs no trained run.
    pub fn check_model(self, model: &ModelSpec) -> Result<()> {
        if self != Self::Joint || JOINT_MODELS.contains(&model.kind) {
            return Ok(());
        }
        Err(Error::NoJointClassifier {
            model: model.choice.name,
            supported_models: JOINT_MODELS.iter().map(|kind| kind.spec().choice.name).collect(),
        })
    }
}

impl NamedOption for ClassifierMethod {
    fn choice(&self) -> Choice {
        let (name, label, help) = match self {
            Self::Frozen => (
                "frozen",
                "On the frozen embedding",
                "One dense layer, fitted after the model has trained.",
            ),
            Self::Joint => (
                "joint",
                "Jointly with the encoder",
                "The model trains again, with that layer's loss added to its own.",
            ),
            Self::Propagated => (
                "propagated",
                "Propagated",
                "It uses no embedding: it spreads features and labels along the edges, and learns from its own guesses.",
            ),
            Self::Combined => (
                "combined",
                "Propagated, with the embedding",
                "The same, with the embedding beside the features. With the link predictor it is our best.",
            ),
        };
        Choice { name, label, help }
    }
}

/// The fitting of one classifier to one set of labels.
pub enum ClassifierFit {
    Joint(Box<Trainer>),
    /// A classifier that does not train the model. Its output is the logits.
    Standalone(Coroutine<'static, Matrix>),
}

impl ClassifierFit {
    pub fn new(method: ClassifierMethod, run: &Trainer, labels: TrainingLabels) -> Result<Self> {
        let embedding = run.selected_model().embedding();
        Ok(match method {
            ClassifierMethod::Frozen => Self::Standalone(Coroutine::new(|progress| {
                fit_frozen_embedding(embedding.clone(), labels, progress)
            })),
            ClassifierMethod::Propagated | ClassifierMethod::Combined => {
                let graph = run.graph().clone();
                let embedding = method.uses_embedding().then(|| embedding.clone());
                let selection = run.feature_selection().clone();
                let seed = run.config().seed;
                Self::Standalone(Coroutine::new(|progress| async move {
                    propagated::compute_logits(
                        &graph, embedding, &labels, &selection, seed, progress,
                    )
                    .await
                }))
            }
            ClassifierMethod::Joint => {
                let mut trainer = Trainer::with_split(
                    run.graph().clone(),
                    run.config().clone(),
                    run.split().clone(),
                )?;
                trainer.attach_classifier(labels)?;
                Self::Joint(Box::new(trainer))
            }
        })
    }

    /// The current step of a jointly trained run.
    pub fn joint_step(&self) -> Option<usize> {
        match self {
            Self::Joint(trainer) => Some(trainer.history().len()),
            Self::Standalone(_) => None,
        }
    }
}

impl Job for ClassifierFit {
    /// The logits, classes × n.
    type Output = Matrix;

    fn step(&mut self) {
        match self {
            Self::Joint(trainer) => trainer.step(),
            Self::Standalone(job) => job.step(),
        }
    }

    fn progress(&self) -> Progress {
        match self {
            Self::Joint(trainer) => trainer.progress(),
            Self::Standalone(job) => job.progress(),
        }
    }

    fn finish(self) -> Matrix {
        match self {
            Self::Joint(trainer) => {
                trainer.finish().class_logits().expect("the constructor attached a classifier")
            }
            Self::Standalone(job) => job.finish(),
        }
    }
}

/// Returns the logits, classes × n. The embedding is centered and scaled to a root-mean-square norm
/// of 1, so that one learning rate and one weight decay suit every model.
async fn fit_frozen_embedding(
    embedding: Matrix,
    labels: TrainingLabels,
    progress: ProgressScope,
) -> Matrix {
    let mut inputs = embedding;
    center_columns(&mut inputs);
    inputs /= inputs.amax().max(1e-30);
    inputs *= (inputs.ncols() as f32).sqrt() / inputs.norm().max(1e-10);
    let training_inputs = inputs.select_columns(&labels.nodes);
    let mut head = ClassifierHead::new(inputs.nrows(), labels);
    for _ in 0..FROZEN_STEP_COUNT {
        let (_, gradient, _) = head.compute_loss(&training_inputs);
        head.layer.step(&gradient, FROZEN_LEARNING_RATE, FROZEN_WEIGHT_DECAY);
        progress.advance(1.0 / FROZEN_STEP_COUNT as f64).await;
    }
    head.compute_logits(&inputs)
}
