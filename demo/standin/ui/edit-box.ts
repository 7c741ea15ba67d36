import { ccclass } from '../core/decorators';
import { type EventTouch, PointerEventType } from '../input/events';
import { EventHandler } from '../scene/event-handler';
import { Node } from '../scene/node';
import { Label } from './label';
import { UIComponent } from './ui-transform';

@ccclass('cc.EditBox')
export class EditBox extends UIComponent {
  static readonly EventType = {
    EDITING_DID_BEGAN: 'editing-did-began',
    EDITING_DID_ENDED: 'editing-did-ended',
    TEXT_CHANGED: 'text-changed',
    EDITING_RETURN: 'editing-return',
  };
  static readonly InputMode = { ANY: 0, SINGLE_LINE: 6 };

  /** With ANY, Enter adds a line and editing goes on. */
  inputMode = EditBox.InputMode.ANY;
  editingDidBegan: EventHandler[] = [];
  textChanged: EventHandler[] = [];
  editingDidEnded: EventHandler[] = [];
  editingReturn: EventHandler[] = [];
  /** Negative for no limit. */
  maxLength = 20;
  placeholder = '';
  textLabel: Label | null = null;
  private _string = '';
  /** An unseen DOM input that takes the typing while the box has focus. */
  private _field: HTMLElement | null = null;

  get string(): string {
    return this._string;
  }
  set string(value: string) {
    this._string = this.maxLength < 0 ? value : value.slice(0, this.maxLength);
    if (this.textLabel) this.textLabel.string = this._string;
  }

  override onLoad(): void {
    if (!this.textLabel) {
      const child = new Node('TEXT_LABEL');
      child.layer = this.node.layer;
      this.textLabel = child.addComponent(Label);
      this.node.addChild(child);
    }
    this.textLabel.string = this._string;
  }

  override onEnable(): void {
    this.node.on(PointerEventType.TOUCH_START, this._onTouchBegan, this);
    this.node.on(PointerEventType.TOUCH_END, this._onTouchEnded, this);
  }

  override onDisable(): void {
    this.node.targetOff(this);
    this.blur();
  }

  focus(): void {
    if (this._field) return;
    const multiline = this.inputMode === EditBox.InputMode.ANY;
    const field = document.createElement(multiline ? 'textarea' : 'input');
    field.style.cssText = 'position:fixed;top:0;opacity:0;pointer-events:none';
    field.value = this._string;
    field.oninput = () => this._editBoxTextChanged(field.value);
    field.onblur = () => this.blur();
    field.onkeydown = ({ key }) => {
      if (key !== 'Enter') return;
      this._editBoxEditingReturn();
      if (!multiline) this.blur();
    };
    this._field = field;
    document.body.append(field);
    field.focus();
    this._editBoxEditingDidBegan();
  }

  blur(): void {
    const field = this._field;
    if (!field) return;
    this._field = null;
    field.onblur = null;
    field.remove();
    this._editBoxEditingDidEnded();
  }

  _editBoxEditingDidBegan(): void {
    EventHandler.emitEvents(this.editingDidBegan, this);
    this.node.emit(EditBox.EventType.EDITING_DID_BEGAN, this);
  }

  _editBoxTextChanged(text: string): void {
    this.string = text;
    EventHandler.emitEvents(this.textChanged, text, this);
    this.node.emit(EditBox.EventType.TEXT_CHANGED, this);
  }

  _editBoxEditingReturn(text?: string): void {
    EventHandler.emitEvents(this.editingReturn, this);
    this.node.emit(EditBox.EventType.EDITING_RETURN, this, text);
  }

  _editBoxEditingDidEnded(text?: string): void {
    EventHandler.emitEvents(this.editingDidEnded, this);
    this.node.emit(EditBox.EventType.EDITING_DID_ENDED, this, text);
  }

  private _onTouchBegan(event: EventTouch): void {
    event.propagationStopped = true;
  }

  private _onTouchEnded(event: EventTouch): void {
    this.focus();
    event.propagationStopped = true;
  }
}
