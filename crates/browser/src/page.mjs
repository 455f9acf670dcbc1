// Runs in the page, in a world of its own: the page's scripts cannot see it or change what it calls.
// Each task takes its input as data.
/// <reference lib="dom" />
/// <reference lib="dom.iterable" />

/**
 * The parent that an element inherits from.
 * @param {Element} element
 */
function parentOf({ assignedSlot, parentElement, parentNode }) {
  return assignedSlot ?? parentElement ?? (parentNode instanceof ShadowRoot ? parentNode.host : null);
}

/**
 * @param {Element} element
 * @param {string} pseudo
 * @param {string[]} names
 */
function measure(element, pseudo, names) {
  const style = getComputedStyle(element, pseudo);
  const { x, y, width, height } = element.getBoundingClientRect();
  const { clientWidth, clientHeight, scrollWidth, scrollHeight } = element;
  const id = element.getAttribute("id");
  const classes = [...element.classList].slice(0, 4).map((name) => `.${name}`);
  return {
    name: [element.localName, id ? `#${id}` : "", ...classes, pseudo].join(""),
    computed: Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)])),
    bounds: { x, y, width, height, clientWidth, clientHeight, scrollWidth, scrollHeight },
    styleAttribute: element.getAttribute("style"),
  };
}

function finishTransitions() {
  for (const animation of document.getAnimations()) if ("transitionProperty" in animation) animation.finish();
}

/**
 * The matches in a document, and then those in each open shadow tree.
 * @param {Document | ShadowRoot} root
 * @param {string} selector
 * @returns {Element[]}
 */
function matchesIn(root, selector) {
  const inner = [...root.querySelectorAll("*")].flatMap(({ shadowRoot }) => (shadowRoot ? matchesIn(shadowRoot, selector) : []));
  return [...root.querySelectorAll(selector), ...inner];
}

export default {
  /**
   * The first match, `null` if there is none, or `false` if the selector does not parse.
   * @param {string} selector
   */
  find(selector) {
    try {
      return matchesIn(document, selector)[0] ?? null;
    } catch {
      return false;
    }
  },

  /**
   * The element that this one inherits from, or `null`.
   * @param {null} _input
   * @param {Element} element
   */
  parent(_input, element) {
    return parentOf(element);
  },

  address() {
    return location.href;
  },

  /** Ends every transition, so that the page is read at rest. */
  rest() {
    finishTransitions();
  },

  /**
   * The element, then its ancestors. A pseudo-element comes before its element.
   * @param {{selector: string, pseudo: string, names: string[]}} input
   * @param {Element} element
   */
  describe({ selector, pseudo, names }, element) {
    const lineage = pseudo ? [measure(element, pseudo, names)] : [];
    for (let /** @type {Element | null} */ next = element; next; next = parentOf(next)) {
      lineage.push(measure(next, "", names));
    }
    const keyframes = document
      .getAnimations()
      .map(({ effect }) => effect)
      .filter((effect) => effect instanceof KeyframeEffect)
      .filter((effect) => effect.target === element && (effect.pseudoElement ?? "") === pseudo)
      .flatMap((effect) => effect.getKeyframes());
    const animated = keyframes.flatMap(Object.keys).map((key) => key.replace(/[A-Z]/g, "-$&").toLowerCase());
    return {
      url: location.href,
      matches: matchesIn(document, selector).length,
      lineage,
      animated: [...new Set(animated)].filter((name) => name !== "offset"),
    };
  },

  /** @param {{attribute: string, value: string, isOnBody: boolean, isWanted: boolean}[]} marks */
  mark(marks) {
    for (const { attribute, value, isOnBody, isWanted } of marks) {
      const element = isOnBody ? document.body : document.documentElement;
      if (attribute === "class") element.classList.toggle(value, isWanted);
      else if (isWanted) element.setAttribute(attribute, value);
      else element.removeAttribute(attribute);
    }
    // The new theme is read at rest.
    finishTransitions();
  },

  /** @param {string} url */
  async download(url) {
    const response = await fetch(url, { mode: "same-origin" });
    return response.ok ? response.text() : null;
  },
};
