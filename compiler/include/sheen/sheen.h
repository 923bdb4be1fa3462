/* sheen's C99 interface. docs/library.md is its manual.
 *
 * There is nothing to set up, every function may be called from any number of threads at once, and none throws or
 * aborts. A result is never null, owns all that it points to, and does not change.
 *
 * Options and results grow only at their ends. Set `struct_size` in those that you fill in, and leave zero what you do
 * not need. */
#ifndef SHEEN_SHEEN_H
#define SHEEN_SHEEN_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(SHEEN_EXPORTS)
#define SHEEN_API __declspec(dllexport)
#elif defined(__GNUC__)
#define SHEEN_API __attribute__((visibility("default")))
#else
#define SHEEN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Diagnostics ---- */

/* The same as the command line's exit codes. */
typedef enum sheen_status { SHEEN_OK, SHEEN_FAILED, SHEEN_WRONG_USAGE } sheen_status;

typedef struct sheen_diagnostic {
  int is_error; /* or else a warning */
  const char* file;
  uint32_t line; /* 0 if unknown */
  const char* message;
  const char* text; /* all of it, with the source line, as the command line prints it */
} sheen_diagnostic;

/* ---- Reflection ---- */

#define SHEEN_NONE 0xffffffffu

typedef enum sheen_kind {
  SHEEN_BOOL,
  SHEEN_INT,
  SHEEN_UINT,
  SHEEN_FLOAT,
  SHEEN_ARRAY,
  SHEEN_STRUCT,
  SHEEN_POINTER, /* a buffer's address */
  SHEEN_OPAQUE   /* a texture, a sampler or the like */
} sheen_kind;

typedef struct sheen_type sheen_type;

typedef struct sheen_member {
  const char* name;
  const sheen_type* type;
  uint32_t offset;        /* SHEEN_NONE outside a buffer */
  uint32_t size;          /* in bytes, with an array's or matrix's last stride whole; 0 for a runtime array */
  uint32_t matrix_stride; /* of the matrices in it, or 0 */
  int is_row_major;
  uint32_t location; /* in a block of varyings, or SHEEN_NONE */
} sheen_member;

struct sheen_type {
  sheen_kind kind;
  const char* name; /* a struct's own, or as GLSL has it, such as "mat4x3"; "" for an array or pointer */
  uint32_t id;      /* tells structs apart */
  uint32_t bits;    /* of a scalar, or of each component */
  uint32_t rows;    /* the components of a vector or of a matrix's column; 1 for a scalar */
  uint32_t columns;
  const sheen_type* element; /* of an array, or what a pointer points to */
  uint32_t length;           /* 0 for a runtime array; the default, if it can be specialised */
  uint32_t length_variable;  /* then the `variable` of that constant or expression, or else SHEEN_NONE */
  uint32_t stride;
  const sheen_member* members;
  size_t member_count;
  uint32_t size; /* of a struct in a buffer, to the end of its last member */
};

/* Where something is in one target. */
typedef struct sheen_slot {
  const char* kind; /* as in --slot: "binding", "t", "buffer", "unit" and so on */
  uint32_t index;
  uint32_t space;   /* Vulkan's set, Direct3D 12's space, or Metal's argument buffer */
  uint32_t count;   /* 0 if that is not fixed */
  const char* name; /* in the output */
  /* OpenGL: the separate sampler that a texture is combined with here, or SHEEN_NONE. */
  uint32_t sampler_set;
  uint32_t sampler_binding;
  int is_sampler; /* it takes the descriptor's sampler */
  int is_table;   /* Metal: it takes a buffer that lists the elements of the array */
} sheen_slot;

/* The values of VkDescriptorType, and two for what has no descriptor. */
typedef enum sheen_descriptor_type {
  SHEEN_SAMPLER = 0,
  SHEEN_COMBINED_IMAGE_SAMPLER = 1,
  SHEEN_SAMPLED_IMAGE = 2,
  SHEEN_STORAGE_IMAGE = 3,
  SHEEN_UNIFORM_TEXEL_BUFFER = 4,
  SHEEN_STORAGE_TEXEL_BUFFER = 5,
  SHEEN_UNIFORM_BUFFER = 6,
  SHEEN_STORAGE_BUFFER = 7,
  SHEEN_INPUT_ATTACHMENT = 10,
  SHEEN_ACCELERATION_STRUCTURE = 1000150000,
  SHEEN_PUSH_CONSTANTS = -1,
  SHEEN_SHADER_RECORD = -2
} sheen_descriptor_type;

enum { SHEEN_READONLY = 1, SHEEN_WRITEONLY = 2, SHEEN_RESTRICT = 4, SHEEN_COHERENT = 8, SHEEN_VOLATILE = 16 };

typedef struct sheen_resource {
  const char* name;       /* the variable's, which a block may lack; its type has the block's */
  const sheen_type* type; /* an array, for an array of descriptors */
  sheen_descriptor_type descriptor_type;
  uint32_t set; /* these two as in the input */
  uint32_t binding;
  uint32_t count; /* of descriptors; 0 if it is unbounded */
  int is_used;
  uint32_t qualifiers;
  const char* format;        /* of a storage image, such as "rgba8", or "" */
  uint32_t attachment_index; /* of a subpass input, or SHEEN_NONE */
  const sheen_slot* slots;   /* none if it was left out; two for a combined sampler that the target splits */
  size_t slot_count;
} sheen_resource;

/* An input or output that is no built-in. What it does not have is SHEEN_NONE or "". */
typedef struct sheen_varying {
  const char* name;
  const sheen_type* type;
  uint32_t location;
  uint32_t component;
  uint32_t index; /* for dual-source blending */
  const char* semantic;
  int is_used;
  int is_block;
  uint32_t feedback_offset; /* in a transform feedback buffer */
} sheen_varying;

/* A specialisation constant. */
typedef struct sheen_constant {
  const char* name;
  uint32_t id;
  uint32_t variable; /* tells it from expressions, for sheen_type's `length_variable` */
  const sheen_type* type;
  uint64_t default_bits;
  double default_value;
} sheen_constant;

typedef struct sheen_entry_point {
  const char* name;
  const char* stage;              /* "vert", "frag", "comp" and so on */
  uint32_t workgroup_size[3];     /* zeros for a stage without one */
  uint32_t workgroup_size_ids[3]; /* of the constants that can change it, or SHEEN_NONE */
} sheen_entry_point;

/* Something that the host must put in the block of host values. */
typedef struct sheen_host_value {
  const char* name; /* "base_vertex", "base_instance", "draw_index", "workgroup_count" or "buffer_size" */
  uint32_t offset;
  uint32_t set; /* of the buffer whose size it is */
  uint32_t binding;
} sheen_host_value;

typedef struct sheen_reflection {
  const char* target;          /* with the version that was written, such as "msl-2.3" */
  const char* entry_name;      /* in the output */
  const char* source_language; /* "glsl", "hlsl", or "" if the module does not say */
  const sheen_entry_point* entry_points;
  size_t entry_point_count;
  const sheen_varying* inputs;
  size_t input_count;
  const sheen_varying* outputs;
  size_t output_count;
  const sheen_resource* resources;
  size_t resource_count;
  const sheen_constant* constants;
  size_t constant_count;
  const sheen_host_value* host_values;
  size_t host_value_count;
  const sheen_slot* host_values_slot; /* null if there are none */
  const char* const* compiler_flags;  /* that the next compiler needs */
  size_t compiler_flag_count;
} sheen_reflection;

/* ---- Loading ---- */

/* Returns 0 if there is no such file. The bytes need last only until it is called again. It may be called on a thread
 * of sheen's own, while the caller waits. */
typedef int (*sheen_read_file)(void* user, const char* path, const void** data, size_t* size);

typedef struct sheen_load_options {
  size_t struct_size;
  const char* name; /* gives the stage and language, and the folder for #include "file" */
  const void* data; /* GLSL, HLSL or SPIR-V; if null, the file `name` is read */
  size_t size;
  /* As on the command line, such as "-O0", "-DSHADOWS=1" or "--cache=dir". Those about output hold for every emit. */
  const char* const* flags;
  size_t flag_count;
  sheen_read_file read_file; /* in place of the file system */
  void* user;
} sheen_load_options;

typedef struct sheen_shader {
  sheen_status status;
  const sheen_diagnostic* diagnostics;
  size_t diagnostic_count;
  const char* const* includes; /* the files that were read */
  size_t include_count;
  const char* const* missing_includes; /* the paths that were tried in vain */
  size_t missing_include_count;
  const sheen_constant* constants;
  size_t constant_count;
  const char* log; /* from --dump-after and --time-passes */
  int is_from_cache;
} sheen_shader;

/* Reads, checks and optimises a shader. */
SHEEN_API const sheen_shader* sheen_load(const sheen_load_options* options);
SHEEN_API void sheen_free_shader(const sheen_shader* shader);

/* ---- Emitting ---- */

typedef struct sheen_specialisation {
  const char* name; /* if null, `id` says which */
  uint32_t id;
  double value; /* 0 or 1 for a boolean */
} sheen_specialisation;

typedef enum sheen_reflect { SHEEN_REFLECT_NOTHING, SHEEN_REFLECT_STRUCTS, SHEEN_REFLECT_JSON_TOO } sheen_reflect;

typedef struct sheen_emit_options {
  size_t struct_size;
  const char* target; /* "spirv" if null */
  const sheen_specialisation* specialisations;
  size_t specialisation_count;
  const char* const* flags; /* after the shader's own, such as "--flip-y" or "--slot=albedo=t3" */
  size_t flag_count;
  sheen_reflect reflect;
  int maps_source; /* fills in `origins`; not in a build without glslang */
} sheen_emit_options;

/* A line of source, and where some code that was made from it begins. */
typedef struct sheen_origin {
  size_t offset; /* in bytes */
  const char* file;
  uint32_t line;
} sheen_origin;

typedef struct sheen_output {
  sheen_status status;
  const sheen_diagnostic* diagnostics;
  size_t diagnostic_count;
  const void* code; /* SPIR-V's words, or text with a null after it */
  size_t size;      /* in bytes, without that null */
  const sheen_reflection* reflection;
  const char* reflection_json;
  const char* log;
  const sheen_origin* origins; /* in the order of their offsets */
  size_t origin_count;
} sheen_output;

/* Makes one variant for one target. `options` may be null. The output does not depend on the shader's life. */
SHEEN_API const sheen_output* sheen_emit(const sheen_shader* shader, const sheen_emit_options* options);
/* The same for the stages of one pipeline, which then share one slot table and one layout of varyings. Each array has
 * `count` items, and all name one target. If the stages do not match, all outputs fail and the first says why. */
SHEEN_API void sheen_emit_linked(const sheen_shader* const* shaders, const sheen_emit_options* const* options,
                                 size_t count, const sheen_output** outputs);
/* Gives source with its includes and macros expanded. */
SHEEN_API const sheen_output* sheen_preprocess(const sheen_load_options* options);
SHEEN_API void sheen_free_output(const sheen_output* output);

/* ---- For tools ---- */

/* Such as "0.1.0". */
SHEEN_API const char* sheen_version(void);

typedef struct sheen_target {
  char name[16];         /* in full, so "glsl-vk" for "glsl" */
  const char* extension; /* such as ".metal"; null if there is no such target */
  int is_text;
} sheen_target;

SHEEN_API sheen_target sheen_find_target(const char* name);
/* Past the last, `extension` is null. */
SHEEN_API sheen_target sheen_target_at(size_t index);

typedef struct sheen_flag {
  const char* names; /* with commas between, such as "-e,--entry" */
  const char* value; /* what it takes, or "" for nothing */
  const char* help;
  int is_for_output; /* sheen_emit takes it too */
} sheen_flag;

/* Null past the last. */
SHEEN_API const sheen_flag* sheen_flag_at(size_t index);
/* Only its status and diagnostics are filled in. `target` may be null. */
SHEEN_API const sheen_output* sheen_check_usage(const char* target, const char* const* flags, size_t flag_count);

#ifdef __cplusplus
}
#endif
#endif
