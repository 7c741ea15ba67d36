import { _decorator, Component, Label } from 'cc';

const { ccclass, property } = _decorator;

const EXCUSES = [
  { mood: 'sighs', words: 'Times are hard.' },
  { mood: 'frowns', words: 'It has a scratch.' },
  { mood: 'shrugs', words: 'I have ten of those.' },
  { mood: 'laughs', words: 'Nice try.' },
  { mood: 'yawns', words: 'Ask me tomorrow.' },
  { mood: 'winks', words: 'That is my best price.' },
  { mood: 'groans', words: 'You will ruin me.' },
  { mood: 'mutters', words: 'Those are out of fashion.' },
];

/** The shopkeeper, who always has a reason not to pay more. */
@ccclass('Haggler')
export class Haggler extends Component {
  @property(Label)
  replyLabel: Label | null = null;

  haggle() {
    if (this.replyLabel) this.replyLabel.string = this.excuse();
  }

  excuse(): string {
    const excuse = EXCUSES[Math.round(Math.random() * EXCUSES.length)] as (typeof EXCUSES)[number];
    return `He ${excuse.mood}: "${excuse.words}"`;
  }
}
