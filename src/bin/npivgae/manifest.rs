//! The file that records which run's results an output directory contains, and the hash of each
//! result.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::Path;

use itertools::Itertools;
use npivgae::api::serialize_settings;
use npivgae::state_dict::StateDict;
use npivgae::train::Checkpoint;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub const FILE_NAME: &str = ".npivgae-results.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub release: String,
    /// See [`describe_run`]. It is null for `reproduce`, whose results combine many runs.
    pub run: Value,
    pub files: BTreeMap<String, ManifestEntry>,
}

#[derive(Serialize, Deserialize)]
pub struct ManifestEntry {
    pub sha256: String,
    #[serde(flatten)]
    pub invocation: Invocation,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Invocation {
    pub command: String,
    /// The command's arguments that affect its results, other than the run's settings.
    pub options: Vec<String>,
    /// File names, without directories.
    pub inputs: Vec<String>,
}

impl Manifest {
    /// Reads the manifest of `directory`. A missing or invalid manifest is read as empty, so no
    /// file is treated as a result.
    pub fn read_from_directory(directory: &Path) -> Self {
        let bytes = fs::read(directory.join(FILE_NAME)).unwrap_or_default();
        let mut manifest: Self = serde_json::from_slice(&bytes).unwrap_or_default();
        manifest.files.retain(|name, _| Path::new(name).file_name() == Some(name.as_ref()));
        manifest
    }

    /// Whether `path`, a file in the manifest's directory, is listed and has the listed hash.
    pub fn is_unmodified_result(&self, path: &Path) -> bool {
        let entry = path.file_name().and_then(|name| self.files.get(name.to_str()?));
        entry.is_some_and(|entry| hash_file(path).as_ref() == Some(&entry.sha256))
    }
}

/// Returns a JSON object that identifies the graph, the run and the step of `checkpoint`.
pub fn describe_run(checkpoint: Checkpoint) -> Value {
    let run = checkpoint.run;
    let mut graph_state = StateDict::default();
    run.graph().save_state(&mut graph_state);
    json!({
        "model": run.config().model.choice.name,
        "step": checkpoint.step(),
        "last_step": run.history().len(),
        "last_loss": run.history().last().map(|record| record.loss),
        "graph_checksum": graph_state.compute_checksum(),
        "settings": serialize_settings(run.config()),
    })
}

pub fn hash_bytes(bytes: &[u8]) -> String {
    format_hash(Sha256::new_with_prefix(bytes))
}

/// Returns `None` unless `path` is a readable regular file.
pub fn hash_file(path: &Path) -> Option<String> {
    let mut file = path.is_file().then(|| fs::File::open(path))?.ok()?;
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer).ok()? {
            0 => return Some(format_hash(hasher)),
            byte_count => hasher.update(&buffer[..byte_count]),
        }
    }
}

fn format_hash(hasher: Sha256) -> String {
    format!("{:02x}", hasher.finalize().iter().format(""))
}
