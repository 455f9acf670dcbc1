// MUI. Its components are followed in their own code, and each name that is exported here replaces theirs.
import { CacheProvider, Global, ThemeContext, component, useTheme as emotionTheme } from "./emotion.mjs";
import { styleFunctionSx } from "./mui-sx.mjs";
import { createTheme as newTheme } from "./mui-theme.mjs";
import { classes, forwarded, h, likely, noteTheme, omit, oneOf, own, portal, remembered } from "./stylescope.mjs";
import { isNoTheme } from "./theming.mjs";
import { deepmerge, isFunction, isList, isPlain, isText, mapValues, or } from "./values.mjs";

export { css, keyframes, styled as "styled-engine" } from "./emotion.mjs";
export { alpha, colorChannel, darken, emphasize, getContrastRatio, getLuminance, lighten } from "./mui-colors.mjs";
export { createUnarySpacing, createUnaryUnit, extendSxProp, getPath, handleBreakpoints } from "./mui-sx.mjs";
export { extendTheme } from "./mui-theme.mjs";
export { deepmerge, styleFunctionSx, ThemeContext, isPlain as isPlainObject };

export const defaultTheme = newTheme();
/** @type {Model} */
export const createTheme = (...options) => (options.length === 0 ? defaultTheme : newTheme(...options));

/** @type {Model} */
const themeOf = (theme) => (isNoTheme(theme) ? defaultTheme : (own(theme, "$$material") ?? theme));

export const useTheme = () => themeOf(emotionTheme());

/** The parts of a theme that hold no tokens. */
const NO_TOKENS = ["alternatives", "colorSchemes", "components", "mixins", "vars"];

/** @type {Model} */
export const ThemeProvider = (props) => {
  const given = themeOf(isFunction(props.theme) ? props.theme(useTheme()) : likely(props.theme));
  const alternatives = own(given, "alternatives");
  const schemes = alternatives ?? own(given, "colorSchemes") ?? { [own(own(given, "palette"), "mode") ?? "light"]: {} };
  Object.entries(schemes).forEach(([name, scheme]) => noteTheme(omit({ ...given, ...scheme }, NO_TOKENS), name));
  const sheet = own(given, "generateStyleSheets") && h(Global, { styles: given.generateStyleSheets() });
  return h(ThemeContext.Provider, { value: alternatives ? oneOf(Object.values(alternatives)) : given, children: [sheet, props.children] });
};
export const CssVarsProvider = ThemeProvider;

/** @type {Model} */
export const StyledEngineProvider = (props) => h(CacheProvider, { value: { prepend: props.injectFirst, layer: props.enableCssLayer && "mui" }, children: props.children });
/** @type {Model} */
export const AppRouterCacheProvider = ({ options, children }) => h(StyledEngineProvider, { injectFirst: options?.prepend, enableCssLayer: options?.enableCssLayer, children });

/** @type {Model} */
export const GlobalStyles = ({ styles }) => h(Global, { styles: isFunction(styles) ? styles(useTheme()) : styles });

/** @type {Model} */
export const Portal = (props) => (props.disablePortal ? props.children : portal(props.children, own(props, "container")));

/** @type {Model} */
const chosen = (props, variants) => {
  const state = { ...props, ...own(props, "ownerState"), ownerState: own(props, "ownerState") };
  /** @type {Model} */
  const fits = (wanted) => (isFunction(wanted) ? wanted(state) : Object.entries(wanted).every(([key, value]) => state.ownerState?.[key] === value || props[key] === value));
  return variants.map((/** @type {any} */ { props: wanted, style }) => (fits(wanted) ? (isFunction(style) ? style(state) : style) : null));
};

/**
 * Some styles, with those of their variants that fit the props.
 * @type {Model}
 */
const resolved = (props, style) => {
  const given = isFunction(style) && !own(style, "selector") ? style(props) : style;
  if (isList(given)) return given.map((/** @type {unknown} */ part) => resolved(props, part));
  return own(given, "variants") ? [omit(given, ["variants"]), chosen(props, given.variants)] : given;
};

/** @type {Model} */
export const shouldForwardProp = (key) => !["as", "ownerState", "sx", "theme"].includes(key);
/** @type {Model} */
const isRootProp = (key) => shouldForwardProp(key) && key !== "classes";

/** @type {(target: unknown, options?: any) => Model} */
export const styled = (target, options = {}) => (...given) => {
  const { name, slot, skipSx } = options;
  const isRoot = slot === "Root" || slot === "root";
  const pick = options.overridesResolver ?? (slot && ((/** @type {unknown} */ _, /** @type {any} */ all) => all[slot.charAt(0).toLowerCase() + slot.slice(1)]));
  /** @type {Model} */
  const ofTheme = (props) => {
    const settings = props.theme.components?.[name];
    const overrides = pick && settings?.styleOverrides && pick(props, mapValues(settings.styleOverrides, (style) => resolved(props, style)));
    return [overrides, !(options.skipVariantsResolver ?? (slot && !isRoot)) && settings?.variants && chosen(props, settings.variants)];
  };
  return component(target, {
    parts: [(/** @type {object} */ props) => resolved(props, given), name && ofTheme],
    shouldForwardProp: options.shouldForwardProp ?? (isRoot ? isRootProp : shouldForwardProp),
    last: !skipSx && styleFunctionSx,
    themeOf,
  });
};
export const createStyled = () => styled;

/** @type {(style: Model) => Model} */
export const memoTheme = (style) => (props) => remembered(style, props.theme);

/** @type {Model} */
const withDefaults = (defaults, props) => ({
  ...props,
  ...mapValues(defaults, (value, key) => {
    if (key === "slots" || key === "components") return { ...value, ...props[key] };
    return key === "slotProps" || key === "componentsProps" ? { ...props[key], ...mapValues(value, (slot, name) => withDefaults(slot, or(props[key]?.[name], {}))) } : or(props[key], value);
  }),
});

/** @type {Model} */
export const useDefaultProps = ({ props, name }) => {
  const defaults = useTheme().components?.[name]?.defaultProps;
  return defaults ? withDefaults(defaults, props) : props;
};
export { useDefaultProps as useThemeProps, withDefaults as resolveProps };

/** @type {Model} */
export const composeClasses = (slots, nameOf, given) => mapValues(slots, (keys) => classes(keys.map((/** @type {string} */ key) => key && [nameOf(key), given?.[key]])));

const STATES = ["active", "checked", "completed", "disabled", "error", "expanded", "focused", "focusVisible", "open", "readOnly", "required", "selected"];
/** @type {Model} */
export const generateUtilityClass = (name, slot) => (STATES.includes(slot) ? `Mui-${slot}` : `${name}-${slot}`);
/** @type {Model} */
export const generateUtilityClasses = (name, slots) => Object.fromEntries(slots.map((/** @type {string} */ slot) => [slot, generateUtilityClass(name, slot)]));
export const ClassNameGenerator = { generate: (/** @type {string} */ name) => name };


/** @type {(shades?: string[]) => Model} */
export const createSimplePaletteValueFilter = (shades = []) => ([, color]) => isPlain(color) && ["main", ...shades].every((shade) => own(color, shade) !== undefined);

/** @type {Model} */
export const mergeBreakpointsInOrder = (breakpoints, ...styles) =>
  styles.reduce((all, style) => deepmerge(all, style), Object.fromEntries(breakpoints.keys.map((/** @type {string} */ key) => [breakpoints.up(key), {}])));

/** @type {Model} */
const joinedProps = (...all) => {
  const styles = all.map((props) => own(props, "style")).filter(Boolean);
  return Object.assign({}, ...all, { className: classes(all.map((props) => own(props, "className"))) }, styles.length > 0 && { style: Object.assign({}, ...styles) });
};

/**
 * The props of a slot, from its component and from the user.
 * @type {Model}
 */
export const slotPropsOf = ({ getSlotProps, additionalProps, className, externalForwardedProps, externalSlotProps }) => ({
  props: joinedProps(getSlotProps?.({}), additionalProps, { className }, externalForwardedProps, externalSlotProps),
});

/** @type {Model} */
export const extractEventHandlers = (props) => forwarded(props, (key) => isText(key) && key.startsWith("on"), true);
