// Reads what a user has typed in a box. Each reader takes text that is not blank, and throws an Error that says what
// to give if it cannot be sure of the meaning.

const MOST_MEMBERS = 100;

/**
 * With a decimal point or a decimal comma, and perhaps the box's own unit after it.
 * @param {string} text
 */
export function readNumber(text, unit = "") {
  const whole = text.normalize("NFKC").trim().replace("−", "-");
  const digits = unit && whole.toLowerCase().endsWith(unit) ? whole.slice(0, -unit.length).trim() : whole;
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(digits)) {
    throw new Error(`"${text}" could be ${digits.replace(",", "")} or ${digits.replace(",", ".")}; give one of those`);
  }
  const number = Number(digits.replace(",", "."));
  if (/^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(digits) && Number.isFinite(number)) return number;
  throw new Error(`"${text}" is not a number; give one such as 12.5`);
}

/**
 * "10:30", "10:30:15" or "1030", as seconds on the scenario's clock. The hours may pass 24.
 * @param {string} text
 */
export function readClock(text) {
  const plain = text.normalize("NFKC").trim();
  const parts = plain.match(/^(\d{1,5}):([0-5]\d)(?::([0-5]\d))?$/) ?? plain.match(/^(\d\d)([0-5]\d)$/);
  if (!parts) throw new Error(`"${text}" is not a time; give one such as 10:30 or 10:30:15`);
  const [, hours, minutes, seconds = 0] = parts;
  return 3600 * Number(hours) + 60 * Number(minutes) + Number(seconds);
}

/**
 * "6", or "tracked, 4 truck", as each member's profile in order of march. That is "" where the text names none.
 * @param {string} text
 */
export function readMembers(text) {
  const items = text.split(/[,;+]/).filter((item) => item.trim() !== "");
  const groups = items.map((item) => {
    const [, count = "1", profile = ""] = item.trim().match(/^(?:(\d+)(?:\s*[x×]?\s+|$))?(.*)$/) ?? [];
    return { length: Number(count), profile };
  });
  const total = groups.reduce((sum, { length }) => sum + length, 0);
  if (total < 1 || total > MOST_MEMBERS) throw new Error(`got ${total}; this page plays from 1 to ${MOST_MEMBERS}`);
  return groups.flatMap(({ length, profile }) => Array.from({ length }, () => profile));
}
