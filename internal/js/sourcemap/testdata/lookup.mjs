// For each line of input, parses the map with trace-mapping, looks a position up, and prints the milliseconds.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';

const bytes = readFileSync(process.argv[2]);
for await (const _ of createInterface({ input: process.stdin })) {
  const start = performance.now();
  assert.ok(originalPositionFor(new TraceMap(bytes.toString()), { line: 501, column: 500 }).source);
  console.log(performance.now() - start);
}
