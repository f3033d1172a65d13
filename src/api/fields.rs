//! The field tables from which a front end builds its flags and controls, and their values as text.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::config::{self, CLASSIFICATION_FIELDS, PLANTED_FIELDS, RUN_FIELDS};
use crate::io::datasets::{DATASETS, DEFAULT_DATA_URL, DatasetSpec};
use crate::models::RunConfig;
use crate::settings::{Choice, Field, Settings};
use crate::tasks::classification;
use crate::tasks::experiments::EXPERIMENTS;

/// Unvalidated values by field name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(hashmap_as_object))]
pub struct FieldValues(pub BTreeMap<String, String>);

impl FieldValues {
    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Validates the values as the settings of a run. An omitted field has its default.
    pub fn parse_run_config(&self) -> Result<RunConfig> {
        config::parse_run_config(self.entries())
    }
}

impl<'a> FromIterator<(&'a str, &'a str)> for FieldValues {
    fn from_iter<I: IntoIterator<Item = (&'a str, &'a str)>>(entries: I) -> Self {
        Self(entries.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

impl From<&RunConfig> for FieldValues {
    fn from(config: &RunConfig) -> Self {
        Self(config.to_entries().into_iter().map(|(key, value)| (key.into(), value)).collect())
    }
}

/// The settings and option lists that a front end presents.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct FieldTables {
    pub run: Vec<Field>,
    pub planted: Vec<Field>,
    pub classification: Vec<Field>,
    /// The models that can be trained jointly with a classifier.
    pub joint_models: Vec<&'static str>,
    /// The paper's datasets.
    pub datasets: Vec<DatasetSpec>,
    /// The default base URL of `datasets`.
    pub data_url: &'static str,
    /// The paper's tables and figures.
    pub experiments: Vec<Choice>,
}

pub fn get_field_tables() -> FieldTables {
    FieldTables {
        run: RUN_FIELDS.clone(),
        planted: PLANTED_FIELDS.clone(),
        classification: CLASSIFICATION_FIELDS.clone(),
        joint_models: classification::JOINT_MODELS.map(|kind| kind.spec().choice.name).into(),
        datasets: DATASETS.into(),
        data_url: DEFAULT_DATA_URL,
        experiments: EXPERIMENTS.iter().map(|experiment| experiment.choice).collect(),
    }
}
