//! A decimating frame buffer for replay in bounded memory.

/// Records one frame every `stride` steps. When it exceeds its capacity, it drops every second
/// frame and doubles `stride`.
pub struct FrameHistory<T> {
    capacity: usize,
    /// `frames[k]` is the frame of step `k * stride`.
    stride: usize,
    frames: Vec<T>,
}

impl<T> FrameHistory<T> {
    /// A `capacity` below 2 is raised to 2.
    pub fn new(capacity: usize) -> Self {
        Self { capacity: capacity.max(2), stride: 1, frames: Vec::new() }
    }

    /// Whether `step` is the step of the next frame to [`push`](Self::push).
    pub fn should_record(&self, step: usize) -> bool {
        step == self.frames.len() * self.stride
    }

    pub fn push(&mut self, frame: T) {
        self.frames.push(frame);
        if self.frames.len() > self.capacity {
            self.frames = std::mem::take(&mut self.frames).into_iter().step_by(2).collect();
            self.stride *= 2;
        }
    }

    /// The latest frame at or before `step`, or `None` if no frame is recorded.
    pub fn get_frame(&self, step: usize) -> Option<&T> {
        self.frames.get(step / self.stride).or(self.frames.last())
    }
}
