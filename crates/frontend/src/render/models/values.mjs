// Questions about values. One that is unknown is of no kind, so that it is never called or taken apart.
import { isElement, isKnown } from "./stylescope.mjs";

/** @type {Model} */
export const isFunction = (value) => isKnown(value) && typeof value === "function";
/** @type {Model} */
export const isText = (value) => isKnown(value) && typeof value === "string";
/** @type {Model} */
export const isNumber = (value) => isKnown(value) && typeof value === "number";
/** @type {Model} */
export const isList = (value) => isKnown(value) && Array.isArray(value);
/** @type {Model} */
export const isPlain = (value) => isKnown(value) && value !== null && typeof value === "object" && !Array.isArray(value) && !isElement(value);
/** @type {Model} */
export const isMissing = (value) => isKnown(value) && (value === undefined || value === null);
/** @type {Model} */
export const or = (value, fallback) => (isMissing(value) ? fallback : value);

/** @type {(object: any, change: Model) => any} */
export const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

/** @type {Model} */
export const deepmerge = (target, source) => {
  if (!isKnown(source)) return source;
  if (!isPlain(source) || !isPlain(target)) return target;
  return { ...target, ...mapValues(source, (value, key) => (isPlain(value) && isPlain(target[key]) ? deepmerge(target[key], value) : value)) };
};
