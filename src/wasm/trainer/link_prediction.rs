//! Link prediction.

use npivgae::api::{LinkQuery, RankedLinks};
use npivgae::io::export::serialize_links_as;
use npivgae::tasks::link_prediction::{self, LinkExplanation};
use npivgae::train::Job;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::JsResult;
use super::job::impl_job_methods;
use super::run::Run;

#[wasm_bindgen]
pub struct RefitJob(link_prediction::RefitJob);

impl_job_methods!(RefitJob, |refit| &mut refit.0);

#[wasm_bindgen]
impl RefitJob {
    #[wasm_bindgen(constructor)]
    pub fn new(run: &Run) -> JsResult<RefitJob> {
        Ok(Self(link_prediction::RefitJob::new(run.inner().trainer())?))
    }

    pub fn finish(self) -> LinkPredictions {
        LinkPredictions(self.0.finish())
    }
}

#[wasm_bindgen]
pub struct LinkPredictions(link_prediction::LinkPredictions);

#[wasm_bindgen]
impl LinkPredictions {
    /// The top `count` links of `node`, or else of the whole graph.
    #[wasm_bindgen(js_name = rankLinks)]
    pub fn rank_links(&self, node: Option<u32>, count: usize) -> JsResult<Ts<RankedLinks>> {
        Ok(LinkQuery { node, count }.find_links(&self.0).into_ts()?)
    }

    /// Serializes the spurious or the missing links of `rankLinks`. Returns `undefined` unless
    /// `format` is `csv` or `npy`.
    pub fn export(
        &self,
        format: &str,
        node: Option<u32>,
        count: usize,
        is_spurious: bool,
    ) -> Option<Vec<u8>> {
        let links = if is_spurious {
            self.0.rank_spurious_links(node, count)
        } else {
            self.0.rank_missing_links(node, count)
        };
        serialize_links_as(format, self.0.graph(), &links)
    }

    #[wasm_bindgen(js_name = explainPair)]
    pub fn explain_pair(&self, first: u32, second: u32) -> JsResult<Ts<LinkExplanation>> {
        Ok(self.0.explain_pair([first, second]).into_ts()?)
    }
}
