// Runs the project on standard input under Istanbul, with no debugger, bundler or source map.
// It prints the statements that ran during game.run(), in order, and what that returned.
import { readFileSync } from 'node:fs';
import { createContext, runInContext } from 'node:vm';
import babel from '@babel/core';
import { createInstrumenter } from 'istanbul-lib-instrument';
import ts from 'typescript';

const files = JSON.parse(readFileSync(0, 'utf8'));
const context = createContext({ ran: [] });
const statements = [];

function instrument(path) {
  // To a debugger, the line of a while runs at each test.
  const source = files[path].replace(/\bwhile \((.*)\) \{$/gm, 'while ((() => $1)()) {');
  const instrumenter = createInstrumenter({ esModules: true, compact: false, parserPlugins: ['typescript'] });
  const code = instrumenter.instrumentSync(source, path);
  const { statementMap } = instrumenter.lastFileCoverage();
  const first = statements.length;
  const parsed = babel.parseSync(source, { filename: path, parserOpts: { plugins: ['typescript'] } });
  const owners = [];
  babel.traverse(parsed, { Function: ({ node }) => void owners.push(node.loc) });
  const holds = (loc, at) =>
    (loc.start.line < at.line || (loc.start.line === at.line && loc.start.column < at.column)) &&
    (loc.end.line > at.line || (loc.end.line === at.line && loc.end.column > at.column));
  for (const { start } of Object.values(statementMap)) {
    const isWhile = /^\s*while /.test(source.split('\n')[start.line - 1]);
    const around = owners.filter((loc) => holds(loc, start) && !(isWhile && loc.start.line === start.line));
    statements.push({ file: path, line: start.line, col: start.column, isWhile, func: around.at(-1)?.start.line ?? 0 });
  }
  return code.replace(/cov_\w+\(\)\.s\[(\d+)\]\+\+/g, (counter, id) => `(ran.push(${first + Number(id)}), ${counter})`);
}

const modules = {};
function load(name) {
  const path = `src/${name.replace('./', '')}.ts`;
  if (!modules[path]) {
    modules[path] = {};
    const compilerOptions = { target: 'ES2022', module: 'CommonJS' };
    const { outputText } = ts.transpileModule(instrument(path), { compilerOptions });
    runInContext(`(function (require, exports) {${outputText}\n})`, context)(load, modules[path]);
  }
  return modules[path];
}

load('main');
context.ran.length = 0;
const result = await context.game.run();
process.stdout.write(JSON.stringify({ statements, ran: context.ran, result }));
