// Takes Playwright's ARIA snapshot, with boxes, for each line of input.
import assert from 'node:assert/strict';
import { createInterface } from 'node:readline';
import { chromium } from 'playwright-core';

const [browserURL, pageURL] = process.argv.slice(2);
const browser = await chromium.connectOverCDP(browserURL);
const page = browser
  .contexts()[0]
  .pages()
  .find((each) => each.url() === pageURL);
for await (const _ of createInterface({ input: process.stdin })) {
  assert.match(await page.locator('body').ariaSnapshot({ boxes: true }), /box=/);
  console.log('done');
}
await browser.close();
