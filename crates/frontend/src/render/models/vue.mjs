// Vue, its router and Nuxt. A component here gets its attributes and its `$slots` among its props.
import { hrefOf } from "./react-router.mjs";
import { classes, computed as getter, context, h as element, instance, isKnown, mount, omit, oneOf, openProps, portal, provide, read, register, unknown } from "./stylescope.mjs";

/** @type {Model} */
const same = (value) => value;
/** @type {Model} */
const content = (props) => props.$slots?.default?.(unknown());

export const defineComponent = same;
export const markRaw = same;
/** @type {Model} */
export const computed = (get) => (typeof get === "function" ? getter(get) : unknown());
/** @type {Model} */
export const toRef = (props, key) => getter(typeof props === "function" ? props : () => props[key]);
/** @type {Model} */
export const toRefs = (props) => (isKnown(props) ? { ...unknown(), ...Object.fromEntries(Object.keys(props).map((key) => [key, toRef(props, key)])) } : unknown());
export const useAttrs = () => instance().attrs;
export const useSlots = () => instance().slots;

/** @type {Model} */
export const h = (kind, props, children) => {
  if (children === undefined && (Array.isArray(props) || typeof props === "string")) return h(kind, {}, props);
  const slots = typeof children === "function" ? { default: children } : children;
  return element(kind, { ...props, $slots: typeof slots === "object" && !Array.isArray(slots) && !slots.type ? slots : { default: () => children } });
};

/** @type {Model} */
const loaded = (component) => (isKnown(component) && typeof component === "function" ? component().default : component);
/** @type {(source: any) => Model} */
export const defineAsyncComponent = (source) => (props) => element(loaded(source.loader ?? source), props);

/** @type {Model} */
export const createApp = (root, props) => {
  /** @type {Record<string, Model>} */
  const app = {
    ...unknown(),
    use: (plugin) => (isKnown(plugin) && (typeof plugin === "function" ? plugin(app) : plugin.install?.(app)), app),
    component: (name, component) => (register(name, component), app),
    directive: () => app,
    mixin: () => app,
    provide: () => app,
    mount: (container) => mount(element(root, props), container),
  };
  return app;
};
export const createSSRApp = createApp;

/** @type {Model} */
export const Teleport = (props) => (props.disabled === "" || props.disabled ? content(props) : portal(content(props), props.to));
/** @type {Model} */
export const TransitionGroup = (props) => (props.tag ? element(props.tag, omit(props, ["name", "tag"])) : content(props));
export const ClientOnly = content;

/** The routes that the next `RouterView` chooses from. */
export const routes = context([]);
export const layout = context(undefined);

/** @type {Model} */
export const createRouter = (options) => (provide(routes, options.routes), unknown("router"));

/** @type {Model} */
const viewsOf = (route) => (!isKnown(route) || route.component ? [route] : [...(route.children ?? [])].flatMap(viewsOf));

/** @type {Model} */
export const RouterView = ({ $slots, ...attributes }) => {
  /** @type {Model} */
  const shown = (route) => {
    if (!isKnown(route)) return route;
    /** @type {Model} */
    const Component = (own) => {
      const props = { ...(route.props ? openProps() : {}), ...attributes, ...own, class: classes(attributes.class, own.class) };
      return element(routes, { value: route.children ?? [], children: element(loaded(route.component), props) });
    };
    return $slots?.default ? $slots.default({ Component, route: unknown("route") }) : element(Component);
  };
  const others = $slots?.default ? $slots.default({ Component: () => unknown(), route: unknown("route") }) : unknown();
  return oneOf([...[...read(routes)].flatMap(viewsOf).map(shown), others]);
};
export const NuxtPage = RouterView;

/** @type {Model} */
export const NuxtLayout = (props) => {
  const own = props.name === undefined ? read(layout) : unknown();
  return own ? element(own, props) : content(props);
};

/** @type {Model} */
export const RouterLink = (props) => {
  if (props.custom === "" || props.custom) return content(props);
  const [isActive, isExact] = [unknown("isActive"), unknown("isExactActive")];
  const active = isActive && (props.activeClass ?? props["active-class"] ?? "router-link-active");
  const exact = isExact && (props.exactActiveClass ?? props["exact-active-class"] ?? "router-link-exact-active");
  const own = { href: hrefOf(props.to ?? props.href), class: classes(active, exact, props.class), "aria-current": isExact ? "page" : undefined };
  return element("a", { ...omit(props, ["replace", "to"]), ...own, $slots: { default: () => content(props) } });
};
export const NuxtLink = RouterLink;
