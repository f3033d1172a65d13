//! The JavaScript interface of a [`Job`](npivgae::train::Job).

/// Adds `step` and `progress` to `$class`. `$job` evaluates to a mutable reference to its job.
///
/// A class whose job has a result also defines `finish`, which consumes the object. JavaScript
/// cancels a job by calling `free`.
macro_rules! impl_job_methods {
    ($class:ident, |$this:ident| $job:expr) => {
        #[wasm_bindgen]
        impl $class {
            /// Runs one step, and returns whether any steps remain.
            pub fn step(&mut self) -> bool {
                let $this = self;
                let job = $job;
                npivgae::train::Job::step(job);
                !npivgae::train::Job::is_finished(job)
            }

            /// The completed fraction, from 0 to 1. It is exactly 1 once the job is finished.
            pub fn progress(&mut self) -> f64 {
                let $this = self;
                npivgae::train::Job::progress($job).completed_fraction()
            }
        }
    };
}
pub(crate) use impl_job_methods;
