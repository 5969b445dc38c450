// One page of rows, with links along the foreign keys.

import { element } from "./dom.js";
import { hasOrder, Query } from "./query.js";
import { count } from "./units.js";

const SHORT = 80;
const LONGEST = 100_000;
const NUMBERS = new Set(["int", "long", "float", "double", "decimal"]);

/** The children are the foreign keys that point at this table, each with the table that it is of. */
export function grid(query, table, children, rows) {
  const isNumber = (column) => (NUMBERS.has(column.kind) ? "number" : null);
  const heads = table.columns.map((column) =>
    element(
      "th",
      { class: isNumber(column), "aria-sort": query.direction(column.name) },
      hasOrder(column)
        ? element("button", { onclick: () => location.assign(query.sorted(column.name).address) }, column.name)
        : element("span", {}, column.name),
      element("small", {}, table.key.includes(column.name) ? `key · ${column.type}` : column.type),
    ),
  );
  const line = (row) =>
    element(
      "tr",
      {},
      table.columns.map((column) => element("td", { class: isNumber(column) }, cell(table, row, column))),
      children.length > 0 ? element("td", { class: "related" }, related(children, row)) : null,
    );
  return [
    element("thead", {}, element("tr", {}, heads, children.length > 0 ? element("th", {}, "Referred to by") : null)),
    element("tbody", {}, rows.map(line)),
  ];
}

const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));

function cell(table, row, { name, kind }) {
  if (row[name] == null) {
    return element("i", { class: "quiet" }, "null");
  }
  const whole = kind === "json" ? JSON.stringify(row[name]) : text(row[name]);
  const start = whole.slice(0, SHORT).split("\n")[0];
  const key = table.foreignKeys.find((each) => each.columns.includes(name));
  const parent = key && link(key.targetTable, key.targetColumns, row, key.columns, start === whole ? whole : `${start}…`);
  if (parent || start === whole) {
    return parent ?? whole;
  }
  const details = element("details", {}, element("summary", {}, `${start}…`));
  const rest = whole.length > LONGEST ? `… and ${count(whole.length - LONGEST)} more characters` : "";
  details.addEventListener("toggle", () => details.append(whole.slice(0, LONGEST), rest), { once: true });
  return details;
}

function related(children, row) {
  return children.map(({ child, key }) => {
    const ambiguous = children.filter((other) => other.child === child).length > 1;
    const label = ambiguous ? `${child.table} (${key.columns.join(", ")})` : child.table;
    return link(child.name, key.columns, row, key.targetColumns, label);
  });
}

/** Null if the row lacks one of the values, since it then refers to nothing. */
function link(table, columns, row, ownColumns, label) {
  const values = ownColumns.map((column) => row[column]);
  return values.some((value) => value == null)
    ? null
    : element("a", { href: Query.matching(table, columns, values.map(text)).address, title: table }, label);
}
