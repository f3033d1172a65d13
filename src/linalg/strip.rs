//! Strip mining: a slice of any length is processed in fixed-size strips that fit in registers.

use fearless_simd::prelude::*;

/// Consecutive values of a column, held in registers: an array of SIMD vectors, or one scalar.
pub trait Strip<S: Simd>: Copy {
    /// The number of values in the strip.
    fn lane_count(self) -> usize;
    /// Loads a strip of the same type from the start of `values`.
    fn load(self, simd: S, values: &[f32]) -> Self;
    /// Writes the strip to the start of `out`.
    fn store(self, out: &mut [f32]);
    /// Returns `self + scale · other`.
    fn mul_add_strip(self, simd: S, scale: f32, other: Self) -> Self;
}

impl<S: Simd, V: SimdFloat<S, Element = f32>, const N: usize> Strip<S> for [V; N] {
    #[inline(always)]
    fn lane_count(self) -> usize {
        N * V::LEN
    }

    #[inline(always)]
    fn load(mut self, simd: S, values: &[f32]) -> Self {
        for (vector, lanes) in self.iter_mut().zip(values[..N * V::LEN].chunks_exact(V::LEN)) {
            *vector = V::from_slice(simd, lanes);
        }
        self
    }

    #[inline(always)]
    fn store(self, out: &mut [f32]) {
        for (vector, lanes) in self.iter().zip(out[..N * V::LEN].chunks_exact_mut(V::LEN)) {
            vector.store_slice(lanes);
        }
    }

    #[inline(always)]
    fn mul_add_strip(mut self, simd: S, scale: f32, other: Self) -> Self {
        for (sum, other) in self.iter_mut().zip(&other) {
            *sum = other.mul_add(V::splat(simd, scale), *sum);
        }
        self
    }
}

impl<S: Simd> Strip<S> for f32 {
    #[inline(always)]
    fn lane_count(self) -> usize {
        1
    }

    #[inline(always)]
    fn load(self, _: S, values: &[f32]) -> Self {
        values[0]
    }

    #[inline(always)]
    fn store(self, out: &mut [f32]) {
        out[0] = self;
    }

    #[inline(always)]
    fn mul_add_strip(self, _: S, scale: f32, other: Self) -> Self {
        self + scale * other
    }
}

#[inline(always)]
pub fn create_zero_strip<S: Simd, const N: usize>(simd: S) -> [S::f32s; N] {
    [S::f32s::splat(simd, 0.0); N]
}

#[inline(always)]
pub fn create_zero_strip_x4<S: Simd>(simd: S) -> [fearless_simd::f32x4<S>; 1] {
    [fearless_simd::f32x4::splat(simd, 0.0)]
}

#[inline(always)]
pub fn get_strip_width<S: Simd>(_: S, strip: impl Strip<S>) -> usize {
    strip.lane_count()
}

/// Partitions `0..width` into the widest strips that fit, and runs the body for each with the
/// strip's offset and a zeroed strip of its size.
macro_rules! for_each_strip {
    ($simd:ident, $width:expr, |$offset:ident, $zeros:ident| $body:expr) => {{
        use $crate::linalg::strip::{create_zero_strip_x4, create_zero_strip};
        let mut $offset = 0;
        for_each_strip!(@each $simd, $width, $offset, $zeros, $body,
            create_zero_strip::<_, 8>($simd), create_zero_strip::<_, 4>($simd), create_zero_strip::<_, 2>($simd), create_zero_strip::<_, 1>($simd),
            create_zero_strip_x4($simd), 0.0_f32);
    }};
    (@each $simd:ident, $width:expr, $offset:ident, $zeros:ident, $body:expr, $($strip:expr),*) => {$(
        let $zeros = $strip;
        let size = $crate::linalg::strip::get_strip_width($simd, $zeros);
        while $width - $offset >= size {
            $body;
            $offset += size;
        }
    )*};
}
pub(crate) use for_each_strip;

/// Computes `out += scale · strip` on the first `strip.lane_count()` values of `out`.
#[inline(always)]
pub fn add_scaled_strip<S: Simd, T: Strip<S>>(simd: S, out: &mut [f32], scale: f32, strip: T) {
    strip.load(simd, out).mul_add_strip(simd, scale, strip).store(out);
}
