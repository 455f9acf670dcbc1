// Notices what the confinement refuses a script, so that the parent can name it. Nothing here enforces anything.
import { errorMonitor } from "node:events";
import { createRequire, syncBuiltinESMExports } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {NodeJS.ErrnoException & {dest?: string, resource?: string, permission?: string}} SystemError */
/** @typedef {(error: any) => void} OnError */

const require = createRequire(process.execPath);
const fs = require("node:fs");
const { accessSync } = fs;

/** From Landlock and seccomp, and from Node's permissions. */
const DENIED = ["EACCES", "ERR_ACCESS_DENIED"];
/** Packages ask these about the machine, and do without them. */
const SYSTEM = /^\/(proc|sys|dev|etc)\//;
/** The functions of `fs` that take a path, by what they try. */
const ATTEMPTS = /** @type {const} */ ({
  read: "readFile readdir opendir open",
  lookUp: "access exists lstat stat",
  write: "appendFile chmod chown copyFile cp link mkdir mkdtemp rename rm rmdir symlink truncate unlink utimes writeFile",
});

/**
 * The files and lines of the calls that led to `callee`, innermost first, less the runner's own.
 * @param {Function} callee
 * @param {number} depth
 * @returns {[string, number][]}
 */
function callersOf(callee, depth) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (/** @type {Error} */ _, /** @type {unknown} */ sites) => sites, stackTraceLimit: depth });
  const trace = { stack: /** @type {NodeJS.CallSite[]} */ ([]) };
  Error.captureStackTrace(trace, callee);
  const sites = trace.stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return sites.flatMap((site) => {
    const name = site.getFileName();
    if (!name || name.startsWith("data:")) return [];
    return [[name.startsWith("file:") ? fileURLToPath(name) : name, site.getLineNumber() ?? 1]];
  });
}

/**
 * Replaces the function `name` of `owner`, if there is one.
 * @param {object} owner
 * @param {string} name
 * @param {NonNullable<ProxyHandler<any>["apply"]>} apply
 */
function replace(owner, name, apply) {
  const original = Reflect.get(owner, name);
  if (original) Reflect.set(owner, name, new Proxy(original, { apply }));
}

/**
 * Makes a call, and shows `onError` its error, whether that is thrown, rejected or passed to a callback.
 * @param {Function} target
 * @param {unknown} self
 * @param {any[]} args
 * @param {OnError} onError
 */
function callObserved(target, self, args, onError) {
  /** @param {unknown} error */
  function rethrow(error) {
    onError(error);
    throw error;
  }
  const callback = args.at(-1);
  /** @type {(error: unknown, ...results: unknown[]) => unknown} */
  const observer = (error, ...results) => {
    if (error instanceof Error) onError(error);
    return callback(error, ...results);
  };
  try {
    const result = Reflect.apply(target, self, typeof callback === "function" ? args.with(-1, observer) : args);
    return result instanceof Promise ? result.catch(rethrow) : result;
  } catch (error) {
    return rethrow(error);
  }
}

/**
 * Whether only the confinement keeps a file from being read. `access` does not see Landlock.
 * @param {string} path
 */
function isOtherwiseReadable(path) {
  try {
    accessSync(path, fs.constants.R_OK);
    return true;
  } catch (error) {
    return /** @type {SystemError} */ (error).code !== "EACCES";
  }
}

/**
 * @param {(message: Message) => void} send
 * @param {string[] | null} givenVariables Nothing where the script is not confined.
 * @param {(path: string) => boolean} isOwn
 */
export function watchRefusals(send, givenVariables, isOwn) {
  /** @type {Map<string, {refusal: Refusal, error?: Error, isSettled: boolean}>} */
  const refusals = new Map();

  /** The project's own line that makes the present call. What a package does as it loads is no such call. */
  function ownCaller() {
    const caller = callersOf(ownCaller, 32).find(([file]) => isOwn(file) || file.startsWith("node:internal/modules/"));
    return caller && isOwn(caller[0]) ? caller : null;
  }

  /**
   * @param {Refusal} refusal
   * @param {Error} [error]
   */
  function note(refusal, error) {
    const { tried, subject, place } = refusal;
    // A script that goes on after these has lost nothing that its result is made from.
    const isHarmless = tried === "write" || (SYSTEM.test(subject) && place === null);
    const earlier = refusals.get(tried + subject);
    refusals.set(tried + subject, { refusal, isSettled: isHarmless, ...earlier, error });
  }

  function watchFiles() {
    for (const [attempt, names] of Object.entries(ATTEMPTS)) {
      for (const name of names.split(" ")) {
        /** @type {Parameters<typeof replace>[2]} */
        const apply = (target, self, args) =>
          callObserved(target, self, args, (/** @type {SystemError} */ error) => {
            if (!DENIED.includes(error?.code ?? "")) return;
            const [file, flags] = args;
            const isWrite = name === "open" && (typeof flags === "number" ? (flags & 3) !== 0 : typeof flags === "string" && /[wa+]/.test(flags));
            const tried = isWrite ? "write" : /** @type {Refusal["tried"]} */ (attempt);
            const subject = resolve(error.dest ?? (file instanceof URL ? fileURLToPath(file) : String(file)));
            if (tried === "write" || isOtherwiseReadable(subject)) note({ tried, subject, place: ownCaller() }, error);
            // Node's permissions refuse even this, and tools look for their settings in every folder above.
            if (tried === "lookUp" && error.code !== "EACCES") error.code = "ENOENT";
          });
        replace(fs, name, apply);
        replace(fs, `${name}Sync`, apply);
        replace(fs.promises, name, apply);
      }
    }
    // Where Node's permissions refuse, this throws or says no.
    replace(fs, "existsSync", (target, self, args) => {
      if (typeof args[0] !== "string" || process.permission?.has("fs.read", resolve(args[0])) !== false) return Reflect.apply(target, self, args);
      note({ tried: "lookUp", subject: resolve(args[0]), place: ownCaller() });
      return false;
    });
  }

  /** @param {string[]} given */
  function watchEnvironment(given) {
    /** @type {(trap: Function, tried: Refusal["tried"], name: string | symbol) => void} */
    function noteRead(trap, tried, name) {
      if (typeof name !== "string" || given.includes(name)) return;
      const [place] = callersOf(trap, 3);
      if (place && isOwn(place[0])) note({ tried, subject: name, place });
    }
    /** @type {Required<Pick<ProxyHandler<NodeJS.ProcessEnv>, "get" | "has" | "ownKeys" | "set">>} */
    const traps = {
      get: (env, name) => (noteRead(traps.get, "variable", name), Reflect.get(env, name)),
      has: (env, name) => (noteRead(traps.has, "variable", name), Reflect.has(env, name)),
      ownKeys: (env) => (noteRead(traps.ownKeys, "environment", ""), Reflect.ownKeys(env)),
      set: (env, name, value) => Reflect.set(env, name, value),
    };
    process.env = new Proxy(process.env, traps);
  }

  /**
   * Reports that the result rests on something that is no file, and gives what notes its failure.
   * @param {Refusal["tried"]} tried
   * @param {unknown} subject
   * @returns {OnError}
   */
  function reachOut(tried, subject) {
    const place = ownCaller();
    // A package's own helper program, such as esbuild's, belongs to the package.
    const isTheProjects = place !== null || tried === "connect";
    if (isTheProjects) send("untracked");
    return (error) => {
      if (givenVariables && isTheProjects) note({ tried, subject: String(subject), place }, error);
    };
  }

  let isWatchingProcesses = false;

  /** Their modules take some milliseconds to load, so this waits until a config or a plugin is due. */
  function watchProcessesAndSockets() {
    if (isWatchingProcesses) return;
    isWatchingProcesses = true;
    const processes = require("node:child_process");
    for (const name of ["execSync", "execFileSync", "spawnSync"]) {
      replace(processes, name, (target, self, args) => {
        const onError = reachOut("run", args[0]);
        /** @type {OnError} */
        const onFailure = (outcome) => {
          if ((outcome.error ?? outcome).code !== "ENOENT") onError(outcome);
        };
        const result = callObserved(target, self, args, onFailure);
        if (name === "spawnSync" && result.status !== 0) onFailure(result);
        return result;
      });
    }
    replace(processes.ChildProcess.prototype, "spawn", (target, child, args) => {
      const onError = reachOut("run", args[0].args?.join(" ") ?? args[0].file);
      child.once("exit", (/** @type {number | null} */ status) => status && onError(undefined));
      return callObserved(target, child, args, onError);
    });
    replace(require("node:net").Socket.prototype, "connect", (target, socket, args) => {
      const [to, host = "localhost"] = args.flat().filter((argument) => argument && typeof argument !== "function");
      const onError = reachOut("connect", typeof to === "object" ? (to.path ?? `${to.host ?? host}:${to.port}`) : `${host}:${to}`);
      socket.once(errorMonitor, onError);
      return Reflect.apply(target, socket, args);
    });
    syncBuiltinESMExports();
  }

  /**
   * The refusal that is the cause of `error`, which the parent then hears of only once.
   * @param {SystemError | undefined} error
   * @returns {Refusal | undefined}
   */
  function causeOf(error, depth = 0) {
    if (!error || !givenVariables || depth > 8) return undefined;
    for (const noted of refusals.values()) {
      // A loader may throw an error of its own, which quotes the first.
      if (noted.error !== error && !(noted.error?.message && String(error.message).includes(noted.error.message))) continue;
      noted.isSettled = true;
      return noted.refusal;
    }
    // The thread that loads ES modules reads where nothing watches.
    const path = DENIED.includes(error.code ?? "") ? (error.path ?? error.resource) : undefined;
    if (path && isOtherwiseReadable(path)) return { tried: error.permission === "FileSystemWrite" ? "write" : "read", subject: path, place: null };
    if (error.syscall === "listen" || error.syscall === "bind") return { tried: "connect", subject: "", place: null };
    return causeOf(/** @type {SystemError | undefined} */ (error.cause), depth + 1);
  }

  if (givenVariables) {
    watchFiles();
    watchEnvironment(givenVariables);
  }
  syncBuiltinESMExports();
  return {
    watchProcessesAndSockets,
    /** @type {(error: unknown) => Thrown} */
    describe(error) {
      const thrown = /** @type {SystemError | undefined} */ (error ?? undefined);
      const refusal = causeOf(thrown);
      const earlier = [...refusals.values()].filter(({ isSettled }) => !isSettled).map((noted) => noted.refusal);
      return { message: String(thrown?.message ?? error), stack: String(thrown?.stack ?? ""), refusal, earlier };
    },
    /** Reports the refusals that the script went on after. */
    flush() {
      for (const noted of refusals.values()) {
        if (!noted.isSettled) send({ refused: noted.refusal });
        noted.isSettled = true;
      }
    },
  };
}
