import { Button, Color, type Component, EventHandler, js, Label, Layers, Mask, Node, Sprite, UITransform } from 'cc';

/** The centre and size of a node, in design pixels. */
export type Frame = [x: number, y: number, width: number, height: number];

export const Palette = {
  night: '#161b2b',
  wall: '#222a42',
  card: '#303b5c',
  wood: '#8a5a3b',
  cream: '#f6eedc',
  muted: '#a3aecf',
  steel: '#d5deee',
  gold: '#ffc94a',
  green: '#2f9461',
  red: '#d9485f',
  blue: '#4473d4',
};

export function color(hex: string): Color {
  return new Color().fromHEX(hex);
}

export function group(parent: Node, name: string, [x, y, width, height]: Frame): Node {
  const node = new Node(name);
  node.layer = Layers.Enum.UI_2D;
  node.addComponent(UITransform).setContentSize(width, height);
  node.setPosition(x, y);
  parent.addChild(node);
  return node;
}

export function box(parent: Node, name: string, frame: Frame, fill: string): Node {
  const node = group(parent, name, frame);
  node.addComponent(Sprite).color = color(fill);
  return node;
}

export function disc(parent: Node, name: string, x: number, y: number, size: number, fill: string): Node {
  const node = group(parent, name, [x, y, size, size]);
  node.addComponent(Mask).type = Mask.Type.GRAPHICS_ELLIPSE;
  box(node, 'Fill', [0, 0, size, size], fill);
  return node;
}

export function text(
  parent: Node,
  name: string,
  x: number,
  y: number,
  string: string,
  size: number,
  fill = Palette.cream,
): Label {
  const label = group(parent, name, [x, y, 0, 0]).addComponent(Label);
  label.string = string;
  label.fontSize = size;
  label.lineHeight = size * 1.5;
  label.isBold = true;
  label.color = color(fill);
  return label;
}

export function button(parent: Node, name: string, frame: Frame, caption: string, fill: string): Button {
  const node = box(parent, name, frame, fill);
  text(node, 'Label', 0, 0, caption, 20);
  return node.addComponent(Button);
}

/** Adds a click event in the form that the editor saves. */
export function onClick<T extends Component>(source: Button, receiver: T, handler: keyof T & string) {
  const event = new EventHandler();
  event.target = receiver.node;
  event._componentId = js.getClassId(receiver);
  event.handler = handler;
  source.clickEvents.push(event);
}
