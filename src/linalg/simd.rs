//! Portable SIMD primitives: `simd128` in Wasm, and the widest available vectors natively.
//!
//! Code inside `vectorized!` is compiled for the selected instruction set only if it is inlined.

use std::f32::consts::{LN_2, LOG2_E};

use fearless_simd::prelude::*;

use super::strip::{Strip, add_scaled_strip, for_each_strip};

/// Runs an expression that is compiled for the best instruction set of this processor.
macro_rules! vectorized {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $body)
    };
}
pub(crate) use vectorized;

/// The lane count of the widest vector on any target.
pub const MAX_LANES: usize = 16;

/// A logit for padding and masking: its softplus and its sigmoid are below 10⁻¹⁷.
pub const MASKED_LOGIT: f32 = -40.0;

/// Computes `out += scale · values`.
pub fn add_scaled(out: &mut [f32], scale: f32, values: &[f32]) {
    vectorized!(simd => add_scaled_simd(simd, out, scale, values));
}

/// [`add_scaled`] without the dispatch, for use inside `vectorized!`.
#[inline(always)]
pub fn add_scaled_simd<S: Simd>(simd: S, out: &mut [f32], scale: f32, values: &[f32]) {
    for_each_strip!(simd, values.len(), |offset, zeros| {
        add_scaled_strip(simd, &mut out[offset..], scale, zeros.load(simd, &values[offset..]));
    });
}

/// Computes `out[..N] += scale · values`.
#[inline(always)]
pub fn add_scaled_array<const N: usize>(out: &mut [f32], scale: f32, values: [f32; N]) {
    for (out, value) in out[..N].iter_mut().zip(values) {
        *out += scale * value;
    }
}

/// Returns the dot product of two slices of equal length.
#[inline(always)]
pub fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let (a_chunks, a_remainder) = a.as_chunks::<4>();
    let (b_chunks, b_remainder) = b.as_chunks::<4>();
    let mut sum = fearless_simd::f32x4::splat(simd, 0.0);
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        sum +=
            fearless_simd::f32x4::from_slice(simd, a) * fearless_simd::f32x4::from_slice(simd, b);
    }
    a_remainder.iter().zip(b_remainder).fold(sum.reduce_sum(), |sum, (a, b)| sum + a * b)
}

/// Broadcasts `value` and hides it from constant propagation. V8 would otherwise rebuild the vector
/// from immediates at every use inside a loop.
#[inline(always)]
fn splat_opaque<S: Simd>(simd: S, value: f32) -> S::f32s {
    std::hint::black_box(S::f32s::splat(simd, value))
}

/// Approximates eˣ for x ≤ 80, with a relative error of 4·10⁻⁷ (1 + |x|). Inputs are clamped to at
/// least [`MASKED_LOGIT`], which keeps slow subnormal numbers out of later products.
struct ExpKernel<S: Simd> {
    min_input: S::f32s,
    log2_e: S::f32s,
    /// Adding this constant rounds a value to an integer, which is left in the low mantissa bits.
    rounding_bias: S::f32s,
    /// The polynomial approximation of 2ᶠ on [-½, ½], highest power first.
    coefficients: [S::f32s; 6],
}

impl<S: Simd> ExpKernel<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let mut coefficients = [splat_opaque(simd, 1.0); 6];
        let values = [1.326_472_7e-3, 9.671_513e-3, 5.550_733_6e-2, 0.240_222_42, LN_2];
        for (coefficient, value) in coefficients.iter_mut().zip(values) {
            *coefficient = splat_opaque(simd, value);
        }
        Self {
            min_input: splat_opaque(simd, MASKED_LOGIT),
            log2_e: splat_opaque(simd, LOG2_E),
            rounding_bias: splat_opaque(simd, 12_582_912.0),
            coefficients,
        }
    }

    #[inline(always)]
    fn compute_exp(&self, x: S::f32s) -> S::f32s {
        // Clamps the bit patterns, because `simd128` needs several instructions for a float `max`.
        let x = S::f32s::from_bits(x.to_bits().min(self.min_input.to_bits()));
        let exponent = x.mul_add(self.log2_e, self.rounding_bias);
        let fraction = x.mul_add(self.log2_e, self.rounding_bias - exponent);
        let mut polynomial = self.coefficients[0];
        for &coefficient in &self.coefficients[1..] {
            polynomial = polynomial.mul_add(fraction, coefficient);
        }
        S::f32s::from_bits(polynomial.to_bits() + (exponent.to_bits() << 23))
    }
}

/// Computes `out = exp(values)` for values up to 80, with a relative error of 4·10⁻⁷ (1 + |x|).
pub fn exp_into(out: &mut [f32], values: &[f32]) {
    #[inline(always)]
    fn exp_into_simd<S: Simd>(simd: S, out: &mut [f32], values: &[f32]) {
        let exp = ExpKernel::new(simd);
        let mut out_chunks = out.chunks_exact_mut(S::f32s::LEN);
        let mut value_chunks = values.chunks_exact(S::f32s::LEN);
        for (out, values) in out_chunks.by_ref().zip(value_chunks.by_ref()) {
            exp.compute_exp(S::f32s::from_slice(simd, values)).store_slice(out);
        }
        let remainder = value_chunks.remainder();
        let padded = S::f32s::from_fn(simd, |lane| remainder.get(lane).copied().unwrap_or(0.0));
        let result = exp.compute_exp(padded);
        out_chunks.into_remainder().copy_from_slice(&result.as_slice()[..remainder.len()]);
    }
    vectorized!(simd => exp_into_simd(simd, out, values));
}

/// Returns Σ ln(1 + eˣ) over `logits`, and overwrites each logit x with the derivative sigmoid(x).
/// `logits.len()` must be a multiple of [`MAX_LANES`].
///
/// Each term is max(x, 0) + ln(1 + e^-|x|). The arguments of the logarithms are multiplied, so that
/// only one logarithm is evaluated.
#[inline(always)]
pub fn sum_softplus_in_place<S: Simd>(simd: S, logits: &mut [f32]) -> f64 {
    const MANTISSA_MASK: u32 = (1 << 23) - 1;
    /// The number of vectors per product. Each factor is at most 2, so the product cannot overflow.
    const VECTORS_PER_CHUNK: usize = 64;
    debug_assert!(logits.len().is_multiple_of(MAX_LANES));
    let (zero, one) = (splat_opaque(simd, 0.0), splat_opaque(simd, 1.0));
    let exp = ExpKernel::new(simd);
    let sign_mask = splat_opaque(simd, -0.0).to_bits();
    let (mut relu_sum, mut product) = (zero, one);
    let mut exponent_sum = S::u32s::splat(simd, 0);
    // `exponentials` stores e^-|x| for each logit x of the chunk.
    let mut exponentials = [zero; VECTORS_PER_CHUNK];
    for chunk in logits.chunks_mut(VECTORS_PER_CHUNK * S::f32s::LEN) {
        // With two passes, the constants and accumulators of each pass fit in registers.
        for (lanes, exponential) in chunk.chunks_exact(S::f32s::LEN).zip(&mut exponentials) {
            let negative_abs = S::f32s::from_slice(simd, lanes).to_bits() | sign_mask;
            *exponential = exp.compute_exp(S::f32s::from_bits(negative_abs));
        }
        for (lanes, &exponential) in chunk.chunks_exact_mut(S::f32s::LEN).zip(&exponentials) {
            let x = S::f32s::from_slice(simd, lanes);
            let factor = exponential + one;
            relu_sum += x.bitcast::<S::i32s>().max(zero.bitcast::<S::i32s>()).bitcast::<S::f32s>();
            product *= factor;
            (x.simd_lt(zero).select(exponential, one) / factor).store_slice(lanes);
        }
        exponent_sum += (product.to_bits() >> 23) - 127;
        product = S::f32s::from_bits(product.to_bits() & MANTISSA_MASK | one.to_bits());
    }
    let log_sum = exponent_sum.reduce_sum() as f32 * LN_2 + product.reduce_product().ln();
    f64::from(relu_sum.reduce_sum()) + f64::from(log_sum)
}

/// The scalar logistic function, for use outside hot loops.
pub fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}
