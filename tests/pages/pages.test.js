// The pages of `--format html`, in Chromium. RELATA names the command, CHROMIUM the browser if it is
// not on the path, and SCREENSHOTS a folder to leave pictures in.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { after, test } from "node:test";

import { chromium } from "playwright-core";

const HOSTILE = `<script>window.ran = 1</script><img src="x.png" onerror="window.ran = 1"> &amp;`;
const TEXTS = [
  "🦊 Zoë Marsh was born in Tromsø.\n\nZoë Marsh works for Sony.",
  `Tariq Osei was born in Lahore ${HOSTILE}.`,
];

const executablePath =
  process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
after(() => browser.close());

/**
 * Opens what the command writes, and fails if the page runs a user's text or fetches anything.
 * @param {string} name
 * @param {string[]} flags
 * @param {string} [input]
 */
async function open(name, flags, input) {
  const command = process.env.RELATA ?? "relata";
  const html = spawnSync(command, [...flags, "--format=html"], { encoding: "utf8", input }).stdout;
  const page = await browser.newPage({ viewport: { width: 1100, height: 640 } });
  /** @type {string[]} */
  const faults = [];
  page.on("request", (request) => faults.push(request.url()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  await page.setContent(html);
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
  }
  assert.deepEqual(faults, []);
  assert.equal(await page.evaluate("window.ran"), undefined);
  assert.equal(await page.locator("main script, main img").count(), 0);
  return page;
}

const texts = TEXTS.flatMap((text) => ["--text", text]);

test("extract shows each text as it is, with its entities and relations marked", async () => {
  const page = await open("extract", ["extract", ...texts, "absent.txt"]);
  assert.deepEqual(await page.locator(".text").allTextContents(), TEXTS);
  const first = page.locator("section").first();
  const names = await first.locator(".text mark").allTextContents();
  assert.deepEqual(names, ["Zoë Marsh", "Tromsø", "Zoë Marsh", "Sony"]);
  assert.match(await page.locator(".failure").innerText(), /^absent.txt: /);

  await first.locator('.text a[data-label$="employer"]').hover();
  assert.deepEqual(await first.locator(".text .lit").allTextContents(), ["Zoë Marsh", "Sony"]);
  assert.match(await first.locator("li.lit").innerText(), /^Zoë Marsh employer Sony 0\.\d\d$/);
  await first.locator("li", { hasText: "place of birth" }).focus();
  assert.deepEqual(await first.locator(".text .lit").allTextContents(), ["Zoë Marsh", "Tromsø"]);
});

test("facts filter by words, relation and score, and show their evidence", async () => {
  const page = await open("facts", ["facts", ...texts, "--text", "Zoë Marsh, born in Tromsø."]);
  const shown = () => page.locator("article:visible .fact").allTextContents();
  const all = await shown();
  assert.equal(await page.locator("#count").innerText(), `${all.length} of ${all.length}`);

  await page.fill("#words", "ZOE birth");
  assert.deepEqual(await shown(), ["Zoë Marsh place of birth Tromsø"]);
  const evidence = page.locator("article:visible blockquote:visible");
  assert.deepEqual(await evidence.locator("mark").allTextContents(), ["Zoë Marsh", "Tromsø"]);
  await page.locator("article:visible summary").click();
  assert.equal(await evidence.count(), 2);

  await page.fill("#words", "tariq");
  assert.ok((await evidence.first().innerText()).includes(HOSTILE));
  await page.fill("#words", "");
  await page.selectOption("#relation", "employer");
  assert.deepEqual(await shown(), ["Zoë Marsh employer Sony"]);
  await page.fill("#least", "1");
  assert.equal(await page.locator("#count").innerText(), `0 of ${all.length}`);
});

test("a hostile name or id stays text", async () => {
  const text = `${HOSTILE} was born in Porto.`;
  const own = [
    { start: text.length - 6, end: text.length - 1, type: "LOC" },
    { start: 0, end: HOSTILE.length, type: "PER" },
  ];
  const record = JSON.stringify({ id: HOSTILE, text, own });
  for (const job of ["extract", "facts"]) {
    const flags = [job, "--jsonl", "--entities-field=own", "--threshold=0.01"];
    const page = await open(`hostile-${job}`, flags, record);
    assert.ok((await page.locator("mark").allTextContents()).includes(HOSTILE));
  }
});
