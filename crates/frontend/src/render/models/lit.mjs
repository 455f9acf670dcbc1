// Lit's tags and directives. Its `html` templates are lowered to tags, as JSX is.
import { classes, oneOf } from "./stylescope.mjs";

/** @type {Model} */
const same = (value) => value;

export const css = same;
export const unsafeCSS = same;
export const nothing = undefined;
export const classMap = classes;
export const styleMap = same;
export const ifDefined = same;
export const live = same;
export const cache = same;
export const ref = () => undefined;
/** @type {Model} */
export const keyed = (_, value) => value;
/** @type {Model} */
export const guard = (_, make) => make();
/** @type {Model} */
export const when = (test, yes, no) => (test ? yes(test) : no?.(test));
/** @type {Model} */
export const map = (items, render) => Array.from(items, render);
/** @type {Model} */
export const repeat = (items, key, render) => Array.from(items, render ?? key);
/** @type {Model} */
export const choose = (value, cases, otherwise) => (cases.find((/** @type {unknown[]} */ [own]) => own === value)?.[1] ?? otherwise)?.();
/** @type {Model} */
export const until = (...values) => oneOf(values);
