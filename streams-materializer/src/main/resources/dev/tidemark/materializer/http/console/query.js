// A query of the row browser. The page's address holds it, as it stands after /v1/tables/.

import { escape } from "./api.js";

/** How each operator is shown. Those with a dot take no value. */
export const OPERATORS = new Map([
  ["eq", "="], ["neq", "≠"], ["lt", "<"], ["lte", "≤"], ["gt", ">"], ["gte", "≥"],
  ["like", "like"], ["ilike", "ilike"], ["is.null", "is null"], ["is.not_null", "is not null"],
]);

/** How a filter starts. A column may be named "order", so only this tells its filter from an order. */
const TEST = /^(not|n?eq|[lg]te?|i?like|in|is|isdistinct)[.(]/;

export const hasOrder = (column) => column.kind !== "other" && column.kind !== "json";

export const takesValue = (operator) => !operator.includes(".");

export class Query {
  /** A filter is a column and a test, such as "eq.7". The order is in the grammar's form. */
  constructor(table, filters = [], order = "") {
    Object.assign(this, { table, filters, order });
  }

  /** Null if the address names no table. */
  static ofAddress() {
    const [table, parameters = ""] = location.hash.slice(1).split(/\?(.*)/s);
    const pairs = [...new URLSearchParams(parameters)];
    const isOrder = ([name, value]) => name === "order" && !TEST.test(value);
    return table
      ? new Query(
          new URLSearchParams(`table=${table}`).get("table"),
          pairs.filter((pair) => !isOrder(pair)),
          pairs.find(isOrder)?.[1],
        )
      : null;
  }

  /** The rows of a table whose columns have these values. */
  static matching(table, columns, values) {
    return new Query(table, columns.map((column, place) => [column, `eq.${values[place]}`]));
  }

  get address() {
    return `#${this.#text(this.order ? [["order", this.order]] : [])}`;
  }

  /** The key ends each order, so that rows which tie stay in their places from one refresh to the next. */
  path({ key, columns }, offset, limit) {
    const rest = key.filter((name) => !this.direction(name) && hasOrder(columns.find((column) => column.name === name)));
    const suffix = this.order.endsWith(".desc") ? ".desc" : "";
    const order = [this.order, ...rest.map((column) => quoted(column) + suffix)].filter(Boolean).join(",");
    const parameters = [["order", order], ["limit", limit], ["offset", offset]];
    return `v1/tables/${this.#text(parameters.filter(([, value]) => value))}`;
  }

  filtered(filters) {
    return new Query(this.table, filters, this.order);
  }

  /** By the column, or the other way round if it is so already. */
  sorted(column) {
    const direction = this.direction(column) === "ascending" ? "desc" : "asc";
    return new Query(this.table, this.filters, `${quoted(column)}.${direction}`);
  }

  direction(column) {
    return this.order === `${quoted(column)}.asc` ? "ascending"
      : this.order === `${quoted(column)}.desc` ? "descending"
      : null;
  }

  #text(more) {
    const parameters = [...this.filters, ...more].map(([name, value]) => `${escape(name)}=${escape(value)}`);
    return escape(this.table) + (parameters.length > 0 ? `?${parameters.join("&")}` : "");
  }
}

export function describe([column, test]) {
  const [operator, value] = OPERATORS.has(test) ? [test, ""] : test.split(/\.(.*)/s);
  return OPERATORS.has(operator) ? `${column} ${OPERATORS.get(operator)} ${value ?? ""}`.trim() : `${column} ${test}`;
}

/** A name that is also an operator's is quoted too, or its order would read as a filter. */
function quoted(name) {
  return /^\w+$/.test(name) && !TEST.test(`${name}.`) ? name : `"${name.replace(/["\\]/g, "\\$&")}"`;
}
