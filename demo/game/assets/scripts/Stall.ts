import type { Node } from 'cc';
import { box, disc, group, Palette, text } from './Widgets';

/** Draws the scenery: nothing here takes a touch. */
export function buildStall(canvas: Node) {
  const stall = box(canvas, 'Stall', [0, 0, 960, 640], Palette.wall);
  box(stall, 'Header', [0, 272, 960, 96], Palette.night);
  box(stall, 'Trim', [0, 222, 960, 6], Palette.gold);
  box(stall, 'Shelf', [0, -184, 880, 16], Palette.wood);
  box(stall, 'Footer', [0, -272, 960, 96], Palette.night);
  text(stall, 'Title', -290, 272, 'The Copse Market', 34);
  disc(stall, 'Coin', 330, 273, 32, Palette.gold);

  const sword = card(stall, 'Sword', -290, 'Sword', 'Sharp enough');
  sword.angle = -45;
  box(sword, 'Blade', [0, 22, 20, 112], Palette.steel);
  box(sword, 'Grip', [0, -56, 14, 40], Palette.wood);
  box(sword, 'Guard', [0, -36, 60, 12], Palette.gold);

  const potion = card(stall, 'Potion', 0, 'Potion', 'Was 20, now 50% off');
  box(potion, 'Neck', [0, 34, 28, 40], Palette.steel);
  box(potion, 'Cork', [0, 58, 36, 14], Palette.wood);
  disc(potion, 'Flask', 0, -16, 92, Palette.red);

  const gift = card(stall, 'Gift', 290, 'Daily gift', '25 gold, on the house');
  box(gift, 'Box', [0, -14, 96, 84], Palette.blue);
  box(gift, 'Lid', [0, 36, 112, 22], '#6b95ea');
  box(gift, 'Ribbon', [0, -4, 18, 104], Palette.gold);
}

/** Returns the empty node that holds the card's picture. */
function card(stall: Node, name: string, x: number, title: string, note: string): Node {
  const node = box(stall, name, [x, 4, 256, 360], Palette.card);
  text(node, 'Name', 0, -20, title, 28);
  text(node, 'Note', 0, -56, note, 16, Palette.muted);
  return group(node, 'Icon', [0, 88, 140, 140]);
}
