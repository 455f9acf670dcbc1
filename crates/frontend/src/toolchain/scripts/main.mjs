// Does one task with the project's own tools. The tasks are those of `Task` in runner.rs.
/** @import {Sheet, Templates, Texts, Tools} from "./types.js" */
import { clashes } from "./merge.mjs";
import { packed } from "./origins.mjs";
import { chainOf } from "./plugins.mjs";
import { preprocess } from "./preprocess.mjs";
import { exportsOf, themeOf3, themeOfUno } from "./tokens.mjs";
import { scan, sourcesOf, transform } from "./transform.mjs";

/**
 * @typedef {{task: "preprocess"} & Parameters<typeof preprocess>[0]} Preprocess
 * @typedef {{task: "merge"} & Parameters<typeof clashes>[0]} Merge
 * @typedef {{task: "exports", files: string[]} | {task: "tailwind3Theme", folder: string, config: string} | {task: "unoTheme", tools: Tools}} Tokens
 * @typedef {{task: "sources", tools: Tools, sheet: Sheet}} FindSources
 * @typedef {{task: "scan", tools: Tools, sheet: Sheet, templates: Templates}} Scan
 * @typedef {{task: "transform", tools: Tools, sheets: Sheet[], classes: string[], hasWholeTheme: boolean}} Transform
 */

let jobs = 0;
/**
 * The project's own files that have been loaded.
 * @type {Promise<Set<string>> | undefined}
 */
let ownScripts;

/**
 * Gives a list of outcomes: one for each sheet to transform or module to load, and otherwise one in all.
 * @param {Preprocess | Merge | Tokens | FindSources | Scan | Transform} input
 * @param {Host} runner
 */
export default async function perform(input, runner) {
  // Configs are loaded with jiti, which would write its cache into the project.
  Object.assign(process.env, { NODE_ENV: "production", JITI_CACHE: "false", JITI_FS_CACHE: "false" });
  /** @type {Host} */
  const host = { ...runner, trackSources: () => (ownScripts ??= runner.trackSources()) };
  if (input.task === "preprocess") return [await outcome(undefined, host, async () => packed(await preprocess(input, host)))];
  if (input.task === "merge") return [await outcome(undefined, host, () => clashes(input, host))];

  if (input.task === "tailwind3Theme") return [await outcome(undefined, host, () => themeOf3(input, host))];
  if (input.task === "unoTheme") return [await outcome(undefined, host, () => themeOfUno(input.tools, host))];
  if (input.task === "exports") return Promise.all(input.files.map((file) => outcome(undefined, host, () => exportsOf(file, host))));
  const { tools } = input;
  const [chain, number] = [chainOf(tools, host), jobs++];
  const outcomes = [];
  for (const sheet of input.task === "transform" ? input.sheets : [input.sheet]) {
    const texts = new Map([[sheet.path, sheet.css]]);
    outcomes.push(
      await outcome(texts, host, async () => {
        const job = { tools, chain: await chain, texts, host, number };
        if (input.task === "transform") return packed(await transform(sheet, input, job));
        return input.task === "scan" ? scan(sheet, input.templates, job) : sourcesOf(sheet, job);
      }),
    );
  }
  return outcomes;
}

/**
 * A result, or an error with its place in a sheet, where the tool gives one or names a class of an `@apply`.
 * @param {Texts | undefined} texts
 * @param {Host} host
 * @param {() => Promise<unknown>} work
 */
async function outcome(texts, host, work) {
  try {
    return { Ok: await work() };
  } catch (error) {
    const thrown = host.describe(error);
    const { reason = thrown.message, file, line } = /** @type {{reason?: string, file?: string, line?: number}} */ (error ?? {});
    const name = /^Cannot apply .*?(?:`(.+?)`|: (\S+)$)/.exec(thrown.message)?.slice(1).find(Boolean);
    const applying = [...(texts ?? [])].flatMap(([path, text]) =>
      [...text.matchAll(/@apply([^;}]*)/g)]
        .filter(([, classes]) => name !== undefined && classes.split(/\s+/).includes(name))
        .map(({ index }) => [path, text.slice(0, index).split("\n").length]),
    );
    const scripts = [...((await ownScripts) ?? [])];
    return { Err: { thrown: { ...thrown, message: reason }, place: file && line ? [file, line] : applying[0], scripts } };
  }
}
