// Text reaches the page only as text nodes, so that no name in a data file can become markup.

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`The page has no #${id}`);
  return /** @type {T} */ (/** @type {unknown} */ (found));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** @param {string} colour */
export function swatch(colour) {
  const element = make("i");
  element.style.background = colour;
  return element;
}

/**
 * Hides the legend if there is nothing in it.
 * @param {string} id
 * @param {Band[]} bands
 */
export function fillLegend(id, bands) {
  byId(id).replaceChildren(...bands.map((band) => make("li", {}, swatch(band.colour), band.label)));
  byId(id).hidden = bands.length === 0;
}

/**
 * Gives a list a row for each item. Rows are kept and filled again, so that none loses its focus or what is being
 * typed in it.
 * @template T
 * @param {HTMLElement} list
 * @param {(index: number) => { element: HTMLElement, fill: (item: T) => void }} makeRow
 * @returns {(items: T[]) => void}
 */
export function keptRows(list, makeRow) {
  /** @type {ReturnType<typeof makeRow>[]} */
  const rows = [];
  return (items) => {
    for (const row of rows.splice(items.length)) row.element.remove();
    for (const [index, item] of items.entries()) {
      if (index === rows.length) {
        rows.push(makeRow(index));
        list.append(rows[index].element);
      }
      rows[index].fill(item);
    }
  };
}

/**
 * @param {string} text
 * @param {() => void} onclick
 */
export function linkButton(text, onclick) {
  return make("button", { type: "button", className: "link", onclick }, text);
}

/**
 * @param {string} label
 * @param {() => void} onclick
 */
export function removeButton(label, onclick) {
  return make("button", { type: "button", className: "remove", title: label, ariaLabel: label, onclick }, "×");
}

/**
 * @param {string} className
 * @param {string} text
 */
export function pinIcon(className, text = "") {
  return L.divIcon({ html: make("div", { className }, text), className: "", iconSize: [28, 28] });
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  const element = byId("toast");
  element.textContent = text;
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.toggleAttribute("hidden", true), 2000 + 40 * text.length);
}
