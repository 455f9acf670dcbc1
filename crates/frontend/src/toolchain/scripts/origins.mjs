// Where each line of some generated CSS was written.
/** @import {Lines, Origin} from "./types.js" */
import { resolve, SourceMap } from "./node.mjs";

/**
 * The origins that a source map gives.
 * @param {string} css
 * @param {object} map
 * @param {string} folder What its paths start from.
 * @returns {Lines["origins"]}
 */
export function originsByMap(css, map, folder) {
  const entries = new SourceMap(/** @type {import("node:module").SourceMapPayload} */ (map));
  return css.split("\n").map((text, line) => {
    const entry = entries.findEntry(line, Math.max(text.search(/\S/), 0));
    return "originalLine" in entry && entry.originalSource ? [resolve(folder, entry.originalSource), entry.originalLine + 1] : null;
  });
}

/**
 * The output of a tool that was given `earlier` as the text of `path`, with origins that lead past that text.
 * @param {Lines} earlier
 * @param {string} path
 * @param {Lines} later
 * @returns {Lines}
 */
export function composed(earlier, path, later) {
  /** @param {Origin | null} origin */
  const traced = (origin) => (origin?.[0] === path ? (earlier.origins[origin[1] - 1] ?? null) : origin);
  return {
    css: later.css,
    origins: Array.from(later.origins, traced),
    loaded: [...(earlier.loaded ?? []), ...(later.loaded ?? [])],
    utilities: earlier.utilities ?? later.utilities?.map(([name, css, origin]) => [name, css, traced(origin)]),
    isUnmapped: earlier.isUnmapped || later.isUnmapped,
  };
}

/**
 * A text that no tool has changed.
 * @param {string} path
 * @param {string} css
 * @returns {Lines}
 */
export const asWritten = (path, css) => ({ css, origins: css.split("\n").map((_, line) => [path, line + 1]) });

/**
 * The `Output` of output.rs, which names each file once.
 * @param {Lines} lines
 */
export function packed({ css, origins, loaded = [], utilities = [], isUnmapped = false }) {
  /** @type {Map<string, number>} */
  const files = new Map();
  /** @param {Origin | null | undefined} origin */
  function numbered(origin) {
    if (!origin) return null;
    if (!files.has(origin[0])) files.set(origin[0], files.size);
    return [files.get(origin[0]), origin[1]];
  }
  return {
    css,
    origins: Array.from(origins, numbered),
    utilities: utilities.map(([name, css, origin]) => ({ name, css, origin: numbered(origin) })),
    files: [...files.keys()],
    loaded,
    isUnmapped,
  };
}

/**
 * The `known` classes in a selector. The longest comes first: it is the utility, since a variant
 * spells out the others, as `group-hover:flex` does `group`.
 * @param {string} selector
 * @param {Set<string>} known
 */
export function classesIn(selector, known) {
  return [...selector.matchAll(/\.((?:\\[\da-f]{1,6} ?|\\.|[\w\u0080-\uffff-])+)/g)]
    .map(([, name]) => name.replace(/\\(?:([\da-f]{1,6}) ?|(.))/g, (_, code, character) => character ?? String.fromCodePoint(parseInt(code, 16))))
    .filter((name) => known.has(name))
    .sort((a, b) => b.length - a.length);
}
