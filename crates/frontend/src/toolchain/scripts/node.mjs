// What the other scripts need of Node. The parent joins them all into one module, so only this one imports a built-in.
import { readFileSync } from "node:fs";
import { createRequire, SourceMap } from "node:module";
import { dirname, extname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

export { dirname, extname, join, pathToFileURL, readFileSync, resolve, SourceMap };

/** @param {string} folder */
export const requireIn = (folder) => createRequire(join(folder, "_"));

/**
 * @template T
 * @param {() => T} produce
 */
export function attempt(produce) {
  try {
    return produce();
  } catch {
    return undefined;
  }
}
