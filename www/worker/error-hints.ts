// Hints that the page appends to the core's error messages, which do not refer to UI controls.

/** Hints by the error `name` that `convert_error` in src/wasm/shared.rs assigns. */
const HINTS_BY_ERROR_NAME = new Map([
  ["MultipleGraphsError", "Use the “Read as” menu of each table"],
  ["NoEdgeListError", "Or use the “Read as” menu of the table that holds the edges"],
  ["UnmatchedOptionError", "The import summary lists the tables and columns"],
  ["SaveBudgetError", "Or use the command line"],
]);

/** The message of `error`, followed by the control that resolves it, if there is one. */
export function formatErrorWithHint(error: Error): string {
  const hint = HINTS_BY_ERROR_NAME.get(error.name);
  return hint ? `${error.message}. ${hint}` : error.message;
}
