import { BlockInputEvents, Camera, Canvas, director, Layers, Node, ResolutionPolicy, Scene, view } from 'cc';
import { Haggler } from './Haggler';
import { Shop } from './Shop';
import { ShopPanel } from './ShopPanel';
import { buildStall } from './Stall';
import { box, button, color, group, onClick, Palette, text } from './Widgets';

const WIDTH = 960;
const HEIGHT = 640;

function buildCanvas(scene: Scene): Node {
  const canvas = group(scene, 'Canvas', [WIDTH / 2, HEIGHT / 2, WIDTH, HEIGHT]);
  const eye = new Node('Camera');
  canvas.addChild(eye);
  const camera = eye.addComponent(Camera);
  camera.projection = Camera.ProjectionType.ORTHO;
  camera.visibility = Layers.Enum.UI_2D;
  camera.far = 2000;
  camera.clearColor = color(Palette.night);
  canvas.addComponent(Canvas).cameraComponent = camera;
  return canvas;
}

function buildPanel(canvas: Node, shop: Shop): ShopPanel {
  const node = box(canvas, 'Shop', [0, 0, WIDTH, HEIGHT], '#0a0d16b0');
  node.active = false;
  node.addComponent(BlockInputEvents);
  box(node, 'Window', [0, 0, 480, 340], Palette.cream);
  text(node, 'Title', 0, 116, 'Sell to the shop', 30, Palette.night);
  const panel = node.addComponent(ShopPanel);
  panel.shop = shop;
  panel.bagLabel = text(node, 'Bag', 0, 16, '', 24, Palette.card);
  button(node, 'SellBtn', [-148, -110, 136, 56], 'Sell all', Palette.green);
  button(node, 'CloseBtn', [148, -110, 136, 56], 'Close', Palette.card);
  const haggler = node.addComponent(Haggler);
  haggler.replyLabel = text(node, 'Reply', 0, -52, '', 18, Palette.wood);
  onClick(button(node, 'HaggleBtn', [0, -110, 136, 56], 'Haggle', Palette.blue), haggler, 'haggle');
  return panel;
}

function buildScene(): Scene {
  const scene = new Scene('Market');
  const canvas = buildCanvas(scene);
  buildStall(canvas);

  const manager = new Node('Mgr');
  canvas.addChild(manager);
  const shop = manager.addComponent(Shop);
  shop.goldLabel = text(canvas, 'Gold', 396, 272, String(shop.gold), 36, Palette.gold);
  shop.messageLabel = text(canvas, 'Message', -120, -272, '', 22, Palette.muted);

  onClick(button(canvas, 'BuyBtn', [-290, -124, 208, 56], 'Buy for 30', Palette.green), shop, 'onBuy');
  onClick(button(canvas, 'SaleBtn', [0, -124, 208, 56], '50% off: 10', Palette.red), shop, 'onSale');
  onClick(button(canvas, 'GiftBtn', [290, -124, 208, 56], 'Claim', Palette.blue), shop, 'onGift');

  const banner = box(canvas, 'Banner', [290, -124, 272, 72], '#ffc94af2');
  banner.angle = 4;
  banner.addComponent(BlockInputEvents);
  text(banner, 'Label', 0, 0, 'Come back tomorrow', 20, Palette.night);

  const shopButton = button(canvas, 'ShopBtn', [330, -272, 208, 56], 'Open shop', Palette.blue);
  onClick(shopButton, buildPanel(canvas, shop), 'open');
  return scene;
}

view.setDesignResolutionSize(WIDTH, HEIGHT, ResolutionPolicy.SHOW_ALL);
director.runSceneImmediate(buildScene());
