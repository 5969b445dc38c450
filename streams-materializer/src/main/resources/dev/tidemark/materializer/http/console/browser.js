// The row browser. The pages of one query are all at one position.

import { call, curl, escape, exactly } from "./api.js";
import { byId, element, enable, onPress, show } from "./dom.js";
import { grid } from "./grid.js";
import { describe, OPERATORS, takesValue } from "./query.js";
import { count } from "./units.js";

const PAGE = 25;
const CATALOG_MILLIS = 60_000;

let query;
let page = { offset: 0 };
let reading;
let catalog;

/** Null shows no table. */
export async function browse(next) {
  if (next?.table !== query?.table) {
    byId("rows-panel").hidden = true;
    byId("rows").replaceChildren();
  }
  query = next;
  reading?.abort();
  show(byId("table-name"), query?.table ?? "Rows");
  say(query ? null : "Choose a table.");
  if (query) {
    await read(0);
  }
}

/** Whether the last read was refused for a reason that passes, such as a load. */
export const isWaiting = () => page.waiting === true;

export async function read(offset, position, remark) {
  reading?.abort();
  const { signal } = (reading = new AbortController());
  page = { offset };
  // The rows of the last query must not pass for this one's.
  byId("rows").ariaBusy = "true";
  showPlace("Reading…", false);
  try {
    const { body: table } = await call(`v1/catalog/${escape(query.table)}`, { signal });
    showControls(table, offset);
    // One row more says whether there is a next page, which a count would need a scan for.
    const [answer, children] = await Promise.all([
      call(query.path(table, offset, PAGE + 1), {
        signal,
        reviver: exactly,
        headers: position && { "Tidemark-At": position },
      }),
      childrenOf(table),
    ]);
    signal.throwIfAborted();
    page = { offset, position: answer.position };
    say(remark);
    showRows(table, children, answer.body);
  } catch (refusal) {
    if (signal.aborted) {
      return;
    }
    if (refusal.status === 410) {
      return read(0, undefined, "That position is no longer kept, so this is the first page of the newest.");
    }
    page.waiting = refusal.status === 503 || refusal.status === 0;
    say(refusal.message, page.waiting ? "busy" : "bad");
    byId("rows").replaceChildren();
    showPlace(null, false);
  }
}

function say(text, tone = "quiet") {
  byId("rows-problem").className = tone;
  show(byId("rows-problem"), text);
}

/** Only the whole catalog says what points at a table, so it is kept for a while. */
async function childrenOf(table) {
  if (!catalog?.names.has(table.name) || Date.now() - catalog.time > CATALOG_MILLIS) {
    const { tables } = (await call("v1/catalog")).body;
    catalog = { tables, names: new Set(tables.map((each) => each.name)), time: Date.now() };
  }
  return catalog.tables.flatMap((child) =>
    child.foreignKeys.filter((key) => key.targetTable === table.name).map((key) => ({ child, key })),
  );
}

function showControls(table, offset) {
  byId("rows-panel").hidden = false;
  show(byId("filter-column"), table.columns.map(({ name }) => element("option", { value: name }, name)));
  byId("filters").replaceChildren(
    ...query.filters.map((filter) =>
      onPress(element("button", { type: "button", "aria-label": `Remove ${describe(filter)}` }, `${describe(filter)} ×`), () => {
        byId("filter-column").focus();
        location.assign(query.filtered(query.filters.filter((other) => other !== filter)).address);
      }),
    ),
  );
  show(byId("curl"), curl(query.path(table, offset, PAGE)));
  show(byId("copy"), "Copy as curl");
}

function showRows(table, children, rows) {
  const heads = () => [...byId("rows").querySelectorAll("th button")];
  const focused = heads().indexOf(document.activeElement);
  byId("rows").replaceChildren(...grid(query, table, children, rows.slice(0, PAGE)));
  byId("rows").ariaBusy = "false";
  heads()[focused]?.focus();
  const range = `Rows ${count(page.offset + 1)} to ${count(page.offset + Math.min(rows.length, PAGE))}`;
  showPlace(`${rows.length > 0 ? range : "No rows"}, at ${page.position}`, rows.length > PAGE);
}

function showPlace(text, hasMore) {
  show(byId("place"), text);
  enable(byId("previous"), page.position !== undefined && page.offset > 0);
  enable(byId("next"), hasMore);
}

show(byId("filter-operator"), [...OPERATORS].map(([value, label]) => element("option", { value }, label)));

byId("filter-operator").addEventListener("change", ({ target }) => {
  byId("filter-value").hidden = !takesValue(target.value);
  byId("filter-value").placeholder = target.value.endsWith("like") ? "Pattern, such as ab*" : "Value";
});

byId("filter").addEventListener("submit", (event) => {
  event.preventDefault();
  const operator = byId("filter-operator").value;
  const test = takesValue(operator) ? `${operator}.${byId("filter-value").value}` : operator;
  byId("filter-value").value = "";
  location.assign(query.filtered([...query.filters, [byId("filter-column").value, test]]).address);
});

onPress(byId("previous"), () => read(page.offset - PAGE, page.position));
onPress(byId("next"), () => read(page.offset + PAGE, page.position));
onPress(byId("refresh"), () => read(0));

onPress(byId("copy"), async () => {
  try {
    await navigator.clipboard.writeText(byId("curl").textContent);
    show(byId("copy"), "Copied");
  } catch {
    // Without TLS, a page that is not on loopback has no clipboard.
    getSelection().selectAllChildren(byId("curl"));
    show(byId("copy"), "Selected: now copy it");
  }
});
