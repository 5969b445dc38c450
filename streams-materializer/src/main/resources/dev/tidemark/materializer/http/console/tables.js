// The list of tables. Only the first of those that match are drawn, so thousands cost no more than fifty.

import { byId, element, show, state } from "./dom.js";
import { Query } from "./query.js";
import { count, duration } from "./units.js";

const AT_ONCE = 50;
const NAMES = new Intl.Collator("en", { numeric: true });
const TONES = {
  live: "good", loading: "busy", suspended: "quiet", failed: "bad",
  equal: "good", repaired: "busy", unknown: "busy", skipped: "quiet", differs: "bad",
};

const search = byId("table-search");
const list = byId("table-list");
let tables = [];
let limit = AT_ONCE;

export function showTables(all = tables) {
  tables = all.toSorted((one, other) => urgency(other) - urgency(one) || NAMES.compare(one.name, other.name));
  const words = search.value.toLowerCase().split(/\s+/);
  const matches = tables.filter((table) => {
    const text = `${table.name} ${table.state} ${table.verification?.result ?? ""}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const byState = Map.groupBy(tables, (table) => table.state);
  show(byId("table-counts"), [...byState].map(([word, some]) => `${count(some.length)} ${word}`).join(" · "));

  const focused = list.contains(document.activeElement) ? document.activeElement.hash : null;
  const open = Query.ofAddress()?.table;
  show(list, matches.slice(0, limit).map((table) => row(table, table.name === open)));
  if (focused) {
    (links().find((link) => link.hash === focused) ?? search).focus({ preventScroll: true });
  }

  byId("no-tables").hidden = matches.length > 0;
  show(byId("no-tables"), tables.length > 0 ? "No table matches." : "There is no table to show.");
  byId("more-tables").hidden = matches.length <= limit;
  show(byId("more-tables"), `Show more of ${count(matches.length)}`);
}

/** What needs somebody comes first. */
function urgency(table) {
  return table.state === "failed" || table.verification?.result === "differs" ? 2
    : table.state !== "live" || table.load ? 1
    : 0;
}

function row({ name, state: word, problem, load, indexes, verification }, isOpen) {
  const note = (tone, text) => (text ? element("small", { class: tone }, text) : null);
  const building = indexes.filter((index) => index.state === "building").map((index) => index.name);
  return element(
    "tr",
    {},
    element(
      "td",
      {},
      element("a", { href: new Query(name).address, "aria-current": isOpen }, name),
      note(word === "failed" ? "bad" : "quiet", problem),
      note("quiet", building.length > 0 && `Building ${building.join(", ")}`),
      note("quiet", verification?.result !== "equal" && verification?.detail),
    ),
    element(
      "td",
      {},
      state(TONES[word], word),
      load && [
        element("progress", { max: 100, value: load.percent, "aria-label": `Load of ${name}` }),
        note("quiet", `${load.percent}% · ${count(load.rows)} rows`),
      ],
    ),
    element(
      "td",
      { class: "quiet" },
      verification
        ? [element("span", { class: TONES[verification.result] }, verification.result), note("quiet", age(verification.at))]
        : "–",
    ),
  );
}

function age(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  return minutes < 1 ? "just now" : `${duration(minutes * 60_000)} ago`;
}

const links = () => [...list.querySelectorAll("a")];

search.addEventListener("input", () => {
  limit = AT_ONCE;
  showTables();
});

byId("more-tables").addEventListener("click", () => {
  const first = limit;
  limit += AT_ONCE;
  showTables();
  links()[first]?.focus();
});

byId("tables").addEventListener("keydown", (event) => {
  const stops = [search, ...links()];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && stops.includes(event.target)) {
    event.preventDefault();
    stops[stops.indexOf(event.target) + step]?.focus();
  } else if (event.key === "Enter" && event.target === search) {
    stops[1]?.click();
  }
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input") && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
    search.select();
  }
});
