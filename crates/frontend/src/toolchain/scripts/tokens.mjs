// The tokens that only running a script gives.

/** @import {Tools} from "./types.js" */

import { attempt, join, pathToFileURL, requireIn } from "./node.mjs";
import { unoOf } from "./uno.mjs";

/** The parts of a theme that are listed whether or not the config has them. The others mostly repeat these. */
const SCALES = ["colors", "spacing", "screens", "breakpoints", "fontFamily", "fontSize", "fontWeight", "lineHeight", "letterSpacing", "borderRadius", "boxShadow", "radius", "shadow", "font", "text"];
const DEEPEST_TOKEN = 8;

/**
 * @param {string} file
 * @param {Host} host
 */
export async function exportsOf(file, host) {
  await host.trackSources();
  /** @type {Record<string, unknown>} */
  const exported = await host.load(pathToFileURL(file).href);
  return JSON.parse(JSON.stringify((await exported.default) ?? { ...exported }) ?? "null");
}

/**
 * Each value of a theme as CSS text, with the keys that lead to it.
 * @param {unknown} value
 * @param {string[]} keys
 * @returns {[keys: string[], value: string][]}
 */
function leavesOf(value, keys) {
  if (typeof value === "function") return leavesOf(attempt(() => value({})), keys);
  if (typeof value === "string" || typeof value === "number") return [[keys, String(value).replace(/<alpha-value>|%alpha/g, "1")]];
  if (Array.isArray(value)) {
    // A font size has its line height after it, and a family its settings.
    const isList = keys[0] !== "fontSize" && value.every((item) => typeof item === "string");
    return leavesOf(isList ? value.join(", ") : value[0], keys);
  }
  if (typeof value !== "object" || value === null || keys.length > DEEPEST_TOKEN) return [];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, key === "DEFAULT" ? keys : [...keys, key]));
}

/**
 * @param {Record<string, unknown>} theme
 * @param {Record<string, unknown>} defaults The theme without the config.
 * @param {string[]} configured The parts that the config has.
 */
function valuesOf(theme, defaults, configured) {
  const parts = [...new Set([...configured, ...SCALES])].filter((part) => !["extend", "keyframes", "typography"].includes(part));
  /** @param {Record<string, unknown>} whole */
  const leaves = (whole) => parts.flatMap((part) => leavesOf(whole[part], [part]));
  const usual = new Set(leaves(defaults).map(String));
  return leaves(theme).map((leaf) => [...leaf, usual.has(String(leaf))]);
}

/**
 * @param {{folder: string, config: string}} input
 * @param {Host} host
 */
export async function themeOf3({ folder, config: file }, host) {
  await host.trackSources();
  const require = requireIn(folder);
  const config = (attempt(() => require("./loadConfig")) ?? require)(file);
  const resolveConfig = require(join(folder, "resolveConfig"));
  const configured = [config, ...(config.presets ?? [])].flatMap(({ theme = {} }) => Object.keys({ ...theme, ...theme.extend }));
  return { values: valuesOf(resolveConfig(config).theme, resolveConfig({}).theme, configured), defaults: join(folder, "defaultTheme.js") };
}

/**
 * @param {Tools} tools
 * @param {Host} host
 */
export async function themeOfUno(tools, host) {
  const { config, userConfig } = (await unoOf(tools, host)).context.uno;
  const defaults = Object.assign({}, ...config.presets.map((preset) => preset.theme));
  return { values: valuesOf(config.theme, defaults, Object.keys(userConfig.theme ?? {})), defaults: tools.uno?.plugin };
}
