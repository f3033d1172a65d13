//! Locates the public datasets, which are stored outside the repository.

use std::path::{Path, PathBuf};

/// Returns `path` under `../shared`. If it does not exist, returns `None` so that the test is
/// skipped, or panics if `CI=true` and `ALLOW_MISSING_SHARED_DATA` is not `true`.
pub fn find_shared_path(path: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path);
    if path.exists() {
        return Some(path);
    }
    let reason = format!("{} is missing", path.display());
    let is_true = |variable| std::env::var(variable).as_deref() == Ok("true");
    assert!(!is_true("CI") || is_true("ALLOW_MISSING_SHARED_DATA"), "{reason}");
    // Bypass the test runner's output capture, so that the skip is visible.
    std::io::Write::write_all(&mut std::io::stderr(), format!("skipped: {reason}\n").as_bytes())
        .ok();
    None
}
