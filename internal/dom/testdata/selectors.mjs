// Checks with Playwright that each selector on standard input names exactly the element at its box.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';

const [browserURL, pageURL] = process.argv.slice(2);
const browser = await chromium.connectOverCDP(browserURL);
const page = browser
  .contexts()[0]
  .pages()
  .find((each) => each.url() === pageURL);
for (const { selector, box } of JSON.parse(readFileSync(0, 'utf8'))) {
  const locator = page.locator(selector);
  assert.equal(await locator.count(), 1, selector);
  const found = await locator.boundingBox();
  for (const side of Object.keys(box))
    assert.ok(
      Math.abs(found[side] - box[side]) <= 1,
      `${selector} is at ${JSON.stringify(found)}, not ${JSON.stringify(box)}`,
    );
}
await browser.close();
