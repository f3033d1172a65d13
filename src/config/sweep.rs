//! The grid of a sweep, as text.

use serde::Deserialize;

use super::parse_settings;
use crate::Result;
use crate::models::{RunParams, Setting};
use crate::tasks::comparison::SweepPlan;

/// The values to sweep, in the syntax of the `prior` and `beta` settings.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SweepGrid {
    /// The names of the priors.
    pub priors: Vec<String>,
    /// The values of β.
    pub betas: Vec<String>,
    /// The number of consecutive seeds, starting at the base configuration's.
    #[serde(rename = "seeds")]
    pub seed_count: u32,
}

impl SweepGrid {
    /// Parses the priors and the values of β.
    ///
    /// # Errors
    ///
    /// The error names the setting and the first rejected value.
    pub fn parse(&self) -> Result<SweepPlan> {
        Ok(SweepPlan {
            betas: parse_values(Setting::Beta, &self.betas, |params| params.beta)?,
            priors: parse_values(Setting::Prior, &self.priors, |params| params.prior_override)?,
            seed_count: self.seed_count,
        })
    }
}

/// Parses each of `texts` as a value of `setting`, whose field `get_field` reads.
pub fn parse_values<T>(
    setting: Setting,
    texts: &[String],
    get_field: fn(RunParams) -> T,
) -> Result<Vec<T>> {
    texts.iter().map(|text| parse_settings([(setting.key(), text)]).map(get_field)).collect()
}
