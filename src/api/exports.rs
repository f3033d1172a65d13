//! Lists and serializes the exports of a run at one step.

use serde::Serialize;

use super::{RunId, Workspace};
use crate::io::export::{Export, ExportFormat, FORMATS, iter_exports};
use crate::settings::Choice;
use crate::train::StepChoice;
use crate::{Error, Result};

/// Each export format, with the names of the files that one run has in that format.
#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct AvailableExports(pub Vec<(Choice, Vec<&'static str>)>);

/// Lists every export of `format`, including those that are unavailable for a given run.
pub fn list_exports_in_format(format: &str) -> impl Iterator<Item = &'static Export> {
    let formats = FORMATS.iter().filter(move |candidate| candidate.choice.name == format);
    formats.flat_map(|format| format.files)
}

impl Workspace {
    /// Lists the files that the run `run_id` can export. See [`Self::get_checkpoint`] for `step`.
    pub fn list_exports(
        &self,
        run_id: RunId,
        step: Option<StepChoice>,
    ) -> Result<AvailableExports> {
        let checkpoint = self.get_checkpoint(run_id, step)?;
        let list_file_names = |format: &ExportFormat| {
            let available = format.files.iter().filter(|export| (export.is_available)(checkpoint));
            (format.choice, available.map(|export| export.file_name).collect())
        };
        Ok(AvailableExports(FORMATS.iter().map(list_file_names).collect()))
    }

    /// # Errors
    ///
    /// Fails if [`Self::list_exports`] does not include `file_name`, or if the export cannot be
    /// computed, such as t-SNE of too large a graph.
    pub fn export_file(
        &self,
        run_id: RunId,
        step: Option<StepChoice>,
        file_name: &str,
    ) -> Result<Vec<u8>> {
        let checkpoint = self.get_checkpoint(run_id, step)?;
        let export = iter_exports()
            .find(|export| export.file_name == file_name && (export.is_available)(checkpoint))
            .ok_or_else(|| Error::UnknownExport { file_name: file_name.into() })?;
        (export.serialize)(checkpoint)
    }
}
