// Seeks and plays the recorded frames of compared runs, without training.

import type { Frame } from "../worker/types";
import { RateLimiter } from "./rate-limiter";
import type { TrainingLoop } from "./training-loop.svelte";

const PLAYBACK_INTERVAL_MILLISECONDS = 16;

export interface FrameRecording {
  /** The last recorded frame at or before `step`. */
  getFrame: (step: number) => Promise<Frame>;
  /** The playback speed at `step`, in steps per second. At 0, playback pauses. */
  getStepRate: (step: number) => number;
}

export class ComparisonPlayback {
  /** The displayed frame while `step` is before the live step. */
  frame = $state.raw<Frame>();
  /** The time slider's position. Long runs drop frames, so `frame.step` may be lower. */
  step = $state(0);

  /**
   * Also identifies the latest playback, so that the timer of an earlier playback has no effect.
   */
  private rateLimiter: RateLimiter | undefined;
  private lastRequestedStep = 0;

  constructor(
    private readonly loop: Pick<TrainingLoop, "playing" | "step" | "finished" | "enqueueTask">,
    private readonly recording: FrameRecording,
  ) {}

  /** Pauses and displays `step`. Of several queued seeks, only the last is loaded. */
  seekToStep(step: number): void {
    this.loop.playing = false;
    this.step = this.lastRequestedStep = step;
    this.loop.enqueueTask(async () => {
      if (step === this.lastRequestedStep) await this.loadFrame(step);
    });
  }

  /** Plays from the time slider's position, or from step 0 if the runs have finished. */
  startPlayback(): void {
    this.loop.enqueueTask(async () => {
      if (this.loop.finished && !this.frame) await this.loadFrame(0);
      this.loop.playing = true;
      if (this.frame) this.scheduleNextFrame((this.rateLimiter = new RateLimiter()));
    });
  }

  /** Pauses and displays the next recorded frame. */
  runSingleStep(): void {
    this.loop.playing = false;
    this.loop.enqueueTask(async () => {
      const previousStep = this.frame?.step;
      while (this.frame && this.frame.step === previousStep) await this.loadFrame(this.step + 1);
    });
  }

  /** Call from a task. A `step` at or after the live step displays the live runs. */
  async loadFrame(step: number): Promise<void> {
    this.frame = step < this.loop.step ? await this.recording.getFrame(step) : undefined;
    this.step = step;
  }

  /** At the end of the recording, unfinished runs continue to train. */
  private scheduleNextFrame(rateLimiter: RateLimiter): void {
    const { loop } = this;
    const loadNextFrame = async (): Promise<void> => {
      if (rateLimiter !== this.rateLimiter || !this.frame) return;
      const rate = this.recording.getStepRate(this.step);
      if (rate === 0) loop.playing = false;
      if (!loop.playing) return;
      const stepCount = rateLimiter.consumeTokens(rate, performance.now());
      if (stepCount > 0) await this.loadFrame(this.step + stepCount);
      if (this.frame) this.scheduleNextFrame(rateLimiter);
      else if (loop.finished) loop.playing = false;
    };
    setTimeout(() => loop.enqueueTask(loadNextFrame), PLAYBACK_INTERVAL_MILLISECONDS);
  }
}
