// Operations that run the game's code, with what they changed.
import { collectThrown, type Meant, meaning, planCall, planPress, planSet, whatRan } from './act';
import type { Engine, Point, Undo } from './engine';
import { Failure, GameError } from './failure';
import { wrap } from './plant';
import { canvasesOf, Reach } from './reach';
import { findNode, type Selector } from './resolve';
import { Aftermath } from './settle';
import { clock, nextFrame, settled } from './time';
import { clip, errorText, isPromise, valueResult } from './values';

export interface ActArgs {
  sel: Selector;
  /** The game is stopped: nothing may be awaited. */
  stopped?: boolean;
  settleMs?: number;
}

function refuseUnreachable(ref: string, answer: ReturnType<Reach['answer']>): void {
  if (answer.reachable !== false) return;
  const blocker = answer.blockedBy ? ` (${answer.blockedBy})` : '';
  throw new Failure('unreachable', `a touch would not reach ${ref}: ${answer.why}${blocker}`);
}

/** A node that has just come is often wired in start, which the next frame runs. */
const isStarting = (engine: Engine, sel: Selector): boolean =>
  engine.isStarting?.(findNode(engine, sel, { pressable: true })) === true;

export async function press(engine: Engine, args: ActArgs & { force?: boolean; reachableGate?: boolean }) {
  if (isStarting(engine, args.sel)) await nextFrame(engine);
  const { node, ref, run } = planPress(engine, args.sel, args.force === true);
  if (args.reachableGate && !args.force) {
    const reach = new Reach(engine);
    refuseUnreachable(ref, reach.answer(node, reach.aimAt(node, args.sel)));
  }
  const aftermath = new Aftermath(engine, args.settleMs);
  aftermath.proceed();
  return { ...run(), ...(await aftermath.settle(true)) };
}

/** Runs a plan whose result is a value. */
function evaluate(engine: Engine, args: ActArgs, { ref, run }: { ref: string; run(): unknown }) {
  const aftermath = new Aftermath(engine, args.settleMs);
  const failed = (error: unknown) => {
    if (error instanceof GameError) {
      const stack = error.thrown instanceof Error ? error.thrown.stack : undefined;
      return { thrown: [errorText(error.thrown)], stack: typeof stack === 'string' ? clip(stack) : undefined };
    }
    aftermath.now();
    throw error;
  };
  aftermath.proceed();
  let value: unknown;
  let outcome: object | undefined;
  try {
    value = run();
    if (args.stopped || !isPromise(value)) outcome = valueResult(engine, value);
  } catch (error) {
    outcome = failed(error);
  }
  if (args.stopped) return { ref, ...outcome, ...aftermath.now() };
  const finish = async (done: object, direct: boolean) => ({ ref, ...done, ...(await aftermath.settle(direct)) });
  if (outcome) return finish(outcome, true);
  return settled(value)
    .catch((error) => Promise.reject(new GameError(error)))
    .then((resolved) => valueResult(engine, resolved))
    .catch(failed)
    .then((done) => finish(done, false));
}

export const call = (engine: Engine, args: ActArgs & { args?: unknown[] }) =>
  evaluate(engine, args, planCall(engine, args.sel, args.args ?? []));

export const set = (engine: Engine, args: ActArgs & { value: unknown }) =>
  evaluate(engine, args, planSet(engine, args.sel, args.value));

/** Cocos focuses its canvas as a touch begins. If that scrolled the page, the touch would end somewhere else. */
const focusInPlace = (canvas: HTMLCanvasElement): Undo =>
  wrap(canvas, 'focus', (focus, self, [options]) =>
    focus.call(self, { ...(options as FocusOptions), preventScroll: true }),
  );

/** Real input comes from the browser, so it is bracketed by two calls. */
export class RealInput {
  private readonly waiting = new Map<number, { aftermath: Aftermath; thrown(): string[]; ran(): object | undefined }>();
  private lastToken = 0;

  /** Each target is a node or a point of the canvas. */
  async begin(
    engine: Engine,
    args: { targets?: ({ sel: Selector } | { point: Point })[]; isPress?: boolean; force?: boolean; settleMs?: number },
  ) {
    if (args.targets?.some((target) => 'sel' in target && isStarting(engine, target.sel))) await nextFrame(engine);
    const reach = new Reach(engine);
    const origin = engine.canvas()?.getBoundingClientRect() ?? { x: 0, y: 0 };
    let ref: string | undefined;
    let meant: Meant | undefined;
    const points = (args.targets ?? []).map((target): Point => {
      if ('point' in target) {
        const at = { x: origin.x + target.point.x, y: origin.y + target.point.y };
        if (canvasesOf(engine).some((canvas) => reach.isOnScreen(at, canvas))) return at;
        throw new Failure(
          'unreachable',
          `${target.point.x},${target.point.y} is not on the visible canvas, which is counted in CSS pixels from its top left`,
        );
      }
      const node = findNode(engine, target.sel, { pressable: true });
      const at = reach.aimAt(node, target.sel);
      if (args.isPress) meant = meaning(engine, node);
      ref ??= reach.refs.of(node);
      // A real click on something else would do what the user did not ask for.
      if (!at || !reach.isOnScreen(at, engine.canvas(node)) || (args.isPress && !args.force))
        refuseUnreachable(reach.refs.of(node), reach.answer(node, at));
      if (args.isPress && !args.force && engine.interactable(node) === false)
        throw new Failure('disabled', `${ref} is disabled; --force clicks it anyway`);
      return at as Point;
    });
    const canvas = engine.canvas();
    // Cocos hears keys on its canvas only.
    if (points.length === 0 && canvas && !(document.activeElement as HTMLElement | null)?.matches('input, textarea'))
      canvas.focus({ preventScroll: true });
    const aftermath = new Aftermath(engine, args.settleMs);
    const watch = points.length > 0 ? engine.watchPresses() : undefined;
    if (watch) aftermath.atEnd(watch.stop);
    if (clock) aftermath.atEnd(clock.expectInput());
    if (canvas) aftermath.atEnd(focusInPlace(canvas));
    const ran = () => watch && whatRan(engine, watch, meant);
    this.waiting.set(++this.lastToken, { aftermath, thrown: collectThrown(), ran });
    return { token: this.lastToken, ref, points, finger: engine.wantsFinger() };
  }

  abandon(): void {
    for (const { aftermath, thrown } of this.waiting.values()) {
      aftermath.now();
      thrown();
    }
    this.waiting.clear();
  }

  async end({ token }: { token: number }) {
    const input = this.waiting.get(token);
    this.waiting.delete(token);
    return input && { thrown: input.thrown(), ...(await input.aftermath.settle(false)), ...input.ran() };
  }
}
