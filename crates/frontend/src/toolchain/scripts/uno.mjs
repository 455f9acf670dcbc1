// UnoCSS, through the context of its Vite plugin: that has the config, the filter and the generator.
/** @import {Lines, Templates, Tools} from "./types.js" */
import { dirname, pathToFileURL, readFileSync, requireIn } from "./node.mjs";
import { asWritten, composed, originsByMap } from "./origins.mjs";
import { runConfig } from "./settings.mjs";

/**
 * @typedef {{enforce?: string, idFilter?(id: string): boolean, transform(code: object, id: string, context: UnoContext): unknown}} UnoTransformer
 * @typedef {[index: number, selector: string | undefined, body: string]} UnoRule
 * @typedef {object} UnoGenerator
 * @property {{theme?: object}} userConfig
 * @property {{theme: Record<string, unknown>, transformers?: UnoTransformer[], preflights: object[], presets: {name: string, theme?: object, preflights?: object[]}[]}} config
 * @property {(config: object) => Promise<void>} setConfig
 * @property {(tokens: Set<string>, options: object) => Promise<{matched: Map<string, {data: UnoRule[]}>, getLayers(only: undefined, without: string[]): string}>} generate
 * @typedef {object} UnoContext
 * @property {Promise<{config: Record<string, any>}>} ready
 * @property {UnoGenerator} uno
 * @property {Set<string>} tokens
 * @property {(code: string, id: string) => boolean} filter
 * @property {(code: string, id: string) => Promise<void>} extract
 * @typedef {{context: UnoContext, require: NodeJS.Require, generated: string[]}} Uno
 */

/**
 * Stands for an option that was not read. As an empty list, it is harmless under any key.
 * @type {never[]}
 */
const UNREAD = [];
/** @type {Map<string, Promise<Uno>>} */
const unoBySetup = new Map();

/**
 * @param {Tools} tools
 * @param {Host} host
 */
export function unoOf({ uno }, host) {
  if (!uno) throw new Error("the build has no UnoCSS");
  const key = JSON.stringify(uno);
  const started = unoBySetup.get(key) ?? startUno(uno, host);
  unoBySetup.set(key, started);
  return started;
}

/**
 * @param {NonNullable<Tools["uno"]>} setup
 * @param {Host} host
 * @returns {Promise<Uno>}
 */
async function startUno({ plugin, options, unreadKeys, viteConfig }, host) {
  await host.trackSources();
  /** @type {{default(options?: object): unknown}} */
  const { default: create } = await host.load(pathToFileURL(plugin).href);
  // `uno.config` replaces the plugin's options key by key, so most need not be known.
  const unread = Object.fromEntries(unreadKeys.map((key) => [key, UNREAD]));
  let context = await contextAmong(create({ ...options, ...unread }));
  const { config } = await context.ready;
  const needed = unreadKeys.find((key) => config[key] === UNREAD);
  if (needed) {
    if (!viteConfig) throw new Error(`its option \`${needed}\` is not read. Move it to \`uno.config.ts\``);
    context = await contextAmong(Reflect.get(Object(await runConfig(viteConfig, host)), "plugins"));
    await context.ready;
  }
  const require = requireIn(dirname(requireIn(dirname(plugin)).resolve("@unocss/vite")));
  return { context, require, generated: [] };
}

/**
 * @param {unknown} plugins Vite's, which may be nested and promised.
 * @returns {Promise<UnoContext>}
 */
async function contextAmong(plugins) {
  /** @type {(entry: unknown) => Promise<{name?: string, api: {getContext(): UnoContext}}[]>} */
  const flattened = async (entry) => (Array.isArray(entry) ? (await Promise.all((await Promise.all(entry)).map(flattened))).flat() : [Object(entry)]);
  const plugin = (await flattened(plugins)).find(({ name }) => name === "unocss:api");
  if (!plugin) throw new Error("the Vite config has no plugin for it");
  return plugin.api.getContext();
}

/**
 * A file after the transformers of some `stages`.
 * @param {Uno} uno
 * @param {string} path
 * @param {string} text
 * @param {string} id What the bundler calls it.
 * @param {string[]} stages
 */
export async function transformedByUno({ context, require }, path, text, id, stages) {
  let lines = asWritten(path, text);
  for (const stage of text.includes("@unocss-ignore") ? [] : stages) {
    for (const transformer of (context.uno.config.transformers ?? []).filter(({ enforce = "default" }) => enforce === stage)) {
      if (!(transformer.idFilter?.(id) ?? context.filter(text, id))) continue;
      const { default: MagicString } = await import(pathToFileURL(require.resolve("magic-string")).href);
      const code = new MagicString(lines.css);
      await transformer.transform(code, id, context);
      if (!code.hasChanged()) continue;
      const css = String(code);
      lines = composed(lines, path, { css, origins: originsByMap(css, code.generateMap({ hires: "boundary", source: path }), "") });
    }
  }
  return lines;
}

/**
 * What gives the tokens of one module, or nothing if the build passes it over; and the config's own content.
 * @param {Uno} uno
 * @returns {Promise<{extract: (path: string, text: string) => Promise<string[] | null>, inline: Templates}>}
 */
export async function extractorOfUno(uno) {
  const { context, require } = uno;
  const { inline = [], filesystem } = (await context.ready).config.content ?? {};
  /** @type {string[]} */
  const files = filesystem ? await require("tinyglobby").glob(filesystem, { absolute: true, expandDirectories: false }) : [];
  /** @type {(string | {code: string})[]} */
  const texts = await Promise.all(inline.map((/** @type {unknown} */ entry) => (typeof entry === "function" ? entry() : entry)));
  return {
    async extract(path, text) {
      if (!path.endsWith(".html") && !context.filter(text, path)) return null;
      context.tokens.clear();
      await context.extract((await transformedByUno(uno, path, text, path, ["pre"])).css, path);
      return [...context.tokens];
    },
    inline: [
      ...files.map((path) => /** @type {Templates[0]} */ ([path, readFileSync(path, "utf8")])),
      ...texts.map((entry, at) => /** @type {Templates[0]} */ ([`${at}.html`, typeof entry === "string" ? entry : entry.code])),
    ],
  };
}

/**
 * @param {Uno} uno
 * @param {string} path The file that imports the sheet.
 * @param {string[]} classes
 * @returns {Promise<Lines>}
 */
export async function generatedByUno(uno, path, classes) {
  const [generator, tokens] = [uno.context.uno, new Set(classes)];
  // A preset may remember the theme's variables that earlier classes used.
  if (uno.generated.some((name) => !tokens.has(name))) await generator.setConfig(generator.userConfig);
  // Web fonts are fetched, and give only `@font-face` rules.
  const fonts = generator.config.presets.filter(({ name }) => name === "@unocss/preset-web-fonts").flatMap(({ preflights = [] }) => preflights);
  generator.config.preflights = generator.config.preflights.filter((preflight) => !fonts.includes(preflight));
  const { matched, getLayers } = await generator.generate(tokens, { extendedInfo: true });
  uno.generated = [...matched.keys()];
  const { css } = await transformedByUno(uno, path, getLayers(undefined, ["imports"]), `${path}.css`, ["pre", "default", "post"]);
  /** @type {(rule: UnoRule) => string} */
  const printedRule = ([, selector, body]) => (selector ? `${selector.replace(/\s\$\$\s+/g, " ")}{${body}}` : "");
  return {
    css,
    origins: css.split("\n").map(() => [path, 1]),
    utilities: [...matched].sort(([a], [b]) => (a < b ? -1 : 1)).map(([name, { data }]) => [name, data.map(printedRule).join("\n"), [path, 1]]),
  };
}
