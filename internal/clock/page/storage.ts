// Files and databases.
import { type Fn, listen, onConstruct, replaceMethod, withhold } from './replace';
import { type Completion, LOCAL, scheduler } from './scheduler';

function controlFileReaders(): void {
  const reads = new WeakMap<FileReader, Completion>();
  onConstruct<FileReader>('FileReader', (reader) => {
    const news = new Map<string, () => void>();
    withhold(reader, ['loadstart', 'progress', 'load', 'error', 'abort', 'loadend'], (deliver, { type }) => {
      news.set(type, deliver);
      if (type !== 'loadend') return;
      const all = [...news.values()];
      news.clear();
      reads.get(reader)?.arrive(() => {
        for (const each of all) each();
      });
    });
  });
  for (const key of ['readAsArrayBuffer', 'readAsBinaryString', 'readAsDataURL', 'readAsText'])
    replaceMethod(
      FileReader.prototype,
      key,
      (read) =>
        function (...args) {
          read.apply(this, args);
          reads.set(this, scheduler.expect('a FileReader', LOCAL));
        },
    );
}

/** A transaction ends unless its listeners run when the browser calls them. So they do, and everything else waits. */
function controlDatabases(): void {
  const blocking =
    (ends: string[]) =>
    (begin: Fn): Fn =>
      function (...args) {
        const work = begin.apply(this, args);
        listen(work, ends, endOf(work));
        return work;
      };
  const endOf = (work: EventTarget) => {
    const unblock = scheduler.block('a use of IndexedDB');
    return ({ target }: Event) => target === work && unblock();
  };
  for (const key of ['open', 'deleteDatabase'])
    replaceMethod(
      IDBFactory?.prototype,
      key,
      (open) =>
        function (...args) {
          const request = blocking(['success', 'error', 'blocked'])(open).apply(this, args);
          const opening = scheduler.expect('the opening of a database', LOCAL);
          // No transaction hangs on these, and they may come while the page is being parsed.
          withhold(
            request,
            ['success', 'error'],
            (deliver) => opening.arrive(deliver),
            ({ target }) => target === request,
          );
          return request;
        },
    );
  replaceMethod(IDBDatabase?.prototype, 'transaction', blocking(['complete', 'abort']));
}

export function controlStorage(): void {
  controlFileReaders();
  controlDatabases();
}
