// Random scenes in which every target notes the touches that reach it.
const { cc, v2 } = kit;
const OTHER_LAYER = 2;

kit.scene('Random', (canvas) => {
  const camera = kit.camera(canvas, 'Second', OTHER_LAYER, 5);
  if (!v2) camera.orthoHeight = canvas.getComponent(cc.Canvas).cameraComponent.orthoHeight || 320;
  camera.node.setPosition(40, -25, 1000);
});

window.build = async (seed) => {
  let state = seed * 2654435761 + 1;
  const random = () => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 8) / 2 ** 24;
  };
  const between = (low, high) => Math.round(low + random() * (high - low));
  const chance = (share) => random() < share;

  const canvas = cc.find('Canvas');
  canvas.getChildByName('Root')?.setParent(null);
  window.root?.destroy();
  window.root = kit.node(canvas, 'Root', { active: false });
  window.heard = new Set();
  const nodes = [{ node: root, ref: 'Canvas/Root' }];
  const targets = [];
  const masks = [];
  // One scene in ten has enough listeners for the grid to be used.
  for (let i = 0, count = seed % 10 === 9 ? 150 : 14; i < count; i++) {
    const parent = chance(0.5) ? nodes[0] : nodes[between(0, nodes.length - 1)];
    const spread = parent === nodes[0] ? (count > 14 ? 450 : 200) : 60;
    const box = { x: between(-spread, spread), y: between(-spread, spread), w: between(10, 220), h: between(10, 160) };
    const node = kit.node(parent.node, `N${i}`, { ...box, active: !chance(0.04) });
    const ref = `${parent.ref}/N${i}`;
    nodes.push({ node, ref });
    if (chance(0.2)) node.angle = between(0, 360);
    if (chance(0.2)) node.setScale(between(-15, 20) / 10, between(5, 20) / 10, 1);
    if (chance(0.2)) (v2 ? node : node.getComponent(cc.UITransform)).setAnchorPoint(random(), random());
    if (chance(0.12)) node[v2 ? 'groupIndex' : 'layer'] = v2 ? 1 : OTHER_LAYER;

    const kind = random();
    if (kind < 0.15) {
      node.addComponent(cc.BlockInputEvents).enabled = !chance(0.2);
    } else if (kind < 0.3) {
      const mask = node.addComponent(cc.Mask);
      const type = chance(0.4) ? (cc.Mask.Type.GRAPHICS_ELLIPSE ?? cc.Mask.Type.ELLIPSE) : mask.type;
      masks.push([mask, { type, inverted: chance(0.25), enabled: !chance(0.2) }]);
    } else if (kind < 0.38) {
      node.addComponent(cc.Sprite);
    } else {
      if (chance(0.6)) node.addComponent(cc.Button).interactable = !chance(0.15);
      for (const type of [kit.START, kit.END]) node.on(type, () => heard.add(`${ref} ${type === kit.END}`));
      if (chance(0.01)) addQuirk(node, chance(0.5), chance(0.5));
      targets.push(ref);
    }
  }
  root.active = true;
  // The real engine lets a mask be changed only once it has loaded.
  for (const [mask, settings] of masks) if (mask.node.activeInHierarchy) Object.assign(mask, settings);
  for (const { node } of nodes.slice(1)) if (chance(0.06)) node.pauseSystemEvents(chance(0.5));
  await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return targets.sort(() => random() - 0.5).slice(0, 5);
};

function addQuirk(node, letsThrough, really) {
  const letThrough = (event) => Object.assign(event, { preventSwallow: really });
  const stop = (event) => really && (v2 ? event.stopPropagation() : Object.assign(event, { propagationStopped: true }));
  for (const type of [kit.START, kit.END]) node.on(type, letsThrough ? letThrough : stop);
  if (v2 && letsThrough && really) node._touchListener.setSwallowTouches(false);
}

window.wasReached = (ref) => [heard.has(`${ref} false`) && heard.has(`${ref} true`), heard.clear()][0];
