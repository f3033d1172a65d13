//! Queries and results of link prediction and classification. The summaries identify nodes by the
//! user's ids, and their JSON keys are a documented format.

use serde::Serialize;
use serde_json::{Map, Value};

use super::{RunId, Workspace, serialize_settings};
use crate::Result;
use crate::analysis::GraphSummary;
use crate::graph::{Graph, Node};
use crate::settings::NamedOption;
use crate::tasks::classification::{Classification, ClassificationJob, ClassifierMethod};
use crate::tasks::link_prediction::{
    BlockPairTerm, LinkExplanation, LinkPredictions, ReliabilityBin, ScoredLink,
};

/// The parameters of a link ranking.
#[derive(Debug, Clone, Copy)]
pub struct LinkQuery {
    /// Restricts the lists to the links of one node.
    pub node: Option<Node>,
    /// The maximum length of each list.
    pub count: usize,
}

/// The result of a [`LinkQuery`].
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RankedLinks {
    /// The non-edges with the highest scores.
    pub missing: Vec<ScoredLink>,
    /// The edges with the lowest scores.
    pub spurious: Vec<ScoredLink>,
    pub reliability: Vec<ReliabilityBin>,
}

impl LinkQuery {
    pub fn find_links(self, predictions: &LinkPredictions) -> RankedLinks {
        RankedLinks {
            missing: predictions.rank_missing_links(self.node, self.count),
            spurious: predictions.rank_spurious_links(self.node, self.count),
            reliability: predictions.reliability.clone(),
        }
    }
}

/// [`RankedLinks`] and an optional explanation, by node id.
#[derive(Serialize)]
pub struct LinkSummary<'a> {
    pub missing: Vec<NamedLink<'a>>,
    #[serde(rename = "doubtful")]
    pub spurious: Vec<NamedLink<'a>>,
    pub reliability: &'a [ReliabilityBin],
    #[serde(rename = "why", skip_serializing_if = "Option::is_none")]
    pub explanation: Option<ExplainedLink<'a>>,
}

/// A [`ScoredLink`] by node id.
#[derive(Serialize)]
pub struct NamedLink<'a> {
    pub source: &'a str,
    pub target: &'a str,
    pub probability: Option<f64>,
    pub score: f32,
}

/// A [`LinkExplanation`] by node id.
#[derive(Serialize)]
pub struct ExplainedLink<'a> {
    #[serde(flatten)]
    pub link: NamedLink<'a>,
    #[serde(rename = "linked")]
    pub is_edge: bool,
    #[serde(rename = "shared_neighbours")]
    pub common_neighbors: Vec<&'a str>,
    pub block_pairs: &'a [BlockPairTerm],
}

impl<'a> LinkSummary<'a> {
    pub fn new(
        graph: &'a Graph,
        links: &'a RankedLinks,
        explanation: Option<&'a LinkExplanation>,
    ) -> Self {
        let get_id = |&node: &Node| graph.ids()[node as usize].as_str();
        let name_link = |link: &ScoredLink| NamedLink {
            source: get_id(&link.nodes[0]),
            target: get_id(&link.nodes[1]),
            probability: link.probability,
            score: link.score,
        };
        Self {
            missing: links.missing.iter().map(name_link).collect(),
            spurious: links.spurious.iter().map(name_link).collect(),
            reliability: &links.reliability,
            explanation: explanation.map(|explanation| ExplainedLink {
                link: name_link(&explanation.link),
                is_edge: explanation.is_edge,
                common_neighbors: explanation.common_neighbors.iter().map(get_id).collect(),
                block_pairs: &explanation.block_pairs,
            }),
        }
    }
}

/// The graph, the run's settings and a [`Classification`]. The four metrics are absent if the test
/// set is empty.
#[derive(Serialize)]
pub struct ClassificationSummary<'a> {
    #[serde(flatten)]
    pub graph: GraphSummary,
    #[serde(flatten)]
    pub settings: Map<String, Value>,
    pub accuracy: Option<f64>,
    pub macro_f1: Option<f64>,
    #[serde(rename = "tested")]
    pub test_count: Option<usize>,
    pub confusion: Option<&'a [Vec<usize>]>,
    pub classifier: &'static str,
    /// The training step of the embedding that was classified.
    pub step: Option<usize>,
    pub class_names: &'a [String],
    #[serde(rename = "drawn")]
    pub train_count: usize,
    /// The predictions for the unlabeled nodes, by decreasing confidence.
    #[serde(rename = "predicted")]
    pub predictions: Vec<LabelPrediction<'a>>,
}

/// The predicted class of one node.
#[derive(Serialize)]
pub struct LabelPrediction<'a> {
    #[serde(rename = "node")]
    pub node_id: &'a str,
    pub label: &'a str,
    pub confidence: f32,
}

impl Workspace {
    /// `classification` is the output of a [`ClassificationJob`] with `method` on the run `run_id`.
    pub fn summarize_classification<'a>(
        &'a self,
        run_id: RunId,
        method: ClassifierMethod,
        classification: &'a Classification,
    ) -> Result<ClassificationSummary<'a>> {
        let graph = self.graph();
        let class_names = &ClassificationJob::check_labels(graph)?.classes;
        let metrics = classification.metrics.as_ref();
        let create_prediction = |&node: &Node| LabelPrediction {
            node_id: &graph.ids()[node as usize],
            label: &class_names[classification.predictions[node as usize] as usize],
            confidence: classification.confidence[node as usize],
        };
        Ok(ClassificationSummary {
            graph: self.summarize_graph(),
            settings: serialize_settings(self.get_checkpoint(run_id, None)?.run.config()),
            accuracy: metrics.map(|metrics| metrics.accuracy),
            macro_f1: metrics.map(|metrics| metrics.macro_f1),
            test_count: metrics.map(|metrics| metrics.test_count),
            confusion: metrics.map(|metrics| &metrics.confusion[..]),
            classifier: method.choice().name,
            step: classification.step,
            class_names,
            train_count: classification.train_nodes.len(),
            predictions: classification.unlabeled.iter().map(create_prediction).collect(),
        })
    }
}
