// Runs in Chromium, and reports what its own sheet gives each kind of element, by measuring samples.
/// <reference lib="dom" />
/// <reference lib="dom.iterable" />

const TAGS = `abbr address article aside audio b bdi bdo big blockquote body br button canvas center cite code data datalist dd del details dfn
  dialog dir div dl dt em embed fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe img input ins kbd label
  legend li link listing main mark menu meta meter nav nobr noscript object ol optgroup option output p picture pre progress q rp ruby s samp script
  search section select slot small strike strong style sub summary sup table template textarea title tt u ul var video xmp`.split(/\s+/);
const DRAWN = `circle clipPath defs desc ellipse filter foreignObject g image line linearGradient marker mask path pattern polygon polyline
  radialGradient rect stop symbol text textPath tspan use`.split(/\s+/);
const INPUTS = "button checkbox color date datetime-local file hidden image month number password radio range reset search submit time week".split(" ");
const SYSTEM_COLORS = `AccentColor AccentColorText ActiveText ButtonBorder ButtonFace ButtonText Canvas CanvasText Field FieldText GrayText
  Highlight HighlightText LinkText Mark MarkText SelectedItem SelectedItemText VisitedText`.split(/\s+/);

/** @typedef {[selector: string, path: string, ...bases: string[]]} Sample The element is the last of the path, and has its bases' rules too. */

/** @type {Sample[]} */
const SAMPLES = [
  ...TAGS.map((tag) => /** @type {Sample} */ ([tag, tag])),
  ...["caption", "colgroup", "thead", "tbody", "tfoot"].map((tag) => /** @type {Sample} */ ([tag, `table ${tag}`])),
  ["col", "table colgroup col"],
  ["tr", "table tbody tr"],
  ["td", "table tbody tr td"],
  ["th", "table tbody tr th"],
  ["rt", "ruby rt"],
  ["svg", "svg"],
  ...DRAWN.map((tag) => /** @type {Sample} */ ([tag.toLowerCase(), `svg ${tag}`])),
  ...["script", "style", "title"].map((tag) => /** @type {Sample} */ ([`svg ${tag}`, `svg ${tag}`, tag])),
  ["a[href]", "a[href=#unvisited]"],
  ["abbr[title]", "abbr[title=a]", "abbr"],
  ["audio[controls]", "audio[controls=]", "audio"],
  ["dialog[open]", "dialog[open=]", "dialog"],
  ["details > summary:first-of-type", "details summary", "summary"],
  ["details[open] > summary:first-of-type", "details[open=] summary", "summary", "details > summary:first-of-type"],
  [":is(dl, menu, ol, ul) dl", "ul dl", "dl"],
  [":is(dl, menu, ol, ul) ol", "ul ol", "ol"],
  [":is(menu, ol, ul) ul", "ul ul", "ul"],
  [":is(menu, ol, ul) :is(menu, ol, ul) ul", "ul ul ul", "ul", ":is(menu, ol, ul) ul"],
  ["select option", "select option", "option"],
  ["select[multiple]", "select[multiple=]", "select"],
  ...["button", "input", "select", "textarea"].map((tag) => /** @type {Sample} */ ([`${tag}:disabled`, `${tag}[disabled=]`, tag])),
  ...INPUTS.flatMap((type) => {
    const [selector, path] = [`input[type="${type}"]`, `input[type=${type}]`];
    return /** @type {Sample[]} */ ([[selector, path, "input"], [`${selector}:disabled`, `${path}[disabled=]`, "input", "input:disabled", selector]]);
  }),
  ["[popover]", "x-y[popover=]"],
  ["[contenteditable]", "x-y[contenteditable=]"],
  [":focus-visible", "x-y[tabindex=0]"],
  ["[hidden][hidden]", "x-y[hidden=]"],
];

/** Two parents that agree on nothing, and that have no initial values. */
const [FIRST, SECOND] = [
  `color: rgb(1, 2, 3); font: italic small-caps 300 condensed 20px/31px a; letter-spacing: 1px; word-spacing: 1px; text-align: right; text-indent: 1px;
   text-transform: uppercase; text-shadow: 1px 1px red; white-space: pre; cursor: help; list-style: inside upper-roman; border-collapse: collapse;
   overflow-wrap: anywhere; text-rendering: optimizespeed; border-color: red; vertical-align: top; font-feature-settings: "a001"; font-kerning: none`,
  `color: rgb(4, 5, 6); font: oblique 9deg 600 expanded 40px/53px b; letter-spacing: 3px; word-spacing: 3px;
   text-align: justify; text-indent: 3px; text-transform: lowercase; text-shadow: 3px 3px red; white-space: pre-line; cursor: wait; list-style: upper-alpha;
   text-rendering: geometricprecision; border-color: blue; vertical-align: bottom; font-feature-settings: "a002"; font-kerning: normal`,
];

const LOGICAL = { left: "inline-start", right: "inline-end" };
const isPhysical = (/** @type {string} */ name) => !/^-|inline|block|start-|end-|^(direction|color-scheme|math-depth|text-decoration|white-space)$/.test(name);
const NAMES = [...getComputedStyle(document.body)].filter(isPhysical);

/**
 * The computed values of a sample, of its parent, and of an element in its place that no rule is for.
 * @param {string} path
 * @param {string} parentStyle
 */
function measure(path, parentStyle, ownStyle = "") {
  const top = document.body.appendChild(document.createElement("div"));
  /** @type {HTMLElement | SVGElement} */
  let element = top;
  for (const step of path.split(" ")) {
    const [tag, ...attributes] = step.split("[");
    /** @type {HTMLElement | SVGElement} */
    const child = path.startsWith("svg") ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
    for (const [name, value] of attributes.map((text) => text.slice(0, -1).split("="))) child.setAttribute(name, value);
    element = element.appendChild(child);
  }
  const parent = /** @type {HTMLElement} */ (element.parentElement);
  parent.style.cssText = parentStyle;
  element.style.cssText = ownStyle;
  const plain = parent.appendChild(document.createElement("x-y"));
  if (path.includes("tabindex")) element.focus();
  const [own, outer, usual] = [element, parent, plain].map((it) => Object.fromEntries(NAMES.map((name) => [name, it.computedStyleMap().getAll(name).join(", ")])));
  // A `<details>` gives no style to what it does not show.
  if (path.startsWith("details ")) Object.assign(usual, measure("x-y", parentStyle).own);
  top.remove();
  return { own, outer, usual };
}

/**
 * What the browser's sheet must declare, for a sample to have its values.
 * @param {string} path
 */
function declarationsOf(path) {
  const [first, second, dark, reversed] = [FIRST, SECOND, `${FIRST}; color-scheme: dark`, `${FIRST}; direction: rtl`].map((style) => measure(path, style));
  const [both, recolored] = [[first, second], measure(path, FIRST, "color: rgb(7, 8, 9)").own];
  /** @type {Record<string, string>} */
  const declarations = {};
  for (const name of NAMES) {
    const followsColor = (/** @type {Record<string, string>} */ values) => name !== "color" && values[name] === values.color && recolored[name] === recolored.color;
    if (both.every(({ own, usual }) => own[name] === usual[name] || (followsColor(own) && followsColor(usual)))) continue;
    const [one, other] = both.map(({ own }) => own[name]);
    const fonts = both.map((it) => parseFloat((name === "font-size" ? it.outer : it.own)["font-size"]));
    let value = one;
    if (one !== other && both.every(({ own, outer }) => own[name] === outer[name])) value = "inherit";
    else if (both.every(({ own }) => followsColor(own)) && one !== other) value = "currentcolor";
    else if (one !== other && name === "font-weight") value = "bolder";
    else if (one !== other && one.endsWith("px")) value = `${Number((parseFloat(one) / fonts[0]).toFixed(5))}em`;
    else if (dark.own[name] !== one && one.startsWith("rgb")) value = `light-dark(${one}, ${dark.own[name]})`;
    declarations[name] = value;
  }
  for (const name of Object.keys(declarations).filter((name) => /^(margin|padding)-/.test(name) && reversed.own[name] !== first.own[name])) {
    declarations[name.replace(/left|right/, (side) => LOGICAL[side === "left" ? side : "right"])] = declarations[name];
    delete declarations[name];
  }
  return declarations;
}

/** @type {Map<string, Record<string, string>>} */
const rules = new Map();
for (const [selector, path, ...bases] of SAMPLES) {
  const [own, given] = [declarationsOf(path), Object.assign({}, ...bases.map((base) => rules.get(base)))];
  const entries = Object.keys({ ...given, ...own }).map((name) => [name, own[name] ?? "unset"]);
  // A more specific rule must repeat what its bases disagree on.
  const isNew = (/** @type {string[]} */ [name, value]) => bases.length === 0 || given[name] !== value || bases.some((base) => (rules.get(base)?.[name] ?? value) !== value);
  rules.set(selector, Object.fromEntries(entries.filter(isNew)));
}

const systemColors = SYSTEM_COLORS.map((name) => {
  const [light, dark] = ["light", "dark"].map((scheme) => measure("x-y", `color-scheme: ${scheme}; color: ${name}`).own.color);
  return [`--${name.toLowerCase()}`, light === dark ? light : `light-dark(${light}, ${dark})`];
});
rules.set("system-colors", Object.fromEntries(systemColors));

const version = /Chrome\/(\d+)/.exec(navigator.userAgent)?.[1];
export default { version, rules: [...rules].map(([selector, declarations]) => [selector, Object.entries(declarations)]) };
