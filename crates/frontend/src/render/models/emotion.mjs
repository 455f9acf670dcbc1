// Emotion. All the styles that reach an element become one class, in the order of its `className`.
import { classes, context, definition, forwarded, globalStyles, h, indexed, omit, own, provide, read, styles } from "./stylescope.mjs";
import { theming } from "./theming.mjs";
import { isText, or } from "./values.mjs";

export { createElement as jsx } from "./react.mjs";
export const { ThemeContext, ThemeProvider, useTheme, withTheme } = theming();

const caches = context({});

const manner = () => ({ attachesPseudos: true, isFirst: read(caches).prepend, layer: read(caches).layer });

/** @type {Model} */
export const createCache = (options) => ({ prepend: Boolean(options.prepend || options.insertionPoint) });

/** @type {Model} */
export const CacheProvider = (props) => {
  provide(caches, props.value);
  return props.children;
};

/** @type {Model} */
export const css = (...parts) => ["".concat(...parts)];

/** @type {Model} */
export const keyframes = (...parts) => {
  const { name } = definition();
  globalStyles([`@keyframes ${name} {`, parts, "}"], {}, {});
  return name;
};

/** @type {Model} */
export const Global = (props) => globalStyles(props.styles, useTheme(), manner());

/** @type {Model} */
export const ClassNames = (props) => props.children({ css: (/** @type {unknown[]} */ ...parts) => classes(styles(parts, {}, manner())), cx: classes, theme: useTheme() });

/**
 * The props of an element once its `css` has become a class.
 * @type {Model}
 */
export const withCssProp = (props) => ({ ...omit(props, ["css"]), className: classes(styles(props.css, useTheme(), manner()), own(props, "className")) });

/** The props that never reach a tag. */
const OWN_PROPS = ["as", "css", "ownerState", "sx", "theme"];

/**
 * A styled component. `last` follows all the parts of the chain, and `themeOf` picks the theme.
 * @type {Model}
 */
export const component = (target, { parts, shouldForwardProp, last, themeOf }) => {
  const { name, isOwn } = definition();
  const base = own(target, "emotion") ?? { tag: target, ids: [], parts: [], filters: [] };
  const emotion = {
    tag: base.tag,
    ids: isOwn ? [...base.ids, `e-${name}`] : base.ids,
    parts: [...base.parts, ...parts],
    filters: shouldForwardProp ? [...base.filters, shouldForwardProp] : base.filters,
    last: last ?? base.last,
    themeOf: themeOf ?? base.themeOf,
  };
  /** @type {Model} */
  const isKept = (key) => emotion.filters.every((/** @type {Model} */ keeps) => keeps(key));
  const usesAs = isText(emotion.tag) || !isKept("as");
  /** @type {Model} */
  const render = (props) => {
    const tag = usesAs ? or(own(props, "as"), emotion.tag) : emotion.tag;
    const theme = or(own(props, "theme"), useTheme());
    const made = styles([emotion.parts, emotion.last], { ...props, theme: emotion.themeOf ? emotion.themeOf(theme) : theme }, manner());
    const passed = forwarded(isText(tag) ? omit(props, OWN_PROPS) : omit(props, ["theme"]), isKept);
    return h(tag, { ...passed, className: classes(emotion.ids, made, own(props, "className")) });
  };
  return Object.assign(render, { emotion, selector: `.e-${name}` });
};

export const styled = indexed((target, options) => (/** @type {unknown[]} */ ...parts) => component(target, { parts: css(...parts), shouldForwardProp: own(options, "shouldForwardProp") }));
