// Observers of the layout, which the browser calls when it draws.
import { replaceClass } from './replace';
import { type Completion, LOCAL, scheduler } from './scheduler';

const { requestAnimationFrame, setTimeout } = globalThis;
/** The browser does not draw a frame that is out of sight. */
const UNDRAWN_MS = 500;

export function afterDrawing(then: () => void): void {
  setTimeout(then, UNDRAWN_MS);
  requestAnimationFrame(() => requestAnimationFrame(then));
}

const sizeOf = ({ clientWidth, clientHeight }: Element): string => `${clientWidth}x${clientHeight}`;

type Callback = (entries: unknown[], observer: unknown) => void;

/** Keeps an observer's entries until a turn that follows a change. */
class Watch {
  readonly sizes = new Map<Element, string>();
  private readonly entries = new Map<Element, unknown>();
  private look: Completion | undefined;
  observer: unknown;

  constructor(
    private readonly callback: Callback,
    /** A change that cannot be foreseen from sizes is delivered as it comes. */
    private readonly unforeseen: string | undefined,
  ) {}

  readonly take = (entries: { target: Element }[]): void => {
    for (const entry of entries) this.entries.set(entry.target, entry);
    if (!this.look && this.unforeseen) scheduler.happen(this.unforeseen, this.deliver);
  };

  lookForChanges(): void {
    for (const [element, size] of this.sizes) {
      if (sizeOf(element) === size) continue;
      this.sizes.set(element, sizeOf(element));
      if (this.look) continue;
      const look = scheduler.expect('a layout', LOCAL);
      this.look = look;
      afterDrawing(() => look.arrive(this.deliver));
    }
  }

  private readonly deliver = (): void => {
    const entries = [...this.entries].flatMap(([element, entry]) => (this.sizes.has(element) ? [entry] : []));
    this.entries.clear();
    this.look = undefined;
    if (entries.length > 0) this.callback.call(this.observer, entries, this.observer);
  };
}

const watches = new Set<Watch>();

function control(name: string, unforeseen?: string): void {
  replaceClass(name, {
    construct(type, [callback, ...options], newTarget) {
      const watch = new Watch(callback, unforeseen);
      const observer = Reflect.construct(type, [watch.take, ...options], newTarget);
      const changes: Record<string, (element: Element) => unknown> = {
        observe: (element) => watch.sizes.set(element, ''),
        unobserve: (element) => watch.sizes.delete(element),
        disconnect: () => watch.sizes.clear(),
      };
      for (const [key, change] of Object.entries(changes)) {
        const method = observer[key];
        observer[key] = (element: Element, ...rest: unknown[]) => {
          method.call(observer, element, ...rest);
          change(element);
          watches[watch.sizes.size > 0 ? 'add' : 'delete'](watch);
          watch.lookForChanges();
        };
      }
      watch.observer = observer;
      return observer;
    },
  });
}

export function controlObservers(): void {
  control('ResizeObserver');
  control('IntersectionObserver', 'an IntersectionObserver');
  scheduler.beforeFrame.push(() => {
    for (const watch of watches) watch.lookForChanges();
    return undefined;
  });
}
