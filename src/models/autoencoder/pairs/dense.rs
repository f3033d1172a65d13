//! The exact loss of all non-edges, computed in tiles of the upper triangle of the logit matrix.
//!
//! The logits, the softplus and both gradient products of a tile are fused while the tile is in the
//! L1 cache, so no n × n matrix is stored.

use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::{f32x4, prelude::*};

use crate::graph::Pair;
use crate::linalg::matmul::{KERNEL_COLUMNS, OutputMode, run_microkernel};
use crate::linalg::simd::{MASKED_LOGIT, add_scaled, sum_softplus_in_place, vectorized};
use crate::linalg::{Matrix, parallel};
use crate::models::autoencoder::Embedding;

/// A tile covers `TILE_SIZE` × `TILE_SIZE` node pairs.
const TILE_SIZE: usize = 64;

/// One value for each of `TILE_SIZE` consecutive nodes, aligned to a cache line.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct TileRow([f32; TILE_SIZE]);

const ZERO_ROW: TileRow = TileRow([0.0; TILE_SIZE]);

type Tile = [TileRow; TILE_SIZE];

/// A band is one row of tiles. The bands are partitioned into shards, which any thread or worker can
/// compute. The shard count and the order of summation depend only on the node count, so the result
/// does not depend on the scheduling.
const MIN_BANDS_PER_SHARD: usize = 5;
const MAX_SHARDS: usize = 16;

/// The input of every shard.
///
/// Z and Π Z are packed into panels. A panel covers [`TILE_SIZE`] nodes and has one row per latent
/// dimension, so that SIMD lanes run along the nodes and are full at any latent size.
#[derive(Default)]
struct ShardTask {
    node_count: usize,
    /// The latent size, rounded up to a multiple of [`KERNEL_COLUMNS`].
    padded_dim: usize,
    /// The training edges, sorted.
    edges: Vec<Pair>,
    z: Vec<TileRow>,
    pi_z: Vec<TileRow>,
}

#[derive(Clone, Default)]
struct Shard {
    is_done: bool,
    loss_sum: f64,
    /// This shard's unweighted contribution, packed into panels.
    grad_logits_z: Vec<TileRow>,
}

/// The sum of softplus(logit) over all non-edges, and its gradient, as a sharded computation.
#[derive(Default)]
pub struct DenseNegativeLoss {
    task: ShardTask,
    shards: Vec<Shard>,
}

impl DenseNegativeLoss {
    /// Starts a sum over the pairs i < j that are not in the sorted `edges`.
    pub fn begin_sum(&mut self, edges: &[Pair], embedding: &Embedding) {
        let (latent_dim, node_count) = embedding.z.shape();
        let task = &mut self.task;
        task.node_count = node_count;
        task.padded_dim = latent_dim.next_multiple_of(KERNEL_COLUMNS);
        edges.clone_into(&mut task.edges);
        for (panels, matrix) in [(&mut task.z, &embedding.z), (&mut task.pi_z, &embedding.pi_z)] {
            panels.resize(node_count.div_ceil(TILE_SIZE) * task.padded_dim, ZERO_ROW);
            let column_blocks = matrix.as_slice().chunks(TILE_SIZE * latent_dim);
            for (panel, columns) in panels.chunks_exact_mut(task.padded_dim).zip(column_blocks) {
                for (index, column) in (0..TILE_SIZE).zip(columns.chunks_exact(latent_dim)) {
                    panel.iter_mut().zip(column).for_each(|(row, &value)| row.0[index] = value);
                }
            }
        }
        self.reset_shards();
    }

    fn reset_shards(&mut self) {
        let band_count = self.task.node_count.div_ceil(TILE_SIZE);
        let max_count = (band_count / MIN_BANDS_PER_SHARD).clamp(1, MAX_SHARDS);
        self.shards.resize(1 << max_count.ilog2(), Shard::default());
        self.shards.iter_mut().for_each(|shard| shard.is_done = false);
    }

    pub fn shard_count(&self) -> usize {
        self.shards.len()
    }

    /// Computes the remaining shards. Returns `weight` times the sum, and adds the weighted gradient
    /// to `grad_logits_z` (latent × n).
    pub fn finish_sum(&mut self, weight: f64, grad_logits_z: &mut Matrix) -> f64 {
        let (task, shard_count) = (&self.task, self.shards.len());
        parallel::for_each_mut(&mut self.shards, |index, shard| {
            task.compute_shard(index, shard_count, shard)
        });
        let (total, others) = self.shards.split_first_mut().expect("begin precedes finish");
        for shard in others {
            total.loss_sum += shard.loss_sum;
            add_scaled(
                cast_slice_mut(&mut total.grad_logits_z),
                1.0,
                cast_slice(&shard.grad_logits_z),
            );
        }
        let latent_dim = grad_logits_z.nrows();
        let column_blocks = grad_logits_z.as_mut_slice().chunks_mut(TILE_SIZE * latent_dim);
        for (panel, columns) in total.grad_logits_z.chunks_exact(task.padded_dim).zip(column_blocks)
        {
            for (index, column) in (0..TILE_SIZE).zip(columns.chunks_exact_mut(latent_dim)) {
                let entries = column.iter_mut().zip(panel);
                entries.for_each(|(grad, row)| *grad += weight as f32 * row.0[index]);
            }
        }
        weight * total.loss_sum
    }
}

/// Web workers share no memory, so they exchange tasks and results as flat arrays.
impl DenseNegativeLoss {
    /// Encodes the task of the last [`Self::begin_sum`], for [`Self::load_task`].
    pub fn serialize_task(&self) -> Vec<u32> {
        let ShardTask { node_count, padded_dim, edges, z, pi_z } = &self.task;
        let header: &[u32] = &[*node_count as u32, *padded_dim as u32];
        [header, cast_slice(z), cast_slice(pi_z), edges.as_flattened()].concat()
    }

    /// Starts the sum that [`Self::serialize_task`] encoded as `words`.
    pub fn load_task(&mut self, words: &[u32]) {
        let task = &mut self.task;
        task.node_count = words[0] as usize;
        task.padded_dim = words[1] as usize;
        let mut remaining = &words[2..];
        for panels in [&mut task.z, &mut task.pi_z] {
            panels.resize(task.node_count.div_ceil(TILE_SIZE) * task.padded_dim, ZERO_ROW);
            let values = remaining.split_off(..TILE_SIZE * panels.len());
            cast_slice_mut(panels).copy_from_slice(values.expect("the task is not truncated"));
        }
        cast_slice(remaining).clone_into(&mut task.edges);
        self.reset_shards();
    }

    /// Computes shard `index`, and returns its loss sum and its packed gradient.
    pub fn compute_shard(&mut self, index: usize) -> (f64, &[f32]) {
        let shard_count = self.shards.len();
        let shard = &mut self.shards[index];
        self.task.compute_shard(index, shard_count, shard);
        (shard.loss_sum, cast_slice(&shard.grad_logits_z))
    }

    /// Records the `loss_sum` of shard `index` from a worker. The caller must copy the shard's packed
    /// gradient into the returned buffer.
    pub fn set_shard_result(&mut self, index: usize, loss_sum: f64) -> &mut [f32] {
        let shard = &mut self.shards[index];
        shard.is_done = true;
        shard.loss_sum = loss_sum;
        shard.grad_logits_z.resize(self.task.z.len(), ZERO_ROW);
        cast_slice_mut(&mut shard.grad_logits_z)
    }
}

impl ShardTask {
    fn compute_shard(&self, index: usize, shard_count: usize, shard: &mut Shard) {
        if shard.is_done {
            return;
        }
        shard.is_done = true;
        shard.grad_logits_z.clear();
        shard.grad_logits_z.resize(self.z.len(), ZERO_ROW);
        // Later bands are shorter, so bands are assigned in zigzag order to balance the load.
        let period = 2 * shard_count;
        let is_in_shard = |band: &usize| [index, period - 1 - index].contains(&(band % period));
        let bands = (0..self.node_count.div_ceil(TILE_SIZE)).filter(is_in_shard);
        shard.loss_sum = bands
            .map(
                |band| vectorized!(simd => self.compute_band(simd, band, &mut shard.grad_logits_z)),
            )
            .sum();
    }

    /// Returns the loss sum of the tiles of `band` on and above the diagonal, and adds their gradient
    /// to `grad_logits_z`.
    #[inline(always)]
    fn compute_band<S: Simd>(&self, simd: S, band: usize, grad_logits_z: &mut [TileRow]) -> f64 {
        let panel = |index: usize| index * self.padded_dim..(index + 1) * self.padded_dim;
        let mut mask = BandMask::new(band, self.node_count, &self.edges);
        let mut tile = [ZERO_ROW; TILE_SIZE];
        let mut transposed = [ZERO_ROW; TILE_SIZE];
        let mut sum = 0.0;
        for tile_column in band..self.node_count.div_ceil(TILE_SIZE) {
            compute_tile_logits(
                simd,
                &self.pi_z[panel(band)],
                &self.z[panel(tile_column)],
                &mut tile,
            );
            mask.apply_to_tile(tile_column, &mut tile);
            sum += sum_softplus_in_place(simd, cast_slice_mut(&mut tile));
            accumulate_gradient(
                simd,
                &self.z[panel(band)],
                &tile,
                &mut grad_logits_z[panel(tile_column)],
            );
            transpose_tile(simd, &tile, &mut transposed);
            accumulate_gradient(
                simd,
                &self.z[panel(tile_column)],
                &transposed,
                &mut grad_logits_z[panel(band)],
            );
        }
        sum
    }
}

/// Masks the logits of a band that are not non-edges i < j: edges, the lower triangle and padding.
struct BandMask<'a> {
    band: usize,
    node_count: usize,
    /// For each node of the band, its edges in the tiles that have not been masked yet.
    remaining_edges: [&'a [Pair]; TILE_SIZE],
}

impl<'a> BandMask<'a> {
    fn new(band: usize, node_count: usize, edges: &'a [Pair]) -> Self {
        let find_offset =
            |row| edges.partition_point(|edge| (edge[0] as usize) < band * TILE_SIZE + row);
        let remaining_edges =
            std::array::from_fn(|row| &edges[find_offset(row)..find_offset(row + 1)]);
        Self { band, node_count, remaining_edges }
    }

    /// Masks the logits of `tile`. `tile_column` must be consecutive across calls, starting at the
    /// diagonal.
    #[inline(always)]
    fn apply_to_tile(&mut self, tile_column: usize, tile: &mut Tile) {
        let column_count = (self.node_count - tile_column * TILE_SIZE).min(TILE_SIZE);
        let rows = tile.iter_mut().zip(&mut self.remaining_edges);
        for (row, (TileRow(logits), edges)) in rows.enumerate() {
            while let [[_, j], rest @ ..] = *edges
                && *j as usize / TILE_SIZE == tile_column
            {
                logits[*j as usize % TILE_SIZE] = MASKED_LOGIT;
                *edges = rest;
            }
            if tile_column == self.band {
                logits[..=row].fill(MASKED_LOGIT);
            }
            if column_count < TILE_SIZE {
                logits[column_count..].fill(MASKED_LOGIT);
            }
        }
    }
}

/// Computes `tile[i][j] = Σₖ pi_z[k][i] · z[k][j]`.
#[inline(always)]
fn compute_tile_logits<S: Simd>(simd: S, pi_z: &[TileRow], z: &[TileRow], tile: &mut Tile) {
    for (group, out) in tile.as_chunks_mut::<KERNEL_COLUMNS>().0.iter_mut().enumerate() {
        let scales = pi_z.iter().map(|row| row.0.as_chunks().0[group]);
        run_microkernel(
            simd,
            cast_slice_mut(out),
            OutputMode::Overwrite,
            TILE_SIZE,
            cast_slice(z),
            scales,
        );
    }
}

/// Computes `out[k][j] += Σᵢ z[k][i] · grad_logits[i][j]`.
#[inline(always)]
fn accumulate_gradient<S: Simd>(simd: S, z: &[TileRow], grad_logits: &Tile, out: &mut [TileRow]) {
    let out_groups = out.as_chunks_mut::<KERNEL_COLUMNS>().0;
    for (z, out) in z.as_chunks::<KERNEL_COLUMNS>().0.iter().zip(out_groups) {
        let scales = (0..TILE_SIZE).map(|i| [z[0].0[i], z[1].0[i], z[2].0[i], z[3].0[i]]);
        let (out, grad_logits) = (cast_slice_mut(out), cast_slice(grad_logits));
        run_microkernel(simd, out, OutputMode::Accumulate, TILE_SIZE, grad_logits, scales);
    }
}

/// Transposes `tile` into `out`, in 4 × 4 blocks.
#[inline(always)]
fn transpose_tile<S: Simd>(simd: S, tile: &Tile, out: &mut Tile) {
    for (i, rows) in tile.as_chunks::<4>().0.iter().enumerate() {
        for (j, out) in out.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let load = |row: usize| f32x4::from_slice(simd, &rows[row].0[4 * j..4 * j + 4]);
            let ((a, b), (c, d)) = (load(0).interleave(load(2)), load(1).interleave(load(3)));
            let ((a, c), (b, d)) = (a.interleave(c), b.interleave(d));
            for (out, column) in out.iter_mut().zip([a, c, b, d]) {
                column.store_slice(&mut out.0[4 * i..4 * i + 4]);
            }
        }
    }
}
