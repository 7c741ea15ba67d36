declare const kit: any;

class Risky extends kit.Component {
  fail() {
    throw new Error('full'); // @throw
  }

  own(order: any) {
    kit.name = order.name; // @own
    kit.done = true;
  }

  callee() {
    this.fail(); // @callee
    kit.done = true;
  }

  guarded() {
    try {
      this.fail(); // @guarded
    } catch (_) {
      kit.caught = true; // @guardedCatch
    }
  }

  calm() {
    this.guarded(); // @calm
    kit.done = true; // @calmNext
  }

  async asyncOwn(order: any) {
    kit.name = order.name; // @asyncOwn
    await null;
  }

  async asyncCallee() {
    this.fail(); // @asyncCallee
    await null;
  }

  async asyncGuarded() {
    kit.done = false; // @asyncGuarded
    try {
      await null;
      this.fail(); // @asyncTry
    } catch (_) {
      kit.caught = true; // @asyncCatch
    }
  }

  async patient() {
    setTimeout(() => this.guarded(), 10);
    await new Promise((resolve) => setTimeout(resolve, 50)); // @patient
    kit.done = true; // @patientNext
  }

  async refused() {
    try {
      await new Promise((_, reject) => setTimeout(reject, 10, 'no')); // @refused
    } catch (_) {
      kit.caught = true; // @refusedCatch
    }
  }

  launch() {
    this.asyncCallee().catch(() => {}); // @launch
    kit.done = true; // @launchNext
  }
}
kit.register('Risky', Risky);

kit.scene('Throws', (canvas: any) => {
  kit.node(canvas, 'Mgr', { parts: [Risky] });
});
