// Tells the parent of each file that a script loads, reads or fails to find, so that it knows when the result is out of date.
import { createRequire } from "node:module";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * @typedef {object} Import
 * @property {string} specifier
 * @property {string} folder That of the importing module.
 * @property {boolean} [hasFailed]
 * @property {string} [missingUrl] Where the package's `exports` lead.
 * @typedef {ReturnType<typeof trackFiles>} Footprint
 * @typedef {(original: (...args: any[]) => any, args: any[]) => unknown} Interceptor
 */

const require = createRequire(process.execPath);
const fs = require("node:fs");
const Module = require("node:module");

const INSTALLED = /[\\/]node_modules([\\/]|$)/;
/** These say something else to each process. */
const VIRTUAL = /^\/(proc|sys|dev)\//;
const LOOK_UPS = ["access", "exists", "lstat", "stat"];

/**
 * Has `intercept` stand between the function `name` of `owner`, if there is one, and its callers.
 * @param {object} owner
 * @param {string} name
 * @param {Interceptor} intercept
 */
function wrap(owner, name, intercept) {
  const original = Reflect.get(owner, name);
  if (!original) return;
  Reflect.set(owner, name, new Proxy(original, { apply: (target, self, args) => intercept(target.bind(self), args) }));
}

/** @param {string} folder */
function* ancestorsOf(folder) {
  yield folder;
  while (folder !== dirname(folder)) yield (folder = dirname(folder));
}

/**
 * Watches `fs` and `require`.
 * @param {{send(message: Message): void, receive(): string | null}} parent
 * @param {string | null} scratch
 */
export function trackFiles({ send, receive }, scratch) {
  const { existsSync } = fs;
  /** @type {Set<string>} */
  const ownFiles = new Set();
  /** @type {Map<string, string | null>} */
  const unsavedTexts = new Map();
  /** @type {Set<string>} */
  const noted = new Set();

  /** @param {string} path */
  const isOwn = (path) => isAbsolute(path) && !INSTALLED.test(path);

  /**
   * The absolute path of an argument to `fs`, if a change there matters.
   * @param {unknown} file
   */
  function trackedPath(file) {
    if (typeof file !== "string" && !(file instanceof URL) && !Buffer.isBuffer(file)) return undefined;
    const path = file instanceof URL ? fileURLToPath(file) : resolve(String(file));
    const isScratch = scratch !== null && `${path}${sep}`.startsWith(`${scratch}${sep}`);
    return isScratch || VIRTUAL.test(path) ? undefined : path;
  }

  /**
   * Sends a path once, and does not wait.
   * @param {"loaded" | "lookedUp"} kind
   * @param {unknown} file
   */
  function note(kind, file) {
    const path = trackedPath(file);
    if (path === undefined || noted.has(kind + path)) return;
    noted.add(kind + path);
    send(kind === "loaded" ? { loaded: path } : { lookedUp: path });
  }

  /**
   * Has the parent read a file or a folder first. It gives the unsaved text, if there is one.
   * @param {string} path
   */
  function readByParent(path) {
    if (!unsavedTexts.has(path)) {
      send({ read: path });
      unsavedTexts.set(path, receive());
    }
    return unsavedTexts.get(path) ?? null;
  }

  /**
   * Reports a file that is about to be read, and gives its unsaved text.
   * @param {unknown} file
   */
  function noteRead(file) {
    const path = trackedPath(file);
    if (path === undefined) return null;
    if (!isOwn(path)) {
      note("loaded", path);
      return null;
    }
    ownFiles.add(path);
    // The nearest manifest says what kind of module a script is, and what its `#imports` mean.
    for (const folder of /\.[cm]?[jt]sx?$/.test(path) ? ancestorsOf(dirname(path)) : []) {
      readByParent(join(folder, "package.json"));
      if (existsSync(join(folder, "package.json"))) break;
    }
    return readByParent(path);
  }

  /**
   * Reports the manifests that Node looks for, and reads, without `fs`.
   * @param {string} specifier
   * @param {string} folder
   */
  function notePackage(specifier, folder) {
    if (/^[.#]|:/.test(specifier) || isAbsolute(specifier) || Module.isBuiltin(specifier)) return;
    const name = specifier.split("/", specifier.startsWith("@") ? 2 : 1).join(sep);
    for (const from of ancestorsOf(folder)) {
      if (from.endsWith(`${sep}node_modules`)) continue;
      const manifest = join(from, "node_modules", name, "package.json");
      note("loaded", manifest);
      if (existsSync(manifest)) break;
    }
  }

  /** @param {Import} request */
  function noteImport({ specifier, folder, hasFailed, missingUrl }) {
    notePackage(specifier, folder);
    if (specifier.startsWith(".") && isOwn(folder)) note("lookedUp", join(folder, specifier));
    if (missingUrl?.startsWith("file:")) note("lookedUp", new URL(missingUrl));
    try {
      // `require` tries the same files for a package's `main`, where they can be seen.
      if (hasFailed) createRequire(join(folder, "_")).resolve(specifier);
    } catch {
      // What it tried has been reported.
    }
  }

  /** The paths that `require` has tried for the request that it is resolving. */
  let tried = /** @type {string[]} */ ([]);
  wrap(Module, "_stat", (stat, [path]) => {
    tried.push(path);
    return stat(path);
  });
  wrap(Module, "_resolveFilename", (resolveFilename, args) => {
    const [specifier, importer, , options] = args;
    const folders = options?.paths ?? [importer?.filename ? dirname(importer.filename) : process.cwd()];
    for (const folder of folders) notePackage(String(specifier), resolve(folder));
    tried = [];
    let isFound = false;
    try {
      const path = resolveFilename(...args);
      isFound = true;
      // Node reads an addon, and a module that another exports again, without `fs`.
      if (isAbsolute(path)) noteRead(path);
      return path;
    } finally {
      // No file comes to shadow another inside an installed package.
      if (!isFound || folders.some(isOwn)) for (const path of tried) note("lookedUp", path);
    }
  });

  /**
   * @param {string} text
   * @param {string | {encoding?: string} | undefined} options
   */
  const encoded = (text, options) => (typeof options === "string" || options?.encoding ? text : Buffer.from(text));
  /** @type {(deliver: (content: string | Buffer, args: any[]) => unknown) => Interceptor} */
  const reading = (deliver) => (read, args) => {
    const unsaved = noteRead(args[0]);
    return unsaved === null ? read(...args) : deliver(encoded(unsaved, args[1]), args);
  };
  wrap(fs, "readFileSync", reading((content) => content));
  wrap(fs, "readFile", reading((content, args) => process.nextTick(args.at(-1), null, content)));
  wrap(fs.promises, "readFile", reading((content) => Promise.resolve(content)));

  /**
   * Calls `report` before each form of the functions of `fs` that are named.
   * @param {string[]} names
   * @param {(...args: any[]) => void} report
   */
  function before(names, report) {
    /** @type {Interceptor} */
    const intercept = (original, args) => {
      report(...args);
      return original(...args);
    };
    for (const name of names) {
      wrap(fs, name, intercept);
      wrap(fs, `${name}Sync`, intercept);
      wrap(fs.promises, name, intercept);
    }
  }
  before(LOOK_UPS, (file) => note("lookedUp", file));
  before(["open"], (file, flags) => typeof flags === "string" && flags.startsWith("r") && noteRead(file));
  before(["copyFile"], noteRead);
  before(["glob", "cp"], () => send("untracked"));
  before(["readdir", "opendir"], (folder, options) => {
    const path = trackedPath(folder);
    if (path === undefined) return;
    readByParent(path);
    if (options?.recursive) send("untracked");
  });

  return { ownFiles, isOwn, noteRead, noteImport };
}
