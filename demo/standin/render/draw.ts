import { Vec3 } from '../core/math';
import type { Node } from '../scene/node';
import type { Scene } from '../scene/scene';
import { Mask } from '../ui/mask';
import { Camera, type RenderCamera } from './camera';
import { picture } from './picture';

export function draw(context: CanvasRenderingContext2D, scene: Scene | null): void {
  if (!picture.stale) return;
  context.reset();
  for (const camera of scene?.renderScene.cameras.toSorted((a, b) => a.priority - b.priority) ?? []) {
    if (camera.component.clearFlags === Camera.ClearFlag.SOLID_COLOR) {
      context.fillStyle = camera.component.clearColor.toCSS();
      context.fillRect(0, 0, camera.width, camera.height);
    }
    context.save();
    drawTree(context, camera, scene as Scene);
    context.restore();
  }
  picture.stale = false;
}

function drawTree(context: CanvasRenderingContext2D, camera: RenderCamera, root: Node): void {
  const zoom = camera.pixelsPerUnit;
  const origin = camera.worldToScreen(new Vec3(), new Vec3());
  const enter = ({ worldMatrix: m }: Node) => {
    context.setTransform(zoom, 0, 0, -zoom, origin.x, camera.height - origin.y);
    context.transform(m.m00, m.m01, m.m04, m.m05, m.m12, m.m13);
  };

  // A null marks the end of a subtree that changed the opacity or the clip.
  const stack: (Node | null)[] = [root];
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    if (node === null) {
      context.restore();
      continue;
    }
    if (!node.activeInHierarchy) continue;
    const { uiTransformComp: box, uiComp: renderer, opacityComp: fade } = node._uiProps;
    const mask = box && node.components.find((each): each is Mask => each instanceof Mask && each.enabled);
    if (fade || mask) {
      context.save();
      stack.push(null);
    }
    if (fade) context.globalAlpha *= fade.opacity / 255;
    if (mask) {
      enter(node);
      mask._clip(context, box);
    }
    if (box && renderer?.enabled && node.layer & camera.visibility) {
      enter(node);
      renderer._draw(context, box);
    }
    for (let i = node.children.length - 1; i >= 0; i--) stack.push(node.children[i] as Node);
  }
}
