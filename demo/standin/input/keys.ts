/** The keys that the stand-in knows. Values are the DOM's legacy key codes. */
export const KeyCode: Record<string, number> = { NONE: 0 };

const byDomCode = new Map<string, number>();

function define(name: string, domCode: string, value: number): void {
  KeyCode[name] = value;
  byDomCode.set(domCode, value);
}

define('BACKSPACE', 'Backspace', 8);
define('TAB', 'Tab', 9);
define('ENTER', 'Enter', 13);
define('SHIFT_LEFT', 'ShiftLeft', 16);
define('CTRL_LEFT', 'ControlLeft', 17);
define('ALT_LEFT', 'AltLeft', 18);
define('ESCAPE', 'Escape', 27);
define('SPACE', 'Space', 32);
define('ARROW_LEFT', 'ArrowLeft', 37);
define('ARROW_UP', 'ArrowUp', 38);
define('ARROW_RIGHT', 'ArrowRight', 39);
define('ARROW_DOWN', 'ArrowDown', 40);
define('DELETE', 'Delete', 46);
for (const digit of '0123456789') define(`DIGIT_${digit}`, `Digit${digit}`, digit.charCodeAt(0));
for (const letter of 'ABCDEFGHIJKLMNOPQRSTUVWXYZ') define(`KEY_${letter}`, `Key${letter}`, letter.charCodeAt(0));

export function keyCodeOf(event: KeyboardEvent): number {
  return byDomCode.get(event.code) ?? 0;
}
