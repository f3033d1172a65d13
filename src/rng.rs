//! Seeded random number generators, with an independent stream for each purpose.
//!
//! Two models with the same seed therefore have the same split and initial weights, however many
//! values each of them samples for other purposes.

use rand::SeedableRng;

/// The generator type. It is not `rand::rngs::SmallRng`, which differs between 32-bit and 64-bit
/// targets.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// The purpose of a generator. The discriminants determine every seeded run, so add new values and
/// never reuse one.
#[derive(Debug, Clone, Copy)]
pub enum RngStream {
    Planted = 0,
    Split = 1,
    Weights = 2,
    Noise = 3,
    NonEdges = 4,
    Dropout = 5,
    BlockSearch = 6,
    EdgeMasking = 7,
    Calibration = 8,
    GraphSampling = 9,
    Regularizer = 10,
    Labels = 11,
    FeatureSelection = 12,
    FeatureCheck = 13,
}

impl RngStream {
    /// Creates this stream's generator for `seed`.
    pub fn create_rng(self, seed: u32) -> Rng {
        Rng::seed_from_u64((self as u64) << 32 | u64::from(seed))
    }
}

/// Returns a seed from the operating system's entropy source, or `None` if there is no source.
/// The seed has at most five digits, so that it is easy to share.
pub fn generate_seed() -> Option<u32> {
    getrandom::u32().ok().map(|bits| bits % 100_000)
}
