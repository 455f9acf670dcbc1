import { hrefOf } from "./react-router.mjs";
import { context, h, omit, oneOf, read, unknown } from "./stylescope.mjs";

/** The application, for the document to render. */
export const application = context(null);

/** @type {Model} */
export const Link = (props) => h("a", { ...omit(props, ["as", "locale", "passHref", "prefetch", "replace", "scroll", "shallow"]), href: hrefOf(props.href) });

/** @type {Model} */
export const Image = ({ fill, style, ...props }) => {
  const filling = fill ? { position: "absolute", height: "100%", width: "100%", left: 0, top: 0, right: 0, bottom: 0 } : {};
  const own = { width: props.width ?? (fill ? undefined : unknown()), height: props.height ?? (fill ? undefined : unknown()) };
  return h("img", { ...props, ...own, src: unknown(), style: { ...filling, color: "transparent", ...style } });
};

/** @type {(load: Model, options: any) => Model} */
export const dynamic = (load, options) => (props) => {
  const loaded = load();
  return oneOf([h(typeof loaded === "function" ? loaded : loaded.default, props), options?.loading?.()]);
};

export const Head = () => null;
export const NextScript = Head;
/** @type {Model} */
export const Html = (props) => h("html", props);
export const Main = () => h("div", { id: "__next", children: read(application) });
