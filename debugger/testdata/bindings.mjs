// Runs the project on standard input with no debugger, bundler or source map.
// It prints the variables of the running function before each statement that starts a line, in the order in which they ran.
import { readFileSync } from 'node:fs';
import { createContext, runInContext } from 'node:vm';
import babel from '@babel/core';
import ts from 'typescript';

const files = JSON.parse(readFileSync(0, 'utf8'));
const passes = {};

function describe(read) {
  try {
    const value = read();
    if (Array.isArray(value)) return 'array';
    if (value !== null && ['object', 'function'].includes(typeof value)) return typeof value;
    return JSON.stringify(value) ?? 'undefined';
  } catch {
    return 'unset';
  }
}

function record(place, readers) {
  passes[place] ??= [];
  passes[place].push(Object.fromEntries(Object.entries(readers).map(([name, read]) => [name, describe(read)])));
}

const recorder = (file) => ({
  visitor: {
    Statement(path) {
      const [fn, start] = [path.getFunctionParent(), path.node.loc?.start];
      if (!fn || !start || !path.inList || path.isFunctionDeclaration() || path.node.recorded) return;
      path.node.recorded = true;
      const names = Object.entries(path.parentPath.scope.getAllBindings())
        .filter(([, binding]) => binding.scope.getFunctionParent() === fn.scope && binding.kind !== 'local')
        .map(([name]) => name)
        .concat(fn.node.params.flatMap((param) => param.parameter?.name ?? []))
        .map((name) => `${name}: () => ${name}`);
      path.insertBefore(babel.template.statement.ast(`record("${file}:${start.line}", {${names}})`));
    },
  },
});

const context = createContext({ record });
const modules = {};
function load(name) {
  const path = `src/${name.replace('./', '')}.ts`;
  if (!modules[path]) {
    modules[path] = {};
    const options = { filename: path, parserOpts: { plugins: ['typescript'] }, plugins: [recorder(path)] };
    const compilerOptions = { target: 'ES2022', module: 'CommonJS' };
    const { outputText } = ts.transpileModule(babel.transformSync(files[path], options).code, { compilerOptions });
    runInContext(`(function (require, exports) {${outputText}\n})`, context)(load, modules[path]);
  }
  return modules[path];
}

load('main');
for (const place of Object.keys(passes)) delete passes[place];
await context.game.run();
process.stdout.write(JSON.stringify(passes));
