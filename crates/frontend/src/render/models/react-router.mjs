import { classes, context, h, isKnown, omit, oneOf, read, toArray, unknown } from "./stylescope.mjs";

const outlet = context(null);
const LINK_PROPS = ["caseSensitive", "discover", "end", "prefetch", "preventScrollReset", "relative", "reloadDocument", "replace", "state", "to", "viewTransition"];

/** @type {Model} */
const renderRoute = (written) => {
  if (!isKnown(written)) return written;
  const route = typeof written?.lazy === "function" ? { ...written, ...pickRendered(written.lazy()) } : written;
  const inner = route?.children ? oneOf([useRoutes(route.children), null]) : null;
  const own = route?.element ?? (route?.Component ? h(route.Component) : inner);
  const failure = route?.errorElement ?? (route?.ErrorBoundary && h(route.ErrorBoundary));
  return h(outlet, { value: inner, children: failure ? oneOf([own, failure]) : own });
};
/** @type {Model} */
const pickRendered = (loaded) => ({ Component: loaded.Component });

/** @type {Model} */
const routeOf = (element) => (isKnown(element) ? { ...element.props, children: element.props?.children && createRoutesFromElements(element.props.children) } : element);

/** @type {Model} */
export const createRoutesFromElements = (children) => toArray(children).map(routeOf);
/** @type {Model} */
export const useRoutes = (routes) => oneOf([...routes].map(renderRoute));
/** @type {Model} */
export const Routes = (props) => useRoutes(createRoutesFromElements(props.children));
export const Outlet = () => read(outlet);
export const useOutlet = Outlet;
export const Navigate = () => null;
export const ScrollRestoration = Navigate;

/** @type {Model} */
export const BrowserRouter = (props) => props.children;
export const HashRouter = BrowserRouter;
export const MemoryRouter = BrowserRouter;
export const Router = BrowserRouter;
export const Switch = (/** @type {any} */ props) => oneOf(toArray(props.children));
/**
 * Only the older routers render one by itself.
 * @type {Model}
 */
export const Route = (props) => unknown() && (props.component ? h(props.component) : (props.render?.(unknown()) ?? props.element ?? props.children));

/** @type {Model} */
export const createBrowserRouter = (routes) => ({ ...unknown(), rendered: () => useRoutes(routes) });
export const createHashRouter = createBrowserRouter;
export const createMemoryRouter = createBrowserRouter;
/** @type {Model} */
export const RouterProvider = (props) => props.router.rendered();

/** @type {Model} */
export const hrefOf = (to) => (isKnown(to) && typeof to === "string" ? to : "/");
/** @type {Model} */
export const Link = (props) => h("a", { ...omit(props, LINK_PROPS), href: hrefOf(props.to) });
/** @type {Model} */
export const Form = (props) => h("form", props);

/** @type {Model} */
export const NavLink = ({ className, style, children, ...props }) => {
  const state = { isActive: unknown("isActive"), isPending: unknown("isPending"), isTransitioning: false };
  /** @type {Model} */
  const given = (value) => (isKnown(value) && typeof value === "function" ? value(state) : value);
  const own = isKnown(className) && typeof className === "function" ? className(state) : classes(className, state.isActive && "active", state.isPending && "pending");
  return Link({ ...props, className: own, style: given(style), children: given(children), "aria-current": state.isActive ? "page" : undefined });
};
