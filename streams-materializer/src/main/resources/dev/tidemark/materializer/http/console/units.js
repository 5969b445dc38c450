// Figures as people read them.

export const count = (number) => Math.round(number).toLocaleString("en");

export const duration = (millis) => scaled(millis, ["ms", 1000, "s", 60, "min", 60, "h", 24, "days"]);

export const size = (bytes) => scaled(bytes, ["bytes", 1024, "KiB", 1024, "MiB", 1024, "GiB"]);

function scaled(value, [unit, step, ...larger]) {
  return step && value >= step
    ? scaled(value / step, larger)
    : `${value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 1 : 0 })} ${unit}`;
}
