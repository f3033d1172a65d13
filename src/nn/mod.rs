//! Neural network components that several models share: layers, priors, losses and the optimizer.

mod adam;
mod autocorrelation;
mod classifier_head;
mod cross_entropy;
mod dropout;
pub mod feature_selection;
pub mod features;
mod mlp;
pub mod pca;
mod posterior;
pub mod prior;

pub use adam::Adam;
pub use classifier_head::{ClassifierHead, TrainingLabels};
pub use cross_entropy::compute_balanced_cross_entropy;
pub use dropout::Dropout;
pub use features::apply_tfidf;
pub use mlp::{Mlp, MlpInput};
pub use posterior::{GaussianParams, MAX_LOG_SIGMA, Posterior};
