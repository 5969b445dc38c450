import { element, shape, show } from "./dom.js";
import { duration } from "./units.js";

const SHORTEST_MILLIS = 30_000;
const LONGEST_MILLIS = 300_000;

/** Points that are further apart were not watched in between, so no line joins them. */
const GAP_MILLIS = 10_000;

/** One figure since the page was opened, for the last five minutes at most. */
export class Plot {
  #points = [];
  #panel;
  #title;
  #format;

  constructor(panel, format) {
    this.#panel = panel;
    this.#title = panel.firstElementChild.textContent;
    this.#format = format;
  }

  /** The value is undefined while it is not known. */
  add(time, value) {
    this.#points = this.#points.filter((point) => point.time >= time - LONGEST_MILLIS);
    if (value !== undefined) {
      this.#points.push({ time, value });
    }
    const span = Math.max(SHORTEST_MILLIS, time - (this.#points[0]?.time ?? time));
    const peak = Math.max(0, ...this.#points.map((point) => point.value));
    const x = (point) => (100 - (100 * (time - point.time)) / span).toFixed(2);
    const y = (point) => (100 - (95 * point.value) / (peak || 1)).toFixed(2);
    show(
      this.#panel,
      element("h2", {}, this.#title),
      element("strong", {}, value === undefined ? "–" : this.#format(value)),
      shape(
        "svg",
        { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": `${this.#title} over time` },
        this.#stretches().flatMap((stretch) => {
          const points = stretch.map((point) => `${x(point)},${y(point)}`).join(" ");
          return [
            shape("polygon", { class: "area", points: `${x(stretch[0])},100 ${points} ${x(stretch.at(-1))},100` }),
            shape("polyline", { class: "line", points }),
          ];
        }),
      ),
      element("small", { class: "quiet" }, `last ${duration(span)}`),
      element("small", { class: "quiet" }, `peak ${this.#format(peak)}`),
    );
  }

  #stretches() {
    const stretches = [];
    this.#points.forEach((point, place) => {
      if (place === 0 || point.time - this.#points[place - 1].time > GAP_MILLIS) {
        stretches.push([]);
      }
      stretches.at(-1).push(point);
    });
    return stretches;
  }
}
