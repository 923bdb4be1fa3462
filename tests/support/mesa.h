// OpenGL and OpenGL ES on Mesa, through EGL and without a window.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <string>
#include <vector>

#include "ir/grammar/enums.h"

namespace sheen::test {

struct GlStage {
  spv::ExecutionModel stage;
  std::string source;
};

// Makes this thread's context current: ES if the first source says so, and otherwise desktop OpenGL's core profile.
// Then compiles and links the stages. One stage alone is linked as a separable program.
class GlProgram {
 public:
  explicit GlProgram(const std::vector<GlStage>& stages);
  GlProgram(const GlProgram&) = delete;
  GlProgram& operator=(const GlProgram&) = delete;
  ~GlProgram() { glDeleteProgram(id); }

  GLuint id = 0;
  std::string complaint;  // empty on success
};

}  // namespace sheen::test
