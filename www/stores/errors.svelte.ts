// The error that the page's alert displays.

import { ImportError, type ImportInput } from "../datasets/import-files";
import { CancelledError, getErrorMessage } from "../worker/errors";

export class ErrorStore {
  message = $state<string>();
  /** The tables of a failed import, whose kind and column roles the user can still set. */
  rejectedImport = $state.raw<ImportInput>();

  /** Ignores a `CancelledError`. It is bound, so it can be passed as a callback. */
  readonly reportError = (error: unknown): void => {
    if (error instanceof CancelledError) return;
    this.message = getErrorMessage(error);
    const hasPreviews = error instanceof ImportError && error.input.previews.length > 0;
    this.rejectedImport = hasPreviews ? error.input : undefined;
  };

  dismissError(): void {
    this.message = this.rejectedImport = undefined;
  }
}
