// The labels of the import options, and immutable updates of them.

import type { ColumnRole, ImportOptions, TableKind } from "../worker/types";

/** Options under which the reader auto-detects every setting. */
export const DEFAULT_IMPORT_OPTIONS: ImportOptions = {
  twoSided: false,
  kinds: [],
  headers: [],
  roles: [],
};

export const TABLE_KIND_LABELS: Record<TableKind, string> = {
  edges: "Edges: one in each row",
  nodes: "Nodes: one in each row",
  adjacency: "Adjacency: nodes by nodes",
  incidence: "Incidence: two kinds of node",
  "edge-columns": "Edge-columns: nodes by edges",
  lists: "Lists: a node and its neighbours",
  sif: "SIF: a node, a relation, neighbours",
  skip: "Skip it",
};

export const ROLE_LABELS: Record<ColumnRole, string> = {
  source: "Source",
  target: "Target",
  weight: "Weight",
  id: "Id",
  name: "Name",
  label: "Label",
  side: "Side",
  feature: "Feature",
  category: "Category",
  unused: "Unused",
};

/** The roles that several columns can have at once. */
const REPEATABLE_ROLES: ColumnRole[] = ["feature", "category", "unused"];

/** Formats `columnIndex` as the reader's 1-based column reference, such as `#1`. */
const formatColumnReference = (columnIndex: number): string => `#${columnIndex + 1}`;

/** Returns `options` with the `kind` of `table` set, and its kind-dependent roles cleared. */
export function assignTableKind(
  options: ImportOptions,
  table: string,
  kind: TableKind,
): ImportOptions {
  const roles = options.roles.filter((assignment) => assignment.table !== table);
  return { ...options, roles, kinds: [...options.kinds, [table, kind]] };
}

export function assignTableHeader(
  options: ImportOptions,
  table: string,
  hasHeader: boolean,
): ImportOptions {
  return { ...options, headers: [...options.headers, [table, hasHeader]] };
}

/** A unique role is removed from the column that had it. "id" is unique within each table only. */
export function assignColumnRole(
  options: ImportOptions,
  table: string,
  columnIndex: number,
  role: ColumnRole,
): ImportOptions {
  const column = formatColumnReference(columnIndex);
  const isUnique = !REPEATABLE_ROLES.includes(role);
  const retained = options.roles.filter((assignment) => {
    const isSameTable = assignment.table === table;
    const conflicts = assignment.role === role && isUnique && (isSameTable || role !== "id");
    return !conflicts && !(isSameTable && assignment.column === column);
  });
  return { ...options, roles: [...retained, { table, column, role }] };
}

/** The role that the user has assigned to a column, if any. */
export function getAssignedRole(
  { roles }: ImportOptions,
  table: string,
  columnIndex: number,
): ColumnRole | undefined {
  const column = formatColumnReference(columnIndex);
  return roles.find((assignment) => assignment.table === table && assignment.column === column)
    ?.role;
}
