/** The visibility of the dialogs that more than one component can open. */
export class DialogStore {
  isSaveOpen = $state(false);
  isImportSummaryOpen = $state(false);
}
