//! The typed configuration of a run.

mod table;

pub use table::{FeatureColumns, Override, RunParams, Setting};

use super::ModelKind;
use super::autoencoder::NegativeSampling;
use crate::Result;
use crate::graph::Graph;
use crate::nn::prior::Prior;
use crate::settings::Settings;

/// The settings that only one model reads.
const MODEL_SPECIFIC_SETTINGS: [(Setting, ModelKind); 3] = [
    (Setting::DegreeCorrected, ModelKind::Blocks),
    (Setting::EpitomeCount, ModelKind::Evgae),
    (Setting::Pi0, ModelKind::Npivgae),
];

/// [`RunParams`] that have passed validation. Dereferences to them, read-only.
#[derive(Debug, Clone, PartialEq)]
pub struct RunConfig(RunParams);

impl RunConfig {
    /// Validates `params`.
    ///
    /// # Errors
    ///
    /// The error names the first setting that is out of range, and its value.
    pub fn new(params: RunParams) -> Result<Self> {
        params.validate()?;
        Ok(Self(params))
    }

    /// Returns the parameters, for example as the base of a struct update.
    pub fn params(&self) -> RunParams {
        self.0
    }

    /// Returns a copy with `overrides` applied in order.
    ///
    /// # Errors
    ///
    /// Fails if an override is out of range.
    pub fn try_with_overrides(&self, overrides: &[Override]) -> Result<Self> {
        Self::new(self.with_overrides(overrides))
    }

    /// Returns the effective prior: the override if the model allows one, or else the model's
    /// default.
    pub fn prior(&self) -> &'static Prior {
        let prior_override = self.prior_override.filter(|_| !self.model.ignores(Setting::Prior));
        prior_override.unwrap_or(self.model.prior)
    }

    /// Returns whether edge weights are requested and the model supports them.
    pub fn uses_edge_weights(&self) -> bool {
        self.weighted && !self.model.ignores(Setting::Weighted)
    }

    /// Returns whether the training edges select the feature columns.
    pub fn selects_features(&self) -> bool {
        self.feature_columns == FeatureColumns::Auto
    }

    /// Returns the negative sampling for `node_count` nodes, or `None` if the model has no such option.
    pub fn resolve_negative_sampling(&self, node_count: usize) -> Option<NegativeSampling> {
        (!self.model.ignores(Setting::NegativeSampling))
            .then(|| NegativeSampling::resolve_for_node_count(self.negative_sampling, node_count))
    }

    /// Lists the settings that have no effect on a run on `graph`, given the other settings.
    pub fn list_ignored_settings(&self, graph: &Graph) -> Vec<Setting> {
        let prior = self.prior();
        let negative_sampling = self.resolve_negative_sampling(graph.node_count());
        let conditions = [
            (Setting::Beta, !prior.is_variational()),
            (Setting::Sigma0, !prior.is_proper),
            (Setting::MinLogSigma, !prior.uses_min_log_sigma),
            (Setting::NegativesPerEdge, negative_sampling == Some(NegativeSampling::All)),
            (Setting::Weighted, graph.weights().is_none()),
            (Setting::FeatureColumns, graph.features().is_none()),
            (Setting::Scaling, graph.features().is_none()),
        ];
        let conditional = MODEL_SPECIFIC_SETTINGS
            .map(|(setting, kind)| (setting, kind != self.model.kind))
            .into_iter()
            .chain(conditions)
            .filter_map(|(setting, is_ignored)| is_ignored.then_some(setting));
        self.model.ignored_settings.iter().copied().chain(conditional).collect()
    }

    /// Iterates over the settings whose values differ between `self` and `other`.
    pub fn iter_changed_settings(&self, other: &Self) -> impl Iterator<Item = Setting> {
        let settings = RunParams::ALL.iter().copied();
        settings.filter(|&setting| self.get_value(setting) != other.get_value(setting))
    }

    /// Returns whether any setting other than the step count differs from `previous`.
    pub fn alters_training(&self, previous: &Self) -> bool {
        self.iter_changed_settings(previous).any(|setting| setting != Setting::Steps)
    }

    /// Returns whether a run configured with `previous` can continue with `self`, keeping its
    /// split and its weights.
    pub fn can_continue(&self, previous: &Self) -> bool {
        !self.iter_changed_settings(previous).any(Setting::restarts_run)
    }
}

impl std::ops::Deref for RunConfig {
    type Target = RunParams;

    fn deref(&self) -> &RunParams {
        &self.0
    }
}
