// The answers of TestEveryFrontEndOnADevelopersBuild, from an editor.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Editor, tab } from './editor.mjs';

const { root, answers, minifies } = tab;
function marker(name, text) {
  const path = join(root, 'src', name);
  const lines = readFileSync(path, 'utf8').split('\n');
  return { path, line: lines.findIndex((each) => each.endsWith(`// @${text}`)) + 1 };
}
const editor = await Editor.open('attach', { root });
await editor.ask('configurationDone');
async function stopsAt({ path, line }) {
  const { top } = await editor.stopped();
  assert.deepEqual([top.source.path, top.line], [path, line]);
  return top;
}

assert.equal(await editor.type('get Wallet.shared.gold'), '100');
const pay = marker('main.ts', 'pay');
const [bound] = await editor.breakAt(pay, { line: pay.line });
assert.deepEqual([bound.verified, bound.line], [true, pay.line]);
await editor.ask('setFunctionBreakpoints', { breakpoints: [{ name: 'priceOf' }, { name: 'Wallet.pay' }] });
await editor.type('press Shop');
await stopsAt({ path: join(root, 'src', 'prices.ts'), line: 7 });
await editor.move('continue');
const { id: frameId } = await stopsAt(pay);
for (const [expression, want] of answers) {
  assert.equal((await editor.ask('evaluate', { expression, frameId, context: 'hover' })).result, want, expression);
}
assert.equal((await editor.step('continue')).top.name, 'Wallet.pay');
await editor.move('continue');

const [second, after, dropped] = ['second', 'after', 'dropped'].map((text) => marker('show.ts', text));
const [{ message }] = await editor.breakAt(dropped, { line: dropped.line });
assert.match(message ?? '', minifies ? /in this build/ : /^$/);
await editor.breakAt(second, { line: second.line }, { line: after.line });
await editor.type('show(1, () => {})');
await stopsAt(second);
await editor.move('continue');
await stopsAt(after);
await editor.ask('disconnect');
