//! Runs the command line in a temporary directory that contains a small labelled graph.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;

pub const MANIFEST: &str = ".npivgae-results.json";

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    /// `data/edges.csv` has two rings of 20 nodes, and `data/nodes.csv` maps each node to its ring.
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        let format_edge = |index: usize| {
            let (source, offset) = (index / 4, 1 + index % 4);
            format!("n{source},n{}\n", source / 20 * 20 + (source + offset) % 20)
        };
        let edges: String = (0..160).map(format_edge).collect();
        let nodes: String = (0..40).map(|node| format!("n{node},ring{}\n", node / 20)).collect();
        sandbox.write_file("data/edges.csv", format!("source,target\n{edges}"));
        sandbox.write_file("data/nodes.csv", format!("id,class\n{nodes}"));
        sandbox
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write_file(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.get_path(name).parent().unwrap()).unwrap();
        fs::write(self.get_path(name), content).unwrap();
    }

    pub fn write_ring_graph(&self, name: &str, node_count: usize) {
        let format_edge = |node| format!("{node},{}\n", (node + 1) % node_count);
        self.write_file(name, (0..node_count).map(format_edge).collect::<String>());
    }

    pub fn read_file(&self, name: &str) -> Vec<u8> {
        fs::read(self.get_path(name)).unwrap()
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read_file(name)).unwrap()
    }

    /// The content of each file in `directory` by name, without subdirectories.
    pub fn read_directory(&self, directory: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.get_path(directory)).unwrap().map(Result::unwrap);
        let files = entries.filter(|entry| entry.path().is_file());
        files
            .map(|file| (file.file_name().into_string().unwrap(), fs::read(file.path()).unwrap()))
            .collect()
    }

    pub fn list_files(&self, directory: &str) -> Vec<String> {
        self.read_directory(directory).into_keys().collect()
    }

    pub fn create_command(&self, arguments: &str) -> Command {
        self.configure_command(Command::new(env!("CARGO_BIN_EXE_npivgae")), arguments)
    }

    /// `limit` is the arguments of the shell's `ulimit`.
    #[cfg(unix)]
    pub fn create_limited_command(&self, limit: &str, arguments: &str) -> Command {
        let mut command = Command::new("sh");
        let script = format!("ulimit {limit} && exec \"$0\" \"$@\"");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_npivgae")]);
        self.configure_command(command, arguments)
    }

    fn configure_command(&self, mut command: Command, arguments: &str) -> Command {
        for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy", "ssl_cert_file"] {
            command.env_remove(name).env_remove(name.to_uppercase());
        }
        command.env("RAYON_NUM_THREADS", "2").current_dir(self.0.path());
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run_json(&self, arguments: &str) -> Value {
        expect_json(&mut self.create_command(arguments))
    }

    pub fn run_expecting_error(&self, arguments: &str) -> String {
        expect_error_output(&mut self.create_command(arguments))
    }
}

/// Asserts exit status 0, and returns the output of `--json`.
pub fn expect_json(command: &mut Command) -> Value {
    let Output { status, stdout, stderr } = command.arg("--json").output().unwrap();
    assert!(status.success(), "{status}: {}", String::from_utf8_lossy(&stderr));
    serde_json::from_slice(&stdout).unwrap()
}

/// Asserts exit status 2, and returns the standard error.
pub fn expect_error_output(command: &mut Command) -> String {
    let Output { status, stderr, .. } = command.output().unwrap();
    let message = String::from_utf8(stderr).unwrap();
    assert_eq!(status.code(), Some(2), "{status}: {message}");
    message
}
