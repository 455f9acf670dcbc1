// Libraries that wrap a component, or that hand out props.
import { classes, clone, h, isKnown, omit, openProps, toArray, unknown } from "./stylescope.mjs";
import { isList, isPlain, mapValues } from "./values.mjs";

/** @type {Model} */
const passing = (props) => props.children;

// React Redux and MobX.
export const Provider = passing;
/** @type {() => (component: unknown) => Model} */
export const connect = () => (component) => (props) => h(component, { ...openProps(), ...props });
/** @type {Model} */
export const observer = (component) => component;

// Lodash and es-toolkit. Lists are merged by their indices, which is not followed.
/** @type {Model} */
const merged = (target, source) => {
  if (!isKnown(source) || (isList(target) && isList(source))) return unknown();
  if (source === undefined) return target;
  return isPlain(target) && isPlain(source) ? { ...target, ...mapValues(source, (value, key) => merged(target[key], value)) } : source;
};
/** @type {Model} */
export const merge = (target, ...sources) => sources.reduce((all, source) => merged(all, source), target);

// React Hook Form.
/** @type {Model} */
const register = (name) => ({ name });
export const useForm = () => ({ ...unknown("form"), register });
export const useFormContext = useForm;
export const FormProvider = passing;
/** @type {Model} */
export const useController = (props) => ({ ...unknown(), field: { name: props.name, value: unknown("field.value"), onChange: unknown(), onBlur: unknown(), disabled: props.disabled } });
/** @type {Model} */
export const Controller = (props) => props.render(useController(props));

// React Transition Group.
/** @type {Model} */
export const Transition = ({ children }) => (typeof children === "function" ? children(unknown("state"), {}) : children);
/** @type {Model} */
export const TransitionGroup = ({ component = "div", ...props }) => (component ? h(component, props) : props.children);
// Its classes are there only while it moves, or once it has entered.
/** @type {Model} */
export const CSSTransition = (props) =>
  toArray(Transition(props)).map((child) => clone(child, { ...child.props, className: classes(child.props.className, typeof props.classNames === "string" ? `${props.classNames}-${unknown()}` : Object.values(props.classNames ?? {}).map((name) => unknown() && name)) }));

// Motion.
const STATES = ["animate", "exit", "initial", "whileDrag", "whileFocus", "whileHover", "whileInView", "whileTap"];
const TAGS = ["a", "article", "aside", "button", "div", "footer", "form", "h1", "h2", "h3", "header", "img", "li", "main", "nav", "p", "section", "span", "svg", "ul"];

/**
 * The properties that a state animates, with values that are not known.
 * @type {Model}
 */
const animated = (state) => {
  if (!isKnown(state)) return unknown();
  return state && typeof state === "object" ? Object.fromEntries(Object.keys(omit(state, ["transition"])).map((key) => [key, unknown()])) : {};
};
/** @type {(tag: string) => Model} */
const moving = (tag) => (props) => {
  const states = [...STATES.map((name) => props[name]), ...Object.values(props.variants ?? {})];
  const style = [props.style, ...states.map(animated), { transform: unknown() }];
  return h(tag, { ...omit(props, [...STATES, "layout", "layoutId", "transition", "variants", "viewport"]), style });
};
export const motion = { ...unknown("motion"), ...Object.fromEntries(TAGS.map((tag) => [tag, moving(tag)])) };
export const AnimatePresence = passing;
