//! An imported or generated graph.

use npivgae::api::{FieldValues, GraphDescription, Workspace};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::JsResult;

/// A workspace with no runs. Jobs share its graph, so it can be freed while they run.
#[wasm_bindgen]
pub struct Dataset(pub(crate) Workspace);

#[wasm_bindgen]
impl Dataset {
    /// `bytes` is `ImportedGraph.graph` from the reader module.
    pub fn open(bytes: &[u8]) -> JsResult<Dataset> {
        Ok(Self(Workspace::deserialize_graph(bytes)?))
    }

    /// Generates a planted-partition graph.
    pub fn generate(values: Ts<FieldValues>) -> JsResult<Dataset> {
        Ok(Self(Workspace::generate(&values.to_rust()?)?))
    }

    pub fn describe(&self) -> JsResult<Ts<GraphDescription>> {
        Ok(self.0.describe_graph().into_ts()?)
    }

    /// The edges as a flat array, with two node indices per edge.
    #[wasm_bindgen(js_name = getEdges)]
    pub fn get_edges(&self) -> Vec<u32> {
        self.0.graph().edges().as_flattened().to_vec()
    }

    /// Each node's class index, or -1 for an unlabeled node. Empty if the graph has no labels.
    #[wasm_bindgen(js_name = getLabels)]
    pub fn get_labels(&self) -> Vec<i32> {
        let node_classes =
            self.0.graph().labels().into_iter().flat_map(|labels| &labels.node_classes);
        node_classes.map(|class| class.map_or(-1, |class| class as i32)).collect()
    }
}
