//! Input limits. `docs/formats.md` lists them.

/// The maximum file count, including archive members.
pub const MAX_FILES: usize = 256;
/// The maximum total size, both before and after unpacking. It keeps every count within a `u32`.
pub const MAX_BYTES: usize = if usize::BITS == 32 { 1 << 30 } else { 3 << 30 };
/// The maximum nesting depth of archives.
pub const MAX_ARCHIVE_DEPTH: usize = 4;
/// The maximum nesting depth of XML elements.
pub const MAX_XML_DEPTH: usize = 128;
pub const MAX_NODES: usize = 20_000_000;
/// A file may declare this many nodes, and one more for each of its bytes.
pub const MAX_UNLISTED_NODES: usize = 1_000_000;
/// The maximum feature count, and the maximum column count of a table.
pub const MAX_FEATURES: usize = 1_000_000;
/// The maximum element count of one NumPy array.
pub const MAX_ARRAY_VALUES: usize = 100_000_000;
