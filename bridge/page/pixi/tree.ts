// Plain facts about containers.
import type { Container } from './types';
import { pipeOf } from './versions';

const TYPES: Record<string, string | undefined> = {
  customRender: 'RenderContainer',
  dom: 'DOMContainer',
  htmlText: 'HTMLText',
  particle: 'ParticleContainer',
};

/** The engine's class that a node is or extends, also where class names are minified. */
export function typeOf(node: Container): string {
  const pipe = pipeOf(node);
  if (!pipe) return 'Container';
  if (pipe === 'sprite' && 'gotoAndPlay' in node) return 'AnimatedSprite';
  TYPES[pipe] ??= pipe.charAt(0).toUpperCase() + pipe.slice(1);
  return TYPES[pipe];
}

export function textOf(node: Container): string | undefined {
  const pipe = pipeOf(node);
  if (pipe === 'text' || pipe === 'bitmapText') return String(node._text);
  return pipe === 'htmlText' ? String(node._text).replace(/<[^>]*>/g, '') : undefined;
}

/** The node and its ancestors, innermost first. */
export function lineOf(node: Container | null | undefined): Container[] {
  const line: Container[] = [];
  for (let at = node; at; at = at.parent) line.push(at);
  return line;
}

export function isWithin(node: Container | null | undefined, ancestor: Container | null): boolean {
  for (let at = node; at; at = at.parent) if (at === ancestor) return true;
  return false;
}

export const takesEvents = ({ eventMode }: Container): boolean => eventMode === 'static' || eventMode === 'dynamic';

/** Whether a node comes after another, unrelated one in drawing order. */
export function isDrawnOver(node: Container, other: Container): boolean {
  const [line, otherLine] = [lineOf(node).reverse(), lineOf(other).reverse()];
  const fork = line.findIndex((at, depth) => at !== otherLine[depth]);
  const [branch, otherBranch] = [line[fork], otherLine[fork]];
  const siblings = branch?.parent?.children ?? [];
  return Boolean(branch && otherBranch && siblings.indexOf(branch) > siblings.indexOf(otherBranch));
}

/** From 0 to 1, with the ancestors' applied. */
export const opacityOf = (node: Container): number =>
  lineOf(node).reduce((opacity, at) => (at.renderable ? opacity * at.alpha : 0), 1);
