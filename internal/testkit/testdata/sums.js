// Sums up a Cocos or PixiJS scene at every frame: each node's name, place, size, state, text and picture.
(() => {
  let app;
  window.__PIXI_APP_INIT__ = (made) => {
    app = made;
  };
  const bits = new DataView(new ArrayBuffer(8));
  let sum;
  const mix = (word) => {
    sum = Math.imul(sum ^ word, 16777619);
  };
  const add = (value) => {
    if (typeof value === 'string') {
      for (let i = 0; i < value.length; i++) mix(value.charCodeAt(i));
    } else if (value !== undefined) {
      bits.setFloat64(0, +value || 0);
      mix(bits.getInt32(0));
      mix(bits.getInt32(4));
    }
  };
  const visit = (node) => {
    const at = node._lpos ?? node.position ?? node;
    for (const value of [node.label ?? node.name, node.active ?? node.visible, at.x, at.y]) add(value);
    for (const value of [node.scale?.x ?? node.scaleX, node.angle, node.alpha, node.text]) add(value);
    for (const part of node._components ?? []) add(part._string ?? part._spriteFrame?.name);
    for (const child of node.children ?? []) visit(child);
  };
  window.sums = [];
  const look = () => {
    requestAnimationFrame(look);
    sum = 0;
    for (const child of (window.cc?.director?.getScene?.() ?? app?.stage)?.children ?? []) visit(child);
    window.sums.push(sum);
  };
  requestAnimationFrame(look);
})();
