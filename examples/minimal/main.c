/* The build compiled tint.frag to SPIR-V. At run time, this makes one variant of it for Metal. */
#include <sheen/sheen.h>
#include <stdio.h>

#include "tint.frag.h"

static void print_diagnostics(const sheen_diagnostic* diagnostics, size_t count) {
  for (size_t i = 0; i < count; ++i) fputs(diagnostics[i].text, stderr);
}

int main(void) {
  sheen_load_options input = {.struct_size = sizeof input, .data = tint_frag_spirv, .size = sizeof tint_frag_spirv};
  const sheen_shader* shader = sheen_load(&input);
  print_diagnostics(shader->diagnostics, shader->diagnostic_count);

  sheen_specialisation grey = {.name = "kIsGrey", .value = 1};
  sheen_emit_options variant = {.struct_size = sizeof variant,
                                .target = "msl",
                                .specialisations = &grey,
                                .specialisation_count = 1,
                                .reflect = SHEEN_REFLECT_STRUCTS};
  const sheen_output* output = sheen_emit(shader, &variant);
  print_diagnostics(output->diagnostics, output->diagnostic_count);

  sheen_status status = output->status;
  if (status == SHEEN_OK) {
    printf("%s\n", (const char*)output->code);
    for (size_t i = 0; i < output->reflection->resource_count; ++i) {
      const sheen_resource* resource = &output->reflection->resources[i];
      for (size_t k = 0; k < resource->slot_count; ++k) {
        printf("// %s goes in %s %u\n", resource->name, resource->slots[k].kind, (unsigned)resource->slots[k].index);
      }
    }
  }
  sheen_free_output(output);
  sheen_free_shader(shader);
  return (int)status;
}
