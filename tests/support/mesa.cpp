#include "tests/support/mesa.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <cstdlib>
#include <stdexcept>

namespace sheen::test {
namespace {

// Set before main, while there is one thread. llvmpipe compiles GLSL 4.60, though it claims only 4.50; and a shader
// that the cache knows is not compiled at all; and LLVM takes longer to optimise a shader than a test takes to run it.
const bool kIsConfigured = setenv("MESA_GL_VERSION_OVERRIDE", "4.6", 1) +
                               setenv("MESA_GLSL_VERSION_OVERRIDE", "460", 1) +
                               setenv("MESA_SHADER_CACHE_DISABLE", "true", 1) +
                               setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1) + setenv("GALLIVM_PERF", "nopt", 0) ==
                           0;

EGLDisplay display() {
  static EGLDisplay opened = [] {
    EGLDisplay result = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    if (!kIsConfigured || !eglInitialize(result, nullptr, nullptr))
      throw std::runtime_error("EGL has no surfaceless display; install libgl1-mesa-dri");
    return result;
  }();
  return opened;
}

class Contexts {
 public:
  Contexts() = default;
  Contexts(const Contexts&) = delete;
  Contexts& operator=(const Contexts&) = delete;
  ~Contexts() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    for (EGLContext context : contexts_) eglDestroyContext(display_, context);
  }

  void use(bool isEs) {
    EGLContext& context = contexts_[isEs ? 1 : 0];
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, isEs ? 0 : 3, EGL_NONE};
    eglBindAPI(isEs ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    if (!context) context = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (!context || !eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
      throw std::runtime_error("EGL gives no OpenGL context");
  }

 private:
  EGLDisplay display_ = display();
  std::array<EGLContext, 2> contexts_{};
};

GLenum kindOf(spv::ExecutionModel stage) {
  switch (stage) {
    case spv::ExecutionModel::Vertex: return GL_VERTEX_SHADER;
    case spv::ExecutionModel::TessellationControl: return GL_TESS_CONTROL_SHADER;
    case spv::ExecutionModel::TessellationEvaluation: return GL_TESS_EVALUATION_SHADER;
    case spv::ExecutionModel::Geometry: return GL_GEOMETRY_SHADER;
    case spv::ExecutionModel::Fragment: return GL_FRAGMENT_SHADER;
    default: return GL_COMPUTE_SHADER;
  }
}

template <class Query, class ReadLog>
std::string complaintOf(GLuint object, GLenum status, Query query, ReadLog readLog) {
  GLint succeeded = GL_FALSE;
  query(object, status, &succeeded);
  std::array<char, 2048> log{};
  readLog(object, GLsizei(log.size()), nullptr, log.data());
  return succeeded ? "" : std::string("Mesa: ") + log.data();
}

}  // namespace

GlProgram::GlProgram(const std::vector<GlStage>& stages) {
  thread_local Contexts contexts;
  const std::string& first = stages.at(0).source;
  contexts.use(first.substr(0, first.find('\n')).ends_with(" es"));
  id = glCreateProgram();
  for (const auto& [stage, source] : stages) {
    GLuint shader = glCreateShader(kindOf(stage));
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    complaint += complaintOf(shader, GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog);
    glAttachShader(id, shader);
    glDeleteShader(shader);
  }
  if (!complaint.empty()) return;
  glProgramParameteri(id, GL_PROGRAM_SEPARABLE, stages.size() == 1 ? GL_TRUE : GL_FALSE);
  glLinkProgram(id);
  complaint = complaintOf(id, GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog);
}

}  // namespace sheen::test
