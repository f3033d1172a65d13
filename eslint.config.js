import { readdirSync } from "node:fs";
import { join } from "node:path";
import js from "@eslint/js";
import svelte from "eslint-plugin-svelte";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

/** The layers of www/, lowest first. A layer imports only from the layers before it. */
const LAYERS = [
  "wasm",
  "worker",
  "components",
  "charts",
  "datasets",
  "persistence",
  "stores",
  "widgets",
  "features",
  "app",
];
/** The layers that www/sdk may import. No layer may import www/sdk. */
const SDK_DEPENDENCIES = ["wasm", "worker", "datasets"];
/** The layers that contain components. They access a worker only through a store. */
const VIEW_LAYERS = ["components", "charts", "widgets", "features"];

const listDirectories = (path) =>
  readdirSync(join(import.meta.dirname, path), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name);

const unlistedDirectories = listDirectories("www").filter(
  (name) => name !== "sdk" && !LAYERS.includes(name),
);
if (unlistedDirectories.length > 0) {
  throw new Error(`Add these directories of www/ to LAYERS: ${unlistedDirectories.join(", ")}`);
}

const USING_RESTRICTION = {
  selector: "VariableDeclaration[kind=/using/]",
  message: "`using` needs Symbol.dispose, which Safari 26 lacks. Call free() in `finally`.",
};
const WORKER_CONSTRUCTOR_RESTRICTION = {
  selector: "NewExpression[callee.name='Worker']",
  message: "Only www/worker may construct a Worker.",
};

/** Returns a pattern for relative imports from any of the sibling or ancestor `directories`. */
function forbidDirectories(directories, message) {
  return { regex: String.raw`^(\.\./)+(${directories.join("|")})/`, message };
}

function listLayerRestrictions(layer) {
  const higherLayers = LAYERS.slice(LAYERS.indexOf(layer) + 1);
  const restrictions = [
    forbidDirectories(
      [...higherLayers, "sdk"],
      `www/${layer} may import only from the layers before it in LAYERS (eslint.config.js).`,
    ),
  ];
  if (layer !== "worker") {
    restrictions.push(forbidDirectories(["wasm"], "Use the Wasm module through www/worker."));
  }
  if (VIEW_LAYERS.includes(layer)) {
    restrictions.push({
      regex: String.raw`^comlink$|^(\.\./)+worker/(?!(types|errors)$)`,
      message: "A view may import only worker/types and worker/errors. Start workers in a store.",
    });
  }
  return restrictions;
}

/** Returns a config that forbids static and dynamic imports of `patterns` in www/`directory`. */
function restrictImports(directory, patterns) {
  // `no-restricted-imports` does not check `import()`. A selector's regex cannot contain a slash.
  const dynamicImportRestrictions = patterns.map(({ regex, message }) => ({
    selector: `ImportExpression[source.value=/${regex.replaceAll("/", String.raw`\x2f`)}/]`,
    message,
  }));
  return {
    files: [`www/${directory}/**/*.{ts,svelte}`],
    rules: {
      "no-restricted-imports": ["error", { patterns }],
      "no-restricted-syntax": [
        "error",
        USING_RESTRICTION,
        ...(directory === "worker" ? [] : [WORKER_CONSTRUCTOR_RESTRICTION]),
        ...dynamicImportRestrictions,
      ],
    },
  };
}

const features = listDirectories("www/features");
const layering = [
  ...LAYERS.map((layer) => restrictImports(layer, listLayerRestrictions(layer))),
  ...features.map((feature) =>
    restrictImports(`features/${feature}`, [
      ...listLayerRestrictions("features"),
      forbidDirectories(
        ["features", ...features.filter((other) => other !== feature)],
        "A feature may not import another feature. Move the shared code to a lower layer.",
      ),
    ]),
  ),
  restrictImports("sdk", [
    forbidDirectories(
      LAYERS.filter((layer) => !SDK_DEPENDENCIES.includes(layer)),
      `www/sdk may import only from ${SDK_DEPENDENCIES.join(", ")}.`,
    ),
  ]),
];

export default defineConfig(
  { ignores: [".toolchain", "dist", "lib", "target", "www/wasm"] },
  js.configs.recommended,
  ts.configs.strict,
  {
    // The source is linted with type information. Tests and configuration files are not.
    files: ["{www,scripts}/**/*.{ts,svelte}"],
    extends: [ts.configs.recommendedTypeCheckedOnly],
    languageOptions: {
      parserOptions: {
        projectService: true,
        tsconfigRootDir: import.meta.dirname,
        extraFileExtensions: [".svelte"],
      },
    },
    rules: {
      // A callback is often `async` only to match a signature that returns a promise.
      "@typescript-eslint/require-await": "off",
      "@typescript-eslint/prefer-promise-reject-errors": ["error", { allowThrowingUnknown: true }],
    },
  },
  {
    // ESLint's parser infers `any` for callback and snippet parameters in markup. svelte-check
    // infers and checks their real types.
    files: ["**/*.svelte"],
    rules: {
      "@typescript-eslint/no-unsafe-argument": "off",
      "@typescript-eslint/no-unsafe-assignment": "off",
      "@typescript-eslint/no-unsafe-call": "off",
      "@typescript-eslint/no-unsafe-member-access": "off",
      "@typescript-eslint/no-unsafe-return": "off",
    },
  },
  svelte.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  {
    files: ["**/*.svelte", "**/*.svelte.ts"],
    languageOptions: { parserOptions: { parser: ts.parser } },
  },
  {
    files: ["www/**/*.{ts,svelte}"],
    rules: { "no-restricted-syntax": ["error", USING_RESTRICTION] },
  },
  layering,
);
