// What a document says to the Go package clock, and asks of it.
import { globals } from './replace';
import { scheduler, type Turns } from './scheduler';

/** The reply to a sync. */
export interface Step {
  /** The ids of the modules that the game has begun to import, in order. The client keeps them from loading. */
  imports: string[];
  /** Those that the other frames have sent. */
  marks: number[];
  isPaced: boolean;
}

interface Questions {
  /** `frames` is how many the tab's other documents are to run. */
  sync: (args: { frames: number; place: number }) => Step;
  /** Lets a module load. The reply, once no script is on its way, has the URLs of those that have come. */
  release: (args: { request: string }) => string[];
}

const { stringify } = JSON;
const waiting = new Map<number, (reply: never) => void>();
let binding: (message: string) => void;
let lastId = 0;

export function connect(name: string): void {
  binding = globals[name] as typeof binding;
  delete globals[name];
  scheduler.onUncontrolled = (what) => send({ method: 'uncontrolled', what });
}

/** A page may have given every object a toJSON. */
const send = (message: object) => binding(stringify({ __proto__: null, ...message }));

export function* ask<M extends keyof Questions>(
  method: M,
  args: Parameters<Questions[M]>[0],
): Turns<ReturnType<Questions[M]>> {
  let reply: ReturnType<Questions[M]> | undefined;
  waiting.set(++lastId, (given) => {
    reply = given;
  });
  send({ id: lastId, method, ...args });
  while (reply === undefined) yield;
  return reply;
}

export function answer(id: number, reply: never): void {
  waiting.get(id)?.(reply);
  waiting.delete(id);
  scheduler.wake();
}
