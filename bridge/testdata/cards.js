// Cards whose listeners are closures, with one of the engine's objects as their target.
const { cc, node } = kit;
window.log = [];

window.overflow = () => {
  document.documentElement.style.cssText += 'overflow: auto; height: auto';
  document.body.style.cssText += `position: relative; overflow: visible; top: ${innerHeight * 0.6}px; height: ${innerHeight}px`;
  cc.game.canvas.style.position = 'relative';
  document.activeElement.blur();
  cc.internal?.inputManager?._updateCanvasBoundingRect?.(); // 2.4 remembers where its canvas was
};

let isDown = false;
class Poller extends kit.Component {
  update() {
    if (isDown && !this.wasDown) window.polled++;
    this.wasDown = isDown;
  }
}
kit.register('Poller', Poller);
window.slowDown = () => {
  window.polled = 0;
  cc.game.frameRate = 15;
};

kit.scene('Cards', (canvas) => {
  const card = (name, x) => node(canvas, name, { x, y: 200 });
  const [onNode, onField, onSprite] = [card('OnNode', -150), card('OnField', 0), card('OnSprite', 150)];
  onNode.on(kit.END, () => log.push('node'), onNode);
  onField.draw = () => log.push('field');
  onField.on(kit.END, onField.draw, onField);
  onSprite.on(kit.END, () => log.push('sprite'), onSprite.addComponent(cc.Sprite));
  const button = card('Button', 300);
  button.addComponent(cc.Button);
  button.on('click', () => log.push('button'));
  canvas.addComponent(Poller);
});
for (const type of ['mousedown', 'mouseup']) addEventListener(type, () => (isDown = type === 'mousedown'), true);
