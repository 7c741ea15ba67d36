import { _decorator, Button, Component, Label } from 'cc';
import { Shop } from './Shop';

const { ccclass, property } = _decorator;

/** The counter where the player sells what they own. */
@ccclass('ShopPanel')
export class ShopPanel extends Component {
  @property(Shop)
  shop: Shop | null = null;

  @property(Label)
  bagLabel: Label | null = null;

  override onLoad() {
    this.node.getChildByName('CloseBtn')?.on(Button.EventType.CLICK, this.close, this);
    this.node.getChildByName('SellBtn')?.on(Button.EventType.CLICK, this.sell, this);
  }

  override onEnable() {
    this.showBag();
  }

  open() {
    this.node.active = true;
  }

  close() {
    this.node.active = false;
  }

  sell() {
    this.shop?.sellAll();
    this.showBag();
  }

  showBag() {
    if (!this.shop || !this.bagLabel) return;
    const lines = this.shop.items.map((item) => `${item.owned} × ${item.name}, worth ${item.owned * item.price}`);
    this.bagLabel.string = lines.join('\n');
  }
}
