import { CallbacksInvoker } from '../core/callbacks';
import { destroyDoomed } from '../core/object';
import type { Node } from '../scene/node';
import type { Scene } from '../scene/scene';
import { TweenSystem } from '../tween/system';
import { NodeActivator } from './activator';
import { ComponentScheduler } from './component-scheduler';
import { Scheduler } from './scheduler';

interface System {
  id: string;
  update(dt: number): void;
}

export class Director extends CallbacksInvoker {
  static readonly EVENT_BEFORE_SCENE_LAUNCH = 'director_before_scene_launch';
  static readonly EVENT_AFTER_SCENE_LAUNCH = 'director_after_scene_launch';
  static readonly EVENT_BEGIN_FRAME = 'director_begin_frame';
  static readonly EVENT_BEFORE_UPDATE = 'director_before_update';
  static readonly EVENT_AFTER_UPDATE = 'director_after_update';
  static readonly EVENT_BEFORE_DRAW = 'director_before_draw';
  static readonly EVENT_AFTER_DRAW = 'director_after_draw';
  static readonly EVENT_END_FRAME = 'director_end_frame';

  readonly _scheduler = new Scheduler();
  readonly _compScheduler = new ComponentScheduler(this._scheduler);
  readonly _nodeActivator = new NodeActivator(this._compScheduler);
  readonly _systems: System[] = [this._scheduler, TweenSystem.instance];
  readonly _persistRootNodes: Record<string, Node> = {};
  readonly root = { frameMove(_dt: number): void {} };
  private _scene: Scene | null = null;
  private _totalFrames = 0;
  private _paused = false;

  getScene(): Scene | null {
    return this._scene;
  }

  getTotalFrames(): number {
    return this._totalFrames;
  }

  getScheduler(): Scheduler {
    return this._scheduler;
  }

  getSystem(id: string): System | undefined {
    return this._systems.find((system) => system.id === id);
  }

  /** Stops game logic; frames are still drawn and counted. */
  pause(): void {
    this._paused = true;
  }

  resume(): void {
    this._paused = false;
  }

  isPaused(): boolean {
    return this._paused;
  }

  addPersistRootNode(node: Node): void {
    node.parent ??= this._scene;
    if (node.parent === this._scene) this._persistRootNodes[node.uuid] = node;
    else console.warn(`${node.name} cannot persist: it is not a child of the scene`);
  }

  removePersistRootNode(node: Node): void {
    delete this._persistRootNodes[node.uuid];
  }

  isPersistRootNode(node: Node): boolean {
    return node.uuid in this._persistRootNodes;
  }

  runSceneImmediate(scene: Scene, onBeforeLoad?: () => void, onLaunched?: (error: null, scene: Scene) => void): void {
    for (const node of Object.values(this._persistRootNodes)) {
      if (node.isValid) node.parent = scene;
      else this.removePersistRootNode(node);
    }
    this._scene?.destroy();
    this._scene = null;
    destroyDoomed();
    onBeforeLoad?.();
    this.emit(Director.EVENT_BEFORE_SCENE_LAUNCH, scene);
    this._scene = scene;
    this._nodeActivator.activateNode(scene, true);
    onLaunched?.(null, scene);
    this.emit(Director.EVENT_AFTER_SCENE_LAUNCH, scene);
  }

  runScene(scene: Scene): void {
    this.once(Director.EVENT_END_FRAME, () => this.runSceneImmediate(scene));
  }

  tick(dt: number): void {
    this.emit(Director.EVENT_BEGIN_FRAME);
    if (!this._paused) {
      this.emit(Director.EVENT_BEFORE_UPDATE);
      this._compScheduler.startPhase();
      this._compScheduler.updatePhase(dt);
      for (const system of this._systems) system.update(dt);
      this._compScheduler.lateUpdatePhase(dt);
      this.emit(Director.EVENT_AFTER_UPDATE);
      destroyDoomed();
    }
    this.emit(Director.EVENT_BEFORE_DRAW);
    this.root.frameMove(dt);
    this.emit(Director.EVENT_AFTER_DRAW);
    this.emit(Director.EVENT_END_FRAME);
    this._totalFrames++;
  }
}

export const director = new Director();
