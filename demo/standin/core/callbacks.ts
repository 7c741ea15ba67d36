import { isValid } from './object';

export type Callback = (...args: never[]) => unknown;

interface CallbackInfo {
  callback: Callback;
  target: unknown;
  once: boolean;
}

interface CallbackList {
  /** A listener removed while its list is being called leaves a null until the call ends. */
  callbackInfos: (CallbackInfo | null)[];
  isInvoking: boolean;
}

export class CallbacksInvoker {
  _callbackTable: Record<string, CallbackList> = Object.create(null);

  on<F extends Callback>(type: string, callback: F, target?: unknown, once = false): F {
    if (this.hasEventListener(type, callback, target)) return callback;
    this._callbackTable[type] ??= { callbackInfos: [], isInvoking: false };
    this._callbackTable[type].callbackInfos.push({ callback, target, once });
    return callback;
  }

  once<F extends Callback>(type: string, callback: F, target?: unknown): F {
    return this.on(type, callback, target, true);
  }

  off(type: string, callback?: Callback, target?: unknown): void {
    const list = this._callbackTable[type];
    if (list) remove(list, (info) => matches(info, callback, target));
  }

  targetOff(target: unknown): void {
    for (const list of Object.values(this._callbackTable)) remove(list, (info) => info.target === target);
  }

  hasEventListener(type: string, callback?: Callback, target?: unknown): boolean {
    return this._callbackTable[type]?.callbackInfos.some((info) => info && matches(info, callback, target)) ?? false;
  }

  emit(type: string, ...args: unknown[]): void {
    const list = this._callbackTable[type];
    if (!list) return;
    const nested = list.isInvoking;
    list.isInvoking = true;
    try {
      for (let i = 0, count = list.callbackInfos.length; i < count; i++) {
        const info = list.callbackInfos[i];
        if (!info) continue;
        const alive = !info.target || isValid(info.target, true);
        if (info.once || !alive) list.callbackInfos[i] = null;
        if (alive) Reflect.apply(info.callback, info.target, args);
      }
    } finally {
      list.isInvoking = nested;
      compact(list);
    }
  }
}

function matches(info: CallbackInfo, callback: Callback | undefined, target: unknown): boolean {
  return !callback || (info.callback === callback && info.target === target);
}

function remove(list: CallbackList, unwanted: (info: CallbackInfo) => boolean): void {
  list.callbackInfos = list.callbackInfos.map((info) => (info && unwanted(info) ? null : info));
  compact(list);
}

function compact(list: CallbackList): void {
  if (!list.isInvoking && list.callbackInfos.includes(null)) list.callbackInfos = list.callbackInfos.filter(Boolean);
}
