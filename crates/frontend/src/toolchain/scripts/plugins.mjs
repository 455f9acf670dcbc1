// The PostCSS plugins of a build.
/** @import {Chain, CssPlugin, Tools} from "./types.js" */
import { attempt, pathToFileURL, requireIn, resolve } from "./node.mjs";
import { valueOf } from "./settings.mjs";

const TAILWIND_PLUGINS = ["tailwindcss", "@tailwindcss/postcss"];
/** These change no winner. `HARMLESS` in postcss.rs has them too. */
const IDLE_PLUGINS = ["autoprefixer", "cssnano", "postcss-import"];

/**
 * @param {Tools} tools
 * @param {Host} host
 * @returns {Promise<Chain>}
 */
export async function chainOf({ postcssConfig }, host) {
  /** @type {Chain} */
  const chain = { before: [], after: [] };
  if (!postcssConfig) return chain;
  const { setting, folder } = postcssConfig;
  if ("run" in setting) standInForTailwind3(folder);
  const { postcssOptions, ...given } = await valueOf(setting, host);
  const { plugins = [], parser, syntax } = postcssOptions ?? given;
  for (const entry of Array.isArray(plugins) ? plugins : Object.entries(plugins)) {
    const [named, options] = Array.isArray(entry) ? entry : [entry];
    if (!named || options === false) continue;
    const isKnown = [...TAILWIND_PLUGINS, ...IDLE_PLUGINS].includes(named);
    /** @type {CssPlugin} */
    const plugin = isKnown ? { postcssPlugin: named, tailwindOptions: options } : created(await loadNamed(named, folder, host), options);
    const name = plugin.plugins?.some((part) => part.postcssPlugin?.startsWith("cssnano")) ? "cssnano" : (plugin.postcssPlugin ?? "");
    chain.hasImportPlugin ||= name === "postcss-import";
    if (TAILWIND_PLUGINS.includes(name)) {
      Object.assign(chain, { before: chain.after, after: [], tailwindOptions: plugin.tailwindOptions });
    } else if (!IDLE_PLUGINS.includes(name)) {
      chain.after.push(plugin);
    }
  }
  const reader = await loadNamed(parser ?? syntax, folder, host);
  return { ...chain, parse: reader?.parse ?? reader };
}

/**
 * The module that a string names. Anything else is what it stands for.
 * @param {unknown} named
 * @param {string} folder
 * @param {Host} host
 * @returns {Promise<any>}
 */
async function loadNamed(named, folder, host) {
  if (typeof named !== "string") return named;
  await host.trackSources();
  const path = attempt(() => requireIn(folder).resolve(named)) ?? (named.startsWith(".") ? resolve(folder, named) : undefined);
  /** @type {{default?: {default?: unknown}}} */
  const exported = await host.load(path ? pathToFileURL(path).href : named);
  return exported.default?.default ?? exported.default ?? exported;
}

/**
 * @param {CssPlugin | ((options?: unknown) => CssPlugin)} plugin
 * @param {unknown} options
 * @returns {CssPlugin}
 */
function created(plugin, options) {
  if (typeof plugin !== "function") return plugin;
  const hasOptions = options !== undefined && options !== true && options !== null && Object.keys(options).length > 0;
  if (hasOptions) return plugin(options);
  return Reflect.get(plugin, "postcss") === true ? plugin() : /** @type {CssPlugin} */ (plugin);
}

/**
 * Tailwind 3's plugin hides its options, so a config that imports it gets a stand-in which shows them.
 * @param {string} folder
 */
function standInForTailwind3(folder) {
  const own = requireIn(folder);
  const path = attempt(() => own.resolve("tailwindcss/lib/plugin"));
  if (!path) return;
  const real = own(path);
  const module = own.cache[path] ?? { exports: real };
  module.exports = Object.assign((/** @type {unknown} */ tailwindOptions) => ({ postcssPlugin: "tailwindcss", tailwindOptions }), { postcss: true });
  // The package's entry exports that module, and keeps what it first got.
  own("tailwindcss");
  module.exports = real;
}
