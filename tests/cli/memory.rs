//! A run that exceeds the memory budget is rejected with one error message.

use crate::sandbox::Sandbox;
#[cfg(target_os = "linux")]
use crate::sandbox::{expect_error_output, expect_json};

#[cfg(target_os = "linux")]
#[test]
fn run_exceeding_address_space_limit_is_rejected_with_suggested_dimensions() {
    let sandbox = Sandbox::new();
    sandbox.write_ring_graph("ring.csv", 50_000);
    let create_command = |sizes: &str| {
        sandbox.create_limited_command(
            "-v 600000",
            &format!("train ring.csv --model vgae --steps 2 {sizes}"),
        )
    };
    let message = expect_error_output(&mut create_command("--hidden 1024"));
    let (_, sizes) = message.split_once("It fits with ").expect(&message);
    let result = expect_json(&mut create_command(&format!("--{}", sizes.replace("and ", "--"))));
    assert_eq!(result["last_step"], 2);
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_while_reading_is_an_error_and_not_an_abort() {
    let sandbox = Sandbox::new();
    sandbox.write_ring_graph("ring.csv", 1_000_000);
    let message =
        expect_error_output(&mut sandbox.create_limited_command("-d 40000", "inspect ring.csv"));
    assert!(
        message.starts_with("error: out of memory") && message.lines().count() == 1,
        "{message}"
    );
}

#[test]
fn memory_check_includes_saving_and_refitting_before_training() {
    let sandbox = Sandbox::new();
    sandbox.write_ring_graph("ring.csv", 10_000);
    let arguments = "ring.csv --model vgae --steps 1 --pairs sampled --max-memory";
    let message = sandbox.run_expecting_error(&format!("train {arguments} 0.001"));
    assert!(message.contains("the limit is 1 MiB"), "{message}");
    let needed_mib: f64 = message.split(' ').find_map(|word| word.parse().ok()).unwrap();
    let arguments = format!("{arguments} {}", 1.5 * needed_mib / 1024.0);

    let message = sandbox.run_expecting_error(&format!("train {arguments} --save run.npivgae"));
    assert!(message.contains("cannot be saved"), "{message}");
    let message = sandbox.run_expecting_error(&format!("predict {arguments} --out out"));
    assert!(message.contains("of memory") && !sandbox.get_path("out").exists(), "{message}");
    assert_eq!(sandbox.run_json(&format!("train {arguments}"))["last_step"], 1);
}

#[test]
fn memory_check_includes_the_selected_block_count() {
    let sandbox = Sandbox::new();
    // 30 cliques of 20 nodes.
    let pairs = (0..600).flat_map(|node| (node / 20 * 20..node).map(move |other| (node, other)));
    let edges: String = pairs.map(|(source, target)| format!("{source},{target}\n")).collect();
    sandbox.write_file("cliques.csv", edges);
    let arguments = "train cliques.csv --steps 1 --max-memory 0.002";
    assert_eq!(sandbox.run_json(&format!("{arguments} --latent 8"))["blocks"], 8);
    assert!(sandbox.run_expecting_error(arguments).contains("the limit is 2 MiB"));
}
