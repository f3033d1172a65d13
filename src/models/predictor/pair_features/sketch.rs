//! Sparse vectors that share their indices, truncated to their largest entries so that a hub costs
//! no more than any other node.

use crate::linalg::simd::add_scaled_array;

pub const VECTOR_COUNT: usize = 4;

/// One value for each of a sketch's vectors.
pub type SketchValues = [f32; VECTOR_COUNT];

pub struct Sketch {
    /// Indices with their values, in no particular order.
    pub entries: Vec<(u32, SketchValues)>,
    /// The L2 norm of each vector.
    pub norms: SketchValues,
}

/// Dense scratch space for building and comparing sketches. It is all zeros between uses.
pub struct SparseAccumulator {
    sums: Vec<SketchValues>,
    is_touched: Vec<bool>,
    touched_indices: Vec<u32>,
}

impl SparseAccumulator {
    /// Supports the indices `0..size`.
    pub fn new(size: usize) -> Self {
        Self {
            sums: vec![[0.0; VECTOR_COUNT]; size],
            is_touched: vec![false; size],
            touched_indices: Vec::new(),
        }
    }

    /// Adds `scale · values` at `index`.
    #[inline]
    pub fn add(&mut self, index: u32, scale: f32, values: SketchValues) {
        if !std::mem::replace(&mut self.is_touched[index as usize], true) {
            self.touched_indices.push(index);
        }
        add_scaled_array(&mut self.sums[index as usize], scale, values);
    }

    /// Removes and returns the accumulated entries, in order of first insertion.
    pub fn drain(&mut self) -> Vec<(u32, SketchValues)> {
        let take_entry = |index: u32| {
            self.is_touched[index as usize] = false;
            (index, std::mem::take(&mut self.sums[index as usize]))
        };
        self.touched_indices.drain(..).map(take_entry).collect()
    }

    /// Element `[v][w]` of the result is the dot product of vector v of `a` and vector w of `b`.
    pub fn compute_dot_products(&mut self, a: &Sketch, b: &Sketch) -> [SketchValues; VECTOR_COUNT] {
        b.entries.iter().for_each(|&(index, values)| self.sums[index as usize] = values);
        let mut products = [[0.0; VECTOR_COUNT]; VECTOR_COUNT];
        for (index, a_values) in &a.entries {
            let b_values = self.sums[*index as usize];
            for (row, &a_value) in products.iter_mut().zip(a_values) {
                add_scaled_array(row, a_value, b_values);
            }
        }
        b.entries.iter().for_each(|&(index, _)| self.sums[index as usize] = [0.0; VECTOR_COUNT]);
        products
    }
}

impl Sketch {
    /// Keeps the `max_count` largest of `entries`.
    pub fn from_top_entries(mut entries: Vec<(u32, SketchValues)>, max_count: usize) -> Self {
        retain_largest_entries(&mut entries, max_count);
        entries.shrink_to_fit();
        let mut squared_norms = [0.0; VECTOR_COUNT];
        for (_, values) in &entries {
            squared_norms.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * value);
        }
        Self { norms: squared_norms.map(f32::sqrt), entries }
    }
}

/// Retains the `max_count` entries of largest L1 norm. Ties favor the earlier entry, so the result
/// is the same on every platform.
pub fn retain_largest_entries(entries: &mut Vec<(u32, SketchValues)>, max_count: usize) {
    if entries.len() > max_count {
        // Non-negative floats are ordered like their bit patterns. A key contains the inverted bits
        // of the norm in its high half, and the entry's index in its low half.
        let compute_key = |(position, (_, values)): (u64, &(u32, SketchValues))| {
            let l1_norm = values.iter().map(|value| value.abs()).sum::<f32>();
            u64::from(!l1_norm.to_bits()) << 32 | position
        };
        let mut keys: Vec<u64> = (0..).zip(&*entries).map(compute_key).collect();
        keys.select_nth_unstable(max_count);
        *entries = keys[..max_count].iter().map(|&key| entries[key as u32 as usize]).collect();
    }
}
