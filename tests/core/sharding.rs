//! A run does not depend on how its shards are scheduled.

use npivgae::models::autoencoder::DenseNegativeLoss;
use npivgae::train::Trainer;

use crate::fixtures::*;

#[test]
fn results_are_bit_identical_for_any_worker_or_thread_count() {
    let graph = generate_planted_graph("nodes=1400");
    for text in ["model=npivgae latent=7 steps=3", "model=arvge steps=1"] {
        let train_with_threads = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| train_model(&graph, text).current_model().embedding().clone())
        };
        let (mut run, mut worker) = (
            Trainer::new(graph.clone(), parse_config(text)).unwrap(),
            DenseNegativeLoss::default(),
        );
        while let Some(dense_loss) = run.begin_step() {
            assert_eq!(dense_loss.shard_count(), 4);
            worker.load_task(&dense_loss.serialize_task());
            for shard in [3, 0] {
                let (loss_sum, gradient) = worker.compute_shard(shard);
                run.begin_step()
                    .unwrap()
                    .set_shard_result(shard, loss_sum)
                    .copy_from_slice(gradient);
            }
            run.step();
        }
        assert!(
            train_with_threads(1) == train_with_threads(3)
                && train_with_threads(1) == *run.current_model().embedding(),
            "{text}"
        );
    }
}
