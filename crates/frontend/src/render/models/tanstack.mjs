// TanStack's router and table.
import { hrefOf } from "./react-router.mjs";
import { classes, context, h, isKnown, omit, oneOf, read, unknown } from "./stylescope.mjs";

const outlet = context(null);
const LINK_PROPS = ["activeOptions", "activeProps", "from", "hash", "inactiveProps", "params", "preload", "replace", "resetScroll", "search", "state", "to"];

/** @type {Model} */
const route = (options, children) => {
  /** @type {Model} */
  const addChildren = (more) => route(options, Array.isArray(more) ? more : Object.values(more));
  /** @type {Model} */
  const update = (more) => route({ ...options, ...more }, children);
  /** @type {Model} */
  const lazy = (load) => update(load().options);
  return { ...unknown(), options, children, addChildren, _addFileChildren: addChildren, _addFileTypes: () => route(options, children), update, lazy };
};

/** @type {Model} */
const renderRoute = (made) => {
  if (!isKnown(made)) return made;
  const { component, errorComponent, pendingComponent, notFoundComponent } = made.options ?? {};
  /** @type {Model} */
  const shown = (kinds) => [...kinds].filter(Boolean).map((kind) => h(kind, { error: unknown("error"), reset: unknown() }));
  const inner = oneOf([...[...made.children].map(renderRoute), ...shown([notFoundComponent]), null]);
  const own = h(outlet, { value: inner, children: component ? h(component) : inner });
  return oneOf([own, ...shown([errorComponent, pendingComponent])]);
};

/** @type {Model} */
export const createRoute = (options) => route(options, []);
export const createRootRoute = createRoute;
export const createFileRoute = () => createRoute;
export const createLazyFileRoute = createFileRoute;
export const createRootRouteWithContext = createFileRoute;
/** @type {Model} */
export const lazyRouteComponent = (load, name) => () => h(load()[name ?? "default"]);
/** @type {Model} */
export const createRouter = (options) => ({ ...unknown(), rendered: () => renderRoute(options.routeTree) });
/** @type {Model} */
export const RouterProvider = (props) => props.router.rendered();
export const Outlet = () => read(outlet);
export const Navigate = () => null;

/** @type {Model} */
export const Link = ({ className, children, disabled, ...props }) => {
  const isActive = unknown("isActive");
  const state = isActive ? (props.activeProps ?? { className: "active" }) : props.inactiveProps;
  return h("a", {
    ...omit(props, LINK_PROPS),
    ...(typeof state === "function" ? state() : state),
    className: classes(className, typeof state === "function" ? state().className : state?.className),
    children: isKnown(children) && typeof children === "function" ? children({ isActive }) : children,
    href: disabled ? undefined : hrefOf(props.to),
    "aria-disabled": disabled ? true : undefined,
    "aria-current": isActive ? "page" : undefined,
    "data-status": isActive ? "active" : undefined,
  });
};

/**
 * Any number of objects, each with what `make` gives among its fields.
 * @type {Model}
 */
const many = (make) => [...unknown()].map(() => ({ ...unknown(), ...make() }));

/** @type {Model} */
export const useReactTable = (options) => {
  const cells = () => many(() => ({ column: { ...unknown("column"), columnDef: oneOf(options.columns) } }));
  const groups = () => many(() => ({ headers: cells() }));
  const getRowModel = () => ({ ...unknown(), rows: many(() => ({ getVisibleCells: cells, getAllCells: cells })) });
  return { ...unknown("table"), getHeaderGroups: groups, getFooterGroups: groups, getRowModel };
};
/** @type {Model} */
export const flexRender = (template, given) => (isKnown(template) && typeof template === "function" ? template(given) : template);
