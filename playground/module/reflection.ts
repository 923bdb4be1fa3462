// The reflection JSON that docs/library.md describes.

export interface Typed {
  name: string;
  /** As GLSL has it, or a key of `types`. */
  type: string;
  /** From the innermost dimension. 0 is a runtime array. */
  array?: number[];
  /** Where it is false, the length is the `variable_id` of a specialisation constant or expression. */
  array_size_is_literal?: boolean[];
  physical_pointer?: boolean;
}

export interface Member extends Typed {
  offset?: number;
  size?: number;
  array_stride?: number;
  matrix_stride?: number;
  row_major?: boolean;
  location?: number;
}

export interface Varying extends Typed {
  used: boolean;
  location?: number;
  component?: number;
  index?: number;
  semantic?: string;
}

export interface Slot {
  class: string;
  index: number;
  space: number;
  count: number;
  /** In the output. */
  name: string;
  sampler_set?: number;
  sampler_binding?: number;
}

export interface Resource extends Typed {
  used: boolean;
  slots: Slot[];
  descriptor_type?: string;
  push_constant?: boolean;
  set?: number;
  binding?: number;
  block_size?: number;
  instance_name?: string;
  format?: string;
  readonly?: boolean;
  writeonly?: boolean;
}

export const resourceKinds = [
  "ubos",
  "push_constants",
  "ssbos",
  "shader_record_buffers",
  "textures",
  "separate_images",
  "separate_samplers",
  "images",
  "subpass_inputs",
  "acceleration_structures",
] as const;

export interface Reflection extends Partial<Record<(typeof resourceKinds)[number], Resource[]>> {
  entryPoints?: { name: string; mode: string; workgroup_size_default?: number[] }[];
  inputs?: Varying[];
  outputs?: Varying[];
  types?: Partial<Record<string, { name: string; members: Member[] }>>;
  specialization_constants?: {
    name: string;
    id: number;
    type: string;
    variable_id: number;
    default_value: number | boolean;
  }[];
  target: {
    name: string;
    entry_point: string;
    compiler_flags: string[];
    host_values?: { name: string; offset: number; set?: number; binding?: number }[];
    host_values_slot?: Slot;
  };
}
