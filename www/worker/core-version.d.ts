declare module "virtual:core-version" {
  /** A hash of the Wasm modules. Results are comparable only if their versions are equal. */
  export const CORE_VERSION: string;
}
