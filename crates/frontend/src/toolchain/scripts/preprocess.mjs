// Compiles Less and Stylus with the project's own copies.
/** @import {Lines, Origin, Setting} from "./types.js" */
import { askForImport } from "./imports.mjs";
import { dirname, requireIn, resolve } from "./node.mjs";
import { originsByMap } from "./origins.mjs";
import { valueOf } from "./settings.mjs";

/**
 * @typedef {object} Source
 * @property {"less" | "stylus"} language
 * @property {string} compiler The package's folder.
 * @property {string} path
 * @property {string} text
 * @property {boolean} isUnsaved
 * @property {object} defaults The bundler's own options.
 * @property {Setting | null} options
 * @property {Setting | null} variables
 * @typedef {{filename?: string, line?: number, lineno?: number, message: string, stylusStack?: string}} CompileError
 */

/**
 * @param {Source} source
 * @param {Host} host
 * @returns {Promise<Lines>}
 */
export async function preprocess(source, host) {
  const { lessOptions, stylusOptions, ...given } = await valueOf(source.options, host);
  const { additionalData = "", ...options } = { ...source.defaults, ...given, ...lessOptions, ...stylusOptions };
  if (source.variables) options.modifyVars = { ...(await valueOf(source.variables, host)), ...options.modifyVars };
  const made = typeof additionalData === "function" ? await additionalData(source.text, source.path) : `${additionalData}\n${source.text}`;
  /** @type {string} */
  const text = made.content ?? made;
  const added = text.slice(0, Math.max(text.lastIndexOf(source.text), 0)).split("\n").length - 1;
  /** @type {(origin: Origin) => Origin} */
  const written = ([path, line]) => [path, path === source.path ? Math.max(line - added, 1) : line];
  try {
    const lines = await (source.language === "less" ? compileLess : compileStylus)({ ...source, text }, options, host);
    return { ...lines, origins: lines.origins.map((origin) => origin && written(origin)) };
  } catch (error) {
    const { filename, line, lineno, message, stylusStack = "" } = /** @type {CompileError} */ (error);
    // An error in one of Stylus's own functions belongs to the call.
    const calls = [...stylusStack.matchAll(/\((.+):(\d+):\d+\)$/gm)].map(([, file, line]) => [file, line]);
    const place = [[filename, line ?? lineno], ...calls].find(([file, line]) => file && line && !resolve(String(file)).startsWith(source.compiler));
    if (!place) throw error;
    const [file, own] = written([resolve(String(place[0])), Number(place[1])]);
    // Stylus puts an excerpt before its message, and a stack after it.
    const reason = message.split("\n\n")[source.language === "less" ? 0 : 1]?.split("\n")[0] ?? message;
    throw Object.assign(/** @type {Error} */ (error), { file, line: own, reason });
  }
}

/**
 * @param {Source} source
 * @param {Record<string, any>} options
 * @param {Host} host
 * @returns {Promise<Lines>}
 */
async function compileLess({ compiler, path, text, isUnsaved }, options, host) {
  const less = requireIn(compiler)("less");
  /** @type {(content: string, isUnsaved: boolean) => string} */
  function checked(content, isUnsaved) {
    if (options.javascriptEnabled && isUnsaved && content.includes("`")) throw new Error("JavaScript between backticks runs only from a saved file");
    return content;
  }
  const files = new less.FileManager();
  const fromDisk = files.loadFile.bind(files);
  /** @type {(url: string, folder: string, context: {mime?: string}, environment: unknown) => Promise<object>} */
  files.loadFile = async (url, folder, context, environment) => {
    const reply = context.mime === "application/javascript" ? undefined : askForImport(host, url, resolve(folder), "less");
    if (reply && "Ok" in reply) return { filename: reply.Ok.path, contents: checked(reply.Ok.content, reply.Ok.isUnsaved) };
    // The options may have `paths` of their own.
    return fromDisk(url, folder, context, environment).catch((/** @type {unknown} */ error) => Promise.reject(reply ? new Error(reply.Err) : error));
  };
  files.supportsSync = () => false;
  const plugin = { install: (/** @type {unknown} */ _, /** @type {{addFileManager(files: object): void}} */ plugins) => plugins.addFileManager(files) };
  const plugins = [plugin, ...(options.plugins ?? [])];
  const { css, map, imports } = await less.render(checked(text, isUnsaved), { ...options, plugins, filename: path, compress: false, sourceMap: { disableSourcemapAnnotation: true } });
  return { css, origins: map ? originsByMap(css, JSON.parse(map), dirname(path)) : [], loaded: imports, isUnmapped: !map && css.trim() !== "" };
}

/**
 * @param {Source} source
 * @param {Record<string, any>} options
 * @param {Host} host
 * @returns {Promise<Lines>}
 */
async function compileStylus({ compiler, path, text }, { define = {}, ...options }, host) {
  const stylus = requireIn(compiler)("stylus");
  const { utils } = stylus;
  const { find } = utils;
  /** @type {string[]} */
  const loaded = [];
  // Stylus has no hook for the bundler's aliases and packages.
  utils.find = (/** @type {string} */ url, /** @type {string[]} */ folders, /** @type {string} */ importer) => {
    /** @type {string[] | undefined} */
    let found = find(url, folders, importer);
    const reply = found ? undefined : askForImport(host, url.replace(/\.styl$/, ""), dirname(resolve(importer ?? path)), "stylus");
    if (reply && "Ok" in reply) found = [reply.Ok.path];
    loaded.push(...(found ?? []).map((file) => resolve(file)).filter((file) => !file.startsWith(compiler)));
    return found;
  };
  try {
    const renderer = stylus(text, { ...options, filename: path, cache: false, compress: false, sourcemap: { comment: false } });
    for (const [name, value] of Object.entries(define)) renderer.define(name, value);
    const css = renderer.render();
    return { css, origins: originsByMap(css, renderer.sourcemap, process.cwd()), loaded };
  } finally {
    utils.find = find;
  }
}
