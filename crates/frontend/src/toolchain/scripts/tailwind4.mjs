// Tailwind 4: its compiler and its scanner.
/** @import {Chain, Lines, Sheet, Sources, Texts} from "./types.js" */
import { askForImport } from "./imports.mjs";
import { attempt, dirname, extname, join, pathToFileURL, requireIn, resolve } from "./node.mjs";
import { classesIn } from "./origins.mjs";

/**
 * @typedef {{generatedPosition: {line: number}, originalPosition: {source: {url: string}, line: number} | null}} Mapping
 * @typedef {object} Compiler
 * @property {(classes: string[]) => string} build
 * @property {() => {mappings: Mapping[]}} [buildSourceMap]
 * @property {Sources["patterns"][0] | "none" | null} root
 * @property {Sources["patterns"]} [sources]
 * @property {Sources["patterns"]} [globs] What `sources` was called in 4.0.
 */

/** These pass through Tailwind, and so show where its utilities are. */
const [START, END] = ["@layer utilities-start;", "@layer utilities-end;"];

/**
 * @param {string} folder The package's.
 * @param {{path: string, css: string, hasWholeTheme?: boolean}} sheet
 * @param {Texts} texts
 * @param {Host} host
 * @returns {Promise<Compiler>}
 */
export function compilerOf(folder, { path, css, hasWholeTheme }, texts, host) {
  /** @param {string} css */
  function marked(css) {
    const themed = hasWholeTheme ? css.replace(/@theme\b/g, "@theme static") : css;
    return themed.replace(/@tailwind\s+utilities\b[^;{}\n]*;?/g, (rule) => `${START}${rule.replace(/;?$/, ";")}${END}`);
  }
  return requireIn(folder)("tailwindcss").compile(marked(css), {
    base: dirname(path),
    from: path,
    /** @type {(url: string, folder: string) => Promise<object>} */
    async loadStylesheet(url, folder) {
      const reply = askForImport(host, url, folder, "css");
      if ("Err" in reply) throw new Error(reply.Err);
      const { path, content } = reply.Ok;
      texts.set(path, content);
      return { path, base: dirname(path), content: marked(content) };
    },
    loadModule: (/** @type {string} */ id, /** @type {string} */ folder) => loadScript(id, folder, host),
  });
}

/**
 * @param {Compiler} compiler
 * @param {NonNullable<Sheet["tailwind"]>} tailwind
 * @param {Chain} chain
 * @param {Host} host
 * @returns {Sources}
 */
export function sourcesOf4({ root, sources, globs }, { scanner }, { tailwindOptions }, host) {
  const automatic = { base: resolve(Reflect.get(Object(tailwindOptions), "base") ?? "."), pattern: "**/*" };
  const patterns = [...(root === "none" ? [] : [root ?? automatic]), ...(sources ?? globs ?? [])].map((source) => ({ negated: false, ...source }));
  if (!scanner) return { files: [], patterns };
  // The scanner lists folders without `fs`, so the parent is told which.
  host.ask({ watch: patterns });
  const { Scanner } = requireIn(scanner)("./");
  return { files: new Scanner({ sources: patterns }).files, patterns: [] };
}

/**
 * What gives the candidates of one template.
 * @param {string} scanner The package's folder.
 * @returns {(path: string, text: string) => string[]}
 */
export function extractorOf4(scanner) {
  const { Scanner } = requireIn(scanner)("./");
  return (path, content) => new Scanner({}).scanFiles([{ content, extension: extname(path).slice(1) }]);
}

/**
 * @param {Compiler} compiler
 * @param {string[]} classes
 * @param {Texts} texts
 * @returns {Lines}
 */
export function generatedBy4(compiler, classes, texts) {
  const lines = compiler.build(classes).split("\n");
  const mappings = compiler.buildSourceMap?.().mappings;
  const origins = mappings ? mappedOrigins(mappings, lines.length) : originsByText(lines, texts);
  const css = lines.map((line) => (line.trim() === START || line.trim() === END ? "" : line)).join("\n");
  return { css, origins, utilities: findUtilities(lines, origins, new Set(classes)), isUnmapped: !mappings };
}

/**
 * Loads a plugin or a config as Tailwind's own tools do: natively, else through jiti.
 * @param {string} id
 * @param {string} folder
 * @param {Host} host
 */
async function loadScript(id, folder, host) {
  await host.trackSources();
  const require = requireIn(folder);
  /** @param {string} tool */
  const jitiOf = (tool) => requireIn(dirname(requireIn(dirname(require.resolve(tool))).resolve("@tailwindcss/node")))("jiti");
  const path = attempt(() => require.resolve(id)) ?? (id.startsWith(".") ? resolve(folder, id) : undefined);
  /** @type {{default?: unknown}} */
  const exported = await host.load(path ? pathToFileURL(path).href : id).catch((error) => {
    const [jiti] = ["@tailwindcss/vite", "@tailwindcss/postcss", "@tailwindcss/cli/package.json"].flatMap((tool) => attempt(() => [jitiOf(tool)]) ?? []);
    if (!jiti) throw error;
    return jiti.createJiti(join(folder, "_"), { fsCache: false }).import(id);
  });
  return { path: path ?? id, base: path ? dirname(path) : folder, module: exported.default ?? exported };
}

/**
 * @param {Mapping[]} mappings
 * @param {number} length
 */
function mappedOrigins(mappings, length) {
  /** @type {Lines["origins"]} */
  const origins = Array(length).fill(null);
  for (const { generatedPosition, originalPosition } of mappings) {
    if (originalPosition) origins[generatedPosition.line - 1] ??= [originalPosition.source.url, originalPosition.line];
  }
  return origins;
}

/**
 * Before Tailwind had source maps: a line comes from the one place that has its text.
 * @param {string[]} lines
 * @param {Texts} texts
 */
function originsByText(lines, texts) {
  /** @type {Map<string, [string, number] | null>} */
  const places = new Map();
  for (const [path, text] of texts) {
    text.split("\n").forEach((line, index) => places.set(line.trim(), places.has(line.trim()) ? null : [path, index + 1]));
  }
  return lines.map((line) => places.get(line.trim()) ?? null);
}

/**
 * The outermost style rules between the marks.
 * @param {string[]} lines
 * @param {Lines["origins"]} origins
 * @param {Set<string>} classes
 */
function findUtilities(lines, origins, classes) {
  /** @type {NonNullable<Lines["utilities"]>} */
  const utilities = [];
  for (let start = 0, isInside = false; start < lines.length; start++) {
    const text = lines[start].trim();
    if (text === START || text === END) isInside = text === START;
    if (!isInside || text.startsWith("@") || !text.endsWith("{")) continue;
    const [name] = classesIn(text, classes);
    const last = lines.indexOf(`${lines[start].slice(0, lines[start].indexOf(text))}}`, start);
    if (!name || last < 0) continue;
    utilities.push([name, lines.slice(start, last + 1).join("\n"), origins[start]]);
    start = last;
  }
  return utilities;
}
