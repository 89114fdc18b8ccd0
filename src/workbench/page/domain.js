// Sets of values. Integers may pass 2^53, so they are compared as text or as BigInt.

/** @import { Domain, Value, Variable } from "./types.js" */

/** @param {Domain[number]} item */
export function itemText(item) {
  return typeof item === "object" ? `${item.from}..${item.to}` : String(item);
}

/**
 * @param {Domain[number]} item Of an integer variable.
 * @returns {[bigint, bigint]}
 */
function ends(item) {
  return typeof item === "object"
    ? [BigInt(item.from), BigInt(item.to)]
    : [BigInt(item), BigInt(item)];
}

/** @param {Domain[number]} item */
function length(item) {
  if (typeof item !== "object") return 1n;
  return item.count === undefined ? ends(item)[1] - ends(item)[0] + 1n : BigInt(item.count);
}

/** @param {Domain} domain */
export function size(domain) {
  return domain.reduce((sum, item) => sum + length(item), 0n);
}

/** @param {Domain} domain */
export function isSingle(domain) {
  return domain.length === 1 && typeof domain[0] !== "object";
}

/**
 * The values one by one, unless there are too many.
 * @param {Domain} domain
 * @param {number} most
 * @returns {string[] | null}
 */
export function listed(domain, most) {
  const isShort = domain.length <= most && domain.every((item) => typeof item !== "object");
  return isShort ? domain.map(String) : null;
}

/**
 * `1..40, 43`, or the values one by one if they are not integers.
 * @param {Variable} variable
 * @param {Domain} domain
 */
export function summary(variable, domain) {
  if (variable.kind !== "integer") return domain.map(itemText).join(", ");
  /** @type {[bigint, bigint][]} */
  const runs = [];
  for (const [low, high] of domain.map(ends)) {
    const last = runs.at(-1);
    if (last && last[1] + 1n === low) last[1] = high;
    else runs.push([low, high]);
  }
  const text = (/** @type {[bigint, bigint]} */ [low, high]) =>
    low === high ? `${low}` : `${low}${high - low === 1n ? ", " : ".."}${high}`;
  return runs.map(text).join(", ");
}

/**
 * The first `count` values, as a split takes them.
 * @param {Domain} domain
 * @param {bigint} count
 */
export function first(domain, count) {
  const taken = [];
  for (const item of domain) {
    if (count <= 0n) break;
    if (typeof item !== "object" || length(item) <= count) taken.push(itemText(item));
    else if (item.count === undefined) taken.push(`${item.from}..${ends(item)[0] + count - 1n}`);
    // Only the server knows the step of a unit.
    else taken.push(`${item.from}..+${count - 1n}`);
    count -= length(item);
  }
  return taken;
}

/**
 * Some of the values but not all, by chance.
 * @param {Domain} domain Of two values or more.
 */
export function randomPart(domain) {
  const values = listed(domain, Infinity);
  if (!values)
    return first(
      domain,
      1n + ((size(domain) - 1n) * BigInt(Math.floor(Math.random() * 1e9))) / 1_000_000_000n,
    );
  for (;;) {
    const part = values.filter(() => Math.random() < 0.5);
    if (part.length > 0 && part.length < values.length) return part;
  }
}

/**
 * Of a run of values with a unit, only the ends are known.
 * @param {Domain} domain
 * @param {string} value
 */
export function has(domain, value) {
  return domain.some((item) => {
    if (typeof item !== "object") return String(item) === value;
    if (item.count !== undefined) return [item.from, item.to].map(String).includes(value);
    return ends(item)[0] <= BigInt(value) && BigInt(value) <= ends(item)[1];
  });
}

/**
 * A value as a rule writes it. A string reaches its symbol even where a variable has the same name.
 * @param {Variable} variable
 * @param {Value} value
 */
export function literal(variable, value) {
  const escaped = String(value).replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n");
  if (variable.kind === "measure")
    return escaped.replace(/^\d+-\d+-\d+/, 'date("$&")').replace(") ", ") + ");
  return variable.kind === "symbol" ? `"${escaped}"` : escaped;
}
