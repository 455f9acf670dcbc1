// How frameworks nest the routes that they find in files. Each gets its root files by their names, and the tree of its routes.
import { Main, application } from "./next.mjs";
import { h, oneOf, openProps } from "./stylescope.mjs";
import { NuxtLayout, NuxtPage, layout, routes as vueRoutes } from "./vue.mjs";

/** @type {Model} */
export const astro = (_roots, routes) => oneOf([...routes].map((route) => h(route.component, openProps())));

/** @type {Model} */
const nestInReact = (route) => h(route.component, { ...openProps(), children: oneOf([...route.children].map(nestInReact)) });
/** @type {Model} */
export const nextApp = (roots, routes) => nestInReact({ component: roots.layout, children: routes });

/** @type {Model} */
export const nextPages = (roots, routes) => {
  const Component = oneOf([...routes].map((route) => route.component));
  const value = roots._app ? h(roots._app, { ...openProps(), Component, pageProps: openProps() }) : h(Component, openProps());
  return h(application, { value, children: h(roots._document ?? Main, openProps()) });
};

/** @type {Model} */
const nestInSvelte = (route) => {
  const children = () => oneOf([...route.children].map(nestInSvelte));
  return route.component ? h(route.component, { ...openProps(), children, $slots: { default: children } }) : children();
};
/** @type {Model} */
export const svelteKit = (roots, routes) => nestInSvelte({ component: roots["+layout"], children: routes });

/** @type {Model} */
export const nuxt = (roots, routes) => {
  const app = roots.app ? h(roots.app) : h(NuxtLayout, { $slots: { default: () => h(NuxtPage) } });
  /** @type {Model} */
  const shown = (route) => h(layout, { value: route.component, children: h(vueRoutes, { value: route.children, children: app }) });
  const bare = [...routes].filter((route) => !route.isLayout);
  const framed = [...routes].filter((route) => route.isLayout);
  return h("div", { id: "__nuxt", children: oneOf([...framed, ...(bare.length > 0 || framed.length === 0 ? [{ children: bare }] : [])].map(shown)) });
};
