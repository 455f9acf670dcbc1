// The settings that cannot be read from a configuration script's text.
/** @import {Setting} from "./types.js" */
import { dirname, pathToFileURL } from "./node.mjs";

const DEEPEST_SETTING = 10;

/**
 * What a configuration script gives for a production build.
 * @param {string} file
 * @param {Host} host
 * @returns {Promise<unknown>}
 */
export async function runConfig(file, host) {
  await host.trackSources();
  // The bundlers give their configurations these, even as ES modules.
  Object.assign(globalThis, { __dirname: dirname(file), __filename: file, defineNuxtConfig: (/** @type {unknown} */ config) => config });
  /** @type {{default?: unknown}} */
  const exported = await host.load(pathToFileURL(file).href);
  const config = await (exported.default ?? exported);
  const build = { command: "build", mode: "production", env: "production", cwd: process.cwd(), file: {}, options: {} };
  return typeof config === "function" ? config(build, build) : config;
}

/**
 * @param {Setting | null | undefined} setting
 * @param {Host} host
 * @returns {Promise<Record<string, any>>}
 */
export async function valueOf(setting, host) {
  if (!setting || "read" in setting) return setting?.read ?? {};
  const { file, keys } = setting.run;
  const config = await runConfig(file, host);
  const value = keys.length > 0 ? valueUnder(config, keys, 0) : config;
  return (typeof value === "function" ? await value({ mode: "production" }) : value) ?? {};
}

/**
 * The first value that has one of `keys`, at any depth outside the bundler's plugins.
 * @param {unknown} config
 * @param {string[]} keys
 * @param {number} depth
 * @returns {unknown}
 */
function valueUnder(config, keys, depth) {
  if (typeof config !== "object" || config === null || depth > DEEPEST_SETTING) return undefined;
  for (const [key, value] of Object.entries(config)) {
    const found = keys.includes(key) ? value : key === "plugins" ? undefined : valueUnder(value, keys, depth + 1);
    if (found !== undefined) return found;
  }
  return undefined;
}
