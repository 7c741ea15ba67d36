// Sees which of the game's handlers a press really runs.
import type { Handler, PressWatch } from '../core/engine';
import { undoAll, wrap } from '../core/plant';
import { lookUp } from '../core/resolve';
import type { Classes } from './classes';
import type { Dialect } from './dialect';
import { TOUCHES } from './fairygui';
import type { ClickEvent, CocosNode, Invoker } from './types';
import { listenersOf, type Wiring } from './wiring';

/** An event, or the Button or Toggle that is handed over in place of one. */
interface Cause {
  target?: CocosNode;
  currentTarget?: CocosNode;
  node?: CocosNode;
}

/** `sample` holds some node's listeners, and shows the class that does so for all. */
export function watchPresses(
  { classes, dialect, wiring }: { classes: Classes; dialect: Dialect; wiring: Wiring },
  sample: Invoker | null | undefined,
): PressWatch<CocosNode> {
  const watch: PressWatch<CocosNode> = { ran: [], stop: () => {} };
  const note = (cause: Cause | undefined, handlers: Handler[]) => {
    const node = cause?.currentTarget ?? cause?.node ?? watch.taker;
    for (const handler of handlers) watch.ran.push({ node, handler });
  };
  const globals = dialect.globalInvokers();
  const onNodes = (invoker: Invoker, type: string, cause: Cause | undefined) => {
    // FairyGUI's own event comes after the engine's, and has the node that is meant.
    if (type === TOUCHES[0] || (type === dialect.touch.start && !watch.taker))
      watch.taker = cause?.target ?? watch.taker;
    const node = cause?.currentTarget ?? cause?.node;
    const drives =
      node && [dialect.bubbling(node), dialect.capturing(node)].includes(invoker) && wiring.drives(node, type);
    const own = drives ? listenersOf(invoker, [type]).filter((listener) => !wiring.isEngines(listener)) : [];
    if (drives)
      note(
        cause,
        own.map((listener) => ({ ...listener, drives })),
      );
  };
  const onEmit = (
    holder: object | undefined,
    see: (invoker: Invoker, type: string, cause: Cause | undefined) => void,
  ) =>
    wrap(holder ?? {}, 'emit', (original, invoker, args) => {
      see(invoker as Invoker, String(args[0]), args[1] as Cause | undefined);
      return original.apply(invoker, args);
    });
  watch.stop = undoAll([
    onEmit(sample ? lookUp(sample, 'emit')?.holder : undefined, onNodes),
    ...globals.map((each) =>
      onEmit(each, (_, type) => {
        for (const handler of wiring.globalHandlers(each, type)) watch.ran.push({ handler });
      }),
    ),
    wrap(classes.get('cc.ClickEvent')?.prototype ?? {}, 'emit', (original, event, args) => {
      note((args[0] as Cause[] | undefined)?.[0], wiring.handlerOf(event as ClickEvent));
      return original.apply(event, args);
    }),
  ]);
  return watch;
}
