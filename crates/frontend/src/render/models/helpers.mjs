// The helpers that compilers write into packages.
import { classes, omit } from "./stylescope.mjs";

export const classNames = classes;
export const __rest = omit;
/** @type {Model} */
export const __assign = (...objects) => Object.assign({}, ...objects);
/** @type {Model} */
export const __define = (object, key, value) => ({ ...object, [key]: value });
/** @type {Model} */
export const __spreadArray = (first, second) => [...first, ...second];
/** @type {Model} */
export const __read = (list) => list;
