//! Downloads the paper's datasets on first use, and caches them.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use indicatif::ProgressBar;
use npivgae::Result;
use npivgae::io::datasets::{DEFAULT_DATA_URL, DatasetSpec};
use npivgae::io::import::InputFile;

use crate::atomic_file::TemporaryFile;
use crate::{http, load, progress, terminal};

#[derive(Args)]
pub struct DatasetCache {
    /// Where cora, citeseer and pubmed are downloaded from.
    #[arg(long, env = "NPIVGAE_DATA_URL", default_value = DEFAULT_DATA_URL, value_name = "URL", help_heading = "Downloads")]
    data_url: String,
    /// The cache directory [default: npivgae in the user's cache directory].
    #[arg(long = "cache", env = "NPIVGAE_CACHE", value_name = "DIR", help_heading = "Downloads")]
    cache_directory: Option<PathBuf>,
    /// Retry a download that receives no data for this many seconds.
    #[arg(long, default_value_t = 20, value_name = "SECONDS", help_heading = "Downloads")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    timeout: u16,
}

impl DatasetCache {
    pub fn get_timeout(&self) -> Duration {
        Duration::from_secs(self.timeout.into())
    }

    /// Caches each file as soon as it is verified, so a later call downloads only the others.
    pub fn fetch_files(&self, dataset: DatasetSpec) -> Result<Vec<InputFile>> {
        let directory =
            self.cache_directory.clone().or_else(|| Some(dirs::cache_dir()?.join("npivgae")));
        let bar =
            progress::create_bar("downloading", "{bytes}/{total_bytes}", dataset.bytes.into());
        let mut files = Vec::new();
        let mut cache_error = None;
        for name in dataset.list_file_names() {
            let path = directory.as_ref().map(|directory| directory.join(&name));
            let cached = path.as_ref().and_then(|path| load::read_file(path).ok());
            if let Some(file) = cached.filter(|file| dataset.verify_file(file)) {
                bar.inc(file.bytes.len() as u64);
                files.push(file);
                continue;
            }
            let file = self.download_file(dataset, name, &bar)?;
            let result = path.map(|path| TemporaryFile::write(&path, &file.bytes)?.persist());
            cache_error = cache_error.or(result.and_then(Result::err));
            files.push(file);
        }
        drop(bar);
        if let Some(error) = cache_error {
            terminal::write_stderr(&format!("warning: {} was not cached: {error}", dataset.label));
        }
        Ok(files)
    }

    fn download_file(
        &self,
        dataset: DatasetSpec,
        name: String,
        bar: &ProgressBar,
    ) -> Result<InputFile> {
        let url = format!("{}/{name}", self.data_url.trim_end_matches('/'));
        let bytes = http::download_bytes(&url, dataset.bytes.into(), self.get_timeout(), bar)
            .map_err(|cause| dataset.create_download_error(&self.data_url, &cause))?;
        let file = InputFile { name, bytes };
        if !dataset.verify_file(&file) {
            let cause = format!("{} is not the published data: its SHA-256 differs", file.name);
            return Err(dataset.create_download_error(&self.data_url, &cause));
        }
        Ok(file)
    }
}
