// A visit of TestRealGamesFromEveryFrontEnd, from an editor that has none of the game's files.
import assert from 'node:assert/strict';
import { Editor, tab as visit } from './editor.mjs';

const editor = await Editor.open('attach');
await editor.ask('configurationDone');
const type = (words) => editor.type(words.map((word) => (word.includes(' ') ? `'${word}'` : word)).join(' '));

if (visit.Act) {
  const { sources } = await editor.ask('loadedSources');
  const source = sources.find(({ name }) => name === visit.File);
  const set = (wanted) =>
    visit.Method
      ? editor.ask('setFunctionBreakpoints', { breakpoints: wanted ? [{ name: visit.Method }] : [] })
      : editor.breakAt(source, ...(wanted ? [{ line: visit.Line }] : []));
  await set(true);
  await type(visit.Act);
  const { top } = await editor.stopped();
  assert.ok(top.name.includes(visit.Fn), top.name);
  assert.equal(top.source.name, visit.File);
  // A minified script is shown pretty-printed, in rows of its own.
  const { content } = await editor.ask('source', { sourceReference: top.source.sourceReference });
  if (visit.File.endsWith('.ts')) assert.equal(top.line, visit.Line);
  else assert.match(content.split('\n')[top.line - 2], new RegExp(visit.Fn.split('.').pop()));
  for (const [expression, want] of visit.Values ?? []) {
    assert.equal((await editor.ask('evaluate', { expression, frameId: top.id, context: 'hover' })).result, want);
  }
  await set(false);
  await editor.move('continue');
}
for (const then of visit.Then ?? []) {
  const answer = await type(then.slice(0, -1));
  assert.ok(answer.includes(then.at(-1)), answer);
}
await editor.ask('disconnect');
