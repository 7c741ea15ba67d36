import { listenToBrowser } from '../input/browser';
import { draw } from '../render/draw';
import { view } from '../render/view';
import { director } from './director';

/** Animation frames jitter: one that comes this many milliseconds early still counts. */
const SLACK = 4;

class Game {
  canvas: HTMLCanvasElement | null = null;
  frameRate = 60;
  deltaTime = 0;
  private _paused = false;
  private _lastFrame = 0;

  get frameTime(): number {
    return 1000 / this.frameRate;
  }

  init(): void {
    this.canvas = document.querySelector<HTMLCanvasElement>('canvas#GameCanvas');
    const context = this.canvas?.getContext('2d');
    if (!this.canvas || !context) throw new Error('The page needs a canvas#GameCanvas before cc.js');
    view.attach(this.canvas);
    listenToBrowser(this.canvas);
    director.root.frameMove = () => draw(context, director.getScene());
    this._lastFrame = performance.now();
    this._onFrame(this._lastFrame);
  }

  pause(): void {
    this._paused = true;
  }

  resume(): void {
    this._paused = false;
  }

  isPaused(): boolean {
    return this._paused;
  }

  step(): void {
    director.tick(this.frameTime / 1000);
  }

  private _onFrame(now: number): void {
    requestAnimationFrame((time) => this._onFrame(time));
    const elapsed = now - this._lastFrame;
    if (this._paused || elapsed < this.frameTime - SLACK) return;
    this._lastFrame = now;
    // Time spent at a breakpoint must not reach the game as one huge step.
    this.deltaTime = (elapsed > 1000 ? this.frameTime : elapsed) / 1000;
    director.tick(this.deltaTime);
  }
}

export const game = new Game();
