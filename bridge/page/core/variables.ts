// A module's variables, as far as the client has got hold of them. Only code in the module's scope can assign to
// one, so the client has V8 evaluate two closures there, and hands them over through a global that lasts that long.
import type { Bag, Fn, Undo } from './engine';
import { asVariable } from './names';
import { quietly } from './quiet';
import { inNewTask } from './time';

export interface Named {
  /** It is the same for all selectors of one variable. */
  key: string;
  name: string;
  export?: string;
}

interface Accessors {
  read(): unknown;
  write(value: unknown): void;
}

/** The exports in which SystemJS and CommonJS keep a second copy. */
const exported = new Map<string, object>();
const holders = new Map<string, object>();

let assigned = 0;

/** Counts our own writes to variables, which a watch does not take for the game's. */
export const assignments = (): number => assigned;

export const noteExports = ({ key }: Named, exports: object): void => void exported.set(key, exports);

export const hasExports = ({ key }: Named): boolean => exported.has(key);

/** An object whose one field is the variable, once that can be assigned to. */
export const holderOfVariable = ({ key }: Named): object | undefined => holders.get(key);

function holderFor({ key, name, export: exportName }: Named, { read, write }: Accessors): object {
  return new Proxy(
    { [name]: undefined },
    {
      get: (target, field) => (field === name ? read() : Reflect.get(target, field)),
      getOwnPropertyDescriptor: (_, field) =>
        field === name ? { value: read(), writable: true, enumerable: true, configurable: true } : undefined,
      defineProperty(_, field, property) {
        if (field !== name || !('value' in property)) return false;
        write(property.value);
        assigned++;
        const exports = exported.get(key);
        return !exports || !exportName || Reflect.defineProperty(exports, exportName, { value: property.value });
      },
    },
  );
}

export class Lender {
  private withdraw: Undo | undefined;

  private offer(named: Named, global: string): void {
    this.withdraw?.();
    const value = (read: Accessors['read'], write: Accessors['write']) => {
      // Reading throws if the module has not got that far. The answer must be true even so, or the call would go on.
      try {
        read();
        holders.set(named.key, asVariable(holderFor(named, { read, write })));
      } catch {}
      return true;
    };
    Object.defineProperty(window, global, { value, configurable: true });
    this.withdraw = () => delete (window as unknown as Bag)[global];
  }

  private end(): void {
    this.withdraw?.();
    this.withdraw = undefined;
  }

  /** The client ends the call at its first breakpoint, and with it the task, so a second task answers. */
  private enter(named: Named, global: string, caller: Fn, fn: Fn): Promise<void> {
    const waiting = () => {};
    this.end();
    this.withdraw = waiting;
    return new Promise((resolve) =>
      inNewTask(() => {
        inNewTask(resolve);
        if (this.withdraw !== waiting) return;
        this.offer(named, global);
        quietly(() => caller(fn));
      }),
    );
  }

  readonly methods = {
    expectAccessors: ({ wanted, global }: { wanted: Named; global: string }) => this.offer(wanted, global),
    enterModule: ({ wanted, global }: { wanted: Named; global: string }, [caller, fn]: unknown[]) =>
      this.enter(wanted, global, caller as Fn, fn as Fn),
    leaveModule: () => this.end(),
  };
}
