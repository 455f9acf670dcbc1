import { h, mount as mountElement } from "./stylescope.mjs";

/** @type {Model} */
export const mount = (component, options) => mountElement(h(component, options.props), options.target);
export const hydrate = mount;
