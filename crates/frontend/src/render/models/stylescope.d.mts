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

/** A state's first value while it has that, or else what it has become. */
export function likely(value: unknown): any;
/** A component's state, which is not known. */
export function state(start: unknown): any;

/** How a library treats some styles. */
interface Manner {
  /** The class that each element of the component has. */
  id?: string;
  /** Their place in the sheet. Without one they merge with the element's others, and come in the order of rendering. */
  rank?: number;
  /** Whether a nested `:hover` is about the element itself. */
  attachesPseudos?: boolean;
  /** Whether they go before the page's other sheets. */
  isFirst?: boolean;
  layer?: string;
}

/** The red, green and blue of a hex or `rgb()` colour from 0 to 255, and its alpha. */
export function channels(color: string): any;
/** A name for the styled component that is being defined, its place among all of them, and whether it is the project's. */
export function definition(): { name: string; rank: number; isOwn: boolean };
/** The props that `keeps` does not rule out. Those of an unknown spread stay, unless it `isClosed`. */
export function forwarded(props: unknown, keeps: Model, isClosed?: boolean): any;
/** Adds templates, objects and functions of `props` to the page's styles. */
export function globalStyles(parts: unknown, props: unknown, manner: Manner): null;
/** A function whose every member is what it gives for that member's name. */
export function indexed(make: Model): any;
export function majorVersion(name: string): number | undefined;
/** The exports of a file among Material UI's styles. */
export function materialPart(stem: string): any;
/** Makes tokens of a theme's values. */
export function noteTheme(theme: unknown, name?: string): void;
/** A field that is seen to be written, and not one that an unknown value may have. */
export function own(object: unknown, key: string): any;
/** A text, as if it were written where another is. */
export function placed(text: string, other: unknown): string;
/** What `style` gives for `{ theme }`. It is called once for each theme. */
export function remembered(style: Model, theme: unknown): any;
/** The class for some templates, objects and functions of `props`. */
export function styles(parts: unknown, props: unknown, manner: Manner): unknown;
