// React, and what Preact and Solid share with it.
import { clone, context, h, isElement, mount, oneOf, portal, read, state, toArray, unknown } from "./stylescope.mjs";

/** @type {Model} */
const same = (value) => value;
const nothing = () => undefined;
/** @type {Model} */
const withChildren = (props, children) => (children.length === 0 ? props : { ...props, children: children.length === 1 ? children[0] : children });

export const jsx = h;
export const jsxs = h;
/** @type {Model} */
export const createElement = (type, props, ...children) => h(type, withChildren(props, children));
export { createElement as h };
/** @type {Model} */
export const cloneElement = (element, props, ...children) => clone(element, withChildren({ ...element.props, ...props }, children));
export const isValidElement = isElement;
export const createPortal = portal;

/** @type {Model} */
export const Fragment = (props) => props.children;
export const StrictMode = Fragment;
export const Profiler = Fragment;
/** @type {Model} */
export const Suspense = (props) => oneOf([props.children, props.fallback]);
export const forwardRef = same;
export const memo = same;
/** @type {Model} */
export const lazy = (load) => (/** @type {object} */ props) => h(load().default, props);

/** @type {Record<string, Model>} */
export const Children = {
  toArray,
  only: same,
  count: (children) => toArray(children).length,
  map: (children, visit) => toArray(children).map(visit),
  forEach: (children, visit) => toArray(children).forEach(visit),
};

/** @type {Model} */
export const createContext = (fallback) => {
  const key = context(fallback);
  /** @type {Model} */
  const Provider = (props) => h(key, props);
  /** @type {Model} */
  const Consumer = (props) => props.children(read(key));
  return Object.assign(Provider, { key, Provider, Consumer });
};
/** @type {Model} */
export const useContext = (made) => read(made.key);
export const use = useContext;
/** @type {Model} */
export const useMemo = (make) => make();
/** @type {Model} */
export const useState = (start) => [state(start), unknown()];
export const useCallback = same;
export const useDeferredValue = same;
export const useEffect = nothing;
export const useLayoutEffect = nothing;
export const useInsertionEffect = nothing;
export const useImperativeHandle = nothing;
export const useId = () => `:${unknown()}:`;

/** @type {Model} */
export const render = (element, container) => mount(typeof element === "function" ? element() : element, container);
export const hydrate = render;
/** @type {Model} */
export const hydrateRoot = (container, element) => mount(element, container);
/** @type {Model} */
export const createRoot = (container) => ({ ...unknown(), render: (/** @type {unknown} */ element) => mount(element, container) });
