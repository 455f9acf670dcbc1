// MUI's functions on colours.
import { channels, isKnown } from "./stylescope.mjs";

/** @type {Model} */
const share = (amount) => Math.min(1, Math.max(0, amount));

/** @type {(color: string, change: Model) => string} */
const changed = (color, change) => {
  const all = channels(color);
  if (!isKnown(all)) return all;
  const list = all.slice(0, 3).map((/** @type {number} */ channel) => Math.trunc(change(channel))).join(", ");
  return all[3] < 1 ? `rgba(${list}, ${all[3]})` : `rgb(${list})`;
};

/** @type {Model} */
export const alpha = (color, amount) => {
  const [red, green, blue] = channels(color);
  return `rgba(${red}, ${green}, ${blue}, ${share(amount)})`;
};
/** @type {Model} */
export const darken = (color, amount) => changed(color, (channel) => channel * (1 - share(amount)));
/** @type {Model} */
export const lighten = (color, amount) => changed(color, (channel) => channel + (255 - channel) * share(amount));

/** @type {Model} */
export const colorChannel = (color) => {
  const [red, green, blue] = channels(color);
  return `${red} ${green} ${blue}`;
};

/** @type {Model} */
const linear = (channel) => (channel / 255 <= 0.03928 ? channel / 255 / 12.92 : Math.pow((channel / 255 + 0.055) / 1.055, 2.4));

/** @type {Model} */
export const getLuminance = (color) => {
  const all = channels(color);
  return isKnown(all) ? Math.round(212.6 * linear(all[0]) + 715.2 * linear(all[1]) + 72.2 * linear(all[2])) / 1000 : all;
};

/** @type {Model} */
export const getContrastRatio = (one, other) => {
  const both = [getLuminance(one), getLuminance(other)];
  return (Math.max(...both) + 0.05) / (Math.min(...both) + 0.05);
};

/** @type {Model} */
export const emphasize = (color, amount = 0.15) => (getLuminance(color) > 0.5 ? darken(color, amount) : lighten(color, amount));
