// MUI's `sx`: the keys that it renames, the scales that it looks values up in, and its breakpoints.
import { forwarded, isKnown, omit, own, placed, unknown } from "./stylescope.mjs";
import { isFunction, isList, isMissing, isNumber, isPlain, isText, or } from "./values.mjs";

/** @type {Record<string, string[]>} */
const SIDES = { "": [""], t: ["Top"], r: ["Right"], b: ["Bottom"], l: ["Left"], x: ["Left", "Right"], y: ["Top", "Bottom"] };
const LONG_SIDES = ["", "Top", "Right", "Bottom", "Left", "Inline", "InlineStart", "InlineEnd", "Block", "BlockStart", "BlockEnd"];

/** The properties of each key whose numbers are steps of the theme's spacing. */
const SPACED = Object.fromEntries([
  ...["margin", "padding"].flatMap((name) => [
    ...Object.entries(SIDES).map(([end, sides]) => [name.charAt(0) + end, sides.map((side) => name + side)]),
    ...LONG_SIDES.map((side) => [name + side, [name + side]]),
    [`${name}X`, [`${name}Left`, `${name}Right`]],
    [`${name}Y`, [`${name}Top`, `${name}Bottom`]],
  ]),
  ...["gap", "rowGap", "columnGap"].map((name) => [name, [name]]),
]);

const BORDERS = ["border", "borderTop", "borderRight", "borderBottom", "borderLeft", "outline"];
const SIZES = ["width", "minWidth", "maxWidth", "height", "minHeight", "maxHeight"];
const PLAIN = "display displayPrint overflow textOverflow visibility whiteSpace flexBasis flexDirection flexWrap justifyContent alignItems alignContent order flex flexGrow flexShrink alignSelf justifyItems justifySelf gridColumn gridRow gridAutoFlow gridAutoColumns gridAutoRows gridTemplateColumns gridTemplateRows gridTemplateAreas gridArea position top right bottom left boxSizing letterSpacing textTransform lineHeight textAlign borderRadius";

/** The part of the theme in which each key's values are looked up. An empty one is for a key that has none. */
const SCALES = Object.fromEntries([
  ...[...Object.keys(SPACED), ...SIZES, ...PLAIN.split(" ")].map((key) => [key, ""]),
  ...BORDERS.flatMap((key) => [[key, "borders"], [`${key}Color`, "palette"]]),
  ...["color", "bgcolor", "backgroundColor"].map((key) => [key, "palette"]),
  ...["fontFamily", "fontSize", "fontStyle", "fontWeight", "typography"].map((key) => [key, "typography"]),
  ["zIndex", "zIndex"],
  ["boxShadow", "shadows"],
  ["font", "font"],
]);

/** @type {Model} */
const at = (object, path) => path.split(".").reduce((/** @type {any} */ part, /** @type {string} */ key) => (isText(part) ? undefined : part?.[key]), object);

/** @type {Model} */
export const getPath = (theme, path) => (path ? or(at(theme?.vars, path), at(theme, path)) : null);

/** @type {(theme: any, path: string, fallback: number) => Model} */
export const createUnaryUnit = (theme, path, fallback) => (steps) => {
  const unit = or(getPath(theme, path), fallback);
  if (!isNumber(steps)) return steps;
  if (isFunction(unit)) return unit(steps);
  if (isList(unit)) return steps < 0 ? unknown() : unit[steps];
  if (!isText(unit)) return unit * steps;
  return unit.startsWith("var(") && (steps === 0 || steps === 1) ? steps && unit : `calc(${steps} * ${unit})`;
};
/** @type {Model} */
export const createUnarySpacing = (theme) => createUnaryUnit(theme, "spacing", 8);

/** @type {Model} */
const lookedUp = (key, value, theme) => {
  if (!SCALES[key] || !isKnown(value) || value === "inherit") return value;
  const scale = getPath(theme, SCALES[key]);
  if (isList(scale)) return isNumber(value) ? or(scale[value], value) : value;
  if (!isText(value)) return value;
  const longer = () => scale?.[placed(key + value.charAt(0).toUpperCase() + value.slice(1), value)];
  return or(at(scale, value), SCALES[key] === "typography" ? or(longer(), value) : value);
};

/** @type {Model} */
const sized = (key, value, theme) => {
  const width = key === "maxWidth" && isText(value) && theme.breakpoints.values[value];
  if (width) return `${width}${theme.breakpoints.unit}`;
  return isNumber(value) && value <= 1 && value !== 0 ? `${value * 100}%` : value;
};

/**
 * The declarations for one value of a key.
 * @type {Model}
 */
const declared = (key, given, theme) => {
  if (isMissing(given)) return null;
  if (SPACED[key]) return SPACED[key].map((/** @type {string} */ name) => ({ [placed(name, key)]: createUnarySpacing(theme)(given) }));
  if (key === "borderRadius") return { [key]: createUnaryUnit(theme, "shape.borderRadius", 4)(given) };
  if (key === "displayPrint") return { "@media print": { [placed("display", key)]: given } };
  if (SIZES.includes(key)) return { [key]: sized(key, given, theme) };
  const value = lookedUp(key, given, theme);
  if (key === "typography") return isText(value) ? null : value;
  // The name of a whole palette sets nothing, but for `grey`, which is a colour too.
  if (isPlain(value) && given !== "grey") return null;
  return { [placed(key === "bgcolor" ? "backgroundColor" : key, key)]: isPlain(value) ? given : BORDERS.includes(key) && isNumber(value) ? `${value}px solid` : value };
};

/** @type {Model} */
const isResponsive = (key, value, theme) =>
  isList(value) || (isPlain(value) && (SCALES[key] !== undefined || theme.breakpoints.keys.some((/** @type {string} */ name) => own(value, name) !== undefined)));

/** @type {Model} */
export const sx = (given, theme) => {
  const style = isFunction(given) ? given(theme) : given;
  if (isList(style)) return style.map((/** @type {unknown} */ part) => sx(part, theme));
  if (!isPlain(style)) return style;
  const { keys, up } = theme.breakpoints;
  if (!isKnown(keys) || own(theme, "unstable_sxConfig")) return unknown();
  const entries = Object.entries(style).map(([key, value]) => [key, isFunction(value) ? value(theme) : value]);
  /** @type {Model} */
  const plain = ([key, value]) => {
    if (!isKnown(key) || !isText(key)) return unknown();
    // A key such as `@500` is for a container.
    if (isResponsive(key, value, theme)) return !isList(value) && Object.keys(value).some((name) => name.startsWith("@")) && declared(key, unknown(), theme);
    return isPlain(value) ? !queries.includes(key) && { [key]: sx(value, theme) } : declared(key, value, theme);
  };
  /** @type {Model} */
  const from = (name, index) => (/** @type {any[]} */ [key, value]) =>
    isResponsive(key, value, theme) ? declared(key, value[isList(value) ? index : name], theme) : key === queries[index] && sx(value, theme);
  const queries = keys.map((/** @type {string} */ name) => up(name));
  const nested = entries.filter(([key, value]) => isKnown(key) && (isList(value) || isPlain(value)));
  // The breakpoints come before all other blocks, in rising order.
  return [queries.map((/** @type {string} */ query, /** @type {number} */ index) => ({ [query]: nested.map(from(keys[index], index)) })), entries.map(plain)];
};

/** @type {Model} */
export const styleFunctionSx = (props) => sx(own(props, "sx"), props.theme);

/**
 * Moves the props that are keys of `sx` there.
 * @type {Model}
 */
export const extendSxProp = (props) => {
  const system = forwarded(props, (key) => SCALES[key] !== undefined, true);
  const given = own(props, "sx");
  return { ...omit(props, Object.keys(system)), sx: isPlain(given) ? { ...system, ...given } : [system, given] };
};

/** @type {Model} */
export const handleBreakpoints = ({ theme: { breakpoints } }, value, style) => {
  if (isList(value)) return Object.fromEntries(value.map((/** @type {unknown} */ one, /** @type {number} */ index) => [breakpoints.up(breakpoints.keys[index]), style(one)]));
  if (!isPlain(value)) return style(value);
  return Object.fromEntries(Object.entries(value).map(([key, one]) => (key in breakpoints.values ? [breakpoints.up(key), style(one, key)] : [key, one])));
};
