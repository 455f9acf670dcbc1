// Tailwind 3: its config, the templates that it names, its extractor and its plugin.
/** @import {Chain, CssNode, Postcss, Sheet, Sources, Templates} from "./types.js" */
import { attempt, dirname, extname, requireIn, resolve } from "./node.mjs";

/** @typedef {{require: NodeJS.Require, config: Record<string, any>, file: string | null, base: string}} Setup */

/**
 * The config that applies to a sheet: the one that it names, else PostCSS's, else the usual one.
 * @param {NonNullable<Sheet["tailwind"]>} tailwind
 * @param {CssNode} root
 * @param {Chain} chain
 * @param {Host} host
 * @returns {Promise<Setup>}
 */
export async function setupOf(tailwind, root, { tailwindOptions }, host) {
  await host.trackSources();
  const require = requireIn(tailwind.folder);
  let named = Reflect.get(Object(tailwindOptions), "config") ?? tailwindOptions;
  root.walkAtRules("config", (rule) => {
    named = resolve(dirname(rule.source?.input.file ?? ""), rule.params.slice(1, -1));
    rule.replaceWith([]);
  });
  if (typeof named === "object" && Object.keys(named ?? {}).length > 0) return { require, config: named, file: null, base: process.cwd() };
  const file = typeof named === "string" ? resolve(named) : tailwind.config;
  const loadConfig = attempt(() => require("./loadConfig")) ?? require;
  // Tailwind finds the usual config only in the folder that it runs in.
  return { require, config: file ? loadConfig(file) : {}, file, base: file && file === tailwind.config ? dirname(file) : process.cwd() };
}

/**
 * @param {Setup} setup
 * @returns {Sources}
 */
export function sourcesOf3({ require, config, file, base }) {
  const { files, relative } = require("./resolveConfig")(config).content;
  // A command line or a framework's module gives the content then.
  if (files.length === 0) return { files: [], patterns: [{ base, pattern: "." }] };
  const globs = files.filter((/** @type {unknown} */ entry) => typeof entry === "string");
  // Tailwind takes parentheses and brackets in a pattern's fixed part as they stand.
  const fastGlob = require(require.resolve("fast-glob"));
  /** @type {(glob: string) => string} */
  const escaped = (glob) => glob.replace(/^(!?)([^*{?]*\/)/, (_, sign, fixed) => sign + fastGlob.escapePath(fixed));
  return { files: fastGlob.sync(globs.map(escaped), { cwd: relative && file ? dirname(file) : base, absolute: true }).map((/** @type {string} */ path) => resolve(path)), patterns: [] };
}

/**
 * What gives the candidates of one template, and the templates that the config holds as text.
 * @param {Setup} setup
 * @returns {{extract: (path: string, text: string) => string[], inline: Templates}}
 */
export function extractorOf3({ require, config }) {
  const tailwindConfig = require("./resolveConfig")(config);
  const { files, transform = {}, extract = {} } = tailwindConfig.content;
  const usual = require("./lib/lib/defaultExtractor").defaultExtractor({ tailwindConfig });
  /** @type {Record<string, (text: string) => string>} */
  const builtIn = { svelte: (text) => text.replace(/(?:^|\s)class:/g, " ") };
  return {
    extract(path, text) {
      const ending = extname(path).slice(1);
      const prepared = (transform[ending] ?? transform.DEFAULT ?? builtIn[ending] ?? String)(text);
      const lines = new Set(String(prepared).split("\n").map((line) => line.trim()));
      return [...lines].flatMap((line) => (extract[ending] ?? extract.DEFAULT ?? usual)(line) ?? []).filter((word) => word !== "!*");
    },
    inline: files.flatMap((/** @type {{raw?: string, extension?: string}} */ { raw, extension = "html" }, /** @type {number} */ at) => (raw ? [[`${at}.${extension}`, raw]] : [])),
  };
}

/**
 * Tailwind's plugin, which generates `classes` and the config's safelist.
 * @param {Setup} setup
 * @param {Postcss} postcss
 * @param {CssNode} root
 * @param {string[]} classes
 * @param {number} job Tailwind keeps the classes that it has seen under a config, so each job has its own.
 */
export function pluginOf3({ require, config }, postcss, root, classes, job) {
  // Left to itself, Tailwind would say that its variants come from the sheet's first line.
  const directives = root.nodes.filter((node) => node.name === "tailwind");
  const utilities = directives.find((node) => node.params === "utilities");
  if (utilities && !directives.some((node) => ["variants", "screens"].includes(node.params))) {
    root.append(postcss.atRule({ name: "tailwind", params: "variants", source: utilities.source }));
  }
  const content = { files: [{ raw: classes.join("\n") }], extract: (/** @type {string} */ line) => [line] };
  return require("./lib/plugin")({ config: { ...config, content, job } });
}
