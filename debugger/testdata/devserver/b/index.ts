interface Product {
  value: number;
}

export function double(n: number): Product {
  const value = n * 2; // @double
  return { value };
}

// A module that accepts its own updates. What has the old function keeps it.
Object.assign(window, { latest: double });
if (import.meta.hot) import.meta.hot.accept();
