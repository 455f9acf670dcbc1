// Hooks on `import`: they load TypeScript and JSON as a bundler would, and report what is loaded.
// `hookImports` runs in the main thread. The other exports are the hooks for Node before 22.15, which runs them in another.
import modules from "node:module";
import { dirname, extname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";

/** @typedef {import("node:worker_threads").MessagePort} Port */
/** @typedef {import("./footprint.mjs").Footprint} Footprint */
/** @typedef {{path: string, reply?: Port} | {request: import("./footprint.mjs").Import}} Notice */
/** @typedef {{conditions?: Iterable<string>, parentURL?: string}} Context */
/** @typedef {{format: "module" | "json", source: string, shortCircuit: true}} Loaded */
/**
 * @typedef {object} Compiler The part of `typescript` that is used.
 * @property {(text: string, options: object) => {outputText: string, diagnostics?: {start?: number, messageText: unknown}[]}} transpileModule
 * @property {(message: unknown, separator: string) => string} flattenDiagnosticMessageText
 * @property {{ESNext: number}} ModuleKind
 * @property {{ES2022: number}} ScriptTarget
 */

const TYPESCRIPT = /\.(ts|mts|tsx)$/;
/** What a bundler, or TypeScript, would try for an import that names no file. */
const ENDINGS = [".ts", ".mts", ".tsx", ".mjs", ".js", ".json", "/index.ts", "/index.mjs", "/index.js"];
const INSTALLED = /[\\/]node_modules[\\/]/;

/** @type {typeof import("node:fs")} */
const fs = modules.createRequire(process.execPath)("node:fs");

/**
 * Reports a file or an import, and does not wait.
 * @type {(notice: Notice) => void}
 */
let mention;

/**
 * Installs the hooks at once where they need no thread. Elsewhere `start` does.
 * @param {Footprint} footprint
 */
export function hookImports({ noteRead, noteImport }) {
  mention = (notice) => {
    if ("request" in notice) return noteImport(notice.request);
    const unsaved = noteRead(notice.path);
    notice.reply?.postMessage(unsaved);
  };
  const registerHooks = Reflect.get(modules, "registerHooks");
  // Later releases block the main thread while another runs a hook, so that one could get no reply.
  registerHooks?.(inThreadHooks(noteRead));
  /** @type {Port | undefined} */
  let port;
  return {
    start() {
      if (registerHooks || port) return;
      const { port1, port2 } = new MessageChannel();
      port = port1.on("message", mention);
      modules.register(import.meta.url, { data: port2, transferList: [port2] });
    },
    /** Reports what the hooks' thread did not wait for. */
    flush() {
      for (let next; port && (next = receiveMessageOnPort(port)); ) mention(next.message);
    },
  };
}

/** @param {Context} context */
function folderOf({ parentURL }) {
  return parentURL?.startsWith("file:") ? dirname(fileURLToPath(parentURL)) : process.cwd();
}

/**
 * These see `require` too, which must behave as it always does.
 * @param {(path: string) => string | null} noteRead
 */
function inThreadHooks(noteRead) {
  /** @param {Context} context */
  const isImport = ({ conditions = [] }) => [...conditions].includes("import");
  return {
    /** @type {<C extends Context, R>(specifier: string, context: C, next: (specifier: string, context: C) => R) => R} */
    resolve(specifier, context, next) {
      if (!isImport(context)) return next(specifier, context);
      mention({ request: { specifier, folder: folderOf(context) } });
      try {
        return next(specifier, context);
      } catch (error) {
        return next(completed(specifier, context, error), context);
      }
    },
    /** @type {<C extends Context, R>(url: string, context: C, next: (url: string, context: C) => R) => R | Loaded} */
    load(url, context, next) {
      if (!url.startsWith("file:")) return next(url, context);
      const path = fileURLToPath(url);
      const unsaved = noteRead(path);
      const module = isImport(context) ? asModule(path, unsaved) : undefined;
      if (module || unsaved === null) return module ?? next(url, context);
      return extname(path) === ".json" ? { format: "json", source: unsaved, shortCircuit: true } : { ...next(url, context), source: unsaved };
    },
  };
}

/** @param {Port} port */
export function initialize(port) {
  mention = (notice) => port.postMessage(notice, "reply" in notice && notice.reply ? [notice.reply] : []);
}

/**
 * It never waits for the main thread, which may be waiting for it.
 * @type {import("node:module").ResolveHook}
 */
export async function resolve(specifier, context, next) {
  mention({ request: { specifier, folder: folderOf(context) } });
  try {
    return await next(specifier, context);
  } catch (error) {
    return next(completed(specifier, context, error), context);
  }
}

/** @type {import("node:module").LoadHook} */
export async function load(url, context, next) {
  if (!url.startsWith("file:")) return next(url, context);
  const path = fileURLToPath(url);
  /** @type {string | null} */
  let unsaved = null;
  if (INSTALLED.test(path)) {
    mention({ path });
  } else {
    const { port1, port2: reply } = new MessageChannel();
    mention({ path, reply });
    unsaved = await new Promise((done) => port1.once("message", done));
  }
  return asModule(path, unsaved) ?? (unsaved === null ? next(url, context) : { ...(await next(url, context)), source: unsaved });
}

/**
 * The URL for `./tokens/colors`, or for `./colors.js` where that is `colors.ts`. Else it throws Node's `error`.
 * @param {string} specifier
 * @param {Context} context
 * @param {unknown} error
 */
function completed(specifier, context, error) {
  const folder = folderOf(context);
  if (!specifier.startsWith(".")) {
    mention({ request: { specifier, folder, hasFailed: true, missingUrl: /** @type {{url?: string}} */ (error).url } });
    throw error;
  }
  const wanted = join(folder, specifier);
  for (const path of [wanted.replace(/\.(m?)js$/, ".$1ts"), ...ENDINGS.map((ending) => wanted + ending), wanted]) {
    if (fs.existsSync(path) && fs.statSync(path).isFile()) return pathToFileURL(path).href;
    mention({ path });
  }
  throw error;
}

/**
 * JSON or TypeScript as an ES module. Nothing for any other file.
 * @param {string} path
 * @param {string | null} unsaved
 * @returns {Loaded | undefined}
 */
function asModule(path, unsaved) {
  const isJson = extname(path) === ".json";
  if (!isJson && !TYPESCRIPT.test(path)) return undefined;
  const text = unsaved ?? fs.readFileSync(path, "utf8").replace(/^\uFEFF/, "");
  const source = isJson ? `export default JSON.parse(${JSON.stringify(text)});` : withoutTypes(text, path);
  return { format: "module", source, shortCircuit: true };
}

/**
 * Compiles with the project's TypeScript, else with its Vite's compiler, else with Node's own.
 * @param {string} text
 * @param {string} path
 */
function withoutTypes(text, path) {
  const typescript = compilerFor(path);
  if (!typescript) {
    const strip = viteStripperFor(path) ?? Reflect.get(modules, "stripTypeScriptTypes");
    if (strip) return String(strip(text));
    throw new Error(`${path} needs TypeScript's compiler API. Install \`typescript\` 5, or Node.js 22.13 or later`);
  }
  const compilerOptions = { module: typescript.ModuleKind.ESNext, target: typescript.ScriptTarget.ES2022 };
  const { outputText, diagnostics } = typescript.transpileModule(text, { fileName: path, compilerOptions, reportDiagnostics: true });
  const [fault] = diagnostics ?? [];
  if (!fault) return outputText;
  const line = text.slice(0, fault.start).split("\n").length;
  throw new SyntaxError(`${path}:${line}: ${typescript.flattenDiagnosticMessageText(fault.messageText, " ")}`);
}

/**
 * @param {string} path
 * @returns {Compiler | undefined}
 */
function compilerFor(path) {
  const require = modules.createRequire(path);
  mention({ request: { specifier: "typescript", folder: dirname(path) } });
  try {
    const entry = require.resolve("typescript");
    mention({ path: entry });
    const typescript = require(entry);
    return "transpileModule" in typescript ? typescript : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Vite compiles TypeScript with Rolldown from release 8, and with esbuild before.
 * @param {string} path
 * @returns {((text: string) => string) | undefined}
 */
function viteStripperFor(path) {
  mention({ request: { specifier: "vite", folder: dirname(path) } });
  try {
    const ofVite = modules.createRequire(modules.createRequire(path).resolve("vite/package.json"));
    if (parseInt(ofVite("./package.json").version) < 8) {
      const esbuild = ofVite("esbuild");
      return (text) => esbuild.transformSync(text, { loader: "ts", sourcefile: path }).code;
    }
    const { transformSync } = ofVite("rolldown/utils");
    return (text) => {
      const { code, errors } = transformSync(path, text, { tsconfig: false });
      if (errors.length > 0) throw new SyntaxError(`${path}: ${errors[0].message}`);
      return code;
    };
  } catch {
    return undefined;
  }
}
