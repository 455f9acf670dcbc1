// What any script can name, in a production build.
import { found, instance, unknown } from "./stylescope.mjs";

/** @type {Model} */
const getElementById = (id) => found(`#${id}`);
/** @type {Model} */
const same = (value) => value;
/** @type {Model} */
const by = (getter) => getter();

const page = { ...unknown("document"), getElementById, querySelector: found };
const node = { ...unknown("process"), env: { ...unknown("process.env"), NODE_ENV: "production" } };
const meta = { ...unknown("import.meta"), hot: undefined, env: { ...unknown("import.meta.env"), DEV: false, PROD: true } };
export { $include, $serve, $show } from "./server.mjs";
export { page as document, node as process, meta as "import.meta" };

// Svelte's runes. A variable that a handler changes is unknown, however it starts.
export const $props = () => instance().props;
export const $state = Object.assign(same, { raw: same, snapshot: same });
export const $derived = Object.assign(same, { by });
export const $bindable = () => unknown();
