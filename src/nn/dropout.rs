//! Inverted dropout: zeroes random inputs, and scales the others to preserve the expected value.

use rand::Rng as _;

use crate::rng::Rng;

pub struct Dropout<'a> {
    /// The probability that a value is zeroed.
    pub probability: f32,
    pub rng: &'a mut Rng,
}

impl Dropout<'_> {
    /// The factor 1 / (1 − `probability`), which multiplies each retained value.
    pub fn scale(&self) -> f32 {
        (1.0 - self.probability).recip()
    }

    /// Applies dropout to `values` in place.
    pub fn apply_in_place(&mut self, values: &mut [f32]) {
        let scale = self.scale();
        let threshold = (self.probability * 65536.0) as u16;
        // One 64-bit sample supplies 16 bits for each of four values.
        for chunk in values.chunks_mut(4) {
            let bits = self.rng.next_u64();
            for (index, value) in chunk.iter_mut().enumerate() {
                *value *= scale * f32::from((bits >> (16 * index)) as u16 >= threshold);
            }
        }
    }
}
