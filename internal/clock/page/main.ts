// Runs in each document and worker, before its first script.
import { CLOCK_NAME } from './api';
import { controlAudio } from './audio';
import { connect } from './client';
import { DocumentClock } from './document';
import { followDocuments } from './documents';
import { controlDrawing } from './drawing';
import { controlElements } from './elements';
import { controlMedia } from './media';
import { controlObservers } from './observers';
import { controlPorts } from './ports';
import { controlPromises } from './promises';
import { controlRandom, seedRandom } from './random';
import { controlRequests } from './requests';
import { scheduler } from './scheduler';
import { controlScripts } from './scripts';
import { Seeded } from './seeded';
import { controlSockets } from './sockets';
import { controlStorage } from './storage';
import { controlTime } from './time';
import { controlWindows, placeOf } from './windows';
import { controlWorkers, obeyOwner } from './workers';

interface Config {
  seed: number;
  fps: number;
  /** A person sees the page, so its frames are drawn. */
  isWatched: boolean;
  binding: string;
}

export function start({ seed, fps, isWatched, binding }: Config): void {
  const source = new Seeded(fps);
  for (const control of [controlTime, controlRandom, controlPromises, controlRequests, controlStorage, controlPorts])
    control();
  controlSockets();
  controlWorkers();
  if (!Document) {
    seedRandom(seed, -1);
    scheduler.start(obeyOwner(source, seed));
    return;
  }
  seedRandom(seed, placeOf(window));
  connect(binding);
  for (const control of [controlScripts, controlElements, controlMedia, controlAudio, controlObservers, controlWindows])
    control();
  controlDrawing();
  followDocuments();
  const clock = new DocumentClock(source, isWatched);
  Object.defineProperty(window, Symbol.for(CLOCK_NAME), { value: clock });
  scheduler.start(clock.turns());
}
