// A panel that slides in and out, and a reward that comes a second later.
const { cc, node, button } = kit;

class Slides extends kit.Component {
  slide() {
    const panel = cc.find('Canvas/Panel');
    this.isOpen = !this.isOpen;
    cc.tween(panel)
      .to(0.4, { position: new cc.Vec3(this.isOpen ? 0 : 600, 0, 0) })
      .start();
  }
  claim() {
    const label = cc.find('Canvas/Gold').getComponent(cc.Label);
    this.scheduleOnce(() => Object.assign(label, { string: String(Number(label.string) + 1) }), 1);
  }
}
kit.register('Slides', Slides);

kit.scene('Slides', (canvas) => {
  const slides = node(canvas, 'Mgr', { parts: [Slides] }).getComponent(Slides);
  button(canvas, 'Slide', { x: -300 }, slides, 'slide');
  button(node(canvas, 'Panel', { x: 600 }), 'Claim', {}, slides, 'claim');
  node(canvas, 'Gold', { y: 200, label: '0' });
});
