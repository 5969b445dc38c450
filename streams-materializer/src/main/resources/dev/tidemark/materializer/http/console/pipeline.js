// The pipeline at a glance.

import { byId, element, show, state } from "./dom.js";
import { Plot } from "./plot.js";
import { count, duration, size } from "./units.js";

const lag = new Plot(byId("lag"), duration);
const throughput = new Plot(byId("throughput"), (rate) => `${count(rate)} rows/s`);
let previous;

export function showPipeline(status) {
  const known = status.position !== undefined;
  document.title = `${status.pipeline} · Tidemark`;
  show(byId("pipeline-name"), `pipeline ${status.pipeline}`);
  showHealth(
    status.problem && known ? state("bad", "Not following the source")
      : status.ready ? state("good", "Ready")
      : state("busy", "Not ready"),
    [status.problem, ...status.warnings],
  );
  facts("source", [
    ["Position", status.position ?? "–"],
    ["As of", known ? new Date(Date.now() - status.lagMs).toLocaleTimeString() : "–"],
    ["Log kept for us", known ? size(status.retainedLogBytes) : "–"],
  ]);
  facts("connector", [
    ["State", !known ? state("quiet", "not heard") : status.problem ? state("bad", "stalled") : state("good", "following")],
    ["Rows published", known ? count(status.changes) : "–"],
    ["Kafka", status.kafka],
  ]);
  facts("shards", owners(status));
  plot(status);
}

/** What is on the page stays, as the last that was known. */
export function showLoss(refusal) {
  showHealth(state("bad", "No answer"), [refusal.message]);
  plot({});
}

function showHealth(summary, notices) {
  show(byId("health"), summary);
  show(byId("notices"), notices.filter(Boolean).map((notice) => element("p", { class: "notice" }, notice)));
}

function facts(id, pairs) {
  show(byId(id), pairs.map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value))));
}

function owners({ stores, shards = 0 }) {
  const list = (some) => some.map((store) => store.shard).join(", ");
  const lines = [...Map.groupBy(stores, (store) => store.instance)].flatMap(([instance, own]) =>
    [...Map.groupBy(own, (store) => store.role)]
      .sort(([one], [other]) => one.localeCompare(other))
      .map(([role, some]) => [instance, `${role === "owner" ? "owns" : "standby for"} ${list(some)}`]),
  );
  const orphans = Array.from({ length: shards }, (_, shard) => ({ shard })).filter(
    ({ shard }) => !stores.some((store) => store.shard === shard && store.role === "owner"),
  );
  if (orphans.length > 0 || lines.length === 0) {
    lines.unshift(["No owner", state("busy", list(orphans) || "waiting")]);
  }
  return lines;
}

function plot({ lagMs, changes }) {
  const time = performance.now();
  lag.add(time, lagMs);
  // After a failover the count can step back for a moment.
  throughput.add(
    time,
    changes >= previous?.changes ? ((changes - previous.changes) * 1000) / (time - previous.time) : undefined,
  );
  previous = { time, changes };
}
