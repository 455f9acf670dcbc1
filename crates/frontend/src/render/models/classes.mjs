// The libraries that join, choose and merge classes.
import { classes, merged, unknown } from "./stylescope.mjs";

export const clsx = classes;
export const cx = classes;
export const twJoin = classes;
/** @type {Model} */
export const twMerge = (...values) => merged(classes(values));
/** @type {() => Model} */
export const extendTailwindMerge = () => (...values) => merged(classes(values), true);
export const createTailwindMerge = extendTailwindMerge;

/**
 * What the variants of a recipe give for some props. A variant that is not chosen is `unset`.
 * @type {Model}
 */
const chosenBy = (recipe, props, unset) => {
  /** @type {Model} */
  const chosen = (name) => (props?.[name] === null ? null : (props?.[name] ?? recipe?.defaultVariants?.[name] ?? unset));
  /** @type {Model} */
  const holds = ([name, wanted]) => (Array.isArray(wanted) ? wanted.includes(chosen(name)) : wanted === chosen(name));
  /** @type {Model} */
  const compound = ({ class: one, className: other, ...wanted }) => Object.entries(wanted).every(holds) && (one ?? other);
  const variants = Object.entries(recipe?.variants ?? {}).map(([name, options]) => options[chosen(name)]);
  return [...variants, ...(recipe?.compoundVariants ?? []).map(compound)];
};

/** @type {(base: any, recipe: any) => Model} */
export const cva = (base, recipe) => (props) => {
  const isWhole = recipe === undefined && typeof base === "object" && !Array.isArray(base);
  return classes(isWhole ? base.base : base, chosenBy(isWhole ? base : recipe, props), props?.class, props?.className);
};

/** @type {(recipe: any, settings: any) => Model} */
export const tv = (recipe, settings) => (props) => {
  /** @type {(slot: string) => Model} */
  const classesOf = (slot) => (own) => {
    /** @type {Model} */
    const part = (given) => (given && typeof given === "object" && !Array.isArray(given) ? given[slot] : slot === "base" && given);
    const variants = [...chosenBy(recipe, { ...props, ...own }, false)].map(part);
    const unread = (recipe.extend || recipe.compoundSlots) && unknown("extend");
    const all = classes(unread, slot === "base" && recipe.base, recipe.slots?.[slot], variants, own?.class, own?.className);
    return settings?.twMerge === false ? all : merged(all);
  };
  if (!recipe.slots) return classesOf("base")(props);
  return Object.fromEntries(["base", ...Object.keys(recipe.slots)].map((slot) => [slot, classesOf(slot)]));
};
