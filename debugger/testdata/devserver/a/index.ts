interface Sum {
  value: number;
}

export function add(n: number): Sum {
  const value = n + 1; // @add
  return { value };
}
