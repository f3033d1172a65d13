// Converts a drop event, pasted text or a URL to `File` objects.

import { getErrorMessage } from "../worker/errors";
import { downloadBlob } from "./download";

/** Supplies the files of an import. `signal` aborts if the import is cancelled. */
export type FileProvider = (signal: AbortSignal) => File[] | Promise<File[]>;

/** This limit exceeds the core's file count limit, so that the core reports the error. */
const MAX_FILE_COUNT = 1000;

export function createPastedFiles(text: string): File[] {
  return [new File([text], "pasted text")];
}

/** Includes the files inside directories. Call during the drop event, while `items` are valid. */
export async function collectDroppedFiles({ items }: DataTransfer): Promise<File[]> {
  const files: File[] = [];
  const addEntry = async (entry: FileSystemEntry): Promise<void> => {
    if (entry.isFile) {
      const fileEntry = entry as FileSystemFileEntry;
      files.push(await new Promise((resolve, reject) => fileEntry.file(resolve, reject)));
      return;
    }
    // `readEntries` returns one batch for each call, and an empty one at the end.
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    while (files.length < MAX_FILE_COUNT) {
      const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
        reader.readEntries(resolve, reject),
      );
      if (batch.length === 0) break;
      for (const child of batch) if (!child.name.startsWith(".")) await addEntry(child);
    }
  };
  const droppedItems = Array.from(items, (item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  for (const { entry, file } of droppedItems) {
    if (entry?.isDirectory) await addEntry(entry);
    else if (file) files.push(file);
  }
  return files;
}

export async function fetchFiles(urlText: string, signal: AbortSignal): Promise<File[]> {
  const url = URL.canParse(urlText) ? new URL(urlText) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Error(`"${urlText}" is no web address. It should start with https://`);
  }
  try {
    const fileName = url.pathname.split("/").findLast((segment) => segment) ?? url.host;
    return [new File([await downloadBlob(url, { signal })], fileName)];
  } catch (cause) {
    signal.throwIfAborted();
    const reason = getErrorMessage(cause);
    const hint =
      "Some sites do not let other pages read their files: download it, and drop it here.";
    throw new Error(`${url.href} could not be fetched (${reason}). ${hint}`, { cause });
  }
}
