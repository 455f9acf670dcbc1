// styled-components. Each component of a chain has a class of its own, and the classes are in the order of their definitions.
import { classes, definition, forwarded, globalStyles, h, indexed, majorVersion, own, styles } from "./stylescope.mjs";
import { isNoTheme, theming } from "./theming.mjs";
import { isFunction, isList, or } from "./values.mjs";

export const { ThemeContext, ThemeProvider, ThemeConsumer, useTheme, withTheme } = theming();

// From version 6, a nested `:hover` is about descendants.
const attachesPseudos = (majorVersion("styled-components") ?? 6) < 6;

/**
 * A compiler gives a template as a list of its strings, and then its values.
 * @type {Model}
 */
export const css = (first, ...values) => (isList(first) && first.length === values.length + 1 ? first.map((/** @type {unknown} */ text, /** @type {number} */ index) => [text, values[index] ?? ""]) : [first, ...values]);

/** @type {Model} */
export const keyframes = (...parts) => {
  const { name, rank } = definition();
  globalStyles([`@keyframes ${name} {`, css(...parts), "}"], {}, { rank });
  return name;
};

/** @type {Model} */
const themed = (props) => ({ ...props, theme: isNoTheme(useTheme()) ? or(own(props, "theme"), {}) : useTheme() });

/** @type {(...parts: unknown[]) => Model} */
export const createGlobalStyle = (...parts) => {
  const { rank } = definition();
  return (props) => globalStyles(css(...parts), themed(props), { rank, attachesPseudos });
};

/** @type {Model} */
const withAttrs = (props, attrs) => {
  const more = isFunction(attrs) ? attrs(props) : attrs;
  const style = own(more, "style") && { style: { ...own(props, "style"), ...more.style } };
  return { ...props, ...more, ...style, className: classes(own(props, "className"), own(more, "className")) };
};

/** @type {Model} */
const component = (target, attrs, shouldForwardProp, parts) => {
  const { name, rank } = definition();
  const base = own(target, "styled") ?? { tag: target, steps: [], attrs: [], filters: [] };
  const styled = {
    tag: base.tag,
    steps: [...base.steps, { id: `sc-${name}`, rank, parts }],
    attrs: [...base.attrs, ...attrs],
    filters: shouldForwardProp ? [...base.filters, shouldForwardProp] : base.filters,
  };
  /** @type {Model} */
  const isForwarded = (key) => !key.startsWith("$") && !["as", "forwardedAs", "theme"].includes(key) && styled.filters.every((/** @type {Model} */ keeps) => keeps(key, () => true));
  /** @type {Model} */
  const render = (given) => {
    const props = styled.attrs.reduce(withAttrs, themed(given));
    const made = styled.steps.map((step) => [step.id, styles(step.parts, props, { id: step.id, rank: step.rank, attachesPseudos })]);
    const as = own(props, "forwardedAs") && { as: props.forwardedAs };
    return h(or(own(props, "as"), styled.tag), { ...forwarded(props, isForwarded), ...as, className: classes(made, own(props, "className")) });
  };
  return Object.assign(render, { styled, selector: `.sc-${name}` });
};

/** @type {Model} */
const maker = (target, attrs, shouldForwardProp) =>
  Object.assign((/** @type {unknown[]} */ ...parts) => component(target, attrs, shouldForwardProp, css(...parts)), {
    attrs: (/** @type {unknown} */ more) => maker(target, [...attrs, more], shouldForwardProp),
    withConfig: (/** @type {unknown} */ config) => maker(target, attrs, own(config, "shouldForwardProp") ?? shouldForwardProp),
  });

export const styled = indexed((target) => maker(target, [], undefined));

/** @type {Model} */
export const StyleSheetManager = (props) => props.children;
