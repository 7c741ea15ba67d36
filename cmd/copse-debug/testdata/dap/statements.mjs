// A developer's debugger statement stops the editor, and one that fires over and over is named.
import assert from 'node:assert/strict';
import { Editor, shop, tab } from './editor.mjs';

const editor = await Editor.open('attach', tab);
await editor.breakAt(shop, { line: shop.line('this.gold += GIFT_GOLD') });
await editor.ask('configurationDone');

async function stopsIn(name) {
  await editor.type(`void setTimeout(function ${name}() { debugger; })`);
  assert.equal((await editor.stopped()).top.name, name);
  await editor.move('continue');
}

await stopsIn('first');
await editor.type('connect --demo');
await editor.event('breakpoint', ({ breakpoint }) => /moved/.test(breakpoint.message));
await editor.event('breakpoint', ({ breakpoint }) => breakpoint.verified);
await stopsIn('inAnotherGame');

editor.on('stopped', () => editor.move('continue').catch(() => {}));
await editor.type('void setInterval(function guard() { debugger; }, 50)');
await editor.event('output', ({ output }) => /debugger statement/.test(output));
await editor.ask('disconnect');
