// Runs an embedded script for the parent process, over lines of JSON on standard input and output.
// It keeps to a function, since the top-level names of an evaluated script are global.
(function main() {
  const { readSync, writeSync } = require("node:fs");
  const { Worker } = require("node:worker_threads");

  /**
   * What the parent sends once, before the first input.
   * @typedef {object} Setup
   * @property {string} script
   * @property {{footprint: string, imports: string, refusals: string}} modules The runner's other parts.
   * @property {number} maxBytes
   * @property {{variables: string[], scratch: string | null} | null} confinement The variables that are given as they are, and the folder that may be written.
   */

  /**
   * Retries a read or write until the pipe is ready, which matters once a package has made it non-blocking.
   * @param {() => number} transfer
   */
  function blocking(transfer) {
    for (;;) {
      try {
        return transfer();
      } catch (error) {
        if (/** @type {NodeJS.ErrnoException} */ (error).code !== "EAGAIN") throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      }
    }
  }

  /** Ends this process, and with it those that it started: the parent gave it a group of its own. */
  function end() {
    process.kill(process.platform === "win32" ? process.pid : 0, "SIGKILL");
  }

  /** What came after the last line that was read. */
  let unread = Buffer.alloc(0);

  /** Reads one line. */
  function receive() {
    const chunks = [];
    while (!unread.includes(0x0a)) {
      chunks.push(unread);
      const chunk = Buffer.allocUnsafe(1 << 16);
      const length = blocking(() => readSync(0, chunk));
      if (length === 0) end();
      unread = chunk.subarray(0, length);
    }
    const at = unread.indexOf(0x0a);
    chunks.push(unread.subarray(0, at));
    unread = unread.subarray(at + 1);
    return JSON.parse(Buffer.concat(chunks).toString());
  }

  /** @param {Message} message */
  function send(message) {
    const line = Buffer.from(`\x1e${JSON.stringify(message)}\n`);
    for (let sent = 0; sent < line.length; ) sent += blocking(() => writeSync(1, line, sent));
  }

  /**
   * Runs in its own thread, so that it works while the project's code loops.
   * @param {() => void} end
   */
  function watch(end) {
    const { parent, maxBytes } = require("node:worker_threads").workerData;
    const peakBytes = () => process.resourceUsage().maxRSS * 1024;
    // Linux starts the peak of a new process at that of its parent.
    const limit = Math.max(maxBytes, peakBytes() * 1.25);
    setInterval(() => {
      if (process.ppid !== parent) end();
      try {
        // Windows keeps the id of a parent that is gone; there the signal throws.
        if (process.platform === "win32") process.kill(parent, 0);
      } catch {
        end();
      }
      if (peakBytes() < limit) return;
      require("node:fs").writeSync(2, "heap out of memory");
      end();
    }, 100);
  }

  /** @param {string} source */
  const urlOf = (source) => `data:text/javascript,${encodeURIComponent(source)}`;

  async function serve() {
    const parent = process.ppid;
    /** @type {Setup} */
    const { script, modules, maxBytes, confinement } = receive();
    process.execArgv = [];
    new Worker(`(${watch})(${end})`, { eval: true, execArgv: [], workerData: { parent, maxBytes }, stdout: true, stderr: true }).unref();

    /** @type {[typeof import("./footprint.mjs"), typeof import("./imports.mjs"), typeof import("./refusals.mjs")]} */
    const [{ trackFiles }, { hookImports }, { watchRefusals }] = await Promise.all([
      import(urlOf(modules.footprint)),
      import(urlOf(modules.imports)),
      import(urlOf(modules.refusals)),
    ]);
    const footprint = trackFiles({ send, receive }, confinement?.scratch ?? null);
    const refusals = watchRefusals(send, confinement?.variables ?? null, footprint.isOwn);
    const imports = hookImports(footprint);

    /** @param {Message} result */
    function finish(result) {
      imports.flush();
      refusals.flush();
      send(result);
    }

    /** @param {unknown} error */
    function fail(error) {
      const { message, refusal } = refusals.describe(error);
      finish(refusal ? { stopped: refusal } : { failed: message });
    }

    /** @type {Host} */
    const host = {
      ask(question) {
        send({ ask: question });
        return receive();
      },
      load(specifier) {
        footprint.noteImport({ specifier, folder: process.cwd() });
        return import(specifier);
      },
      async trackSources() {
        imports.start();
        refusals.watchProcessesAndSockets();
        return footprint.ownFiles;
      },
      describe(error) {
        send("threw");
        return refusals.describe(error);
      },
    };
    process.on("uncaughtException", fail);
    process.on("exit", refusals.flush);
    try {
      const { default: run } = await import(urlOf(script));
      for (;;) finish({ done: (await run(receive(), host)) ?? null });
    } catch (error) {
      fail(error);
    }
  }

  serve();
})();
