// Serializes the settings as the URL hash, which contains no data or names of the user's files.

import type { Field, FieldValues } from "../worker/types";
import { getChoices, type PageFields } from "./page-fields";
import { UrlHistory } from "./url-history";

/** The keys that select a screen. Each change to one adds a history entry. */
const ROUTE_KEYS = ["view", "chapter", "part"] as const;

interface HashContent {
  fields: PageFields;
  /** The fields that define the open graph. Empty for the user's own graph. */
  graphFields: Field[];
  values: FieldValues;
}

/** Includes only the keys that affect the screen that `values.view` selects. */
function formatHash({ fields, graphFields, values }: HashContent): string {
  const { run, classification, page, data_url: dataUrl } = fields;
  const listNames = (list: Field[]): string[] => list.map((field) => field.name);
  const runKeys = listNames([...run, page.pace, page.projection, page.colour, ...graphFields]);
  const keysByView: Partial<Record<string, string[]>> = {
    lesson: ["chapter"],
    paper: ["part"],
    labels: [...listNames(classification), ...runKeys],
    compare: ["lanes", "chart", ...runKeys],
  };
  const keys = ["view", ...(keysByView[values.view ?? ""] ?? runKeys), "hide"];
  if (values.data !== dataUrl) keys.push("data");
  const entries = keys.map((key) => [key, values[key] ?? ""]).filter(([, text]) => text);
  // Commas, colons and semicolons need no escape in a hash, and teachers edit lists by hand.
  const query = new URLSearchParams(entries).toString();
  return `#${query.replace(/%(2C|3A|3B)/g, decodeURIComponent)}`;
}

export class UrlState {
  /** Whether `location.hash` contains a link that has not been applied yet. */
  isLinkPending = false;

  private readonly history = new UrlHistory();
  private lastWritten: HashContent | undefined;

  /** The hash of the current settings, even if its write to the history is throttled. */
  get hash(): string {
    return this.history.hash;
  }

  get href(): string {
    return new URL(this.hash, location.href).href;
  }

  /** The entries of `location.hash`, not validated. */
  readEntries(): [name: string, text: string][] {
    return [...new URLSearchParams(location.hash.slice(1))];
  }

  /**
   * The route keys of `location.hash`, if no other setting should change: either Back or Forward
   * reached an entry of the open link, whose settings may be stale, or the hash differs in no other
   * key. Undefined if the hash is a new link.
   */
  readRoute(): FieldValues | undefined {
    if (!this.lastWritten) return undefined;
    const { fields, values } = this.lastWritten;
    const isRouteEntry = ([name, text]: [string, string]): boolean =>
      ROUTE_KEYS.some(
        (key) =>
          key === name && getChoices(fields.page[key]).some((choice) => choice.name === text),
      );
    const route = Object.fromEntries(this.readEntries().filter(isRouteEntry));
    const expectedHash = formatHash({ ...this.lastWritten, values: { ...values, ...route } });
    return this.history.isEntryOfCurrentLink || location.hash === expectedHash ? route : undefined;
  }

  /** Call after a `hashchange`; until then, writes are suspended. Returns `readRoute()`. */
  acceptNavigation(): FieldValues | undefined {
    const route = this.readRoute();
    this.history.acceptNavigation(!route);
    return route;
  }

  writeHash(content: HashContent): void {
    this.lastWritten = content;
    const route = ROUTE_KEYS.map((key) => content.values[key]).join();
    this.history.writeEntry(formatHash(content), route);
  }
}
