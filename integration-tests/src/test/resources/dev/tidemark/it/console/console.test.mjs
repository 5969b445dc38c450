// The console in Chromium, against the pipeline that ConsoleIT has started.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { after, afterEach, beforeEach, test } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";

const [url, executablePath, admin, reader, operator, screenshots] = process.argv.slice(2);
const ODD = "public.<img src=x onerror=alert(1)>?#'";

const browser = await chromium.launch({ executablePath, args: ["--disable-quic"] });
after(() => browser.close());

let page;
let faults;

beforeEach(async () => {
  const context = await browser.newContext({
    viewport: { width: 1360, height: 860 },
    permissions: ["clipboard-read", "clipboard-write"],
  });
  page = await context.newPage();
  page.setDefaultTimeout(60_000);
  faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(`A request to ${request.url()}`));
  page.on("dialog", (dialog) => (dialog.type() === "confirm" ? dialog.accept() : faults.push("An alert")));
});

afterEach(async ({ name }) => {
  await page.screenshot({ path: `${screenshots}/${name.replace(/\W+/g, "-")}.png` });
  await page.context().close();
  assert.deepEqual(faults, []);
});

async function signIn(secret, address = "") {
  await page.goto(`${url}/${address}`);
  await page.getByLabel("Secret").fill(secret);
  await page.keyboard.press("Enter");
  await page.locator("#table-list tr").first().waitFor();
}

const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const press = (name) => page.getByRole("button", { name, exact: true }).click();
const column = (place) => page.locator(`#rows td:nth-child(${place})`).allTextContents();
const focused = () => page.evaluate(() => document.activeElement.textContent);

async function filter(name, operator, value) {
  await page.getByLabel("Column").selectOption(name);
  await page.getByLabel("Operator").selectOption(operator);
  await page.getByLabel("Value").fill(value);
  await press("Add filter");
}

async function copied() {
  await press("Copy as curl");
  await see("#copy", "Copied");
  const command = await page.evaluate(() => navigator.clipboard.readText());
  assert.ok(!command.includes(admin));
  return execFileSync("sh", ["-c", command], { env: { ...process.env, TIDEMARK_TOKEN: admin }, stdio: "pipe" }).toString();
}

test("a token shows what it is granted, until signing out", async () => {
  await page.goto(url);
  await page.getByLabel("Secret").fill("not-a-known-secret");
  await press("Sign in");
  await see("#refusal", "not known");

  await signIn(reader, "#public.orders");
  await see("#place", "Rows 1 to 4");
  assert.deepEqual(await page.locator("#table-list a").allTextContents(), ["public.orders"]);
  assert.equal(await page.locator("#operations button:visible, #rows a").count(), 0);

  await press("Sign out");
  await signIn(operator, "#public.orders");
  await see("#rows-problem", "token");
  await press("Verify");
  await see("#outcome", "equal");
});

test("the pipeline and its plots are live", async () => {
  await signIn(admin);
  await see("#health", "Ready");
  await see("#shards", `${new URL(url).host}owns 0`);
  const position = await page.locator("#source dd").first().textContent();
  await page.locator("#source dd").first().filter({ hasNotText: position }).waitFor();
  // A row is written every 100 ms or so.
  await see("#throughput strong", /^([1-9]|1\d) rows\/s/);
  await page.locator("#lag polyline[points*=' ']").waitFor({ state: "attached" });

  await page.context().setOffline(true);
  await see("#notices", "does not answer");
  await page.context().setOffline(false);
  await see("#health", "Ready");
});

test("a failed table comes first of thousands, with its remedy", async () => {
  await signIn(admin, "#public.oversized");
  await see("#table-list tr:first-child", /oversized.*max\.row\.bytes.*failed/s);
  await see("#rows-problem", "max.row.bytes");
  await see("#table-counts", /2,0\d\d live/);
  assert.equal(await page.locator("#table-list tr").count(), 50);
  await page.locator("#more-tables").click();
  assert.equal(await page.locator("#table-list tr").count(), 100);
});

test("filters, order and pages keep every digit", async () => {
  await signIn(admin, "#public.customers");
  await see("#place", "Rows 1 to 25");
  const position = (await page.locator("#place").textContent()).split("at ")[1];
  await press("Next");
  await see("#place", `Rows 26 to 50, at ${position}`);
  await press("Next");
  await see("#place", `Rows 51 to 61, at ${position}`);
  assert.equal((await column(1)).at(-1), "9007199254740993");
  assert.equal((await column(3)).at(-1), "0.10000000000000000001");
  await page.locator("#rows summary").click();
  await see("#rows details", /"big":12345678901234567890.*word end/);

  await filter("order", "eq", "2");
  await see("#place", "Rows 1 to 20");
  await press("eq");
  await page.locator("[aria-sort=ascending]").waitFor();
  await press("eq");
  await page.locator("[aria-sort=descending]").waitFor();
  assert.equal((await column(5))[0], "y");
  assert.deepEqual(JSON.parse(await copied()).map((row) => `${row.id}`), await column(1));

  await filter("id", "eq", "seven");
  await see("#rows-problem", "id");
  await press("Remove id = seven");
  await see("#place", "Rows 1 to 20");
  await press("Remove order = 2");
  await see("#place", "Rows 1 to 25");
  await filter("name", "eq", "O'Hara & #1, 100% + more");
  await see("#place", "Rows 1 to 1,");
  assert.match(await copied(), /^\[\{"id":9007199254740993,/);
});

test("foreign keys lead both ways, and back", async () => {
  await signIn(admin, "#public.orders");
  await page.getByRole("link", { name: "9007199254740993" }).click();
  await see("#rows", "O'Hara");
  await page.goBack();
  await page.getByRole("link", { name: "7", exact: true }).first().click();
  await see("#rows", "Customer 7");
  await page.locator("#rows").getByRole("link", { name: "orders" }).click();
  await see("#place", "Rows 1 to 2");
  assert.deepEqual(await column(1), ["2", "4"]);
});

test("a key without an order is paged all the same", async () => {
  await signIn(admin, "#public.hosts");
  await see("#place", "Rows 1 to 25");
  assert.deepEqual(await page.locator("#rows th button").allTextContents(), ["seen"]);
  const first = await column(1);
  await press("Next");
  await see("#place", "Rows 26 to 30");
  assert.equal(new Set([...first, ...(await column(1))]).size, 30);
});

test("while a query takes long, no earlier rows pass for its answer", async () => {
  await signIn(admin, "#public.orders");
  await see("#place", "Rows 1 to 4");
  await page.route("**/v1/tables/**", () => {});
  for (const step of [() => filter("id", "eq", "1"), () => page.locator("#table-list").getByText("public.customers").click()]) {
    await Promise.all([page.waitForRequest(/v1\/tables/), step()]);
    await see("#place", "Reading");
    assert.equal(await page.locator("#rows td:visible").count(), 0);
  }
});

test("names and values stay text", async () => {
  await signIn(admin);
  await page.getByRole("link", { name: ODD }).click();
  await see("#place", "Rows 1 to 2");
  assert.equal(await page.locator("#table-name").textContent(), ODD);
  assert.deepEqual(await column(1), ["<script>alert(1)</script>", "plain"]);
  await filter("__proto__", "eq", "$(touch ran) `touch ran`");
  await see("#place", "Rows 1 to 1");
  await press('<b>k</b>."');
  await page.locator("[aria-sort=ascending]").waitFor();
  assert.equal(JSON.parse(await copied()).length, 1);
  assert.ok(!existsSync("ran"));
  assert.equal(await page.locator("main :is(img, script, b)").count(), 0);
});

test("drift is found and repaired", async () => {
  await signIn(admin, "#public.drifted");
  await see("#place", "No rows");
  await press("Verify");
  await see("#table-list tr", /drifted.*differs/s);
  await press("Repair");
  await see("#outcome", "repaired");
  await see("#place", "Rows 1 to 1");
  await press("Reload");
  await see("#outcome", "order to reload");
});

test("a load shows its progress, and then the rows", async () => {
  await signIn(admin, "#public.slow");
  await see("#rows-problem", "suspended");
  await press("Resume");
  await see("#table-list tr", /slow.*loading[1-9]\d?% · [\d,]+ rows/s);
  await see("#place", "Rows 1 to 25");
});

test("the keyboard reaches everything, and keeps its place", async () => {
  await signIn(admin);
  await page.keyboard.press("/");
  await page.keyboard.type("public.t199");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await page.waitForResponse(/status/);
  await page.waitForResponse(/status/);
  assert.equal(await focused(), "public.t1990");

  await page.keyboard.press("/");
  await page.keyboard.type("customers");
  await page.keyboard.press("Enter");
  await see("#place", "Rows 1 to 25");
  assert.equal(await focused(), "public.customers");
  for (let stops = 0; (await focused()) !== "Next"; stops++) {
    assert.ok(stops < 50);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
  await see("#place", "Rows 26 to 50");
  assert.equal(await focused(), "Next");
});

test("light, dark and narrow pages break no rule of WCAG", async () => {
  await signIn(admin, "#public.customers?id=gt.3");
  await see("#place", "Rows 1 to 25");
  await page.evaluate(axe.source);
  for (const [colorScheme, width] of [["light", 1360], ["dark", 400]]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 860 });
    const { violations } = await page.evaluate(() => axe.run({ preload: false, runOnly: ["wcag2a", "wcag2aa", "wcag21aa"] }));
    assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }
});
