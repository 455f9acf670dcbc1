// Compiles with the project's dart-sass, which gets every stylesheet from the parent. The types are those of job.rs.
import { SourceMap } from "node:module";

/** @typedef {{id: number, syntax: "scss" | "indented" | "css", text: string | null}} Sheet */
/** @typedef {[sheet: number, line: number]} Frame */
/** @typedef {{text: string, stack: Frame[]}} Report */
/** @typedef {{url?: URL | string, start: {line: number}}} Span */
/** @typedef {["warn" | "debug", Report][]} Messages */
/** @typedef {{css: string, sourceMap: import("node:module").SourceMapPayload}} Result */
/** @typedef {Error & {sassMessage?: string, sassStack?: string, span?: Span}} SassError */
/** @typedef {(source: string, options: object) => Result} CompileString */
/** @typedef {(options: object) => {css: Buffer, map: Buffer}} RenderSync */
/** @typedef {{compileString?: CompileString, renderSync: RenderSync}} Sass */

// Sass resolves a relative URL against that of the loading sheet, and only later releases also say
// what was written. So a sheet's URL has its number as the host, and a path so deep that each `../`
// can be counted afterwards.
const DEPTH = 48;
const RESOLVED = /^sheet:\/\/(\d+)\/((?:-\/)*)(.*)$/s;

/** @param {number} id */
const urlOf = (id) => new URL(`sheet://${id}/${"-/".repeat(DEPTH)}-`);

/**
 * The legacy API names a sheet by a path, and looks beside that on the disk before it asks.
 * @param {number} id
 */
const pathOf = (id) => `/sheet-${id}/${"-/".repeat(DEPTH)}-.scss`;

/** @param {URL | string | null | undefined} url */
const idOf = (url) => Number(/sheet(?::\/\/|-)(\d+)/.exec(String(url))?.[1] ?? 0);

/**
 * @param {string} url
 * @param {URL | null | undefined} containingUrl
 */
function asWritten(url, containingUrl) {
  const [, id, folders, rest] = RESOLVED.exec(url) ?? [];
  if (id === undefined || folders === undefined) return { url, from: idOf(containingUrl) };
  return { url: (folders ? "../".repeat(Math.max(0, DEPTH - folders.length / 2)) : "/") + rest, from: Number(id) };
}

/**
 * @param {string | undefined} trace
 * @param {Span} [span]
 * @returns {Frame[]}
 */
function framesOf(trace, span) {
  const frames = [...(trace ?? "").matchAll(/^ *\S*?sheet(?::\/\/|-)(\d+)\S* (\d+):\d+/gm)];
  if (frames.length > 0) return frames.map(([, id, line]) => [Number(id), Number(line)]);
  return span ? [[idOf(span.url), span.start.line + 1]] : [];
}

/**
 * @param {string} css
 * @param {import("node:module").SourceMapPayload} payload
 */
function originsOf(css, payload) {
  const map = new SourceMap(payload);
  return css.split("\n").map((text, line) => {
    const entry = map.findEntry(line, Math.max(0, text.search(/\S/)));
    return "generatedLine" in entry && entry.generatedLine === line ? [idOf(entry.originalSource), entry.originalLine + 1] : null;
  });
}

/**
 * @param {Sheet} entry
 * @param {Host} host
 */
function importerFor(entry, host) {
  const sheets = new Map([[entry.id, entry]]);
  return {
    nonCanonicalScheme: ["pkg", "file"],
    /**
     * @param {string} url
     * @param {{fromImport: boolean, containingUrl?: URL | null}} context
     */
    canonicalize(url, { fromImport, containingUrl }) {
      /** @type {Sheet | null} */
      const sheet = host.ask({ ...asWritten(url, containingUrl), isImport: fromImport });
      // After `null`, Sass would go on to read SASS_PATH by itself.
      if (!sheet) throw new Error("Can't find stylesheet to import.");
      if (sheet.text !== null) sheets.set(sheet.id, sheet);
      return urlOf(sheet.id);
    },
    /** @param {URL} url */
    load(url) {
      const sheet = sheets.get(idOf(url));
      return sheet && { contents: sheet.text, syntax: sheet.syntax, sourceMapUrl: url };
    },
  };
}

/**
 * @param {CompileString} compileString
 * @param {Sheet} entry
 * @param {Host} host
 * @param {Messages} messages
 */
function compileByModernApi(compileString, entry, host, messages) {
  const logger = {
    /** @type {(text: string, details: {deprecation: boolean, stack?: string, span?: Span}) => void} */
    warn(text, { deprecation, stack, span }) {
      const isTally = !stack && !span;
      if (!deprecation && !isTally) messages.push(["warn", { text, stack: framesOf(stack, span) }]);
    },
    /** @type {(text: string, details: {span: Span}) => void} */
    debug(text, { span }) {
      messages.push(["debug", { text, stack: framesOf("", span) }]);
    },
  };
  const importer = importerFor(entry, host);
  const options = { url: urlOf(entry.id), syntax: entry.syntax, importer, importers: [importer], logger, charset: false, sourceMap: true };
  return compileString(entry.text ?? "", options);
}

/**
 * Before 1.45 there is only this API, which prints its messages and takes only SCSS from an importer.
 * @param {RenderSync} renderSync
 * @param {Sheet} entry
 * @param {Host} host
 * @param {Messages} messages
 * @returns {Result}
 */
function compileByLegacyApi(renderSync, entry, host, messages) {
  const texts = new Map();
  let [printed, isUnsupported] = ["", false];
  /** @type {(this: {fromImport?: boolean}, url: string, from: string) => object} */
  function importer(url, from) {
    /** @type {Sheet | null} */
    const sheet = host.ask({ url, from: idOf(from), isImport: this.fromImport ?? false });
    isUnsupported = sheet?.syntax === "indented";
    if (!sheet || isUnsupported) return new Error("Can't find stylesheet to import.");
    if (sheet.text !== null) texts.set(sheet.id, sheet.text);
    return { file: pathOf(sheet.id), contents: texts.get(sheet.id) ?? entry.text };
  }
  const { write } = process.stderr;
  process.stderr.write = (text) => Boolean((printed += text));
  try {
    const source = { data: entry.text || "\n", file: pathOf(entry.id), indentedSyntax: entry.syntax === "indented" };
    const { css, map } = renderSync({ ...source, importer, outFile: "out.css", sourceMap: true, omitSourceMapUrl: true });
    const sourceMap = JSON.parse(String(map));
    const text = String(css).replace(/^@charset .*\n/, "");
    if (text !== String(css)) sourceMap.mappings = sourceMap.mappings.slice(1);
    return { css: text, sourceMap };
  } catch (thrown) {
    if (isUnsupported) throw new Error("before 1.45, it cannot be given a `.sass` file to load", { cause: thrown });
    const error = /** @type {Error} */ (thrown);
    const stack = error.message.replace(/^[^]*╵/, "");
    throw Object.assign(error, { sassMessage: error.message.split(/\n *╷/)[0], sassStack: stack });
  } finally {
    process.stderr.write = write;
    for (const [, file, line, debug, warning, stack] of printed.matchAll(/^(\S+):(\d+) DEBUG: (.*)|^WARNING: ([^]*?)\n((?: {4}\S+ \d+:\d+.*\n)+)/gm)) {
      if (debug === undefined) messages.push(["warn", { text: warning ?? "", stack: framesOf(stack) }]);
      else messages.push(["debug", { text: debug, stack: [[idOf(file), Number(line)]] }]);
    }
  }
}

/**
 * @param {{name: string, entry: Sheet}} job
 * @param {Host} host
 */
export default async function compile({ name, entry }, host) {
  /** @type {Sass & {default?: Sass}} */
  const module = await host.load(name);
  const { compileString, renderSync } = module.compileString ? module : (module.default ?? module);
  /** @type {Messages} */
  const messages = [];
  try {
    const { css, sourceMap } = compileString
      ? compileByModernApi(compileString, entry, host, messages)
      : compileByLegacyApi(renderSync, entry, host, messages);
    return { outcome: { compiled: { css, origins: originsOf(css, sourceMap) } }, messages };
  } catch (thrown) {
    const error = /** @type {SassError} */ (thrown);
    // Any other fault is the compiler's own, and no verdict on the Sass.
    if (error.sassMessage === undefined) throw error;
    return { outcome: { failed: { text: error.sassMessage, stack: framesOf(error.sassStack, error.span) } }, messages };
  }
}
