// The parts of Radix on which its components stand. The components themselves are read.
import { createContext as createReactContext } from "./react.mjs";
import { classes, clone, h, isElement, isKnown, read, toArray, unknown } from "./stylescope.mjs";

/** @type {Model} */
const adopt = (child, props) => {
  const style = { ...props.style, ...child.props.style };
  return clone(child, { ...props, ...child.props, className: classes(props.className, child.props.className), style });
};

/** @type {Model} */
export const Slottable = (props) => props.children;

/** @type {Model} */
export const Slot = ({ children, ...props }) => {
  const all = toArray(children);
  /** @type {Model} */
  const isSlottable = (child) => isKnown(child) && child.type === Slottable;
  const slottable = all.find(isSlottable);
  if (!slottable) return all.map((child) => isElement(child) && adopt(child, props));
  const child = slottable.props.children;
  return adopt(clone(child, { ...child.props, children: all.map((it) => (isSlottable(it) ? child.props.children : it)) }), props);
};
export const Root = Slot;
export const createSlot = () => Slot;
export const createSlottable = () => Slottable;

/** @type {Model} */
export const createContext = (_name, fallback) => {
  const { key } = createReactContext(fallback);
  /** @type {Model} */
  const Provider = ({ children, ...value }) => h(key, { value, children });
  return [Provider, () => read(key) ?? unknown()];
};
export const createContextScope = () => [createContext, () => () => ({})];

/**
 * A child stays while it is animated out.
 * @type {Model}
 */
export const Presence = ({ present, children }) => (typeof children === "function" ? children({ present: present || unknown() }) : (present || unknown()) && children);

export const useFloating = () => ({ ...unknown(), floatingStyles: { position: unknown(), left: unknown(), top: unknown(), transform: unknown() } });
