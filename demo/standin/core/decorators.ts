import { type Class, js } from './classes';

export function ccclass(name?: string): (type: Class) => void;
export function ccclass(type: Class): void;
export function ccclass(arg?: string | Class): unknown {
  const register = (type: Class) => {
    js.setClassName(typeof arg === 'string' ? arg : type.name, type);
    return type;
  };
  return typeof arg === 'function' ? register(arg) : register;
}

function declareProperty(prototype: object, key: string): void {
  const type = prototype.constructor as { __props__?: string[] };
  type.__props__ = [...new Set([...(type.__props__ ?? []), key])];
}

export function property(options?: unknown): (prototype: object, key: string) => void;
export function property(prototype: object, key: string): void;
export function property(prototype?: unknown, key?: string): unknown {
  return key === undefined ? declareProperty : declareProperty(prototype as object, key);
}

export const _decorator = { ccclass, property };
