// The buttons that make the connector do something with the open table.

import { call, escape } from "./api.js";
import { read } from "./browser.js";
import { byId, element, enable, onPress, show } from "./dom.js";

/** By table: what is under way, or how it ended. */
const outcomes = new Map();
let table;
let allowed = false;

const buttons = [
  button("Verify", () => table.state === "live", (name) => verify(name, false)),
  button("Repair", () => table.verification?.result === "differs", (name) => verify(name, true)),
  button("Resume", () => table.state === "suspended", (name) => order("resume", name)),
  button("Reload", () => table.state !== "suspended", (name) =>
    confirm(`Read all of ${name} from the source again? A live table keeps answering.`) ? order("reload", name) : ""),
];

/** The table is its entry in the status, if it has one. */
export function showOperations(open, mayOperate) {
  table = open;
  allowed = mayOperate;
  const outcome = outcomes.get(table?.name);
  for (const { node, applies } of buttons) {
    node.hidden = !(allowed && table && applies());
    enable(node, !outcome?.running);
  }
  byId("outcome").className = outcome?.failed ? "bad" : "";
  show(byId("outcome"), outcome?.text || null);
}

function button(label, applies, work) {
  const node = onPress(element("button", { hidden: "" }, label), async () => {
    const { name } = table;
    const report = (outcome) => {
      outcomes.set(name, outcome);
      showOperations(table, allowed);
    };
    report({ running: true, text: `${label}: under way…` });
    try {
      report({ text: await work(name) });
    } catch (refusal) {
      report({ failed: true, text: refusal.message });
    }
  });
  byId("operations").append(node);
  return { node, applies };
}

async function verify(name, repair) {
  const { body } = await call(`v1/verify?table=${escape(name)}&repair=${repair}`, { method: "POST" });
  const { result, detail } = body.tables[0].verification;
  if (result === "repaired" && table?.name === name) {
    read(0);
  }
  return `Verified: ${result}. ${detail}`;
}

async function order(action, name) {
  await call(`v1/${action}/${escape(name)}`, { method: "POST" });
  return `The connector has taken the order to ${action} it.`;
}
