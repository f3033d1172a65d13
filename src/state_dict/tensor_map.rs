//! A map from keys to tensors, serialized in the safetensors format.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bytemuck::Pod;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::linalg::Matrix;
use crate::{Error, Result};

/// A scalar type that can be the element of a tensor.
pub trait Element: Pod {
    const DTYPE: Dtype;
}

macro_rules! impl_element {
    ($($element:ty => $dtype:ident),*) => {$(
        impl Element for $element {
            const DTYPE: Dtype = Dtype::$dtype;
        }
    )*};
}
impl_element!(u8 => U8, u32 => U32, i64 => I64, f32 => F32, f64 => F64);

struct Tensor<'a> {
    dtype: Dtype,
    shape: Vec<usize>,
    bytes: Cow<'a, [u8]>,
}

/// Tensors by key. Each owns its data, or borrows it from a model or a file for `'a`. A JSON value
/// is stored as a `U8` tensor of its UTF-8 text.
///
/// Every getter fails with [`create_corrupt_entry_error`] if the key is missing or has another type.
#[derive(Default)]
pub struct StateDict<'a>(BTreeMap<String, Tensor<'a>>);

/// Returns the error for a missing or invalid entry `key`.
pub fn create_corrupt_entry_error(key: &str) -> Error {
    Error::CorruptWorkspace { key: key.into(), source: None }
}

impl<'a> StateDict<'a> {
    /// Parses a safetensors file without copying its data.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self> {
        let file = SafeTensors::deserialize(bytes)
            .map_err(|error| create_corrupt_entry_error("header").with_source(error))?;
        let to_entry = |(key, view): (&str, TensorView<'a>)| {
            let shape = view.shape().to_vec();
            (key.to_owned(), Tensor { dtype: view.dtype(), shape, bytes: view.data().into() })
        };
        Ok(Self(file.iter().map(to_entry).collect()))
    }

    /// Serializes the tensors as a safetensors file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_bytes_with_description(None)
    }

    /// [`Self::to_bytes`], with `description` in the file's metadata.
    pub fn to_bytes_with_description(&self, description: Option<String>) -> Vec<u8> {
        let metadata = description.map(|text| [("description".into(), text)].into());
        let views = self.0.iter().map(|(key, Tensor { dtype, shape, bytes })| {
            (key, TensorView::new(*dtype, shape.clone(), bytes).expect("shape matches the data"))
        });
        safetensors::serialize(views, metadata).expect("the header is below the size limit")
    }

    /// Returns the CRC-32 of each key followed by its data, in key order.
    pub fn compute_checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for (key, tensor) in &self.0 {
            hasher.update(key.as_bytes());
            hasher.update(&tensor.bytes);
        }
        hasher.finalize()
    }

    /// The keys, in sorted order.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn contains_key(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn remove(&mut self, key: &str) {
        self.0.remove(key);
    }

    /// Replaces each key with `rename(key)`, and drops the entries for which that is `None`.
    pub fn rename_keys(self, rename: impl Fn(&str) -> Option<String>) -> Self {
        Self(self.0.into_iter().filter_map(|(key, tensor)| Some((rename(&key)?, tensor))).collect())
    }

    /// Inserts every entry of `nested` as `{prefix}.{key}`.
    pub fn insert_nested(&mut self, prefix: &str, nested: Self) {
        self.0
            .extend(nested.0.into_iter().map(|(key, tensor)| (format!("{prefix}.{key}"), tensor)));
    }

    /// Returns a view of the entries `{prefix}.{key}`, without the prefix.
    pub fn get_nested(&self, prefix: &str) -> StateDict<'_> {
        let entries = self.0.iter().filter_map(|(key, Tensor { dtype, shape, bytes })| {
            let key = key.strip_prefix(prefix)?.strip_prefix('.')?.to_owned();
            Some((key, Tensor { dtype: *dtype, shape: shape.clone(), bytes: bytes[..].into() }))
        });
        StateDict(entries.collect())
    }

    /// Inserts a copy of the row-major `values`.
    pub fn insert<T: Element>(&mut self, key: &str, shape: &[usize], values: &[T]) {
        let bytes = bytemuck::cast_slice(values).to_vec().into();
        self.0.insert(key.into(), Tensor { dtype: T::DTYPE, shape: shape.into(), bytes });
    }

    /// [`Self::insert`] without a copy.
    pub fn insert_view<T: Element>(&mut self, key: &str, shape: &[usize], values: &'a [T]) {
        let bytes = bytemuck::cast_slice(values).into();
        self.0.insert(key.into(), Tensor { dtype: T::DTYPE, shape: shape.into(), bytes });
    }

    /// Inserts `values` as a one-dimensional tensor, without a copy.
    pub fn insert_borrowed<T: Element>(&mut self, key: &str, values: &'a [T]) {
        self.insert_view(key, &[values.len()], values);
    }

    /// Inserts a copy of `matrix` with the shape columns × rows, so that a matrix with a column per
    /// node is stored with a row per node, as in the paper.
    pub fn insert_matrix(&mut self, key: &str, matrix: &Matrix) {
        self.insert(key, &[matrix.ncols(), matrix.nrows()], matrix.as_slice());
    }

    pub fn insert_json(&mut self, key: &str, value: &impl Serialize) {
        let text = serde_json::to_vec(value).expect("all map keys are strings");
        let tensor = Tensor { dtype: Dtype::U8, shape: vec![text.len()], bytes: text.into() };
        self.0.insert(key.into(), tensor);
    }

    fn get_bytes<T: Element>(&self, key: &str) -> Result<&[u8]> {
        let tensor = self.0.get(key).filter(|tensor| tensor.dtype == T::DTYPE);
        tensor.map(|tensor| &*tensor.bytes).ok_or_else(|| create_corrupt_entry_error(key))
    }

    /// Returns a flat copy of the tensor `key`.
    pub fn get<T: Element>(&self, key: &str) -> Result<Vec<T>> {
        Ok(bytemuck::pod_collect_to_vec(self.get_bytes::<T>(key)?))
    }

    /// Copies the tensor `key` into `out`. Also fails if their element counts differ.
    pub fn copy_into<T: Element>(&self, key: &str, out: &mut [T]) -> Result<()> {
        let bytes = self.get_bytes::<T>(key)?;
        if bytes.len() != size_of_val(out) {
            return Err(create_corrupt_entry_error(key));
        }
        bytemuck::cast_slice_mut(out).copy_from_slice(bytes);
        Ok(())
    }

    pub fn get_json<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        serde_json::from_slice(self.get_bytes::<u8>(key)?)
            .map_err(|error| create_corrupt_entry_error(key).with_source(error))
    }
}
