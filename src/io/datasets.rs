//! The Cora, Citeseer and Pubmed datasets, as published by Yang, Cohen and Salakhutdinov (2016).

use itertools::Itertools;
use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::error::{Cause, Error};
use crate::io::import::{InputFile, list_companion_files};

/// The base URL of the dataset files.
pub const DEFAULT_DATA_URL: &str =
    "https://raw.githubusercontent.com/kimiyoung/planetoid/master/data";

/// A downloadable dataset.
#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct DatasetSpec {
    pub name: &'static str,
    pub label: &'static str,
    /// The total size of the dataset's files, in bytes.
    pub bytes: u32,
    /// The SHA-256 of each file, in the order of [`Self::list_file_names`].
    #[serde(skip)]
    sha256: [&'static str; 6],
}

pub const DATASETS: [DatasetSpec; 3] = [
    DatasetSpec {
        name: "cora",
        label: "Cora",
        bytes: 546_271,
        sha256: [
            "58f13302f39dde8852dad6fe6d15b89b077b6d7f837626bce671ef80344b383d",
            "9419ba2f26f5c35243db64aba110e0f35a04851609e0dc5433450676ca6b8543",
            "2b998f5cc7fedc86e7f97ca2498f47a1ffc1462c29e2d578b23bf3f62b6e7d71",
            "b9afbaa4a400df991f6f02ef677e1e44da55ffc04801fd02f9e673987829226a",
            "41f5ac76596a1699cc33f53084a2419e92961c42bb75f36fc38e616d348532ad",
            "297ce89af2b51a6a194181c7dbe1796c6a1cf9cd9349a88383b1b1e227867875",
        ],
    },
    DatasetSpec {
        name: "citeseer",
        label: "Citeseer",
        bytes: 1_002_087,
        sha256: [
            "d79a4ef9d3e7169aee8946145f6b7306e35bc79bffad26346cfb94e10e9912a7",
            "2ac30345d95c9ec933a817ee0bdd6a5f077f8c184a20e696910192d534414668",
            "f704b2d986dde6c2669934de1f3ae5696a6cf9455c0f6b2646a2d135ea0a1c95",
            "539a8906a2da97628d212f2fdd668c109a8b3f0d36574b59e5d3fd5b5303da21",
            "55e5bd1ba1e733a04598753ad1a8d57957f4b8f89e74519f41f4f4938767e4ce",
            "2af990671580b6b2df5d158d1038f8292e30c9cd821b5453f399659b25b723d4",
        ],
    },
    DatasetSpec {
        name: "pubmed",
        label: "Pubmed",
        bytes: 8_698_572,
        sha256: [
            "5b89f0036ca22909471f1e6558eb42fa06e0c730a577bde5b058b40638f81dc9",
            "508e538e2abdccdd54c4d3e9f49d638b4af7107d85845f66ddea5a5152658b7e",
            "0c37bbe3b5014ec365e9d393cf4791925e5ed94fb194305d74f064a8d7b50f0e",
            "4eb5f5d0f30f26497eb0ac6ac9719d09c67e284f1ed0385c93f3ef27a671da3d",
            "ee2e0d4819d9fbcc403689c3bf2e49face401b605932f093bc58ab6461130fdd",
            "b101d421688bbaecbd82e8a18f1e282378d6830f3a37666f28ebc47f844341b5",
        ],
    },
];

/// The hexadecimal SHA-256 of the concatenated contents of `files`.
pub fn compute_sha256<'a>(files: impl IntoIterator<Item = &'a InputFile>) -> String {
    let hash = files.into_iter().fold(Sha256::new(), |hash, file| hash.chain_update(&file.bytes));
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).join("")
}

impl DatasetSpec {
    /// The dataset called `name`, ignoring case.
    pub fn find_by_name(name: &str) -> Option<Self> {
        DATASETS.into_iter().find(|dataset| dataset.name.eq_ignore_ascii_case(name))
    }

    /// The dataset whose files are all in `files` with matching checksums.
    pub fn find_by_files(files: &[InputFile]) -> Option<Self> {
        DATASETS.into_iter().find(|dataset| {
            let find_file = |name: &String| files.iter().find(|file| file.name == *name);
            dataset
                .list_file_names()
                .iter()
                .all(|name| find_file(name).is_some_and(|file| dataset.verify_file(file)))
        })
    }

    /// Whether `file` has the name and the SHA-256 of one of this dataset's files.
    pub fn verify_file(&self, file: &InputFile) -> bool {
        let index = self.list_file_names().iter().position(|name| *name == file.name);
        index.is_some_and(|index| compute_sha256([file]) == self.sha256[index])
    }

    /// The names of the files to download.
    pub fn list_file_names(&self) -> Vec<String> {
        let first = format!("ind.{}.graph", self.name);
        [vec![first.clone()], list_companion_files(&first)].concat()
    }

    /// The error for a failed download from the base `url`.
    pub fn create_download_error(&self, url: &str, cause: &str) -> Error {
        Error::Download {
            dataset: self.label,
            url: url.into(),
            file_names: self.list_file_names(),
            source: Cause::new(cause),
        }
    }
}
