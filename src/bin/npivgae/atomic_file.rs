//! Writes files so that an error or a signal leaves either the old content or the new.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use npivgae::Result;

use crate::output::map_write_error;

/// The paths of the existing temporary files. The lock also prevents a forced exit during
/// [`rename_files`].
static TEMPORARY_PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn lock_temporary_paths() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARY_PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A hidden file in the directory of `target`. It is deleted on drop unless it has been renamed.
pub struct TemporaryFile {
    pub path: PathBuf,
    pub target: PathBuf,
}

impl TemporaryFile {
    /// Creates the parent directories of `target` as needed.
    pub fn write(target: &Path, bytes: &[u8]) -> Result<Self> {
        // A process id alone is not unique among the machines that share a directory.
        let suffix = getrandom::u64().unwrap_or_else(|_| std::process::id().into());
        let path = target.with_file_name(format!(".npivgae-{suffix:x}.part"));
        let temporary = Self { path, target: target.into() };
        let write_file = || {
            target.parent().map(fs::create_dir_all).transpose()?;
            let mut paths = lock_temporary_paths();
            paths.push(temporary.path.clone());
            let mut file = fs::File::create_new(&temporary.path)?;
            drop(paths);
            file.write_all(bytes)
        };
        write_file().map_err(map_write_error(target))?;
        Ok(temporary)
    }

    /// Flushes the content to the disk. A network file system may report a full disk only here.
    pub fn sync(&self) -> Result<()> {
        let file = fs::File::options().write(true).open(&self.path);
        file.and_then(|file| file.sync_data()).map_err(map_write_error(&self.target))
    }

    pub fn persist(self) -> Result<()> {
        rename_files(&[self.get_rename_paths()])
    }

    pub fn get_rename_paths(&self) -> [PathBuf; 2] {
        [self.path.clone(), self.target.clone()]
    }
}

impl Drop for TemporaryFile {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
        lock_temporary_paths().retain(|path| *path != self.path);
    }
}

/// Applies each `[source, target]` in order. If one fails, the earlier ones are rolled back.
pub fn rename_files(renames: &[[PathBuf; 2]]) -> Result<()> {
    let _guard = lock_temporary_paths();
    for (index, [source, target]) in renames.iter().enumerate() {
        if let Err(error) = fs::rename(source, target) {
            renames[..index]
                .iter()
                .rev()
                .for_each(|[source, target]| _ = fs::rename(target, source));
            let error =
                io::Error::new(error.kind(), format!("moving {}: {error}", source.display()));
            return Err(map_write_error(target)(error));
        }
    }
    Ok(())
}

/// Deletes all temporary files before an exit that runs no destructors. The lock is never released,
/// so other threads cannot create more.
pub fn remove_temporary_files() {
    let paths = lock_temporary_paths();
    paths.iter().for_each(|path| _ = fs::remove_file(path));
    std::mem::forget(paths);
}

/// Deletes all temporary files unless the lock is held, since the holder may be the calling thread.
pub fn try_remove_temporary_files() {
    if let Ok(paths) = TEMPORARY_PATHS.try_lock() {
        paths.iter().for_each(|path| _ = fs::remove_file(path));
    }
}
