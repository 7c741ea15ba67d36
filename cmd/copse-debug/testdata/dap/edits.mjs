// Edits under breakpoints. The game is the project's one file, which a reload reads from disk.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Editor, tab } from './editor.mjs';

const path = join(tab.root, 'assets', 'game', 'index.js');
const editor = await Editor.open('attach', tab);
await editor.ask('configurationDone');

const lineOf = (code, text = readFileSync(path, 'utf8')) => text.split('\n').findIndex((row) => row.includes(code)) + 1;
const withThreeMore = () => `// One,\n// two,\n// three.\n${readFileSync(path, 'utf8')}`;
const send = async (...lines) => {
  const breakpoints = lines.map((line) => ({ line }));
  return (await editor.ask('setBreakpoints', { source: { path }, breakpoints, sourceModified: true })).breakpoints;
};
async function reload() {
  await editor.type('reload');
  await editor.type('get Ready:Node.active');
}
/** The value of n says which statement is next, whatever line is reported. */
async function stopsBefore(...steps) {
  await editor.type('setTimeout(count)');
  for (const n of steps) {
    const { top } = await editor.stopped();
    assert.deepEqual([top.line, await editor.type('n + 1', top.id)], [lineOf(`n = ${n};`), String(n)]);
    await editor.move('continue');
  }
}

await reload();
await editor.breakAt({ path }, { line: lineOf('n = 1;') }, { line: lineOf('n = 4;') });

// Saved: the first breakpoint is now on the line that the second had.
writeFileSync(path, withThreeMore());
const moved = [lineOf('n = 1;'), lineOf('n = 4;')];
assert.deepEqual(
  (await send(...moved)).map(({ line }) => line),
  moved,
);
await stopsBefore(1, 4);
await reload();
await stopsBefore(1, 4);

// Sent while the edit is only in the editor's buffer.
const unsaved = withThreeMore();
const [{ id }] = await send(lineOf('n = 2;', unsaved));
writeFileSync(path, unsaved);
await reload();
await editor.breakAt({ path: `${path}.other.ts` }); // it takes its turn after the adapter has heard of the reload
await stopsBefore(2);

// Not sent again at all.
writeFileSync(path, withThreeMore());
await reload();
await editor.event('breakpoint', ({ breakpoint }) => breakpoint.id === id && breakpoint.line === lineOf('n = 2;'));
await stopsBefore(2);

// On a line that the game has yet to load.
writeFileSync(path, readFileSync(path, 'utf8').replace('n = 7;', 'n = 7;\n  n = 8;\n  n = 9;'));
assert.match((await send(lineOf('n = 8;')))[0].message, /another version/);
await reload();
await stopsBefore(8);
await editor.ask('disconnect');
