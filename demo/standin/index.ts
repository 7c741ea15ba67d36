// A stand-in for the Cocos Creator 3.8 runtime, drawn on a 2D canvas. The same tests run on it and on
// real builds, so names, including the underscored ones, are the real engine's.
import { boot } from './boot';
import * as cc from './exports';

export * from './exports';

boot(cc);
