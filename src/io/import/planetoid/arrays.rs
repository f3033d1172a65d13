//! The pickled NumPy arrays, SciPy matrices and dictionaries that Planetoid files contain.

use super::pickle::{Pickle, ValueId};
use crate::graph::Node;
use crate::io::import::limits::MAX_FEATURES;
use crate::linalg::CsrMatrix;

/// Parses a dictionary that maps each node in `0..n` to its neighbors.
pub fn parse_adjacency_lists(bytes: &[u8]) -> Option<Vec<Vec<Node>>> {
    let pickle = Pickle::parse(bytes)?;
    let (entries, _) = pickle.get_items(pickle.root)?.as_chunks();
    let node = |&value_id: &ValueId| {
        pickle.get_usize(value_id).filter(|&id| id < entries.len()).map(|id| id as Node)
    };
    let mut lists = vec![Vec::new(); entries.len()];
    // Limit the total length: one list shared by every key would expand to the square of the file
    // size.
    let mut remaining_entries = bytes.len();
    for [key, list] in entries {
        let list = pickle.get_items(*list)?;
        remaining_entries = remaining_entries.checked_sub(list.len())?;
        lists[node(key)? as usize] = list.iter().map(node).collect::<Option<_>>()?;
    }
    Some(lists)
}

/// Parses a `scipy.sparse.csr_matrix`.
pub fn parse_csr_matrix(bytes: &[u8]) -> Option<CsrMatrix> {
    let pickle = Pickle::parse(bytes)?;
    let (fields, _) = pickle.get_state(pickle.root)?.as_chunks();
    let field = |name: &str| {
        fields.iter().find(|[key, _]| pickle.get_bytes(*key) == Some(name.as_bytes())).map(|f| f[1])
    };
    let [height, width] = parse_shape(&pickle, field("_shape")?)?;
    let array = |name| NdArray::from_pickle(&pickle, field(name)?)?.decode_values(&pickle);
    let row_offsets = array("indptr")?;
    let columns = array("indices")?;
    let values = array("data")?;
    if width > MAX_FEATURES || row_offsets.len().checked_sub(1)? != height {
        return None;
    }
    let mut matrix = CsrMatrix::new(width);
    for span in row_offsets.array_windows().map(|&[start, end]| start as usize..end as usize) {
        let entries = columns.get(span.clone())?.iter().zip(values.get(span)?);
        let mut row: Vec<_> = entries.map(|(&column, &x)| (column as u32, x as f32)).collect();
        row.sort_by_key(|entry| entry.0);
        let is_valid = row.iter().all(|&(column, x)| (column as usize) < width && x.is_finite());
        (is_valid && row.is_sorted_by(|a, b| a.0 < b.0)).then(|| matrix.push_row(row))?;
    }
    Some(matrix)
}

/// Parses a one-hot array into its class count and the class of each row.
pub fn parse_one_hot(bytes: &[u8]) -> Option<(usize, Vec<Option<u32>>)> {
    let pickle = Pickle::parse(bytes)?;
    let array = NdArray::from_pickle(&pickle, pickle.root)?;
    let [height, width] = parse_shape(&pickle, array.shape)?;
    let values = array.decode_values(&pickle)?;
    if values.is_empty() || height.checked_mul(width)? != values.len() {
        return None;
    }
    let (row_stride, column_stride) = if array.is_column_major { (1, height) } else { (width, 1) };
    let class = |row| {
        (0..width).find(|k| values[row * row_stride + k * column_stride] > 0.0).map(|k| k as u32)
    };
    Some((width, (0..height).map(class).collect()))
}

fn parse_shape(pickle: &Pickle, value_id: ValueId) -> Option<[usize; 2]> {
    let &[height, width] = pickle.get_items(value_id)? else { return None };
    Some([pickle.get_usize(height)?, pickle.get_usize(width)?])
}

/// The components of a pickled `ndarray`.
struct NdArray {
    shape: ValueId,
    dtype: ValueId,
    is_column_major: bool,
    data: ValueId,
}

impl NdArray {
    fn from_pickle(pickle: &Pickle, value_id: ValueId) -> Option<Self> {
        // Protocol 5 passes the components to `_frombuffer`. Earlier protocols store them as the
        // object's state.
        if let &[data, dtype, shape, order] = pickle.get_items(value_id)? {
            return Some(Self {
                shape,
                dtype,
                is_column_major: pickle.get_bytes(order)? == b"F",
                data,
            });
        }
        let &[_, shape, dtype, is_column_major, data] = pickle.get_state(value_id)? else {
            return None;
        };
        Some(Self { shape, dtype, is_column_major: pickle.get_usize(is_column_major)? == 1, data })
    }

    /// Decodes the elements in storage order. Only little-endian types are supported.
    fn decode_values(&self, pickle: &Pickle) -> Option<Vec<f64>> {
        fn decode_elements<const N: usize>(
            data: &[u8],
            number: fn([u8; N]) -> f64,
        ) -> Option<Vec<f64>> {
            Some(data.as_chunks().0.iter().copied().map(number).collect())
        }
        let data = &pickle.get_array_data(self.data)?;
        let byte_order = pickle.get_bytes(*pickle.get_state(self.dtype)?.get(1)?)?;
        match (byte_order, pickle.get_bytes(*pickle.get_items(self.dtype)?.first()?)?) {
            (b"<", b"i4") => decode_elements(data, |bytes| i32::from_le_bytes(bytes).into()),
            (b"<", b"i8") => decode_elements(data, |bytes| i64::from_le_bytes(bytes) as f64),
            (b"<", b"f4") => decode_elements(data, |bytes| f32::from_le_bytes(bytes).into()),
            (b"<", b"f8") => decode_elements(data, f64::from_le_bytes),
            _ => None,
        }
    }
}
