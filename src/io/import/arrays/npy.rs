//! Parses NumPy `.npy` files, and the groups of them that store a SciPy sparse matrix.

use itertools::Itertools;
use npyz::{NpyFile, Order};

use crate::Result;
use crate::io::import::InputFile;
use crate::io::import::limits::{MAX_ARRAY_VALUES, MAX_FEATURES, MAX_NODES};

/// A one- or two-dimensional array in row-major order. A vector has one column.
pub struct DenseArray {
    pub shape: [usize; 2],
    pub values: Vec<f64>,
}

/// Parses a numeric `.npy` file of any byte order and memory order.
pub fn read_dense_array(file: &InputFile) -> Result<DenseArray> {
    let unsupported_error = || {
        file.error("this is no array of numbers in one or two dimensions. Save one with numpy.save")
    };
    let corrupt_error = |error: std::io::Error| {
        file.error("this NumPy file is damaged or cut short. Save it again").with_source(error)
    };
    // npyz's header parser trusts the declared length, recurses, and multiplies dimensions without
    // overflow checks, so bound all three first.
    let (length, start) = match file.bytes.get(6..12) {
        Some(&[1, _, low, high, ..]) => ([low, high, 0, 0], 10),
        Some(&[_, _, a, b, c, d]) => ([a, b, c, d], 12),
        _ => return Err(unsupported_error()),
    };
    let header = file.bytes[start..]
        .get(..u32::from_le_bytes(length) as usize)
        .ok_or_else(unsupported_error)?;
    let count_bytes =
        |predicate: fn(&u8) -> bool| header.iter().filter(|byte| predicate(byte)).count();
    if count_bytes(|byte| b"([{".contains(byte)) > 2
        || count_bytes(u8::is_ascii_digit) > 18
        || count_bytes(|byte| b"xXbo".contains(byte)) > 3
    {
        return Err(unsupported_error());
    }
    let npy = NpyFile::new(&file.bytes[..]).map_err(corrupt_error)?;
    if npy.len() > MAX_ARRAY_VALUES as u64 {
        return Err(file.error(format!("there are over {MAX_ARRAY_VALUES} values. Keep fewer")));
    }
    let shape = match *npy.shape() {
        [height @ (1..)] => [height as usize, 1],
        [height @ (1..), width @ (1..)] => [height as usize, width as usize],
        _ => return Err(unsupported_error()),
    };
    let is_column_major = npy.order() == Order::Fortran;
    macro_rules! read_as {
        ($npy:expr;) => { { drop($npy); return Err(unsupported_error()) } };
        ($npy:expr; $first:ty $(, $rest:ty)*) => {
            match $npy.try_data::<$first>() {
                Ok(values) => values.map_ok(|value| value as i128 as f64).try_collect(),
                Err(npy) => read_as!(npy; $($rest),*),
            }
        };
    }
    let values: std::io::Result<Vec<f64>> = match npy.try_data::<f64>() {
        Ok(values) => values.collect(),
        Err(npy) => match npy.try_data::<f32>() {
            Ok(values) => values.map_ok(f64::from).collect(),
            Err(npy) => read_as!(npy; i64, i32, i16, i8, u64, u32, u16, u8, bool),
        },
    };
    let mut values = values.map_err(corrupt_error)?;
    if is_column_major {
        values = (0..values.len())
            .map(|index| values[index % shape[1] * shape[0] + index / shape[1]])
            .collect();
    }
    Ok(DenseArray { shape, values })
}

/// A sparse matrix in coordinate format. `entries` is sorted by `[row, column]` and has no
/// duplicates.
pub struct CooMatrix {
    pub shape: [usize; 2],
    pub entries: Vec<([u32; 2], f64)>,
}

/// The array names that `scipy.sparse.save_npz` writes for CSR, CSC and COO matrices.
pub const SPARSE_COMPONENTS: [&str; 8] =
    ["data", "indices", "indptr", "row", "col", "shape", "format", "_is_array"];

/// Parses a sparse matrix and sums duplicate entries. `find_component` returns the file of each of
/// the [`SPARSE_COMPONENTS`].
pub fn read_sparse_matrix<'a>(
    data: &InputFile,
    find_component: impl Fn(&str) -> Option<&'a InputFile>,
) -> Result<CooMatrix> {
    let invalid_error = || {
        data.error("this sparse matrix is damaged, or is not CSR, CSC or COO. Save it again as CSR")
    };
    let read_indices = |name| -> Result<Vec<usize>> {
        Ok(read_dense_array(find_component(name).ok_or_else(invalid_error)?)?
            .values
            .into_iter()
            .map(|x| x as usize)
            .collect())
    };
    let (values, &[height @ ..=MAX_NODES, width @ ..=MAX_NODES]) =
        (read_dense_array(data)?.values, &read_indices("shape")?[..])
    else {
        return Err(invalid_error());
    };
    let mut coordinates = if find_component("row").is_some() {
        [read_indices("row")?, read_indices("col")?]
    } else {
        let offsets = read_indices("indptr")?;
        if !offsets.is_sorted() || offsets.last() != Some(&values.len()) {
            return Err(invalid_error());
        }
        let major_indices = offsets
            .iter()
            .tuple_windows()
            .enumerate()
            .flat_map(|(major, (from, to))| (*from..*to).map(move |_| major));
        [major_indices.collect(), read_indices("indices")?]
    };
    let ends_with_text = |file: &InputFile, word: &[u8]| {
        file.bytes.iter().rev().filter(|&&byte| byte != 0).take(3).eq(word.iter().rev())
    };
    if find_component("format").is_some_and(|format| ends_with_text(format, b"csc")) {
        coordinates.reverse();
    }
    let is_in_bounds = |(coordinates, size): (&Vec<usize>, usize)| {
        coordinates.len() == values.len() && coordinates.iter().all(|&index| index < size)
    };
    if !coordinates.iter().zip([height, width]).all(is_in_bounds)
        || width > MAX_FEATURES && width != height
    {
        return Err(invalid_error());
    }
    let order =
        (0..values.len()).sorted_by_key(|&index| (coordinates[0][index], coordinates[1][index]));
    let entries =
        order.map(|index| (coordinates.each_ref().map(|axis| axis[index] as u32), values[index]));
    let summed =
        entries.coalesce(|a, b| if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) });
    Ok(CooMatrix { shape: [height, width], entries: summed.collect() })
}
