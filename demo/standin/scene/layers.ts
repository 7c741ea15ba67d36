const Enum = {
  NONE: 0,
  IGNORE_RAYCAST: 1 << 20,
  UI_3D: 1 << 23,
  UI_2D: 1 << 25,
  PROFILER: 1 << 28,
  DEFAULT: 1 << 30,
  ALL: 0xffffffff,
};

export const Layers = { Enum, BitMask: Enum };
