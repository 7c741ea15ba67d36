// The document's own load. The parser's scripts run by themselves, and the game's time begins when they have.
import { noticeDocument, onEachDocument } from './documents';
import { isLoading } from './elements';
import { afterDrawing } from './observers';
import { type Fn, fire, listen, replaceGetter, withhold } from './replace';
import { FILE, scheduler, type Turn, type Turns } from './scheduler';

const readyState = Object.getOwnPropertyDescriptor(Document?.prototype ?? {}, 'readyState')?.get as Fn<Document>;

/** A frame in a process of its own learns its size at no fixed time, so each frame is told once, when it surely has. */
function* awaitSize(): Turns {
  let isDrawn = false;
  afterDrawing(() => {
    isDrawn = true;
    scheduler.wake();
  });
  yield* scheduler.until(() => isDrawn, FILE.patience);
  yield () => fire(window, new Event('resize'));
}

export class Load {
  /** Whether this is the blank document of a frame whose page is on its way. */
  private isPlaceholder = location.href === 'about:blank' && frameElement !== null && isLoading(frameElement);
  /** Whether the game has been told of the load. */
  private isOver = readyState.call(document) === 'complete' && !this.isPlaceholder;
  private isParsed = false;
  private hasHappened = false;
  private deliver: Turn | undefined;

  constructor() {
    const first = document;
    onEachDocument(() => {
      this.isPlaceholder &&= document === first;
      this.watch();
    });
    const shown = (state: DocumentReadyState) => (state === 'complete' && !this.isOver ? 'interactive' : state);
    replaceGetter(
      Document.prototype,
      'readyState',
      (get) =>
        function () {
          return this === document ? shown(get.call(this)) : get.call(this);
        },
    );
  }

  private watch(): void {
    this.hasHappened = readyState.call(document) === 'complete' && !this.isPlaceholder;
    this.isParsed = this.hasHappened;
    // A document that is noticed late may be past the first of these.
    listen(window, ['DOMContentLoaded', 'load'], () => {
      this.isParsed ||= readyState.call(document) !== 'loading';
      scheduler.wake();
    });
    const take = (deliver: Turn) => {
      [this.hasHappened, this.deliver] = [true, deliver];
      if (this.isOver) scheduler.soon(deliver);
    };
    withhold(window, ['load'], take, ({ target }) => target === document);
    withhold(window, ['resize'], (deliver) => this.isOver && scheduler.happen('a change of the window size', deliver));
    const isEarly = () => !this.isOver && readyState.call(document) === 'complete';
    withhold(window, ['readystatechange'], () => {}, isEarly);
  }

  /** It reports whether there was a load to wait for, and `runImports` whether there were any of those. */
  *run(runImports: () => Turns<boolean>): Turns<boolean> {
    if (this.isOver) return false;
    const isParsed = () => {
      noticeDocument();
      return this.isParsed;
    };
    yield* scheduler.until(isParsed, FILE.patience);
    if (window.top !== window) yield* awaitSize();
    // The browser's load waits for them.
    while (yield* runImports());
    if (!(yield* scheduler.until(() => this.hasHappened, FILE.patience)))
      scheduler.report("the page's load, which took too long to wait for");
    this.isOver = true;
    if (!this.deliver) return true;
    yield () => fire(document, new Event('readystatechange'));
    yield this.deliver;
    return true;
  }
}
