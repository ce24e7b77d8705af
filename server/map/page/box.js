// A box to type in, with what is wrong with its text beneath it.

import { make } from "./dom.js";
import { problemIn } from "./fields.js";

/** @type {WeakMap<Element, Box>} */
const boxes = new WeakMap();
let boxCount = 0;

function everyBox() {
  return [...document.querySelectorAll("input")].flatMap((input) => boxes.get(input) ?? []);
}

export class Box {
  input = make("input", { autocomplete: "off", spellcheck: false });
  note = make("span", { className: "problem", id: `problem-${++boxCount}`, hidden: true });
  #isBeingEdited = false;
  #problem = "";
  #refusal = "";

  /**
   * @param {string} label
   * @param {string} path The place in a request that it fills, as the server's errors name it.
   * @param {(text: string) => void} onEnter Called on Enter, and on leaving the box, if it has been typed in.
   */
  constructor(label, path, onEnter) {
    this.label = label;
    this.path = path;
    boxes.set(this.input, this);
    this.input.ariaLabel = label;
    this.input.setAttribute("aria-describedby", this.note.id);
    const enter = () => {
      if (!this.#isBeingEdited) return;
      this.#isBeingEdited = false;
      this.input.value = this.input.value.trim();
      onEnter(this.input.value);
    };
    this.input.oninput = () => {
      this.#isBeingEdited = true;
    };
    // Leaving the window, as to copy the rest of a place, is not leaving the box.
    this.input.onblur = () => document.activeElement === this.input || enter();
    this.input.onkeydown = ({ key }) => {
      if (key === "Enter") enter();
    };
  }

  /**
   * Never overwrites what the user is typing.
   * @param {string} text
   */
  show(text, problem = "") {
    if (!this.#isBeingEdited && this.input.value !== text) {
      const wasSelected = this.input.selectionEnd !== this.input.selectionStart;
      this.input.value = text;
      if (wasSelected && document.activeElement === this.input) this.input.select();
    }
    this.#problem = problem;
    this.#showNote();
  }

  /** @param {string} refusal What the server has against the text, or "". */
  refuse(refusal) {
    this.#refusal = refusal;
    this.#showNote();
  }

  /** Unfolds the panel and scrolls it until the box is in sight. */
  reveal() {
    for (const fold of document.querySelectorAll("details")) fold.open ||= fold.contains(this.input);
    this.note.scrollIntoView({ block: "nearest" });
  }

  #showNote() {
    const text = this.#problem || this.#refusal;
    Object.assign(this.note, { textContent: text, hidden: text === "" });
    this.input.ariaInvalid = `${text !== ""}`;
  }
}

/**
 * A labelled box for a field.
 * @param {Field<unknown>} field
 * @param {(text: string) => void} onEnter
 * @param {string} within The path that the field's is relative to, with its last dot.
 */
export function fieldBox(field, onEnter, within = "") {
  const box = new Box(field.label, within + field.path, onEnter);
  box.input.placeholder = field.preset ?? field.unset ?? "";
  const element = make("label", {}, make("span", {}, field.label), box.input, box.note);
  return { box, element, fill: (text = "") => box.show(text, problemIn(field, text)) };
}

/**
 * Boxes side by side, for the fields of one item of a list.
 * @param {Field[]} fields
 * @param {string} within
 * @param {(changes: Texts) => void} onEnter
 */
export function fieldBoxes(fields, within, onEnter) {
  const parts = fields.map((field) => fieldBox(field, (text) => onEnter({ [field.key]: text }), within));
  const fill = (/** @type {Texts} */ texts) => {
    for (const [i, { key }] of fields.entries()) parts[i].fill(texts[key]);
  };
  return { element: make("div", { className: "pair boxes" }, ...parts.map(({ element }) => element)), fill };
}

/**
 * The box that an error speaks of, if there is one, and what the error says of it.
 * @param {Error} error
 */
export function blame({ message }) {
  const [, path = "", problem] = message.match(/^(?:units\[0\]\.)?(?:route\.)?([\w.[\]]+): (.*)$/s) ?? [];
  const box = everyBox().find((each) => [".", "["].some((next) => `${path}.`.startsWith(each.path + next)));
  return box && { box, problem };
}

export function withdrawRefusals() {
  for (const box of everyBox()) box.refuse("");
}
