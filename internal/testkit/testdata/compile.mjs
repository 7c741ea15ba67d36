// Compiles one TypeScript file in one of testkit.Builds.
import { createRequire } from 'node:module';

// The compilers take a second each to load, so only those that are used do.
const require = createRequire(import.meta.url);

function withTsc(source, target) {
  const ts = require('typescript');
  const compilerOptions = {
    target,
    module: 'ESNext',
    sourceMap: true,
    inlineSources: true,
    experimentalDecorators: true,
    useDefineForClassFields: false,
  };
  const { outputText, sourceMapText } = ts.transpileModule(source, { compilerOptions, fileName: 'game.ts' });
  return { code: outputText.replace(/\/\/# sourceMappingURL.*/, ''), map: JSON.parse(sourceMapText) };
}

function withBabel(source) {
  return require('@babel/core').transformSync(source, {
    filename: 'game.ts',
    sourceMaps: true,
    presets: [
      [require('@babel/preset-env'), { loose: true, modules: false, targets: 'ie 11' }],
      require('@babel/preset-typescript'),
    ],
    plugins: [[require('@babel/plugin-proposal-decorators'), { version: 'legacy' }]],
  });
}

// A build keeps a module's variables in a function, as SystemJS and CommonJS do.
function asModule({ code, map }, path) {
  const body = code.replace(/^export \{\};$/m, '');
  return {
    code: `(function () { "use strict";\n${body}\n})();`,
    map: { ...map, sources: [path], mappings: `;${map.mappings}` },
  };
}

async function minified({ code, map }) {
  const sourceMap = { content: map, includeSources: true, asObject: true };
  return require('terser').minify(code, { sourceMap, format: { wrap_func_args: true } });
}

const targets = { plain: 'ES2022', generator: 'ES2015', tsc: 'ES5' };

export async function compile({ source, path, build }) {
  const [compiler, minifies] = build.split('-');
  const built = asModule(compiler === 'babel' ? withBabel(source) : withTsc(source, targets[compiler]), path);
  const { code, map } = minifies ? await minified(built) : built;
  return { code, map: JSON.stringify(map) };
}
