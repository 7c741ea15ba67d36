export enum Kind {
  Potion,
  Sword,
  Other,
}

export function show(state: number, log: (text: string) => void): void {
  if (state === -1) {
    log('missing');
    if (Math.abs(state) > 5) {
      return log('gave up');
    }
    return log('retry');
  }
  if (state === 0) { // @second
    log('invalid');
    return;
  }
  log('shown'); // @after
  log('done');
}

function kindOf(name: string): Kind {
  switch (name) {
    case 'potion':
      return Kind.Potion;
    case 'sword':
      return Kind.Sword;
    default:
      return Kind.Other;
  }
}

export class Inventory {
  static opened = 0;
  visits = 0;
  private counts: Record<string, number> = {};
  private percent = 0;

  constructor(private gold: number) {
    Inventory.opened++;
  }

  get discount(): number {
    return this.percent / 10;
  }

  set discount(tenths: number) {
    if (tenths < 0) {
      throw new RangeError('a discount cannot be negative');
    }
    this.percent = tenths * 10;
  }

  private priceOf(name: string): number {
    let price = 5;
    switch (kindOf(name)) {
      case Kind.Potion:
        price += 2;
        break;
      case Kind.Sword:
        price *= 3;
        break;
      default:
        price = 1000;
    }
    return price;
  }

  buy(name: string, extra = 0): void {
    const count = 1 + extra;
    const total = this.priceOf(name) * count;
    if (total > this.gold) {
      throw new Error(`${name} costs ${total}`);
    }
    this.gold -= total;
    this.counts[name] = (this.counts[name] ?? 0) + count;
  }

  describe(name: string): string {
    const parts = [name];
    const summary = {
      gold: this.gold,
      count: this.counts[name],
    };
    if (summary.count > 1) {
      parts.push(`x${summary.count}`);
    }
    if (summary.gold < 20) {
      parts.push('poor');
    } else if (summary.gold < 30) {
      parts.push('getting by');
    } else {
      parts.push('rich');
    }
    for (const key in summary) {
      parts.push(key);
    }
    return parts.join(' ');
  }
}

function fetchPart(level: number): Promise<number> {
  return new Promise((resolve, reject) => {
    if (level > 5) {
      reject(new Error('no such level'));
      return;
    }
    resolve(level * 10);
  });
}

export async function loadLevel(level: number, log: (text: string) => void): Promise<number> {
  log('loading');
  let size = 0;
  try {
    for (let part = 0; part < 2; part++) {
      size += await fetchPart(level + part);
      log('a part');
    }
  } catch {
    log('failed');
    return -1;
  }
  if (size > 20) {
    log('large');
  }
  return size;
}
