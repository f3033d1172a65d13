//! Reproduces the paper's tables and figures.
//!
//! An [`Experiment`] needs a list of trials, each of which is one run. A [`TrialJob`] turns a
//! [`TrialConfig`] into a [`TrialResult`], which the caller stores so that the work can be stopped
//! and resumed. A [`ResultTable`] is built from whichever results exist so far.

mod catalog;
mod markdown;
mod paper;
mod presets;
mod table;
mod trial;

pub use catalog::{EXPERIMENTS, Experiment};
pub use presets::{PresetTask, get_preset, is_paper_model};
pub use table::{Cell, Plot, ResultTable, Series, TrialResults};
pub use trial::{Measurement, TrialConfig, TrialJob, TrialResult};
