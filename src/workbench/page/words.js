// The wording of numbers and names.

/**
 * `1 rule`, `1,200 rules`.
 * @param {number | bigint} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${Number(number) === 1 ? "" : "s"}`;
}

/**
 * @param {string} text
 * @param {number} most
 */
export function shortened(text, most) {
  const characters = [...text];
  return characters.length > most
    ? `${characters
        .slice(0, most - 1)
        .join("")
        .trimEnd()}…`
    : text;
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} seconds */
export function duration(seconds) {
  const [number, unit] = seconds < 1 ? [seconds * 1000, "ms"] : [seconds, "s"];
  return `${number.toLocaleString("en", { maximumSignificantDigits: number < 100 ? 2 : 3 })} ${unit}`;
}

/**
 * `min-conflicts` keeps its hyphen, as in the textbook.
 * @param {string} name As the command line has it.
 */
export function titled(name) {
  return capitalised(name.replace(/(?<!^min)-/g, " "));
}
