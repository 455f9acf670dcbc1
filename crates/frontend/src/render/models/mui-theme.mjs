// MUI's `createTheme`. The default palette, type scale and shadows are read from the installed version.
import { alpha, colorChannel, darken, lighten } from "./mui-colors.mjs";
import { createUnarySpacing, sx } from "./mui-sx.mjs";
import { materialPart, omit, own, placed, unknown } from "./stylescope.mjs";
import { deepmerge, isFunction, isList, isNumber, isPlain, isText, mapValues } from "./values.mjs";

/** @type {Model} */
const createBreakpoints = ({ values = { xs: 0, sm: 600, md: 900, lg: 1200, xl: 1536 }, unit = "px", step = 5 } = {}) => {
  const names = Object.keys(values);
  const keys = names.map((_, index) => names.find((name) => names.filter((other) => values[other] < values[name]).length === index));
  /** @type {Model} */
  const width = (key) => values[key] ?? key;
  /** @type {Model} */
  const below = (key) => `(max-width:${width(key) - step / 100}${unit})`;
  /** @type {Model} */
  const up = (key) => `@media (min-width:${width(key)}${unit})`;
  /** @type {Model} */
  const between = (start, end) => `${up(start)} and ${below(end)}`;
  /** @type {Model} */
  const only = (key) => {
    const next = keys.find((other) => width(other) > width(key));
    return next ? between(key, next) : up(key);
  };
  return { keys, values, unit, up, between, only, down: (/** @type {unknown} */ key) => `@media ${below(key)}`, not: (/** @type {unknown} */ key) => only(key).replace("@media", "@media not all and") };
};

/** @type {(theme: unknown) => Model} */
const createSpacing = (theme) => (...steps) =>
  (steps.length === 0 ? [1] : steps).map((step) => createUnarySpacing(theme)(step)).map((size) => (isNumber(size) ? `${size}px` : size)).reduce((all, size, index) => (index === 0 ? size : `${all} ${size}`), "");

/** @type {Model} */
const createPalette = (palette) => materialPart("createPalette").default(palette ?? {});

/** @type {Model} */
const merged = (theme, more) => more.reduce((/** @type {unknown} */ all, /** @type {unknown} */ next) => deepmerge(all, next), theme);

/** @type {Model} */
const plainTheme = (options, more) => {
  const [palette, breakpoints] = [createPalette(options.palette), createBreakpoints(options.breakpoints)];
  const base = {
    breakpoints,
    palette,
    direction: "ltr",
    components: {},
    spacing: createSpacing({ spacing: options.spacing }),
    shape: { borderRadius: 4, ...options.shape },
    mixins: materialPart("createMixins").default(breakpoints, options.mixins),
    shadows: materialPart("shadows").default,
    typography: materialPart("createTypography").default(palette, options.typography ?? {}),
    transitions: materialPart("createTransitions").default(options.transitions ?? {}),
    motion: { reducedMotion: "never" },
    zIndex: materialPart("zIndex").default,
    containerQueries: unknown("containerQueries"),
  };
  const theme = merged(base, [omit(options, ["breakpoints", "mixins", "palette", "shape", "spacing", "transitions", "typography"]), ...more]);
  return {
    ...theme,
    focusVisible: theme.focusVisible && unknown("focusVisible"),
    alpha: (/** @type {string} */ color, /** @type {unknown} */ amount) => alpha(color, isText(amount) ? String(amount).split("+").reduce((sum, part) => sum + Number(part), 0) : amount),
    lighten,
    darken,
    applyStyles: (/** @type {string} */ mode, /** @type {object} */ styles) => (theme.palette.mode === mode ? styles : {}),
    applyFocusVisible: () => theme.focusVisible && unknown("focusVisible"),
    unstable_sx: (/** @type {unknown} */ style) => sx(style, theme),
  };
};

/** The components whose colours a theme with variables works out. They are not followed. */
const DERIVED = "Alert AppBar Avatar Button Chip FilledInput Input LinearProgress Skeleton Slider SnackbarContent SpeedDialAction StepConnector StepContent Switch TableCell Tooltip";
/** The keys of a palette whose colours also have their channels as variables. */
const WITH_CHANNELS = ["main", "light", "dark", "contrastText", "primary", "secondary", "default", "paper", "active", "selected", "background", "onBackground", "divider"];

/** @type {Model} */
const withChannels = (colors) => {
  const named = Object.entries(colors).filter(([key, value]) => WITH_CHANNELS.includes(key) && isText(value));
  return { ...Object.fromEntries(named.map(([key, value]) => [`${key}Channel`, colorChannel(value)])), ...colors };
};

/** @type {Model} */
const createScheme = (given, mode) => {
  const options = given === true ? {} : given;
  const palette = createPalette({ mode, ...options.palette });
  const [background, onBackground] = palette.mode === "dark" ? ["#000", "#fff"] : ["#fff", "#000"];
  const whole = { ...palette, common: { background, onBackground, ...palette.common } };
  const parts = materialPart("createColorScheme");
  return {
    ...options,
    palette: withChannels(mapValues(whole, (part) => (isPlain(part) ? withChannels(part) : part))),
    opacity: { ...parts.getOpacity(palette.mode), ...options.opacity },
    overlays: options.overlays ?? (palette.mode === "dark" ? unknown("overlays") : []),
  };
};

/** The parts of a theme that have no variables. */
const UNVARIED = ["breakpoints", "colorSchemes", "components", "containerQueries", "defaultColorScheme", "direction", "focusVisible", "mixins", "motion", "transitions", "typography"];
const UNITLESS = ["lineHeight", "fontWeight", "opacity", "zIndex"];

/** @type {Model} */
const isVaried = (value, key) => !isFunction(value) && !["mode", "contrastThreshold", "tonalOffset"].includes(key);

/**
 * A part of a theme with a `var()` for each of its values.
 * @type {Model}
 */
const references = (part, name) => {
  if (isList(part)) return part.map((/** @type {unknown} */ item, /** @type {number} */ index) => references(item, `${name}${index}-`));
  return isPlain(part) ? mapValues(part, (value, key) => (isVaried(value, key) ? references(value, `${name}${key}-`) : undefined)) : `var(${name.slice(0, -1)})`;
};

/** @type {Model} */
const declarations = (part, name, key, isBare) => {
  const inner = (/** @type {any[]} */ [step, value]) =>
    isVaried(value, step) && declarations(value, `${name}${step}-`, isText(step) ? step : key, isBare || UNITLESS.includes(step) || String(step).toLowerCase().includes("opacity"));
  if (isList(part)) return part.map((/** @type {unknown} */ item, /** @type {number} */ index) => inner([index, item]));
  return isPlain(part) ? Object.entries(part).map(inner) : { [placed(name.slice(0, -1), key)]: isNumber(part) && !isBare ? `${part}px` : part };
};

/** @type {Model} */
const markOf = (selector, scheme) => {
  const known = { class: ".%s", data: "[data-%s]" };
  return (own(known, selector) ?? (selector.startsWith("data-") && !selector.includes("%s") ? `[${selector}="%s"]` : selector)).replace("%s", scheme);
};

/** @type {Model} */
const themeWithVariables = (options, more, given, first) => {
  const { cssVarPrefix = "mui", colorSchemeSelector = given.light && given.dark ? "media" : undefined, rootSelector = ":root", disableCssColorScheme } = { ...options.cssVariables };
  const colorSchemes = mapValues(schemesFrom(given, first), createScheme);
  const plain = { ...plainTheme({ ...omit(options, ["colorSchemes", "cssVariables"]), palette: colorSchemes[first].palette }, more), ...colorSchemes[first] };
  const unit = options.spacing ?? 8;
  const shared = { ...omit(plain, [...UNVARIED, ...Object.keys(colorSchemes[first])]), spacing: unit };
  const start = cssVarPrefix ? `--${cssVarPrefix}-` : "--";
  const named = references({ ...shared, ...colorSchemes[first] }, start);
  const derived = Object.fromEntries(DERIVED.split(" ").map((name) => [name, { ...unknown(name), ...named.palette[name] }]));
  const vars = { ...named, font: unknown("font"), overlays: colorSchemes.dark ? unknown("overlays") : named.overlays, palette: { ...named.palette, ...derived } };
  const isByMedia = colorSchemeSelector === "media";
  /** @type {Model} */
  const getColorSchemeSelector = (scheme) => (isByMedia ? `@media (prefers-color-scheme: ${scheme})` : colorSchemeSelector ? `${markOf(colorSchemeSelector, scheme)} &` : "&");
  /** @type {Model} */
  const sheetOf = ([name, scheme]) => {
    const block = [!disableCssColorScheme && { colorScheme: scheme.palette.mode }, declarations(scheme, start)];
    if (name === first) return { [rootSelector]: block };
    return isByMedia ? { [getColorSchemeSelector(scheme.palette.mode)]: { [rootSelector]: block } } : colorSchemeSelector && { [markOf(colorSchemeSelector, name)]: block };
  };
  /** @type {Model} */
  const applyStyles = (scheme, styles) => {
    if (!colorSchemes[scheme]) return {};
    if (!colorSchemeSelector || isByMedia) return { [getColorSchemeSelector(scheme)]: styles };
    // A script gives the root the first scheme's mark too, so that is wherever no other is.
    const others = Object.keys(colorSchemes).filter((name) => name !== first).map((name) => `:not(${markOf(colorSchemeSelector, name)})`);
    return { [`:where(${scheme === first ? `:root${others.join("")}` : markOf(colorSchemeSelector, scheme)}) &`]: styles };
  };
  const theme = { ...plain, vars, colorSchemes, cssVarPrefix, defaultColorScheme: first, getColorSchemeSelector, applyStyles, spacing: createSpacing({ vars }) };
  return {
    ...theme,
    alpha: (/** @type {string} */ color, /** @type {unknown} */ amount) =>
      `rgba(${color.startsWith("var(") ? `${color.slice(0, -1)}Channel)` : colorChannel(color)} / ${isNumber(amount) ? amount : `calc(${amount})`})`,
    unstable_sx: (/** @type {unknown} */ style) => sx(style, theme),
    generateStyleSheets: () => [{ [rootSelector]: declarations(shared, start) }, Object.entries(colorSchemes).map(sheetOf)],
  };
};

/** @type {Model} */
export const createTheme = (options = {}, ...more) => {
  const first = options.defaultColorScheme ?? options.palette?.mode ?? "light";
  if (options.colorSpace || options.cssVariables?.nativeColor || options.modularCssLayers) return unknown("theme");
  const schemes = { ...options.colorSchemes, ...(options.palette && { [first]: { palette: options.palette } }) };
  if (options.cssVariables) return themeWithVariables(options, more, schemes, first);
  if (!options.colorSchemes) return plainTheme(options, more);
  const colorSchemes = mapValues(schemesFrom(schemes, first), (scheme, mode) => plainTheme({ ...omit(options, ["colorSchemes"]), ...scheme, palette: { mode, ...scheme.palette } }, more));
  return { ...colorSchemes[first], alternatives: colorSchemes };
};

/**
 * The colour schemes that are on, with the default one first.
 * @type {Model}
 */
const schemesFrom = (given, first) => Object.fromEntries(Object.entries({ [first]: true, ...given }).filter(([, scheme]) => scheme));

/** @type {Model} */
export const extendTheme = (options = {}, ...more) => createTheme({ ...options, cssVariables: { colorSchemeSelector: "data-mui-color-scheme", ...options } }, ...more);
