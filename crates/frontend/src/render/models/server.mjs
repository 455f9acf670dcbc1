// How a server's templates fill each other's blocks. A block is a list of functions, the innermost template's first.
import { h, oneOf, own } from "./stylescope.mjs";
import { mapValues } from "./values.mjs";

/** @type {Model} */
export const $serve = (props, body, mine, parents) => {
  const given = own(props, "blocks") ?? {};
  /** @type {Model} */
  const withBlocks = (more) => ({ ...given, ...mapValues(more, (block, name) => [...(given[name] ?? []), block]) });
  if (parents.length === 0) return body(withBlocks(mine), []);
  return oneOf(parents.map((/** @type {unknown} */ parent) => h(parent, { blocks: withBlocks({ ...mine, "": body }) })));
};

/** @type {Model} */
export const $show = (blocks, block) => block?.[0]?.(blocks, block.slice(1));

/** @type {Model} */
export const $include = (template, shared, slots, given) => h(template, { blocks: { ...shared, ...mapValues(slots, (slot) => [slot]) }, class: given });
