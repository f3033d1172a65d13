import { expect, test } from "vitest";
import { selectEvictions } from "../../www/persistence/retention";
import type { StoredWorkspaceMetadata } from "../../www/persistence/workspace-store";

const GIB = 2 ** 30;

const getEvictedIds = (infos: StoredWorkspaceMetadata[], openIds: string[] = []) =>
  selectEvictions(infos, openIds).map(({ id }) => id);

const createWorkspaceMetadata = (
  count: number,
  getMetadataOverrides: (index: number) => Partial<StoredWorkspaceMetadata>,
) =>
  Array.from(
    { length: count },
    (_, index) =>
      ({ id: String(index), ...getMetadataOverrides(index) }) as StoredWorkspaceMetadata,
  );

test("the newest workspace on each of the user's graphs is never evicted", () => {
  const getMetadataOverrides = (index: number) => ({
    isOwn: true,
    filesKey: `${index}`,
    checkpointByteCount: GIB,
  });
  expect(getEvictedIds(createWorkspaceMetadata(50, getMetadataOverrides))).toEqual([]);
});

test("runs beyond ten on one graph, or on built-in graphs, are evicted unless open", () => {
  const ownInfos = createWorkspaceMetadata(13, () => ({ isOwn: true, filesKey: "files" }));
  expect(getEvictedIds(ownInfos, ["11"])).toEqual(["10", "12"]);
  const builtInInfos = createWorkspaceMetadata(11, (index) => ({
    isOwn: false,
    title: `${index}`,
  }));
  expect(getEvictedIds(builtInInfos)).toEqual(["10"]);
});

test("earlier runs are evicted once their checkpoints exceed 1 GiB", () => {
  const getMetadataOverrides = () => ({
    isOwn: true,
    filesKey: "files",
    checkpointByteCount: 0.4 * GIB,
  });
  expect(getEvictedIds(createWorkspaceMetadata(5, getMetadataOverrides))).toEqual(["3", "4"]);
});
