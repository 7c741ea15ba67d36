// Holds one method in every way that a game can. The holders are private, as a module's variables are.
(() => {
  const { cc, node } = kit;
  const heard = [];
  class Ear extends kit.Component {
    constructor() {
      super();
      this.arrow = (what) => heard.push(`arrow ${what.type ?? what}`);
    }
    hear(what) {
      heard.push(`${this.node.name} ${typeof what === 'string' ? what : 'timer'}`);
    }
  }
  kit.register('Ear', Ear);

  const emitter = (target) => ({
    on: (ear) => target.on('news', ear.hear, ear),
    off: (ear) => target.off('news', ear.hear, ear),
    emit: (what) => target.emit('news', what),
  });
  const [list, set, cancels] = [[], new Set(), []];
  const bus = new (cc.EventTarget ?? Object.getPrototypeOf(cc.director.constructor))();
  const holders = {
    bus: emitter(bus),
    director: emitter(cc.director),
    node: emitter(new cc.Node('outside')),
    list: {
      on: (ear) => list.push(ear.arrow),
      off: (ear) => list.includes(ear.arrow) && list.splice(list.indexOf(ear.arrow), 1),
      emit: (what) => list.map((listener) => listener(what)),
    },
    set: {
      on: (ear) => set.add(ear.arrow),
      off: (ear) => set.delete(ear.arrow),
      emit: (what) => [...set].map((listener) => listener(what)),
    },
    dom: {
      on: (ear) => document.addEventListener('dom', ear.arrow),
      off: (ear) => document.removeEventListener('dom', ear.arrow),
      emit: () => document.dispatchEvent(new Event('dom')),
    },
  };
  const ears = () => ['A', 'B'].map((name) => cc.find(`Canvas/${name}`).getComponent(Ear));
  const each = (act) => Object.values(holders).map((holder) => ears().map((ear) => act(holder, ear)));
  window.game = {
    heard,
    on: () => void each((holder, ear) => holder.on(ear)),
    off: () => void each((holder, ear) => holder.off(ear)),
    emit() {
      for (const [name, holder] of Object.entries(holders)) holder.emit(name);
      return heard.splice(0);
    },
    subscribe() {
      const [ear] = ears();
      const { hear } = ear;
      bus.on('news', hear, ear);
      cancels.push(() => bus.off('news', hear, ear));
    },
    unsubscribe: () => void cancels.pop()(),
    schedule: () => ears()[0].schedule(ears()[0].hear, 0),
    unschedule: () => ears()[0].unschedule(ears()[0].hear),
    async frames() {
      heard.length = 0;
      const until = cc.director.getTotalFrames() + 3;
      while (cc.director.getTotalFrames() < until) await new Promise(requestAnimationFrame);
      return [...new Set(heard.splice(0))];
    },
  };
  kit.scene('Ears', (canvas) => ['A', 'B'].map((name) => node(canvas, name, { parts: [Ear] })));
})();
