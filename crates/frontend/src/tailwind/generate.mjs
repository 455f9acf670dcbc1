// Compiles stylesheets with the project's own Tailwind, 4 or 3. Each imported sheet comes from the parent.
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

/**
 * @typedef {{path: string, css: string, tailwind: string, config: string | null, hasUtilities: boolean, hasWholeTheme: boolean}} Sheet
 * @typedef {{sheets: Sheet[], classes: string[], extra: string[]}} Input
 * @typedef {{classes: string[], start: number, end: number}} Utility A rule, with its first line and the one after its last, from 0.
 * @typedef {{css: string, origins: ([string, number] | null)[], utilities: Utility[], isMapped: boolean}} Output
 * @typedef {(classes: string[]) => Promise<Output>} Build
 * @typedef {(url: string, folder: string) => {path: string, content: string}} Read
 * @typedef {{generatedPosition: {line: number}, originalPosition: {source: {url: string}, line: number} | null}} Mapping
 * @typedef {{build(classes: string[]): string, buildSourceMap?(): {mappings: Mapping[]}}} Compiler
 * @typedef {object} Node A PostCSS node.
 * @property {string} name
 * @property {string} params
 * @property {Node[]} nodes
 * @property {{input: {file?: string}, start?: {line: number}}} [source]
 * @property {{tailwind?: {layer?: string}}} raws
 * @property {string} [selector]
 * @property {Node} [parent]
 * @property {(name: string, visit: (rule: Node) => void) => void} walkAtRules
 * @property {(nodes: Node[]) => void} replaceWith
 * @property {(node: Node) => void} append
 * @property {() => void} cleanRaws
 */

/** These pass through Tailwind 4, and so show where its utilities are. */
const [START, END] = ["@layer utilities-start;", "@layer utilities-end;"];
const MAX_IMPORTS = 128;

/**
 * @param {Input} input
 * @param {Host} host
 */
export default async function generate({ sheets, classes, extra }, host) {
  // Tailwind loads configs with jiti, which would write its cache into the project.
  Object.assign(process.env, { JITI_CACHE: "false", JITI_FS_CACHE: "false" });
  /** @type {Promise<Set<string>> | undefined} */
  let tracking;
  const track = () => (tracking ??= host.trackSources());
  const results = [];
  for (const sheet of sheets) {
    const texts = new Map([[sheet.path, sheet.css]]);
    /** @type {Read} */
    const read = (url, folder) => {
      /** @type {{Ok: {path: string, content: string}} | {Err: string}} */
      const reply = host.ask({ url, folder });
      if ("Err" in reply) throw new Error(reply.Err);
      texts.set(reply.Ok.path, reply.Ok.content);
      return reply.Ok;
    };
    try {
      const require = createRequire(join(sheet.tailwind, "package.json"));
      const isVersion4 = parseInt(require("./package.json").version) >= 4;
      const build = await (isVersion4 ? version4(sheet, read, track, texts, host) : version3(sheet, read, track));
      const plain = await build(sheet.hasUtilities ? classes : []);
      results.push({ Ok: { plain, extended: sheet.hasUtilities && extra.length > 0 ? await build([...classes, ...extra]) : null } });
    } catch (error) {
      results.push({ Err: describe(error, texts, host) });
    }
  }
  return { results, scripts: [...((await tracking) ?? [])] };
}

/**
 * An error, with its place in a sheet where PostCSS gives one or it names a class of an `@apply`.
 * @param {unknown} error
 * @param {Map<string, string>} texts
 * @param {Host} host
 */
function describe(error, texts, host) {
  const thrown = host.describe(error);
  const { reason = thrown.message, file, line } = /** @type {{reason?: string, file?: string, line?: number}} */ (error ?? {});
  const name = /^Cannot apply .*?(?:`(.+?)`|: (\S+)$)/.exec(thrown.message)?.slice(1).find(Boolean);
  const applying = [...texts].flatMap(([path, text]) =>
    [...text.matchAll(/@apply([^;}]*)/g)]
      .filter(([, classes]) => name !== undefined && classes.split(/\s+/).includes(name))
      .map(({ index }) => [path, text.slice(0, index).split("\n").length]),
  );
  return { thrown: { ...thrown, message: reason }, place: file && line ? [file, line] : applying[0] };
}

/**
 * @param {Sheet} sheet
 * @param {Read} read
 * @param {() => Promise<unknown>} track
 * @param {Map<string, string>} texts The sheets that have been read.
 * @param {Host} host
 * @returns {Promise<Build>}
 */
async function version4(sheet, read, track, texts, host) {
  /** @type {{compile(css: string, options: object): Promise<Compiler>}} */
  const { compile } = createRequire(join(sheet.tailwind, "package.json"))("tailwindcss");
  /** @param {string} css */
  function marked(css) {
    const themed = sheet.hasWholeTheme ? css.replace(/@theme\b/g, "@theme static") : css;
    return themed.replace(/@tailwind\s+utilities\b[^;{}\n]*;?/g, (rule) => `${START}${rule.replace(/;?$/, ";")}${END}`);
  }
  const compiler = await compile(marked(sheet.css), {
    base: dirname(sheet.path),
    from: sheet.path,
    /** @type {(url: string, folder: string) => Promise<object>} */
    async loadStylesheet(url, folder) {
      const { path, content } = read(url, folder);
      return { path, base: dirname(path), content: marked(content) };
    },
    /** @type {(id: string, folder: string) => Promise<object>} */
    async loadModule(id, folder) {
      await track();
      return loadScript(id, folder, host);
    },
  });
  return async (classes) => {
    const lines = compiler.build(classes).split("\n");
    const mappings = compiler.buildSourceMap?.().mappings;
    const origins = mappings ? mappedOrigins(mappings, lines.length) : originsByText(lines, texts);
    const utilities = findUtilities(lines, new Set(classes));
    const css = lines.map((line) => (line.trim() === START || line.trim() === END ? "" : line)).join("\n");
    return { css, origins, utilities, isMapped: Boolean(mappings) };
  };
}

/**
 * Loads a plugin or a config as Tailwind's own tools do: natively, else through jiti.
 * @param {string} id
 * @param {string} folder
 * @param {Host} host
 */
async function loadScript(id, folder, host) {
  const require = createRequire(join(folder, "_"));
  const tools = ["@tailwindcss/vite", "@tailwindcss/postcss", "@tailwindcss/cli/package.json"];
  const [jiti] = tools.flatMap((tool) => attempt(() => createRequire(createRequire(require.resolve(tool)).resolve("@tailwindcss/node"))("jiti")) ?? []);
  const path = attempt(() => require.resolve(id)) ?? (id.startsWith(".") ? resolve(folder, id) : undefined);
  /** @type {{default?: unknown}} */
  const exported = await host.load(path ? pathToFileURL(path).href : id).catch((error) => {
    if (!jiti) throw error;
    return jiti.createJiti(join(folder, "_"), { fsCache: false }).import(id);
  });
  return { path: path ?? id, base: path ? dirname(path) : folder, module: exported.default ?? exported };
}

/**
 * @template T
 * @param {() => T} produce
 */
function attempt(produce) {
  try {
    return produce();
  } catch {
    return undefined;
  }
}

/**
 * @param {Mapping[]} mappings
 * @param {number} length
 */
function mappedOrigins(mappings, length) {
  /** @type {Output["origins"]} */
  const origins = Array(length).fill(null);
  for (const { generatedPosition, originalPosition } of mappings) {
    if (originalPosition) origins[generatedPosition.line - 1] ??= [originalPosition.source.url, originalPosition.line];
  }
  return origins;
}

/**
 * Before Tailwind had source maps: a line comes from the one place that has its text.
 * @param {string[]} lines
 * @param {Map<string, string>} texts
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
 * @param {Set<string>} classes
 */
function findUtilities(lines, classes) {
  const utilities = [];
  for (let start = 0, isInside = false; start < lines.length; start++) {
    const text = lines[start].trim();
    if (text === START || text === END) isInside = text === START;
    if (!isInside || text.startsWith("@") || !text.endsWith("{")) continue;
    const names = classesIn(text, classes);
    const last = lines.indexOf(`${lines[start].slice(0, lines[start].indexOf(text))}}`, start);
    if (names.length === 0 || last < 0) continue;
    utilities.push({ classes: names, start, end: last + 1 });
    start = last;
  }
  return utilities;
}

/**
 * The `known` classes in a selector. The longest comes first: it is the utility, since a variant
 * spells out the others, as `group-hover:flex` does `group`.
 * @param {string} selector
 * @param {Set<string>} known
 */
function classesIn(selector, known) {
  return [...selector.matchAll(/\.((?:\\[\da-f]{1,6} ?|\\.|[\w\u0080-\uffff-])+)/g)]
    .map(([, name]) => name.replace(/\\(?:([\da-f]{1,6}) ?|(.))/g, (_, code, character) => character ?? String.fromCodePoint(parseInt(code, 16))))
    .filter((name) => known.has(name))
    .sort((a, b) => b.length - a.length);
}

/**
 * @param {Sheet} sheet
 * @param {Read} read
 * @param {() => Promise<unknown>} track
 * @returns {Promise<Build>}
 */
async function version3(sheet, read, track) {
  const require = createRequire(join(sheet.tailwind, "package.json"));
  const [tailwind, postcss] = [require("./"), require("postcss")];
  const loadConfig = attempt(() => require("./loadConfig")) ?? require;
  await track();

  /**
   * Parses a sheet with its imports in place, as a build does before Tailwind sees it.
   * @param {string} path
   * @param {string} css
   * @param {string[]} importers
   * @returns {Node}
   */
  function inlined(path, css, importers) {
    /** @type {Node} */
    const root = postcss.parse(css, { from: path, map: { prev: false } });
    for (const rule of root.nodes.filter((node) => node.name === "import")) {
      const [, url, conditions] = /^(?:url\(\s*)?["']?([^"')]+)["']?\s*\)?\s*(.*)$/s.exec(rule.params) ?? [];
      if (!url || /^(\w+:)?\/\/|^data:/.test(url) || /^(layer|supports)\b/.test(conditions)) continue;
      const imported = read(url, dirname(path));
      const isCycle = [path, ...importers].includes(imported.path) || importers.length > MAX_IMPORTS;
      const nodes = isCycle ? [] : inlined(imported.path, imported.content, [path, ...importers]).nodes;
      rule.replaceWith(conditions ? [postcss.atRule({ name: "media", params: conditions }).append(nodes)] : nodes);
    }
    return root;
  }

  return async (classes) => {
    const root = inlined(sheet.path, sheet.css, []);
    let configPath = sheet.config;
    root.walkAtRules("config", (rule) => {
      configPath = resolve(dirname(rule.source?.input.file ?? sheet.path), rule.params.slice(1, -1));
      rule.replaceWith([]);
    });
    // Left to itself, Tailwind would say that its variants come from the sheet's first line.
    const directives = root.nodes.filter((node) => node.name === "tailwind");
    const utilities = directives.find((node) => node.params === "utilities");
    if (utilities && !directives.some((node) => ["variants", "screens"].includes(node.params))) {
      root.append(postcss.atRule({ name: "tailwind", params: "variants", source: utilities.source }));
    }
    const content = { files: [{ raw: classes.join("\n") }], extract: (/** @type {string} */ line) => [line] };
    const config = { ...(configPath ? loadConfig(configPath) : {}), content };
    return printed(postcss, (await postcss([tailwind({ config })]).process(root, { from: sheet.path })).root, new Set(classes));
  };
}

/**
 * Prints each declaration on a line of its own.
 * @param {{stringify(root: Node, write: (text: string, node?: Node, edge?: string) => void): void}} postcss
 * @param {Node} root
 * @param {Set<string>} classes
 * @returns {Output}
 */
function printed(postcss, root, classes) {
  /** @type {Output} */
  const output = { css: "", origins: [], utilities: [], isMapped: true };
  root.cleanRaws();
  Object.assign(root, { rawCache: { beforeDecl: "\n", beforeRule: "\n", beforeComment: "\n", beforeClose: "\n", indent: "  " } });
  let line = 0;
  /** @type {Map<Node, number>} */
  const starts = new Map();
  postcss.stringify(root, (text, node, edge) => {
    const { input, start } = node?.source ?? {};
    if (edge !== "end" && input?.file && start) output.origins[line] ??= [input.file, start.line];
    if (node && edge === "start") starts.set(node, line);
    const layer = (node?.raws.tailwind ?? node?.parent?.raws.tailwind)?.layer;
    if (node?.selector && edge === "end" && ["components", "utilities", "variants"].includes(layer ?? "")) {
      const names = classesIn(node.selector, classes);
      if (names.length > 0) output.utilities.push({ classes: names, start: starts.get(node) ?? line, end: line + 1 });
    }
    output.css += text;
    line += text.split("\n").length - 1;
  });
  return output;
}
