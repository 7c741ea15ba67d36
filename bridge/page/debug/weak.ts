/** A set that can be listed, and keeps none of its members alive. */
export class WeakList<T extends object> implements Iterable<T> {
  private readonly refs = new Set<WeakRef<T>>();
  private readonly refOf = new WeakMap<T, WeakRef<T>>();

  has(member: T): boolean {
    return this.refOf.has(member);
  }

  add(member: T): void {
    if (this.has(member)) return;
    const ref = new WeakRef(member);
    this.refs.add(ref);
    this.refOf.set(member, ref);
  }

  delete(member: T): void {
    const ref = this.refOf.get(member);
    if (ref) this.refs.delete(ref);
    this.refOf.delete(member);
  }

  *[Symbol.iterator](): Iterator<T> {
    for (const ref of this.refs) {
      const member = ref.deref();
      if (member) yield member;
      else this.refs.delete(ref);
    }
  }
}
