//! The paper's settings. Those that it does not state were tuned on validation AUC, with seeds from
//! 100 up.
//!
//! The order of the overrides is part of the key under which a trial's result is stored.

use serde::Deserialize;

use crate::models::ModelKind::{
    self, Arge, Arvge, Blocks, Evgae, Gae, Line, Npivgae, Npvgae, Predictor, Tadw, Vgae,
};
use crate::models::Override::{
    self, Dropout, HiddenDim, Holdout, LatentDim, LearningRate, Model, NegativeSampling,
    NegativesPerEdge, Pi0, Scaling, Steps, WeightDecay,
};
use crate::models::autoencoder::NegativeSampling::Sampled;
use crate::nn::features::TFIDF;

/// The task that a preset is for.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum PresetTask {
    /// Link prediction, as in the paper's Table 3.
    LinkPrediction,
    /// Node classification, as in the paper's Tables 4 to 6.
    Classification,
}

/// Returns whether the paper reports results of `model`.
pub fn is_paper_model(model: ModelKind) -> bool {
    super::paper::MODELS.contains(&model) || matches!(model, Line | Tadw)
}

/// Returns the paper's settings for `model` and `task` on the dataset called `dataset`.
///
/// A dataset that is not one of the paper's uses Cora's architecture and no tuned settings.
pub fn get_preset(dataset: &str, model: ModelKind, task: PresetTask) -> Vec<Override> {
    let mut preset = vec![Model(model.spec())];
    match task {
        PresetTask::LinkPrediction => {
            preset.extend(get_link_architecture(dataset, model));
            preset.extend(get_tuned_link_settings(dataset, model));
        }
        PresetTask::Classification => {
            preset.push(Holdout(false));
            preset.extend(get_classification_architecture(model));
        }
    }
    preset
}

fn get_link_architecture(dataset: &str, model: ModelKind) -> &'static [Override] {
    match (dataset, model) {
        (_, Arge | Arvge) => &[HiddenDim(32), LatentDim(Some(32)), Steps(200)],
        (_, Evgae) => &[
            HiddenDim(32),
            LatentDim(Some(16)),
            Steps(2000),
            NegativeSampling(Some(Sampled)),
            NegativesPerEdge(1),
        ],
        (_, Tadw) => &[Steps(10)],
        (_, Line | Blocks | Predictor) => &[Steps(200)],
        ("citeseer", _) => &[HiddenDim(128), LatentDim(Some(32)), Steps(200)],
        ("pubmed", _) => &[HiddenDim(64), LatentDim(Some(16)), Steps(800)],
        _ => &[HiddenDim(64), LatentDim(Some(16)), Steps(200)],
    }
}

/// On Pubmed, negative sampling scores about as well as all pairs, in a fifth of the time.
fn get_tuned_link_settings(dataset: &str, model: ModelKind) -> &'static [Override] {
    match (dataset, model) {
        ("pubmed", Gae | Vgae | Npvgae) => &[NegativesPerEdge(10), Scaling(&TFIDF)],
        ("pubmed", Npivgae) => &[NegativesPerEdge(10), Scaling(&TFIDF), Pi0(10.0)],
        ("pubmed", Arge) => &[NegativesPerEdge(5), Scaling(&TFIDF)],
        ("pubmed", Arvge) => &[NegativesPerEdge(5), Scaling(&TFIDF), LearningRate(0.1)],
        ("pubmed", Evgae) | ("cora", Arge) => &[Scaling(&TFIDF)],
        ("cora", Gae | Vgae | Npvgae) => &[WeightDecay(0.001), Dropout(0.3)],
        ("cora", Npivgae) => &[Scaling(&TFIDF), Dropout(0.4)],
        ("citeseer", Gae | Vgae | Npvgae | Npivgae | Arge) => &[WeightDecay(0.001)],
        ("citeseer", Arvge) => &[WeightDecay(0.001), LearningRate(0.03)],
        ("cora" | "citeseer", Evgae) => &[WeightDecay(0.001)],
        _ => &[],
    }
}

fn get_classification_architecture(model: ModelKind) -> &'static [Override] {
    match model {
        Line => &[Steps(200)],
        Tadw | Blocks | Predictor => &[Steps(50)],
        _ => &[HiddenDim(32), LatentDim(Some(16)), Steps(50)],
    }
}
