// Runs a refract config with the project's own refract, and returns what it builds as plain data.
import { pathToFileURL } from "node:url";

/**
 * @typedef {{config: string | null, theme: Raw | null, set: [string, string][]}} Input
 * @typedef {Record<string, any>} Raw
 * @typedef {{fn?: string, arg?: unknown}} Step
 * @typedef {Step & {value?: unknown, unit?: string, ref?: string, modifiers?: Step[]}} Ref
 * @typedef {{subsystem: string, group: string, variant: string}} RecipeId
 * @typedef {{kind: string, selector?: string, media?: string, variables?: Record<string, string>}} CssNode
 * @typedef {Record<string, Ref>} Declarations
 * @typedef {{declarations: Declarations, overrides?: {declarations?: Declarations}[]}} RuleSet
 * @typedef {{modes?: {mode: string, target?: string, overrides?: Declarations}[]}} Property
 * @typedef {{properties?: Record<string, Property>, ruleSets?: Record<string, Record<string, RuleSet>>}} Subsystem
 * @typedef {{name: string, theme?: Theme, code?: string, errors: string[]}} Built
 * @typedef {{label: string, fg?: string, bg?: string}} Scored
 * @typedef {object} Theme
 * @property {{subsystems: Record<string, Subsystem>}} model
 * @property {Record<string, Ref>} tokens
 * @property {(path: string) => unknown} resolveToken
 * @property {(path: string) => string | undefined} [varName]
 * @property {(subsystem: string, group: string, variant: string) => string} [renderRecipe]
 * @property {Record<string, Record<string, Record<string, string | {className: string, classList: string[]}>>>} [classes]
 * @property {CssNode[]} [nodes]
 * @typedef {object} Core
 * @property {(raw: Raw, options: object) => Theme} createTheme
 * @property {() => unknown} createNoopAdapter
 * @property {(theme: Theme, options?: {minWcag: string}) => {pairings: Scored[]}} audit
 * @typedef {{diffThemes(before: Theme, after: Theme): unknown, buildGuide(usage: object, tokens: unknown, options: object): {files: object}}} Build
 * @typedef {Map<string, Map<string, string>>} Values The CSS value of each token or variable, by mode.
 */

const REFRACT = "@theme-registry/refract";
const DEFAULT_MODE = "";
const MAX_REFERENCES = 128;

/**
 * @param {Input} input
 * @param {Host} host
 */
export default async function evaluate(input, host) {
  const files = await host.trackSources();
  try {
    return { ...(await run(input, host)), files: [...files] };
  } catch (error) {
    return { thrown: host.describe(error), files: [...files] };
  }
}

/**
 * @param {Input} input
 * @param {Host} host
 */
async function run(input, host) {
  const exported = input.config ? await host.load(pathToFileURL(input.config).href) : { targets: [] };
  const { raw, targets, units, baseFontSize, media } = exported.default ?? exported.config ?? exported;
  if (!Array.isArray(targets)) throw new Error("it must export `{ raw, targets }` as its default");
  /** @type {[Core, Build, {toDTCG(theme: Theme): unknown}]} */
  const [core, build, dtcg] = await Promise.all([host.load(REFRACT), host.load(`${REFRACT}/build`), host.load(`${REFRACT}/dtcg`)]);
  const adapters = targets.length > 0 ? targets : [{ name: "core", adapter: core.createNoopAdapter() }];

  /** @type {(theme: Raw) => Built[]} */
  const buildAll = (theme) =>
    adapters.map(({ name, outDir, adapter }, index) => {
      const target = { name: String(name ?? outDir ?? index), errors: [] };
      try {
        return { ...target, theme: core.createTheme(theme, { adapter, units, baseFontSize, media }) };
      } catch (error) {
        const { code, failures, message } = /** @type {{code?: string, failures?: string[], message: string}} */ (error);
        return { ...target, code, errors: failures?.length ? failures : [message] };
      }
    });

  const theme = input.set.reduce((edited, [name, value]) => withValue(edited, name, value), input.theme ?? raw);
  const built = buildAll(theme);
  const verdicts = built.map(({ name, code, errors }) => ({ name, code, errors }));
  const first = built.find((target) => target.theme)?.theme;
  if (!first) return { verdicts };

  const classed = built.find((target) => target.theme?.classes);
  const rendered = built.find((target) => target.theme?.renderRecipe);
  const emitted = emittedVariables(rendered?.theme?.nodes ?? []);
  /** @param {string} path */
  const varName = (path) => built.map((target) => target.theme?.varName?.(path)).find(Boolean);
  const values = emitted.size > 0 ? emittedValues(first, emitted, varName) : modelValues(first);
  const recipes = describeRecipes(first, classed?.theme, rendered?.theme, emitted);
  const before = input.theme && raw ? buildAll(raw) : [];
  const compared = Math.max(0, before.findIndex((target) => target.theme?.renderRecipe));
  const [old, candidate] = [before[compared]?.theme, built[compared]?.theme];
  const named = recipes.map(({ subsystem, group, variant, className }) => ({ subsystem, group, variant, name: className ?? "" }));
  const usage = { format: "css", summary: ["Style with the recipes' class names and the tokens' custom properties."], recipes: named };
  return {
    verdicts,
    diff: old && candidate && build.diffThemes(old, candidate),
    theme: {
      modes: [...values.keys()].filter((mode) => mode !== DEFAULT_MODE),
      classTarget: classed?.name,
      cssTarget: rendered?.name,
      tokens: describeTokens(first, values, varName),
      recipes,
      pairings: describePairings(core, first, values),
      own: {
        tokens: Object.entries(first.tokens).map(([path, ref]) => ({
          path,
          value: attempt(() => String(first.resolveToken(path))),
          varName: varName(path),
          unit: ref.unit,
          derivedFrom: derivation(ref),
        })),
        audits: Object.fromEntries(["AAA", "AA", "AA-large"].map((minWcag) => [minWcag, core.audit(first, { minWcag })])),
        guide: build.buildGuide(usage, attempt(() => dtcg.toDTCG(first)), { files: [] }).files,
      },
    },
  };
}

/**
 * @template T
 * @param {() => T} produce
 */
function attempt(produce) {
  try {
    return produce();
  } catch {
    return undefined;
  }
}

/**
 * A copy of a raw theme in which a token has another default value.
 * @param {Raw} raw
 * @param {string} name
 * @param {string} text
 * @returns {Raw}
 */
function withValue(raw, name, text) {
  const value = text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : text;
  /** @type {(entry: unknown, keys: string[]) => unknown} */
  function assign(entry, [key, ...rest]) {
    const isObject = typeof entry === "object" && entry !== null && !Array.isArray(entry);
    const fields = /** @type {Raw} */ (isObject ? entry : entry === undefined ? {} : { base: entry });
    if (key === undefined) {
      if (!isObject || !["base", "variants", "modes"].some((field) => field in fields)) return value;
      // The base of a scale is computed with, so it must stay a number of pixels.
      const isScale = typeof fields.base === "number" && ("ratio" in fields || "steps" in fields);
      return { ...fields, base: isScale && /^[\d.]+px$/.test(text) ? parseFloat(text) : value };
    }
    if (key in fields || key === "text") return { ...fields, [key]: assign(fields[key], rest) };
    return { ...fields, variants: { ...fields.variants, [key]: assign(fields.variants?.[key], rest) } };
  }
  const [subsystem, property, ...keys] = name.split(".");
  return { ...raw, [subsystem]: { ...raw[subsystem], [property]: assign(raw[subsystem]?.[property], keys) } };
}

/**
 * The custom properties that a root has in each mode, at no breakpoint.
 * @param {CssNode[]} nodes
 * @returns {Values}
 */
function emittedVariables(nodes) {
  const blocks = nodes.filter((node) => node.kind === "variables" && !node.media);
  /** @param {string} selector */
  const setBy = (selector) => blocks.filter((node) => node.selector === selector).flatMap((node) => Object.entries(node.variables ?? {}));
  /** @type {Values} */
  const modes = new Map();
  for (const { selector = "" } of blocks) {
    const mode = selector === ":root" ? DEFAULT_MODE : /^:root\[data-theme="(.*)"\]$/.exec(selector)?.[1];
    if (mode !== undefined && !modes.has(mode)) modes.set(mode, new Map([...setBy(":root"), ...setBy(selector)]));
  }
  return modes;
}

/**
 * Replaces each `var()` that the theme defines.
 * @param {string} css
 * @param {Map<string, string> | undefined} variables
 * @returns {string}
 */
function substitute(css, variables, depth = 0) {
  if (depth > MAX_REFERENCES) return css;
  return String(css).replace(/var\(\s*(--[^\s,)]+)\s*\)/g, (call, name) => {
    const value = variables?.get(name);
    return value === undefined || value === call ? call : substitute(value, variables, depth + 1);
  });
}

/**
 * The values in the emitted CSS. A setting, such as a scale's ratio, has none.
 * @param {Theme} theme
 * @param {Values} emitted
 * @param {(path: string) => string | undefined} varName
 * @returns {Values}
 */
function emittedValues(theme, emitted, varName) {
  return mapValues(emitted, (variables) => {
    const values = new Map();
    for (const [path, { value }] of Object.entries(theme.tokens)) {
      const isExternal = typeof value === "string" && value.startsWith("var(");
      const css = variables.get(varName(path) ?? "") ?? (isExternal ? value : undefined);
      if (css !== undefined) values.set(path, substitute(css, variables));
    }
    return values;
  });
}

/**
 * The values in refract's model, for a config that emits no custom properties.
 * @param {Theme} theme
 * @returns {Values}
 */
function modelValues(theme) {
  /** @type {(ref: Ref, depth?: number) => string | undefined} */
  function text({ value, unit = "", ref }, depth = 0) {
    if (value !== undefined) return `${value}${unit}`;
    return ref && theme.tokens[ref] && depth < MAX_REFERENCES ? text(theme.tokens[ref], depth + 1) : undefined;
  }
  const defaults = new Map();
  for (const [path, ref] of Object.entries(theme.tokens)) if (text(ref) !== undefined) defaults.set(path, text(ref));
  const modes = new Map([[DEFAULT_MODE, defaults]]);
  for (const [subsystem, { properties = {} }] of Object.entries(theme.model.subsystems)) {
    for (const [property, { modes: variations = [] }] of Object.entries(properties)) {
      for (const { mode, target, overrides = {} } of variations) {
        const values = modes.get(mode) ?? new Map(defaults);
        for (const [field, ref] of Object.entries(overrides)) {
          const path = [subsystem, property, target, field !== "base" && field].filter(Boolean).join(".");
          if (values.has(path)) values.set(path, text(ref) ?? values.get(path));
        }
        modes.set(mode, values);
      }
    }
  }
  return modes;
}

/**
 * @template From, To
 * @param {Map<string, From>} map
 * @param {(value: From) => To} convert
 */
function mapValues(map, convert) {
  return new Map([...map].map(([key, value]) => [key, convert(value)]));
}

/**
 * The modes in which something differs from the default.
 * @template T
 * @param {Map<string, T>} byMode
 */
function departures(byMode) {
  const usual = JSON.stringify(byMode.get(DEFAULT_MODE));
  return Object.fromEntries([...byMode].filter(([, value]) => value !== undefined && JSON.stringify(value) !== usual));
}

/**
 * @param {Theme} theme
 * @param {Values} values
 * @param {(path: string) => string | undefined} varName
 */
function describeTokens(theme, values, varName) {
  return [...(values.get(DEFAULT_MODE) ?? [])].map(([name, value]) => {
    const { ref } = theme.tokens[name];
    const modes = departures(mapValues(values, (inMode) => inMode.get(name)));
    return { name, value, modes, varName: varName(name), derivedFrom: ref, kind: kindOf(name, value) };
  });
}

/**
 * The token's type, as DTCG names it.
 * @param {string} name
 * @param {string} value
 */
function kindOf(name, value) {
  const [subsystem, property] = name.split(".");
  if (subsystem === "colors") return "color";
  if (["fontFamily", "fontWeight", "shadow"].includes(property)) return property;
  const unit = /^-?[\d.]+([a-z%]*)$/.exec(value)?.[1];
  if (unit === undefined) return undefined;
  return unit === "" ? "number" : unit === "s" || unit === "ms" ? "duration" : "dimension";
}

/**
 * @param {Theme} theme
 * @param {Theme | undefined} classed
 * @param {Theme | undefined} rendered
 * @param {Values} emitted
 */
function describeRecipes(theme, classed, rendered, emitted) {
  /** @type {(from: Theme | undefined, id: RecipeId) => {className?: string, classList: string[]}} */
  function classesOf(from, { subsystem, group, variant }) {
    const leaf = from?.classes?.[subsystem]?.[group]?.[variant];
    return typeof leaf === "string" ? { className: leaf, classList: [leaf] } : (leaf ?? { classList: [] });
  }
  const recipes = Object.entries(theme.model.subsystems).flatMap(([subsystem, { ruleSets = {} }]) =>
    Object.entries(ruleSets).flatMap(([group, variants]) =>
      Object.keys(variants).map((variant) => ({ subsystem, group, variant, css: rendered?.renderRecipe?.(subsystem, group, variant) })),
    ),
  );
  // A component's classes are those of the recipes that it composes, and then its own.
  const cssOfClass = new Map(recipes.map((recipe) => [classesOf(rendered, recipe).classList.at(-1), recipe.css]));
  return recipes.map((recipe) => {
    const composed = classesOf(rendered, recipe).classList.slice(0, -1).map((name) => cssOfClass.get(name));
    const whole = [...composed, recipe.css].filter(Boolean).join("\n\n");
    const resolved = mapValues(emitted, (variables) => substitute(whole, variables));
    const names = { ...classesOf(classed, recipe), renderedName: classesOf(rendered, recipe).className };
    return { ...recipe, ...names, resolvedCss: resolved.get(DEFAULT_MODE) ?? whole, modes: departures(resolved) };
  });
}

/**
 * The pairings that refract audits. It knows no modes, so each is audited as a theme of its own.
 * @param {Core} core
 * @param {Theme} theme
 * @param {Values} values
 */
function describePairings(core, theme, values) {
  const audits = mapValues(values, (inMode) => {
    /** @param {string} path */
    const resolveToken = (path) => inMode.get(path) ?? theme.resolveToken(path);
    return core.audit({ model: theme.model, tokens: theme.tokens, resolveToken }).pairings;
  });
  return (audits.get(DEFAULT_MODE) ?? []).flatMap(({ label, fg, bg }, index) => {
    // What shows through such a background is not the recipe's to say.
    if (!fg || !bg || ["transparent", "none"].includes(bg)) return [];
    const modes = departures(mapValues(audits, (pairings) => [pairings[index].fg ?? fg, pairings[index].bg ?? bg]));
    return [{ label, foreground: fg, background: bg, modes }];
  });
}

/**
 * How a token is derived, as refract's server writes it: `colors.tide lighten(10)`.
 * @param {Ref} token
 */
function derivation({ ref, fn, arg, modifiers }) {
  if (ref === undefined) return undefined;
  /** @param {Step} step */
  const call = (step) => (step.arg === undefined ? step.fn : `${step.fn}(${JSON.stringify(step.arg)})`);
  if (modifiers?.length) return `${ref} ${modifiers.map(call).join(" → ")}`;
  return fn ? `${ref} ${call({ fn, arg })}` : ref;
}
