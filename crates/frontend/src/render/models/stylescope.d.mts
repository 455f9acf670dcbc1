// What the evaluator gives the models. A value may be unknown, or one of several.

declare global {
  /** A function over values of any shape. */
  type Model = (...values: any[]) => any;
}

/** The classes in some values, as `clsx` finds them. */
export function classes(...values: unknown[]): string;
/** An element with other props. */
export function clone(element: unknown, props: object): unknown;
/** What calls `getter` whenever its `value` is read. */
export function computed(getter: unknown): unknown;
/** What passes a `value` down to the elements inside `h(context, { value, children })`. */
export function context(fallback: unknown): unknown;
/** An element, or the use of a component. */
export function h(kind: unknown, props?: object): any;
/** What the component that is running was given. */
export function instance(): { props: any; attrs: any; slots: any };
export function isElement(value: unknown): boolean;
/** Whether anything is known of a value. */
export function isKnown(value: unknown): boolean;
/** The element of the page that a selector finds. */
export function found(selector: string): unknown;
/** Classes after `tailwind-merge`, which may have the project's own rules. */
export function merged(classes: string, isExtended?: boolean): string;
/** Renders an element into a container of the page. */
export function mount(element: unknown, container: unknown): void;
export function omit(object: unknown, keys: string[]): any;
/** Any one of some values. The first is how things stand. */
export function oneOf(values: unknown[]): any;
/** Props that may be anything but a class, a style or an attribute. */
export function openProps(): object;
export function portal(children: unknown, container: unknown): unknown;
/** Sets what a context is wherever no element provides it. */
export function provide(context: unknown, value: unknown): void;
export function read(context: unknown): any;
/** Offers a component to Vue's templates. */
export function register(name: string, component: unknown): void;
/** Children as a flat list, less those that render nothing. */
export function toArray(children: unknown): any[];
export function unknown(name?: string): any;
