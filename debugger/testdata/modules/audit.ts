// biome-ignore-all lint/complexity/noStaticOnlyClass: games write their managers so
export class Log {
  static lines: string[] = ['audit'];
  static add(line: string): void {
    Log.lines.push(line); // @add
  }
}

// The browser has a global of this name.
export class Storage {
  static slots = 2;
  static grow(): number {
    return ++Storage.slots;
  }
}
