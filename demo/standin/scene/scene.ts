import { ccclass } from '../core/decorators';
import { director } from '../loop/director';
import type { RenderCamera } from '../render/camera';
import { Node } from './node';

@ccclass('cc.Scene')
export class Scene extends Node {
  /** The enabled cameras, in the order they were enabled. */
  readonly renderScene: { cameras: RenderCamera[] } = { cameras: [] };

  constructor(name: string) {
    super(name);
    this._scene = this;
  }
}

export function find(path: string, from: Node | null = director.getScene()): Node | null {
  return from?.getChildByPath(path) ?? null;
}
