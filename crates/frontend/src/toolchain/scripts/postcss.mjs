// Runs PostCSS plugins on a sheet and its imports, and prints the result with its origins.
/** @import {Chain, CssNode, Lines, Postcss, Texts} from "./types.js" */
import { askForImport } from "./imports.mjs";
import { dirname } from "./node.mjs";
import { classesIn } from "./origins.mjs";

const MOST_IMPORTS = 4096;
const IMPORT = /^(?:url\(\s*)?["']?([^"')]+)["']?\s*\)?\s*(?:(layer)\b(?:\(([^)]*)\))?\s*)?(?:supports(\((?:[^()]|\([^()]*\))*\))\s*)?(.*)$/s;

/**
 * @typedef {object} Run
 * @property {Postcss} postcss
 * @property {Chain} chain
 * @property {Texts} texts
 * @property {Host} host
 */

/**
 * @param {Run} run
 * @param {string} path
 * @param {string} css
 */
export const parsed = ({ postcss, chain }, path, css) => (chain.parse ?? postcss.parse)(css, { from: path, map: { prev: false } });

/**
 * @param {Run} run
 * @param {string} path
 * @param {CssNode} root
 * @param {unknown[]} plugins
 */
export async function processed({ postcss }, path, root, plugins) {
  return plugins.length === 0 ? root : (await postcss(plugins).process(root, { from: path, map: false })).root;
}

/**
 * Parses a sheet with its imports in place, each file once. An import that leads to no file stays, at the top.
 * @param {Run} run
 * @param {string} path
 * @param {string} css
 * @param {unknown[]} plugins Those that get each file alone.
 */
export async function inlined(run, path, css, plugins) {
  /** @type {CssNode[]} */
  const unfollowed = [];
  const seen = new Set();
  /** @type {string[]} */
  const loaded = [];
  /** @type {(path: string, css: string, importers: string[]) => Promise<CssNode>} */
  async function withImports(path, css, importers) {
    const root = await processed(run, path, parsed(run, path, css), plugins);
    for (const rule of root.nodes.filter((node) => node.name === "import")) {
      const [, url = "", isLayer, layer = "", supports, media] = IMPORT.exec(rule.params) ?? [];
      const reply = /^(\w+:)?\/\/|^data:/.test(url) || seen.size > MOST_IMPORTS ? undefined : askForImport(run.host, url, dirname(path), "css");
      if (!reply || "Err" in reply) {
        unfollowed.push(rule);
        continue;
      }
      const { path: imported, content } = reply.Ok;
      const key = [imported, isLayer, layer, supports, media].join();
      const isRepeated = seen.has(key) || [path, ...importers].includes(imported);
      seen.add(key);
      run.texts.set(imported, content);
      let nodes = isRepeated ? [] : (await withImports(imported, content, [path, ...importers])).nodes.filter((node) => node.name !== "charset");
      for (const [name, params] of Object.entries({ layer: isLayer && layer, supports, media: media || undefined })) {
        if (params !== undefined) nodes = [run.postcss.atRule({ name, params, source: rule.source }).append(nodes)];
      }
      rule.replaceWith(nodes);
      loaded.push(imported);
    }
    return root;
  }
  const root = await withImports(path, css, []);
  return { root: root.prepend(loaded.length > 0 ? unfollowed : []), loaded };
}

/**
 * Prints each declaration on a line of its own.
 * @param {Run} run
 * @param {CssNode} root
 * @param {Set<string>} [classes] Those that Tailwind 3 was given.
 * @returns {Lines}
 */
export function printed({ postcss }, root, classes) {
  /** @type {Lines} */
  const lines = { css: "", origins: [], utilities: classes && [] };
  root.cleanRaws();
  Object.assign(root, { rawCache: { beforeDecl: "\n", beforeRule: "\n", beforeComment: "\n", beforeClose: "\n", indent: "  " } });
  let line = 0;
  postcss.stringify(root, (text, node, edge) => {
    const { input, start } = node?.source ?? {};
    if (edge !== "end" && input?.file && start) lines.origins[line] ??= [input.file, start.line];
    const layer = (node?.raws.tailwind ?? node?.parent?.raws.tailwind)?.layer;
    if (classes && node?.selector && edge === "start" && ["components", "utilities", "variants"].includes(layer ?? "")) {
      const [name] = classesIn(node.selector, classes);
      if (name) lines.utilities?.push([name, String(node), lines.origins[line] ?? null]);
    }
    lines.css += text;
    line += text.split("\n").length - 1;
  });
  return lines;
}
