// A game that notes what its own handlers did.
const { cc, node, button, v2 } = kit;
window.log = [];
const show = () => Object.assign(cc.find('Canvas/Panel'), { active: true });

// As in the engine, a preload waits in a queue that its caller did not start.
const preloads = [];
setInterval(() => {
  for (const task of preloads.splice(0)) setTimeout(() => task.onComplete(), 150);
}, 50);
window.cc.assetManager ??= {};
window.cc.assetManager.fetchPipeline = { async: (task) => preloads.push(task) };

class Page extends kit.Component {
  guard(event) {
    if (this.isLocked) {
      event.propagationStopped = true;
      this.note();
    }
  }
  guard2(event) {
    if (this.isLocked) event.stopPropagation();
  }
  note() {
    log.push('guarded');
  }
  buy() {
    log.push('buy');
  }
  move() {
    cc.find('Canvas/Card').parent = cc.find('Canvas/Pile');
  }
  byFrames() {
    requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(show, 150)));
  }
  byManyFrames() {
    for (let i = 0; i < 20; i++) requestAnimationFrame(() => {});
    this.byFrames();
  }
  byLoop() {
    requestAnimationFrame(() => this.byLoop());
  }
  bySchedule() {
    this.scheduleOnce(() => setTimeout(show, 150), 0.05);
  }
  byTween() {
    cc.tween(cc.find('Canvas/Pile')).repeatForever(cc.tween().delay(0.1)).start();
    cc.tween(this.node).delay(0.2).call(show).start();
  }
  async byAwait() {
    await new Promise((resolve) => this.scheduleOnce(resolve, 0.05));
    setTimeout(show, 150);
  }
  byPreload() {
    window.cc.assetManager.fetchPipeline.async({ onComplete: show });
  }
  bySlowTimer() {
    setTimeout(() => {
      for (const end = performance.now() + 1000; performance.now() < end; );
    });
  }
  byStart() {
    addOpener(() => setTimeout(show, 150));
  }
  byLateStart() {
    this.scheduleOnce(() => addOpener((self) => cc.tween(self.node).delay(0.2).call(show).start()), 0.05);
  }
  byNestedStart() {
    addOpener(() => addOpener(() => addOpener((self) => self.scheduleOnce(show, 0.2))));
  }
  byDirector() {
    cc.director.once('director_after_update', () => setTimeout(show, 150));
  }
}
kit.register('Page', Page);

class Late extends kit.Component {
  start() {
    this.node.on(kit.END, () => log.push('late'));
  }
}
kit.register('Late', Late);
window.addLate = () => node(cc.find('Canvas'), 'Late', { x: 300, y: -200, parts: [Late] });

class Opener extends kit.Component {
  start() {
    this.open(this);
  }
}
kit.register('Opener', Opener);
function addOpener(open) {
  node(cc.find('Canvas'), 'Opener', { w: 0, h: 0, parts: [Opener] }).getComponent(Opener).open = open;
}

kit.scene('Truth', (canvas) => {
  const holder = node(canvas, 'Page', { w: 0, h: 0, parts: [Page] });
  const page = holder.getComponent(Page);
  for (const type of [kit.START, kit.END]) holder.on(type, v2 ? page.guard2 : page.guard, page, true);
  button(holder, 'Buy', { x: -300 }, page, 'buy');
  button(canvas, 'Under', { x: -100 }, page, 'buy');
  button(canvas, 'Over', { x: -100 }, page, 'buy');
  ['move', 'byManyFrames', 'bySchedule', 'byDirector', 'byLoop', 'byTween'].forEach((name, i) => {
    button(canvas, name, { x: -400 + 150 * i, y: 100 }, page, name);
  });
  ['byAwait', 'byPreload', 'bySlowTimer'].forEach((name, i) => {
    button(canvas, name, { x: 100 + 150 * i }, page, name);
  });
  ['byStart', 'byLateStart', 'byNestedStart'].forEach((name, i) => {
    button(canvas, name, { x: -400 + 150 * i, y: -100 }, page, name);
  });
  for (const name of ['Card', 'Pile']) node(canvas, name, { y: 250 });
  node(canvas, 'Panel', { y: 250, active: false });
  const board = node(canvas, 'Board', { y: -200, w: 400, h: 100 });
  node(board, 'Word', { x: -150, label: 'Attack' });
  let began;
  board.on(kit.START, () => {
    began = performance.now();
    window.firstMove = undefined;
  });
  board.on(v2 ? 'touchmove' : 'touch-move', () => {
    window.firstMove ??= performance.now() - began;
  });
  board.on(kit.END, (event) => {
    window.held = performance.now() - began;
    window.touchedAt = event.getLocationX();
  });
});
