//! The directory of `--out`. It contains the results of one run, and a user's file is never
//! replaced.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use npivgae::{Error, Result};
use serde_json::Value;

use crate::atomic_file::{TemporaryFile, rename_files};
use crate::manifest::{self, Invocation, Manifest, ManifestEntry, hash_bytes, hash_file};
use crate::output::map_write_error;

/// The subdirectory for the files that the latest command replaced or removed.
const BACKUP_DIRECTORY: &str = ".npivgae-previous";

pub struct OutputDirectory {
    pub path: PathBuf,
    invocation: Invocation,
    /// The files of the next commit by name, each with its hash.
    staged_files: BTreeMap<String, (TemporaryFile, String)>,
    /// The hashes that this process has committed. Those files are replaced without a backup.
    committed_hashes: BTreeMap<String, String>,
    has_backup: bool,
}

impl OutputDirectory {
    /// Opens the output directory at `path`. Call it before training. Fails if `path` is not
    /// writable, or if writing `file_names` and removing the earlier results would affect an input,
    /// an edited result or any other file.
    pub fn open(
        path: &Path,
        invocation: Invocation,
        file_names: impl IntoIterator<Item = String>,
        input_paths: &[PathBuf],
    ) -> Result<Self> {
        let manifest = Manifest::read_from_directory(path);
        let input_paths = input_paths.iter().flat_map(fs::canonicalize).collect_vec();
        let contains_input = |path: &Path| {
            fs::canonicalize(path)
                .is_ok_and(|path| input_paths.iter().any(|input| input.starts_with(&path)))
        };
        let find_conflict = |name: String| {
            let file = path.join(&name);
            let reason = if contains_input(&file) {
                "an input"
            } else if !path_exists(&file)
                || name == BACKUP_DIRECTORY
                || manifest.is_unmodified_result(&file)
            {
                return None;
            } else if manifest.files.contains_key(&name) {
                "edited after npivgae wrote it"
            } else {
                "not recorded as a result of npivgae"
            };
            Some((reason, name))
        };
        let names: BTreeSet<String> = file_names
            .into_iter()
            .chain(manifest.files.keys().cloned())
            .chain([BACKUP_DIRECTORY.into()])
            .collect();
        let conflicts = names.into_iter().filter_map(find_conflict).into_group_map();
        if !conflicts.is_empty() {
            let format_group =
                |(reason, names): (&str, Vec<String>)| format!("{} ({reason})", names.join(", "));
            return Err(Error::OutputConflict {
                directory: path.display().to_string(),
                conflicts: conflicts.into_iter().sorted().map(format_group).collect(),
            });
        }
        fs::create_dir_all(path).map_err(map_write_error(path))?;
        // Check that the directory is writable.
        TemporaryFile::write(&path.join(manifest::FILE_NAME), &[])?;
        Ok(Self {
            path: path.into(),
            invocation,
            staged_files: BTreeMap::new(),
            committed_hashes: BTreeMap::new(),
            has_backup: false,
        })
    }

    /// Writes a temporary file, which [`Self::commit`] renames to `name`.
    pub fn stage_file(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let file = TemporaryFile::write(&self.path.join(name), bytes)?;
        self.staged_files.insert(name.into(), (file, hash_bytes(bytes)));
        Ok(())
    }

    /// Commits the staged files as the results of `run`, and rolls back on failure. The files that
    /// they replace and the results of any other run move to the backup directory. Returns a
    /// message that reports the written and moved files.
    pub fn commit(&mut self, run: Value) -> Result<String> {
        let staged_files = std::mem::take(&mut self.staged_files);
        let mut manifest = Manifest::read_from_directory(&self.path);
        let is_same_run = manifest.run == run;
        let is_current = |Invocation { command, options, .. }: &Invocation| {
            is_same_run
                && (*command != self.invocation.command || *options == self.invocation.options)
        };
        manifest.files.retain(|name, _| {
            !staged_files.contains_key(name) && path_exists(&self.path.join(name))
        });
        let stale_entries =
            manifest.files.extract_if(.., |_, entry| !is_current(&entry.invocation));
        let mut backup_names = stale_entries.map(|(name, _)| name).collect_vec();

        let mut renames = Vec::new();
        for (name, (file, sha256)) in &staged_files {
            let old_hash = hash_file(&file.target);
            if old_hash.as_ref() != Some(sha256) {
                let is_committed =
                    old_hash.is_some() && old_hash.as_ref() == self.committed_hashes.get(name);
                backup_names
                    .extend((path_exists(&file.target) && !is_committed).then(|| name.clone()));
                renames.push(file.get_rename_paths());
            }
            let entry =
                ManifestEntry { sha256: sha256.clone(), invocation: self.invocation.clone() };
            manifest.files.insert(name.clone(), entry);
            self.committed_hashes.insert(name.clone(), sha256.clone());
        }
        (manifest.release, manifest.run) = (env!("CARGO_PKG_VERSION").into(), run);
        let json = serde_json::to_vec_pretty(&manifest).expect("all keys are strings");
        let manifest_file = TemporaryFile::write(&self.path.join(manifest::FILE_NAME), &json)?;
        renames.push(manifest_file.get_rename_paths());
        rename_files(&[self.prepare_backup(backup_names)?, renames].concat())?;

        let mut summary =
            format!("Wrote {} to {}.", staged_files.keys().join(", "), self.path.display());
        if self.has_backup {
            let backup_path = self.path.join(BACKUP_DIRECTORY);
            summary += &format!(" Moved the earlier results to {}.", backup_path.display());
        }
        Ok(summary)
    }

    /// Returns the renames that move `names` to the backup directory, which it empties on first use.
    fn prepare_backup(&mut self, mut names: Vec<String>) -> Result<Vec<[PathBuf; 2]>> {
        let backup_path = self.path.join(BACKUP_DIRECTORY);
        if !names.is_empty() && !self.has_backup {
            _ = fs::remove_dir_all(&backup_path);
            fs::create_dir_all(&backup_path).map_err(map_write_error(&backup_path))?;
            names.extend(
                path_exists(&self.path.join(manifest::FILE_NAME))
                    .then(|| manifest::FILE_NAME.into()),
            );
            self.has_backup = true;
        }
        Ok(names.iter().map(|name| [self.path.join(name), backup_path.join(name)]).collect())
    }
}

/// Whether `path` exists. Unlike `Path::exists`, it returns true for a dangling symbolic link.
pub fn path_exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
