//! Drives jobs, and draws progress bars on standard error if it is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use npivgae::coroutine::Coroutine;
use npivgae::train::{Job, Progress};

use crate::interrupt;

pub const STEP_COUNT_TEMPLATE: &str = "step {pos}/{len}";
pub const PERCENT_TEMPLATE: &str = "{percent}%";

/// Steps `job` until it is finished, an interrupt arrives or `should_continue` returns false.
/// `should_continue` is called before each step. Returns whether the job is finished.
pub fn drive_job<J: Job>(job: &mut J, mut should_continue: impl FnMut(&J) -> bool) -> bool {
    while !job.is_finished() && !interrupt::is_exit_requested() && should_continue(job) {
        job.step();
    }
    job.is_finished()
}

/// As [`drive_job`], with a progress bar of the remaining steps. See [`create_bar`] for
/// `count_template`.
pub fn drive_job_with_bar<J: Job>(
    label: &str,
    count_template: &str,
    job: &mut J,
    should_continue: impl Fn(&J) -> bool,
) -> bool {
    let start = job.progress().completed;
    let bar = create_bar(label, count_template, job.progress().total.saturating_sub(start));
    drive_job(job, |job| {
        let Progress { completed, total } = job.progress();
        bar.update(|state| {
            state.set_len(total.saturating_sub(start));
            state.set_pos(completed.saturating_sub(start));
        });
        should_continue(job)
    })
}

/// Runs `coroutine` with a progress bar until it is finished or an interrupt arrives, and returns
/// whether it is finished.
///
/// Unlike [`drive_job`], it does not suspend between reports, which would make each parallel branch
/// wait for the others.
pub fn drive_coroutine<T>(label: &str, coroutine: &mut Coroutine<T>) -> bool {
    coroutine.run_until(create_progress_callback(label));
    coroutine.has_output()
}

/// Returns a function that displays a completed fraction, and returns whether an interrupt has
/// arrived. The bar is cleared when the function is dropped.
pub fn create_progress_callback(label: &str) -> impl FnMut(f64) -> bool + Send + use<> {
    const LENGTH: u64 = 1000;
    let bar = create_bar(label, PERCENT_TEMPLATE, LENGTH);
    move |fraction| {
        bar.set_position((fraction * LENGTH as f64) as u64);
        interrupt::is_exit_requested()
    }
}

/// `count_template` is an indicatif template, such as `step {pos}/{len}`.
pub fn create_bar(label: &str, count_template: &str, length: u64) -> ProgressBar {
    let template = format!("{label} {{wide_bar}} {count_template}, {{eta}} left");
    let style = ProgressStyle::with_template(&template).expect("a valid template");
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Creates a progress indicator that counts the bytes of a download of unknown size.
pub fn create_byte_counter(label: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(&format!("{label} {{bytes}}")).expect("a valid template");
    ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
}
