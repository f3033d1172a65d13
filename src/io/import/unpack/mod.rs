//! Unpacks archives and workbooks, and filters out files that are not data.

mod workbook;

use std::borrow::Cow;
use std::io::{Cursor, Read};

use super::limits::{MAX_ARCHIVE_DEPTH, MAX_BYTES};
use super::notes::ImportDiagnostics;
use super::{InputFile, check_size, get_extension};
use crate::{Error, Result};

/// Extensions of images, documents and source code.
const IGNORED_EXTENSIONS: &str = "md pdf doc docx rtf png jpg jpeg gif svg bib py r m ipynb ini db";
const IGNORED_STEMS: &str = "readme license licence copying changelog description";

pub struct UnpackedFile<'a> {
    pub file: Cow<'a, InputFile>,
    /// Whether the file is a worksheet converted to TSV. A worksheet may contain notes instead of
    /// data.
    pub is_sheet: bool,
}

struct Unpacker<'a> {
    members: Vec<UnpackedFile<'a>>,
    /// The number of bytes that may still be unpacked.
    remaining_bytes: usize,
}

/// Unpacks `files` recursively, and returns the data files sorted by name.
pub fn unpack_files<'a>(
    files: &'a [InputFile],
    notes: &mut ImportDiagnostics,
) -> Result<Vec<UnpackedFile<'a>>> {
    check_size(files.len(), files.iter().map(|file| file.bytes.len() as u64).sum())?;
    let mut unpacker = Unpacker { members: Vec::new(), remaining_bytes: MAX_BYTES };
    files.iter().try_for_each(|file| unpacker.add_file(Cow::Borrowed(file), 0))?;
    let mut members = unpacker.members;
    members.sort_by(|a, b| (&a.file.name, &a.file.bytes).cmp(&(&b.file.name, &b.file.bytes)));
    // A directory may contain both an archive and a file extracted from it.
    members.dedup_by(|a, b| (&a.file.name, &a.file.bytes) == (&b.file.name, &b.file.bytes));
    let is_konect = members.iter().any(|member| member.file.name.starts_with("out."));
    let is_ignored = |member: &UnpackedFile| is_ignored_file(&member.file.name, is_konect);
    if !members.iter().all(is_ignored) {
        let skipped = members.extract_if(.., |member| is_ignored(member));
        notes.push_list(
            "Skipped",
            &skipped.map(|member| member.file.name.clone()).collect::<Vec<_>>(),
        );
    }
    if members.is_empty() {
        return Err(files[0].error("there is nothing in it. Check that it was saved in full"));
    }
    Ok(members)
}

fn is_ignored_file(name: &str, is_konect: bool) -> bool {
    let stem = name.split(['.', '_', '-']).next().unwrap_or_default().to_lowercase();
    let is_listed = |word: &str, list: &str| list.split(' ').any(|listed| listed == word);
    let is_table = is_listed(&get_extension(name), "csv tsv gml graphml gexf json net mtx");
    // Hidden files and Office lock files.
    name.starts_with('.')
        || name.starts_with("~$")
        || is_listed(&get_extension(name), IGNORED_EXTENSIONS)
        || is_listed(&stem, IGNORED_STEMS) && !is_table
        || is_konect && is_listed(&stem, "meta ent rel")
}

impl<'a> Unpacker<'a> {
    fn add_file(&mut self, file: Cow<'a, InputFile>, depth: usize) -> Result<()> {
        let bytes = &file.bytes[..];
        let stem = || match file.name.rsplit_once('.') {
            Some((stem, _)) if ["gz", "gzip", "bz2"].contains(&&*get_extension(&file.name)) => {
                stem.into()
            }
            _ => file.name.clone(),
        };
        let entries = if bytes.starts_with(b"\x1f\x8b") {
            self.check_unpacked_size(&file, flate2::read::MultiGzDecoder::new(bytes))?;
            vec![self.read_entry(&file, stem(), 0, flate2::read::MultiGzDecoder::new(bytes))?]
        } else if bytes.starts_with(b"BZh") && bytes.get(4..7) == Some(b"1AY") {
            vec![self.read_entry(&file, stem(), 0, bzip2::read::MultiBzDecoder::new(bytes))?]
        } else if bytes.get(257..262) == Some(b"ustar") && bytes[..257].contains(&0) {
            self.untar(&file)?
        } else if [b"PK\x03\x04", b"PK\x05\x06"].iter().any(|mark| bytes.starts_with(*mark))
            && !["ods", "docx", "xlsb", "numbers"].contains(&&*get_extension(&file.name))
        {
            self.unzip(&file)?
        } else {
            return self.push(file, false);
        };
        if depth == MAX_ARCHIVE_DEPTH {
            let message =
                format!("archives are over {MAX_ARCHIVE_DEPTH} deep. Unpack the outer ones");
            return Err(file.error(message));
        }
        entries.into_iter().try_for_each(|inner| self.add_file(Cow::Owned(inner), depth + 1))
    }

    fn push(&mut self, file: Cow<'a, InputFile>, is_sheet: bool) -> Result<()> {
        self.members.push(UnpackedFile { file, is_sheet });
        check_size(self.members.len(), 0)
    }

    /// Decompresses into a sink if `file` could exceed the limit, so that rejecting it allocates no
    /// memory.
    fn check_unpacked_size(&self, file: &InputFile, reader: impl Read) -> Result<()> {
        const MAX_DEFLATE_RATIO: usize = 1032;
        let limit = self.remaining_bytes as u64;
        let exceeds_limit = file.bytes.len() > self.remaining_bytes / MAX_DEFLATE_RATIO
            && std::io::copy(&mut reader.take(limit), &mut std::io::sink())
                .is_ok_and(|n| n == limit);
        if exceeds_limit { Err(create_size_limit_error(file)) } else { Ok(()) }
    }

    fn read_entry(
        &mut self,
        archive_file: &InputFile,
        name: String,
        declared_size: u64,
        reader: impl Read,
    ) -> Result<InputFile> {
        if declared_size > self.remaining_bytes as u64 {
            return Err(create_size_limit_error(archive_file));
        }
        let mut bytes = Vec::new();
        let mut reader = reader.take(self.remaining_bytes as u64);
        reader.read_to_end(&mut bytes).map_err(|error| create_unpack_error(archive_file, error))?;
        if reader.limit() == 0 {
            return Err(create_size_limit_error(archive_file));
        }
        self.remaining_bytes -= bytes.len();
        Ok(InputFile { name, bytes })
    }

    fn untar(&mut self, file: &InputFile) -> Result<Vec<InputFile>> {
        let mut archive = tar::Archive::new(&file.bytes[..]);
        let mut entries = Vec::new();
        for entry in archive.entries().map_err(|error| create_unpack_error(file, error))? {
            let entry = entry.map_err(|error| create_unpack_error(file, error))?;
            if entry.header().entry_type().is_file() {
                let name = get_base_name(&String::from_utf8_lossy(&entry.path_bytes()));
                entries.push(self.read_entry(file, name, entry.size(), entry)?);
                check_size(entries.len(), 0)?;
            }
        }
        Ok(entries)
    }

    fn unzip(&mut self, file: &InputFile) -> Result<Vec<InputFile>> {
        let zip_error = |error| create_unpack_error(file, error);
        let mut archive = zip::ZipArchive::new(Cursor::new(&file.bytes)).map_err(zip_error)?;
        let is_workbook = archive.index_for_name("xl/workbook.xml").is_some();
        if archive.decompressed_size().is_some_and(|size| size > self.remaining_bytes as u128) {
            return Err(create_size_limit_error(file));
        }
        check_size(archive.len().div_ceil(if is_workbook { 16 } else { 2 }).max(1), 0)?;
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index(index).map_err(zip_error)?;
            let mut name = get_base_name(&entry.name().map_err(zip_error)?);
            if get_extension(&file.name) == "npz" {
                name = format!("{}, {}", file.name, name.trim_end_matches(".npy"));
            }
            if entry.is_file() {
                entries.push(self.read_entry(file, name, entry.size(), entry)?);
            }
        }
        if !is_workbook {
            return Ok(entries);
        }
        // Unpacking has verified the workbook's size, which calamine does not limit.
        drop(entries);
        for sheet in workbook::read_sheets(file, &mut self.remaining_bytes)? {
            self.push(Cow::Owned(sheet), true)?;
        }
        Ok(Vec::new())
    }
}

fn get_base_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned()
}

fn create_size_limit_error(file: &InputFile) -> Error {
    file.error(format!("it unpacks to over {} GiB. Load a part of the graph", MAX_BYTES >> 30))
}

fn create_unpack_error(
    file: &InputFile,
    cause: impl Into<Box<dyn std::error::Error + Send + Sync>>,
) -> Error {
    let cause = cause.into();
    file.error(format!(
        "it cannot be unpacked ({cause}). Download or save it again, or unpack it yourself"
    ))
    .with_source(cause)
}
