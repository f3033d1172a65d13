//! Node classification.

use std::sync::Arc;

use js_sys::Uint8Array;
use npivgae::api::FieldValues;
use npivgae::config::parse_settings;
use npivgae::graph::Graph;
use npivgae::io::export::serialize_labels_as;
use npivgae::tasks::classification::{Classification, ClassificationConfig, ClassificationJob};
use npivgae::train::Job;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::JsResult;
use super::job::impl_job_methods;
use super::run::Run;

#[derive(Serialize, Tsify)]
pub struct ClassificationResult {
    classification: Classification,
    /// The content of labels.csv.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint8Array<ArrayBuffer>")]
    csv: Uint8Array,
    /// The content of labels.npy.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint8Array<ArrayBuffer>")]
    npy: Uint8Array,
}

#[wasm_bindgen]
pub struct ClassifierJob {
    job: ClassificationJob,
    graph: Arc<Graph>,
}

impl_job_methods!(ClassifierJob, |classifier| &mut classifier.job);

#[wasm_bindgen]
impl ClassifierJob {
    #[wasm_bindgen(constructor)]
    pub fn new(run: &Run, values: Ts<FieldValues>) -> JsResult<ClassifierJob> {
        let trainer = run.inner().trainer();
        let config = parse_settings::<ClassificationConfig>(values.to_rust()?.entries())?;
        Ok(Self { job: ClassificationJob::new(trainer, config)?, graph: trainer.graph().clone() })
    }

    pub fn finish(self) -> JsResult<Ts<ClassificationResult>> {
        let classification = self.job.finish();
        let [csv, npy] = ["csv", "npy"].map(|format| {
            serialize_labels_as(format, &self.graph, &classification).unwrap_or_default()[..].into()
        });
        Ok(ClassificationResult { classification, csv, npy }.into_ts()?)
    }
}
