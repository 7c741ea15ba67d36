// Builds a project into its dist/, with one of testkit.Toolchains.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, resolve } from 'node:path';

const require = createRequire(import.meta.url);
const entry = 'src/main.ts';
const head = () => readFileSync('head.html', 'utf8');
const page = (scripts) => `<!doctype html><link rel="icon" href="data:,"><body>${head()}${scripts}</body>`;
const sources = () =>
  readdirSync('src', { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => `src/${file}`);
const moduleName = (path) => basename(path, '.ts');

async function vite(serves) {
  const { build, createServer } = await import('vite');
  writeFileSync('index.html', page(`<script type="module" src="/${entry}"></script>`));
  const config = { configFile: false, logLevel: 'error', cacheDir: '.vite' };
  if (!serves) return void (await build({ ...config, build: { sourcemap: true, modulePreload: false } }));
  const server = await createServer({ ...config, server: { host: '127.0.0.1' } });
  await new Promise((listening) => server.httpServer.listen(0, '127.0.0.1', listening));
  return `http://127.0.0.1:${server.httpServer.address().port}/`;
}

async function webpack(mode, devtool) {
  const compilerOptions = { target: 'ES2020', module: 'ESNext', moduleResolution: 'Bundler', sourceMap: true };
  writeFileSync('tsconfig.json', JSON.stringify({ compilerOptions, include: ['src'] }));
  const loader = {
    loader: require.resolve('ts-loader'),
    options: { transpileOnly: true, compiler: require.resolve('typescript') },
  };
  const stats = await require('node:util').promisify(require('webpack'))({
    mode,
    devtool,
    entry: `./${entry}`,
    resolve: { extensions: ['.ts'] },
    module: { rules: [{ test: /\.ts$/, ...loader }] },
    output: { path: resolve('dist'), filename: 'main.js' },
  });
  if (stats.hasErrors()) throw new Error(stats.toString('errors-only'));
  writeFileSync('dist/index.html', page('<script src="main.js"></script>'));
}

/** Joins modules into one script with one map, where Cocos Creator puts it. */
function writeBundle(modules, before = '', after = '') {
  const { AnyMap, encodedMap } = require('@jridgewell/trace-mapping');
  let text = `${before}\n`;
  const sections = modules.map(({ code, map, path }) => {
    const offset = { line: text.split('\n').length - 1, column: 0 };
    text += `${code}\n`;
    return { offset, map: { ...map, sources: [`../../${path}`], sourcesContent: [readFileSync(path, 'utf8')] } };
  });
  writeFileSync('dist/assets/main/index.js', `${text}${after}\n//# sourceMappingURL=index.js.map`);
  writeFileSync('dist/assets/main/index.js.map', JSON.stringify(encodedMap(new AnyMap({ version: 3, sections }))));
}

/** As Cocos Creator 3 builds: Babel to ES5, and a named SystemJS module for each file. */
async function systemjs(minifies) {
  const idOf = (path) => `chunks:///_virtual/${moduleName(path)}.ts`;
  const renameImport = ({ node: { source } }) => {
    if (source?.value.startsWith('.')) source.value = `./${moduleName(source.value)}.ts`;
  };
  const modules = sources().map(async (path) => {
    let built = require('@babel/core').transformSync(readFileSync(path, 'utf8'), {
      filename: path,
      sourceMaps: true,
      moduleId: idOf(path),
      presets: [
        [require('@babel/preset-env'), { loose: true, modules: 'systemjs', targets: 'ie 11' }],
        require('@babel/preset-typescript'),
      ],
      plugins: [
        { visitor: { 'ImportDeclaration|ExportAllDeclaration|ExportNamedDeclaration': renameImport } },
        [require('@babel/plugin-proposal-decorators'), { version: 'legacy' }],
      ],
    });
    if (minifies)
      built = await require('terser').minify(built.code, { sourceMap: { content: built.map, asObject: true } });
    return { code: built.code, map: built.map, path };
  });
  writeBundle(await Promise.all(modules));
  mkdirSync('dist/src', { recursive: true });
  const loader = ['system.min.js', 'extras/named-register.min.js'].map((file) =>
    readFileSync(require.resolve(`systemjs/dist/${file}`), 'utf8').replace(/\/\/# sourceMappingURL.*/, ''),
  );
  writeFileSync('dist/src/system.bundle.js', loader.join('\n'));
  const scripts = '<script src="src/system.bundle.js"></script><script src="assets/main/index.js"></script>';
  writeFileSync('dist/index.html', page(`${scripts}<script>System.import('${idOf(entry)}')</script>`));
}

/** As Cocos Creator 2.4 builds: tsc to ES5 CommonJS, behind a global __require. */
function commonjs() {
  const ts = require('typescript');
  const compilerOptions = { target: 'ES5', module: 'CommonJS', sourceMap: true, experimentalDecorators: true };
  const modules = sources().map((path) => {
    const built = ts.transpileModule(readFileSync(path, 'utf8'), { compilerOptions, fileName: path });
    const map = JSON.parse(built.sourceMapText);
    const body = built.outputText.replace(/\/\/# sourceMappingURL.*/, '');
    const imports = [...body.matchAll(/require\("(.*?)"\)/g)].map(([, name]) => [name, moduleName(name)]);
    return {
      code: `"${moduleName(path)}": [function (require, module, exports) {\n${body}}, ${JSON.stringify(Object.fromEntries(imports))}],`,
      map: { ...map, mappings: `;${map.mappings}` },
      path,
    };
  });
  const loader = `window.__require = (function (modules, cache, entries) {
  function load(name) {
    if (!cache[name]) {
      var module = (cache[name] = { exports: {} });
      modules[name][0].call(module.exports, function (path) { return load(modules[name][1][path]); }, module, module.exports);
    }
    return cache[name].exports;
  }
  entries.forEach(load);
  return load;
})({`;
  writeBundle(modules, loader, `}, {}, ["${moduleName(entry)}"]);`);
  writeFileSync('dist/index.html', page('<script src="assets/main/index.js"></script>'));
}

const toolchains = {
  'vite-dev': () => vite(true),
  'vite-build': () => vite(false),
  'webpack-dev': () => webpack('development', 'source-map'),
  'webpack-eval': () => webpack('development', 'eval-source-map'),
  'webpack-prod': () => webpack('production', 'source-map'),
  systemjs: () => systemjs(false),
  'systemjs-min': () => systemjs(true),
  commonjs,
};

/** A dev server gives its address, and serves until the process ends. */
export function buildProject({ folder, toolchain }) {
  process.chdir(folder);
  mkdirSync('dist/assets/main', { recursive: true });
  if (head().includes('pixi.min.js')) {
    const pixi = resolve(require.resolve('pixi.js'), '../../dist/pixi.min.js');
    mkdirSync('public', { recursive: true });
    for (const served of ['public', 'dist']) copyFileSync(pixi, `${served}/pixi.min.js`);
  }
  return toolchains[toolchain]();
}
