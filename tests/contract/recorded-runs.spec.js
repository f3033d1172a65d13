// Compares the loss history and the exports of every model with a recording on a fixed seed.
// After an intended change to a model, set RECORD_RUNS=1 to write the recordings again.

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { runCommandLine } from "../e2e/command-line";
import { MODELS } from "./docs";
import { FIXTURE_DIRECTORY, GRAPH_PATHS } from "./graph";

const CPU_INFO = existsSync("/proc/cpuinfo") ? readFileSync("/proc/cpuinfo", "utf8") : "";
/** The recordings are from Linux with AVX2. Other vector widths round sums differently. */
const IS_RECORDING_PLATFORM = /\bavx2\b/.test(CPU_INFO) && !/\bavx512f\b/.test(CPU_INFO);
/**
 * The tolerance is absolute for magnitudes below 1, and relative otherwise. On other platforms,
 * rounding differences can break ties in AUC and AP differently.
 */
const TOLERANCE = IS_RECORDING_PLATFORM ? 1e-5 : 1e-2;
const NUMBER_PATTERN = /-?\d+(?:\.\d+)?(?:e-?\d+)?/g;
const COMMON_FLAGS =
  "--hidden 8 --latent 4 --seed 1 --export csv,npy,projector,gexf,graphml,weights";
/** Step counts for the two models that make many parameter updates per step. */
const STEP_COUNTS = { predictor: 2, line: 1 };

const FLAGS_BY_RUN = {
  ...Object.fromEntries(
    MODELS.map((model) => [model, `--model ${model} --steps ${STEP_COUNTS[model] ?? 5}`]),
  ),
  "npivgae-sampled": "--model npivgae --steps 5 --pairs sampled --dropout 0.2 --weighted yes",
};

/** Formats the data of a NumPy or safetensors array. Integers and strings become base64. */
function formatArray(bytes, dtype) {
  const ArrayType = { F32: Float32Array, "<f4": Float32Array, "<f8": Float64Array }[dtype];
  return ArrayType
    ? new ArrayType(Uint8Array.from(bytes).buffer).join("\n")
    : bytes.toString("base64");
}

function formatNpy(bytes) {
  const dataOffset = 10 + bytes.readUInt16LE(8);
  const header = String(bytes.subarray(10, dataOffset));
  return header + formatArray(bytes.subarray(dataOffset), /'descr': '(.+?)'/.exec(header)[1]);
}

function formatSafetensors(bytes) {
  const dataOffset = 8 + Number(bytes.readBigUInt64LE(0));
  const header = String(bytes.subarray(8, dataOffset));
  const arrays = Object.values(JSON.parse(header))
    .filter(({ dtype }) => dtype)
    .map(({ dtype, data_offsets }) =>
      formatArray(bytes.subarray(dataOffset).subarray(...data_offsets), dtype),
    );
  return [header, ...arrays].join("\n");
}

/** The text of each export in `directory`, by file name. Skips the hidden manifest. */
function readExports(directory) {
  const formatters = { ".npy": formatNpy, ".safetensors": formatSafetensors };
  const names = readdirSync(directory).filter((name) => !name.startsWith("."));
  return Object.fromEntries(
    names
      .sort()
      .map((name) => [
        name,
        (formatters[extname(name)] ?? String)(readFileSync(join(directory, name))),
      ]),
  );
}

/** Numbers must agree within TOLERANCE, and all other text exactly. */
function expectSimilarText(actual, expected, fileName) {
  expect(actual.replace(NUMBER_PATTERN, "#"), fileName).toBe(expected.replace(NUMBER_PATTERN, "#"));
  const actualNumbers = actual.match(NUMBER_PATTERN);
  const mismatches = expected.match(NUMBER_PATTERN).flatMap((text, index) => {
    const error = Math.abs(actualNumbers[index] - text) / Math.max(1, Math.abs(text));
    return error > TOLERANCE ? `number ${index} is ${actualNumbers[index]}, expected ${text}` : [];
  });
  expect(mismatches, fileName).toEqual([]);
}

for (const [runName, flags] of Object.entries(FLAGS_BY_RUN)) {
  test(`${runName}: the loss history and the exports match the recording`, () => {
    const outputDirectory = test.info().outputPath("out");
    runCommandLine(
      "train",
      ...GRAPH_PATHS,
      "--out",
      outputDirectory,
      ...`${flags} ${COMMON_FLAGS}`.split(" "),
    );
    const actual = readExports(outputDirectory);
    const recordingPath = join(FIXTURE_DIRECTORY, `${runName}.json.gz`);
    if (process.env.RECORD_RUNS === "1")
      writeFileSync(recordingPath, gzipSync(JSON.stringify(actual)));
    const expected = JSON.parse(gunzipSync(readFileSync(recordingPath)));
    expect(Object.keys(actual)).toEqual(Object.keys(expected));
    // The predictor's embeddings are sensitive to rounding differences, but its curves are not.
    const isStable = IS_RECORDING_PLATFORM || runName !== "predictor";
    for (const name of isStable ? Object.keys(expected) : ["curves.csv"])
      expectSimilarText(actual[name], expected[name], name);
  });
}
