//! Long computations that report their progress, and can be suspended, resumed and cancelled.
//!
//! A computation is written as an `async fn` that takes a [`ProgressScope`], and awaits
//! [`ProgressScope::advance`] after each unit of work. There is no I/O and no runtime: `async` only
//! makes the compiler generate the state machine, so nested loops that borrow from each other stay
//! ordinary code. A [`Coroutine`] owns the future and polls it.
//!
//! ```
//! use npivgae::coroutine::Coroutine;
//!
//! let mut sum = Coroutine::new(|progress| async move {
//!     let mut sum = 0;
//!     for term in 1..=4 {
//!         sum += term;
//!         progress.advance(0.25).await;
//!     }
//!     sum
//! });
//! sum.run_until(|fraction| fraction >= 0.5);
//! assert_eq!(sum.completed_fraction(), 0.5);
//! assert_eq!(sum.into_output(), 10);
//! ```

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

use crate::linalg::parallel;

/// A type-erased future.
pub type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// A computation that runs only when its owner resumes it. Dropping it cancels the computation.
///
/// The output does not depend on where the computation is suspended.
pub struct Coroutine<'a, T> {
    state: FutureState<dyn Future<Output = T> + 'a>,
    tracker: Arc<Mutex<ProgressTracker>>,
}

/// A fraction of a [`Coroutine`]'s total work, against which a function reports its own progress.
#[derive(Clone)]
pub struct ProgressScope {
    tracker: Arc<Mutex<ProgressTracker>>,
    /// This scope's fraction of the total work.
    weight: f64,
}

/// The state that a coroutine shares with its scopes.
struct ProgressTracker {
    completed_fraction: f64,
    should_suspend: Box<dyn FnMut(f64) -> bool + Send>,
    /// Set once `should_suspend` returns true, and cleared on resumption.
    is_suspending: bool,
}

enum FutureState<F: Future + ?Sized> {
    Pending(Pin<Box<F>>),
    Ready(F::Output),
}

impl<'a, T> Coroutine<'a, T> {
    /// Creates a coroutine without polling it. `start` receives the scope of the whole computation.
    pub fn new<F: Future<Output = T> + 'a>(start: impl FnOnce(ProgressScope) -> F) -> Self {
        let tracker = Arc::new(Mutex::new(ProgressTracker {
            completed_fraction: 0.0,
            should_suspend: Box::new(|_| false),
            is_suspending: false,
        }));
        let future: BoxFuture<T> =
            Box::pin(start(ProgressScope { tracker: tracker.clone(), weight: 1.0 }));
        Self { state: FutureState::Pending(future), tracker }
    }

    /// Runs until the computation finishes or `should_suspend` returns true.
    ///
    /// `should_suspend` receives the completed fraction at each [`ProgressScope::advance`], on the
    /// thread that called it. Each call to this method makes some progress.
    pub fn run_until(&mut self, should_suspend: impl FnMut(f64) -> bool + Send + 'static) {
        {
            let mut tracker = lock_tracker(&self.tracker);
            tracker.should_suspend = Box::new(should_suspend);
            tracker.is_suspending = false;
        }
        self.state.poll_once();
        lock_tracker(&self.tracker).should_suspend = Box::new(|_| false);
    }

    /// An estimate of the completed fraction, from 0 to 1. It never decreases.
    pub fn completed_fraction(&self) -> f64 {
        if self.has_output() { 1.0 } else { lock_tracker(&self.tracker).completed_fraction }
    }

    /// Whether the computation has finished.
    pub fn has_output(&self) -> bool {
        self.state.is_ready()
    }

    /// Runs the rest of the computation without suspending it.
    pub fn into_output(mut self) -> T {
        self.run_until(|_| false);
        self.state.into_output()
    }
}

impl ProgressScope {
    /// Returns a scope for `fraction` of this scope's work.
    pub fn subscope(&self, fraction: f64) -> Self {
        Self { tracker: self.tracker.clone(), weight: self.weight * fraction }
    }

    /// Records that a further `fraction` of this scope's work is done, and suspends the computation
    /// if its owner asks for that. The fractions of one scope should sum to 1.
    pub async fn advance(&self, fraction: f64) {
        let mut should_yield = self.record_progress(fraction);
        poll_fn(
            |_| if std::mem::take(&mut should_yield) { Poll::Pending } else { Poll::Ready(()) },
        )
        .await;
    }

    /// Records a further `fraction` of this scope's work, and returns whether to suspend.
    fn record_progress(&self, fraction: f64) -> bool {
        let tracker = &mut *lock_tracker(&self.tracker);
        tracker.completed_fraction = (tracker.completed_fraction + self.weight * fraction).min(1.0);
        tracker.is_suspending |= (tracker.should_suspend)(tracker.completed_fraction);
        tracker.is_suspending
    }

    /// Runs `start(item, subscope)` for each of `items`, with equal subscopes, and returns the outputs
    /// in order. Like [`parallel::map`], it is parallel natively and sequential in Wasm.
    pub async fn map_parallel<I, F>(
        &self,
        items: Vec<I>,
        start: impl Fn(I, ProgressScope) -> F,
    ) -> Vec<F::Output>
    where
        F: Future<Output: Send> + Send,
    {
        let fraction = (items.len() as f64).recip();
        let mut branches = Vec::with_capacity(items.len());
        for item in items {
            branches.push(FutureState::Pending(Box::pin(start(item, self.subscope(fraction)))));
        }
        poll_fn(|_| {
            parallel::for_each_mut(&mut branches, |_, branch| {
                // Once one branch has suspended, a queued branch does not start. A single thread
                // thus finishes one branch before it allocates the memory of the next.
                if !lock_tracker(&self.tracker).is_suspending {
                    branch.poll_once();
                }
            });
            if branches.iter().all(FutureState::is_ready) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
        branches.into_iter().map(FutureState::into_output).collect()
    }
}

impl<F: Future + ?Sized> FutureState<F> {
    fn poll_once(&mut self) {
        if let Self::Pending(future) = self
            && let Poll::Ready(output) =
                future.as_mut().poll(&mut Context::from_waker(Waker::noop()))
        {
            *self = Self::Ready(output);
        }
    }

    fn is_ready(&self) -> bool {
        matches!(self, Self::Ready(_))
    }

    fn into_output(self) -> F::Output {
        match self {
            Self::Ready(output) => output,
            Self::Pending(_) => panic!("a coroutine may await only futures of its ProgressScope"),
        }
    }
}

/// Locks `tracker`. Poisoning is ignored, because a panic in `should_suspend` leaves it valid.
fn lock_tracker(tracker: &Mutex<ProgressTracker>) -> MutexGuard<'_, ProgressTracker> {
    tracker.lock().unwrap_or_else(PoisonError::into_inner)
}
