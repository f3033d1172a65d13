//! Views of a run at its displayed step. Matrices are flattened, with each node's values
//! contiguous.

use serde::Serialize;

use super::run::take_new_records;
use super::{Float32Array, Run, Uint32Array};
use crate::Result;
use crate::analysis::{
    BlockSummary, ColumnHeader, ColumnValues, EditResult, GraphEdits, NodeColumn, argmax_columns,
    list_column_headers,
};
use crate::metrics::RankingMetrics;
use crate::train::{Report, StepChoice, StepMetrics, StepRecord};

/// The data that the live views of a run render.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RunSnapshot {
    pub report: Report,
    /// The displayed step, to which `points`, `pi` and the blocks belong.
    pub step_choice: StepChoice,
    pub step: usize,
    /// Display text that identifies the run and the displayed step.
    pub description: String,
    /// The records of the steps since the previous snapshot.
    pub new_records: Vec<StepRecord>,
    /// The fraction of the embedding's variance that `points` retain.
    pub explained_variance: f64,
    /// The columns of the node table.
    pub columns: Vec<ColumnHeader>,
    /// The PCA projection: x and y for each node.
    pub points: Float32Array,
    /// The decoder's matrix Π, or a block model's block matrix, latent × latent.
    pub pi: Float32Array,
    /// Each node's most probable block or, in a model without blocks, its largest latent dimension.
    pub node_blocks: Uint32Array,
    pub blocks: Option<BlockSnapshot>,
}

/// The blocks of a [`RunSnapshot`].
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BlockSnapshot {
    pub view: BlockSummary,
    /// Each node's probability of each block.
    pub memberships: Float32Array,
    /// The nodes, sorted by block.
    pub order: Uint32Array,
}

/// The arrays and metrics of a run at one step.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct RunResult {
    pub step: usize,
    pub ids: Vec<String>,
    pub embeddings: Float32Array,
    /// Each node's block probabilities. `None` for a model without blocks.
    pub memberships: Option<Float32Array>,
    /// The decoder's matrix Π, or a block model's block matrix, latent × latent.
    pub pi: Float32Array,
    pub validation: Option<RankingMetrics>,
    pub test: Option<RankingMetrics>,
    /// The reason why training diverged. `None` if it did not diverge.
    pub diverged: Option<String>,
}

/// One column of the node table, as values to color nodes by.
#[derive(Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ColorValues {
    /// The categories of a text column, which `values` index.
    pub classes: Option<Vec<String>>,
    /// One value per node, with NaN for a missing value. Empty if the column does not exist.
    pub values: Float32Array,
}

pub(super) fn get_step_metrics(report: &Report, step: StepChoice) -> StepMetrics {
    match step {
        StepChoice::Selected => report.selected,
        StepChoice::Last => report.current,
    }
}

impl Run {
    pub fn take_snapshot(&mut self) -> RunSnapshot {
        let checkpoint = self.trainer.checkpoint(self.displayed_step());
        let model = checkpoint.fitted_model();
        let projection = self.projector.project(model.embedding(), checkpoint.step());
        let memberships = model.blocks().map_or(model.embedding(), |blocks| &blocks.memberships);
        RunSnapshot {
            report: self.trainer.build_report(),
            step_choice: checkpoint.choice,
            step: checkpoint.step(),
            description: checkpoint.format_description(),
            new_records: take_new_records(self.trainer.history(), &mut self.sent_record_count),
            columns: list_column_headers(checkpoint),
            explained_variance: projection.explained_variance,
            points: projection.points.as_slice().into(),
            pi: model.pi().as_slice().into(),
            node_blocks: argmax_columns(memberships).as_slice().into(),
            blocks: model.blocks().map(|blocks| {
                let view = BlockSummary::new(self.trainer.graph(), blocks);
                BlockSnapshot {
                    order: view.order.as_slice().into(),
                    memberships: memberships.as_slice().into(),
                    view,
                }
            }),
        }
    }

    pub fn get_result(&self) -> RunResult {
        let report = self.trainer.build_report();
        let metrics = get_step_metrics(&report, self.displayed_step());
        let model = self.checkpoint().fitted_model();
        RunResult {
            step: metrics.step,
            ids: self.trainer.graph().ids().to_vec(),
            embeddings: model.embedding().as_slice().into(),
            memberships: model.blocks().map(|blocks| blocks.memberships.as_slice().into()),
            pi: model.pi().as_slice().into(),
            validation: metrics.validation,
            test: metrics.test,
            diverged: report.diverged,
        }
    }

    /// `column_key` is the key of one of [`RunSnapshot::columns`].
    pub fn get_color_values(&self, column_key: &str) -> ColorValues {
        let column = NodeColumn::from_key(self.checkpoint(), column_key);
        let (classes, values): (_, Vec<f32>) = match column.map(|column| column.values) {
            Some(ColumnValues::Text(labels)) => {
                let to_value = |class: &Option<u32>| class.map_or(f32::NAN, |class| class as f32);
                (Some(labels.classes.clone()), labels.node_classes.iter().map(to_value).collect())
            }
            Some(values) => {
                let get_value = |node| values.get_number(node).map_or(f32::NAN, |x| x as f32);
                (None, (0..self.trainer.graph().node_count()).map(get_value).collect())
            }
            None => (None, Vec::new()),
        };
        ColorValues { classes, values: values.as_slice().into() }
    }

    /// Embeds the graph with `edits` applied, in the projection of the snapshots.
    ///
    /// # Errors
    ///
    /// Fails if the model has no encoder, or if `edits` are invalid.
    pub fn evaluate_edits(&mut self, edits: GraphEdits) -> Result<EditResult> {
        edits.evaluate_effects(self.trainer.checkpoint(self.displayed_step()), &mut self.projector)
    }
}
