import { add } from './a/index';
import { double } from './b/index';

Object.assign(window, { game: { add, double } });
