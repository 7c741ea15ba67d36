// The page's half of finding a module's name: in a loader's registry, or in scopes that the client hands in.
// Nothing here asks a loader for a module, which could run it.
import { Crawl } from './crawl';
import type { Bag, Engine } from './engine';
import { copyOf, isVariable, keepModuleName, moduleName } from './names';
import { unplanted } from './plant';
import { isObject, ownNames } from './resolve';
import { closureVariables, UNAVAILABLE, variablesOf } from './scopes';
import { hasExports, holderOfVariable, Lender, type Named, noteExports } from './variables';

interface Wanted extends Named {
  /** The file, if the selector names one. */
  file?: string;
  ref: string;
  /** Whether a CommonJS module keeps it on its exports, and in no variable. */
  livesOnExports?: boolean;
  /** Its own module does not use it, so a change to the export reaches all who do. */
  onlyImported?: boolean;
  /** What the bundle registers the module as. */
  id?: string;
  url: string;
  path: string;
  /** The name has been found before, and the search is for a way to assign to it. */
  forWriting?: boolean;
}

/** A variable of the running code. */
interface Variable {
  name: string;
  /** It is at the top of its script. */
  top?: boolean;
  /** Functions around its own have this many variables of the same name. */
  namesakes?: number;
}

interface Scope {
  description: string;
  object: object;
}

const globals = window as unknown as Bag;
const withoutExtension = (path: string) => path.replace(/^\.\/|\.\w+$/g, '');
const exportsOf = (module: unknown) => (isObject(module) ? unplanted(module, 'exports')?.value : undefined);

const keep = (wanted: Wanted, read: () => unknown): true =>
  wanted.forWriting ||
  keepModuleName(wanted, () => ({
    owner: holderOfVariable(wanted) ?? copyOf(wanted.name, read()),
    key: wanted.name,
    ref: () => wanted.ref,
  }));

/** A write to `live` reaches the importers. With `isAll`, no other code uses the name. */
function keepExport(wanted: Wanted, exports: unknown, live?: object, isAll = false): boolean {
  const key = wanted.export;
  if (key === undefined || !isObject(exports)) return false;
  if (!variablesOf(exports).some(([name, value]) => name === key && value !== UNAVAILABLE)) return false;
  const writable = unplanted(exports, key)?.writable ? live : undefined;
  if (writable) noteExports(wanted, writable);
  if (wanted.forWriting) return false;
  if (!writable || !isAll) return keep(wanted, () => (exports as Bag)[key]);
  return keepModuleName(wanted, () => ({ owner: writable, key, ref: () => wanted.ref }));
}

/** A SystemJS namespace that passes a change on to its importers, each of which has a copy in a variable. */
function liveNamespace(system: object, id: string, namespace: object): object | undefined {
  const loads = Object.getOwnPropertySymbols(system).map((registry) => ((system as Bag)[registry] as Bag)?.[id]);
  const load = loads.find((each) => (each as Bag | undefined)?.n === namespace) as { i: ((n: object) => void)[] };
  if (!load) return undefined;
  return new Proxy(namespace, {
    defineProperty(target, key, property) {
      const isDone = Reflect.defineProperty(target, key, property);
      for (const setter of load.i) setter?.(target);
      return isDone;
    },
  });
}

/** A module's exports, if the value is a loader's table of the modules that have run. */
function exportsInCache({ id, path }: Wanted, cache: unknown): unknown {
  if (!isObject(cache) || typeof cache === 'function' || ArrayBuffer.isView(cache)) return undefined;
  const file = `/${withoutExtension(path)}`;
  const key = id ?? ownNames(cache).find((each) => each.includes('/') && file.endsWith(`/${withoutExtension(each)}`));
  return key === undefined ? undefined : exportsOf(unplanted(cache, key)?.value);
}

function scopeWith(scopes: Scope[], { name, top, namesakes = 0 }: Variable): object | undefined {
  const isTop = ({ description }: Scope) => /^(Module|Script|Global)/.test(description);
  const outermostFirst = Array.from(scopes).reverse();
  const module = outermostFirst.filter(({ description }) => description.startsWith('Module'));
  const inner = outermostFirst.filter((scope) => !isTop(scope));
  // The top of evaluated code is a scope inside the one that evaluated it.
  const candidates = !top ? inner : module.length > 0 ? module : [...inner, ...outermostFirst.filter(isTop).reverse()];
  return candidates.filter(({ object }) => Object.hasOwn(object, name))[namesakes]?.object;
}

/** Distances at which the crawl takes up its roots. */
const [OWN_MODULE, SCENE, SCOPES, GLOBALS] = [0, 1, 2, 3];

export class Modules {
  private crawl: Crawl | undefined;

  constructor(private readonly detect: () => Engine | null) {}

  private begin(wanted: Wanted, roots: unknown[]) {
    const system = globals.System as { get?(id: string): unknown } | undefined;
    const id = wanted.id ?? wanted.url;
    const namespace = typeof system?.get === 'function' ? system.get(id) : undefined;
    const live = system && isObject(namespace) ? liveNamespace(system, id, namespace) : undefined;
    if (keepExport(wanted, namespace, live, wanted.onlyImported)) return { found: true };
    if (!namespace && system?.get && wanted.id?.includes(':')) return { hasNotRun: true };
    const crawl = new Crawl(this.detect());
    this.crawl = crawl;
    for (const root of [namespace, globals.__require]) crawl.add(root, OWN_MODULE);
    for (const root of roots) crawl.add(root, SCOPES);
    crawl.addScene(SCENE);
    crawl.addGlobals(GLOBALS);
    return {};
  }

  /** Takes up the variables of scopes. It is true if a loader's table among them has the name. */
  private open(wanted: Wanted, scopeLists: unknown[]): boolean {
    for (const [name, value] of scopeLists.flatMap(closureVariables)) {
      let exports: unknown;
      try {
        exports = exportsInCache(wanted, value);
      } catch {
        // A revoked proxy, or a window of another origin.
      }
      if (keepExport(wanted, exports, exports as object, wanted.livesOnExports || wanted.onlyImported)) return true;
      this.crawl?.add(exports, OWN_MODULE);
      this.crawl?.add(value, name === wanted.name ? OWN_MODULE : SCOPES);
    }
    return false;
  }

  readonly methods = {
    ...new Lender().methods,
    access: (wanted: Wanted) => {
      const place = moduleName(wanted.name, wanted.file);
      const isHeld = holderOfVariable(wanted) !== undefined;
      return { isField: place && !isVariable(place), isHeld, hasExports: hasExports(wanted) };
    },
    beginNameSearch: (wanted: Wanted, roots: unknown[]) => this.begin(wanted, roots),
    endNameSearch: () => {
      this.crawl = undefined;
    },
    openScopes: (wanted: Wanted, scopeLists: unknown[]) => ({ found: this.open(wanted, scopeLists) }),
    takeExport: (wanted: Wanted, [namespace]: unknown[]) => {
      this.crawl?.add(namespace, OWN_MODULE);
      return { found: keepExport(wanted, namespace) };
    },
    takeVariable: ({ wanted, variable }: { wanted: Wanted; variable: Variable }, [scopes]: unknown[]) => {
      const scope = scopeWith(scopes as Scope[], variable);
      const variables = scope === window ? [] : variablesOf(scope ?? {});
      if (!scope || variables.some(([name, value]) => name === variable.name && value === UNAVAILABLE)) return {};
      return { found: keep(wanted, () => (scope as Bag)[variable.name]) };
    },
    /** Takes the class that has a method, where no variable holds it any more. */
    takeClass: ({ wanted, members }: { wanted: Wanted; members: string[] }, [method]: unknown[]) => {
      const holder = this.crawl?.holders.get(method);
      const isIts = holder && ownNames(holder).every((key) => key === 'constructor' || members.includes(key));
      return { found: isIts && keep(wanted, () => holder.constructor) };
    },
    /** The scripts that the document itself has started as ES modules. */
    entryModules: () => {
      const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
      const tags = [...document.querySelectorAll<HTMLScriptElement>('script[type=module]')];
      return { items: navigation?.domContentLoadedEventStart ? tags.map(({ src }) => src || location.href) : [] };
    },
  };

  readonly objects = {
    nextFunctions: ({ count }: { count: number }) => this.crawl?.next(count) ?? [],
  };
}
