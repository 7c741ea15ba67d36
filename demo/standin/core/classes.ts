export type Class<T = object> = abstract new (...args: never[]) => T;

const _nameToClass: Record<string, Class> = Object.create(null);
const _idToClass: Record<string, Class> = Object.create(null);

function classOf(value: object): Class {
  return (typeof value === 'function' ? value : value.constructor) as Class;
}

// Tags are not inherited: an unregistered subclass must not pass for its base.
function readTag(value: object | null | undefined, tag: string): string {
  const prototype = value && classOf(value)?.prototype;
  return prototype && Object.hasOwn(prototype, tag) ? prototype[tag] : '';
}

function writeTag(type: Class, tag: string, value: string): void {
  Object.defineProperty(type.prototype, tag, { value, configurable: true, writable: true });
}

export const js = {
  _nameToClass,
  _idToClass,
  getClassByName: (name: string): Class | undefined => _nameToClass[name],
  getClassById: (id: string): Class | undefined => _idToClass[id],
  getClassId: (value: object | null | undefined): string => readTag(value, '__cid__'),

  getClassName(value: object | null | undefined): string {
    const name = readTag(value, '__classname__') || (value && classOf(value)?.name) || '';
    return name === 'Object' ? '' : name;
  },

  /** A class's id is its name, unless it was given one as the editor gives one to each script. */
  setClassName(name: string, type: Class): void {
    writeTag(type, '__classname__', name);
    _nameToClass[name] = type;
    if (!js.getClassId(type)) js._setClassId(name, type);
  },

  _setClassId(id: string, type: Class): void {
    delete _idToClass[js.getClassId(type)];
    writeTag(type, '__cid__', id);
    _idToClass[id] = type;
  },
};
