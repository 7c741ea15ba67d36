// A game of blocks that come and go, which keeps its own record of what it does to them.
// `engine` has what differs between Cocos and PixiJS. A block is a component in one, and a node in the other.
window.playBlocks = (engine) => {
  let lastValue = 100;
  const next = () => ++lastValue;
  const show = (value) => JSON.stringify(value instanceof Map || value instanceof Set ? [...value] : value);
  const shared = { speed: 1 };
  /** A pool that only the module's own code can reach. */
  const spares = [];
  const game = { shared, pool: [], did: [], seen: [], isActing: false };

  game.Block = engine.define((block) => {
    Object.assign(block, { hp: 0, state: { hp: 0 }, items: [next()], stock: new Map(), tags: new Set(), shared });
    block.onHit = () => block.hit(0);
  });
  game.Block.prototype.hit = function (n) {
    this.lastHit = n;
  };
  game.Block.prototype.spare = () => spares[0];
  const spawn = (parent, name = 'block') => {
    const block = engine.make(name);
    engine.move(block, parent);
    return block;
  };

  game.start = (field, shelf) => {
    Object.assign(game, engine, { field, shelf, spawn });
    game.blocks = Array.from({ length: 8 }, () => spawn(field));
    spares[0] ??= engine.make('block');
    game.pool.push(engine.make('block'), engine.make('block'));
  };

  /** For log points. What is told outside the write itself is late. */
  game.note = (name, from, to) => game.seen.push(`${name} ${show(from)} > ${show(to)}${game.isActing ? '' : ' late'}`);

  const WRITES = {
    hp: [(b) => (b.hp = next())],
    'state.hp': [
      (b) => (b.state = { ...b.state, hp: next() }),
      (b) => (b.state = Object.freeze({ hp: next() })),
      (b) => (b.state = { ...b.state }),
      (b) => Reflect.set(b.state, 'hp', next()),
    ],
    items: [
      (b) => b.items.push(next(), next()),
      (b) => b.items.pop(),
      (b) => b.items.shift(),
      (b) => b.items.unshift(next()),
      (b) => b.items.splice(1, 1, next(), next()),
      (b) => b.items.reverse(),
      (b) => b.items.sort(),
      (b) => (b.items[0] = next()),
      (b) => (b.items[b.items.length] = next()),
      (b) => (b.items = [...b.items, next()]),
    ],
    stock: [(b) => b.stock.set(next() % 3, next()), (b) => b.stock.delete(next() % 3), (b) => b.stock.clear()],
    tags: [(b) => b.tags.add(next() % 3), (b) => b.tags.delete(next() % 3)],
  };

  let seed = 1;
  const random = (n) => {
    seed = (seed * 48271) % 2147483647;
    return seed % n;
  };
  const any = (list) => list[random(list.length)];

  function write(block) {
    const field = any([...Object.keys(WRITES), 'items', 'state.hp']);
    const read = () => show(field.split('.').reduce((value, key) => value[key], block));
    const from = read();
    any(WRITES[field])(block);
    for (const name of block === game.chosen ? ['one', 'all'] : ['all'])
      if (read() !== from) game.did.push(`${name}.${field} ${from} > ${read()}`);
    const n = next();
    block.hit(n);
    if (block === game.chosen) game.did.push(`hit 0 > ${n}`);
  }

  function edit() {
    const { blocks, pool, field, shelf, chosen } = game;
    const block = any([chosen, any(blocks), any(blocks)]);
    const join = (newcomer) => {
      write(newcomer);
      engine.move(newcomer, field);
      if (!blocks.includes(newcomer)) blocks.push(newcomer);
    };
    const leave = (list) => list.includes(block) && list.splice(list.indexOf(block), 1);
    // The field keeps enough blocks that a newcomer never lands on the chosen one's first path.
    if (blocks.filter((each) => each !== chosen && engine.parentOf(each) === field).length < 5)
      return join(pool.pop() ?? engine.make('block'));
    any([
      () => leave(pool) + engine.move(block, shelf),
      () => leave(pool) + engine.move(block, field),
      () => leave(pool) + engine.move(block, null) + pool.push(block),
      () => engine.rename(chosen, any(['block', 'hero'])),
      () => block !== chosen && leave(blocks) + leave(pool) + engine.destroy(block),
      () => pool.length > 0 && join(pool.shift()),
      () => join(engine.make('block')),
      () => join(engine.copy(block === chosen ? any(blocks.filter((each) => each !== chosen)) : block)),
    ])();
  }

  game.choose = (block, first) => {
    [game.chosen, seed] = [block, first];
  };
  game.turn = () => {
    game.isActing = true;
    edit();
    write(any([game.chosen, any(game.blocks)]));
    game.isActing = false;
  };
  window.game = game;
  return game;
};
