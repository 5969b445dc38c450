// Follows the status and the page's address, and signs in.

import { call, secret } from "./api.js";
import { browse, isWaiting, read } from "./browser.js";
import { byId, show } from "./dom.js";
import { showOperations } from "./operations.js";
import { showLoss, showPipeline } from "./pipeline.js";
import { Query } from "./query.js";
import { showTables } from "./tables.js";

const PATIENCE_MILLIS = 10_000;

let status;

async function poll() {
  if (!document.hidden) {
    try {
      update((await call("v1/status", { signal: AbortSignal.timeout(PATIENCE_MILLIS) })).body);
    } catch (refusal) {
      if (refusal.status === 401) {
        return askForToken();
      }
      showLoss(refusal);
    }
  }
  // The status grows with the tables, and the instance has queries to answer.
  setTimeout(poll, Math.max(1000, 1.5 * (status?.tables.length ?? 0)));
}

function update(next) {
  const isFirst = byId("board").hidden;
  status = next;
  byId("board").hidden = false;
  byId("sign-in").hidden = true;
  byId("sign-out").hidden = !secret.get();
  showPipeline(status);
  showOpenTable(status.tables);
  if (isFirst) {
    browse(Query.ofAddress());
  } else if (isWaiting() && openTable()?.state === "live") {
    read(0);
  }
}

function openTable() {
  const name = Query.ofAddress()?.table;
  return status.tables.find((table) => table.name === name);
}

function showOpenTable(tables) {
  showTables(tables);
  showOperations(openTable(), status.mayOperate);
}

function askForToken() {
  show(byId("refusal"), secret.get() && "The token is not known.");
  secret.forget();
  for (const id of ["health", "notices"]) {
    show(byId(id));
  }
  byId("board").hidden = byId("sign-out").hidden = true;
  byId("sign-in").hidden = false;
  byId("secret").focus();
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  secret.set(byId("secret").value.trim());
  // A fresh page holds nothing that another token has read.
  location.reload();
});

byId("sign-out").addEventListener("click", () => {
  secret.forget();
  location.reload();
});

addEventListener("hashchange", () => {
  if (!byId("board").hidden) {
    const query = Query.ofAddress();
    if (query?.table !== byId("table-name").textContent || document.activeElement.matches("#rows a")) {
      byId("table-name").focus();
    }
    showOpenTable(status.tables);
    browse(query);
  }
});

poll();
