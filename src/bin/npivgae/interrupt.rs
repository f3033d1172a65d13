//! Handles Ctrl-C and other termination signals.
//!
//! A signal terminates the process immediately, until a command has unsaved state and calls
//! [`defer_exit`]. From then on the first signal only sets [`is_exit_requested`], and a second
//! terminates the process.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use signal_hook::consts::signal;
use signal_hook::{flag, low_level};

use crate::{atomic_file, terminal};

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// `timeout` and package runners deliver one signal twice: to the process and to its group.
const DEBOUNCE_INTERVAL: Duration = Duration::from_millis(250);

/// The latest signal's number, or 0.
static LAST_SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static IS_EXIT_DEFERRED: AtomicBool = AtomicBool::new(false);

pub fn install_handlers() -> std::io::Result<()> {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut signals = vec![signal::SIGINT, signal::SIGTERM];
    #[cfg(unix)]
    {
        // SIGHUP from a closed terminal also saves the run. `nohup` redirects stderr, so SIGHUP
        // stays ignored.
        let is_terminal = std::io::IsTerminal::is_terminal(&std::io::stderr());
        signals.extend(is_terminal.then_some(signal::SIGHUP));
        // A write beyond RLIMIT_FSIZE then returns an error instead of ending the process.
        flag::register(signal::SIGXFSZ, Arc::new(AtomicBool::new(false)))?;
    }
    let is_pending = Arc::new(AtomicBool::new(false));
    let polled_flag = is_pending.clone();
    thread::Builder::new().spawn(move || handle_signals(&polled_flag))?;
    for signal in signals {
        flag::register_usize(signal, LAST_SIGNAL.clone(), signal as usize)?;
        flag::register(signal, is_pending.clone())?;
    }
    Ok(())
}

/// Polls `is_pending`, because signal-hook's blocking iterator does not exist on Windows.
fn handle_signals(is_pending: &AtomicBool) {
    let wait_for_signal = || {
        while !is_pending.load(SeqCst) {
            thread::sleep(POLL_INTERVAL);
        }
    };
    wait_for_signal();
    if IS_EXIT_DEFERRED.load(SeqCst) {
        thread::sleep(DEBOUNCE_INTERVAL);
        is_pending.store(false, SeqCst);
        terminal::write_stderr(
            "\nStopping after the current step. Press Ctrl-C again to exit now.",
        );
        wait_for_signal();
    }
    exit_if_interrupted();
}

pub fn defer_exit() {
    IS_EXIT_DEFERRED.store(true, SeqCst);
}

pub fn is_exit_requested() -> bool {
    LAST_SIGNAL.load(SeqCst) != 0
}

/// Terminates the process with the signal that it received, if any, so that a calling shell script
/// stops too.
pub fn exit_if_interrupted() {
    let signal = LAST_SIGNAL.load(SeqCst) as c_int;
    if signal != 0 {
        atomic_file::remove_temporary_files();
        _ = low_level::emulate_default_handler(signal);
        low_level::exit(128 + signal);
    }
}
