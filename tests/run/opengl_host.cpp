#include "tests/run/opengl_host.h"

#include <algorithm>

namespace sheen::test {
namespace {

using Use = Resource::Use;

constexpr uint32_t kAttributes = 16;

struct Format {
  VkFormat vulkan;
  GLenum internal;
  GLenum channels;
  GLenum type;
};

constexpr Format kFormats[] = {
    {VK_FORMAT_R32G32B32A32_SFLOAT, GL_RGBA32F, GL_RGBA, GL_FLOAT},
    {VK_FORMAT_R32G32B32A32_SINT, GL_RGBA32I, GL_RGBA_INTEGER, GL_INT},
    {VK_FORMAT_R32G32B32A32_UINT, GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
    {VK_FORMAT_R32_SFLOAT, GL_R32F, GL_RED, GL_FLOAT},
    {VK_FORMAT_R32_SINT, GL_R32I, GL_RED_INTEGER, GL_INT},
    {VK_FORMAT_R32_UINT, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
    {VK_FORMAT_D32_SFLOAT, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
};

const Format& formatOf(const Resource& resource) {
  return *std::ranges::find(kFormats, resource.format, &Format::vulkan);
}
GLsizeiptr bytesOf(const Words& words) { return GLsizeiptr(words.size() * sizeof(uint32_t)); }

std::vector<GlStage> codeOf(const std::vector<GlShader>& shaders) {
  std::vector<GlStage> code(shaders.size());
  std::ranges::transform(shaders, code.begin(), &GlShader::code);
  return code;
}

class Execution {
 public:
  Execution(const std::vector<GlShader>& shaders, const Workload& workload)
      : program_(codeOf(shaders)),
        workload_(workload),
        objects_(workload.resources.size()),
        isEs_(shaders[0].code.source.find(" es\n") != std::string::npos) {}
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  ~Execution() {
    for (size_t i = 0; i < objects_.size(); ++i)
      (workload_.resources[i].image ? glDeleteTextures : glDeleteBuffers)(1, &objects_[i]);
    glDeleteFramebuffers(1, &framebuffer_);
    glDeleteVertexArrays(1, &vertices_);
    glDeleteBuffers(1, &indices_);
    glDeleteSamplers(1, &plainSampler_);
  }

  Outputs run(const std::vector<GlShader>& shaders, bool isFlipped) {
    if (!program_.complaint.empty()) throw std::runtime_error(program_.complaint);
    glUseProgram(program_.id);
    glGenFramebuffers(1, &framebuffer_);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    for (size_t i = 0; i < objects_.size(); ++i) upload(workload_.resources[i], objects_[i]);
    for (const GlShader& shader : shaders) bindAll(shader.report);
    auto [x, y, z] = workload_.options.workgroups;
    workload_.isCompute() ? glDispatchCompute(x, y, z) : draw(isFlipped);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    Outputs outputs;
    for (size_t i = 0; i < objects_.size(); ++i)
      outputs.push_back(download(workload_.resources[i], objects_[i], isFlipped));
    if (GLenum error = glGetError()) throw std::runtime_error("OpenGL error " + std::to_string(error));
    return outputs;
  }

 private:
  GLenum targetOf(const ImageShape& shape) const {
    switch (shape.type) {
      case VK_IMAGE_VIEW_TYPE_1D: return isEs_ ? GL_TEXTURE_2D : GL_TEXTURE_1D;
      case VK_IMAGE_VIEW_TYPE_2D: return GL_TEXTURE_2D;
      case VK_IMAGE_VIEW_TYPE_3D: return GL_TEXTURE_3D;
      case VK_IMAGE_VIEW_TYPE_2D_ARRAY: return GL_TEXTURE_2D_ARRAY;
      default: throw CannotRun("a cube or a 1D array");
    }
  }

  void upload(const Resource& resource, GLuint& object) {
    if (resource.image) return uploadImage(resource, *resource.image, object);
    if (resource.use == Use::Descriptor && resource.format != VK_FORMAT_UNDEFINED) throw CannotRun("a texel buffer");
    glGenBuffers(1, &object);
    glBindBuffer(GL_COPY_WRITE_BUFFER, object);
    glBufferData(GL_COPY_WRITE_BUFFER, bytesOf(resource.words), resource.words.data(), GL_DYNAMIC_READ);
  }

  void uploadImage(const Resource& resource, const ImageShape& shape, GLuint& object) {
    if (resource.isWritable() && resource.use == Use::Descriptor && (shape.type != VK_IMAGE_VIEW_TYPE_2D))
      throw CannotRun("a storage image that is not 2D");
    auto [vulkan, internal, channels, type] = formatOf(resource);
    GLenum target = targetOf(shape);
    glGenTextures(1, &object);
    glBindTexture(target, object);
    const uint32_t* texels = resource.words.data();
    for (GLint level = 0; level < GLint(shape.levels); ++level) {
      VkExtent3D extent = shape.extentOf(level);
      auto [width, height, depth] =
          std::array{GLsizei(extent.width), GLsizei(extent.height), GLsizei(extent.depth * shape.layers)};
      auto levels = GLsizei(shape.levels);
      if (target == GL_TEXTURE_1D) {
        if (level == 0) glTexStorage1D(target, levels, internal, width);
        glTexSubImage1D(target, level, 0, width, channels, type, texels);
      } else if (target == GL_TEXTURE_2D) {
        if (level == 0) glTexStorage2D(target, levels, internal, width, height);
        glTexSubImage2D(target, level, 0, 0, width, height, channels, type, texels);
      } else {
        if (level == 0) glTexStorage3D(target, levels, internal, width, height, depth);
        glTexSubImage3D(target, level, 0, 0, 0, width, height, depth, channels, type, texels);
      }
      texels += size_t{shape.texelsOf(level)} * resource.channels;
    }
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER,
                    type == GL_FLOAT ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, type == GL_FLOAT ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_COMPARE_MODE, resource.compares ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    glTexParameteri(target, GL_TEXTURE_COMPARE_FUNC, GL_LESS);
  }

  static bool isAt(const Resource& resource, BindingPoint point) {
    return resource.use == Use::Descriptor && BindingPoint{resource.set, resource.binding} == point;
  }

  uint32_t countAt(BindingPoint point) const {
    return std::ranges::count_if(workload_.resources, [&](const Resource& other) { return isAt(other, point); });
  }

  void bindTexture(const Resource& texture, GLuint object, const NamedSlot& named, GLuint unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(targetOf(texture.image.value()), object);
    auto isPlainSampler = [&](const Resource& other) {
      return named.sampler && isAt(other, *named.sampler) && !other.compares;
    };
    if (!texture.compares || std::ranges::none_of(workload_.resources, isPlainSampler)) return;
    if (plainSampler_ == 0) glGenSamplers(1, &plainSampler_);
    glSamplerParameteri(plainSampler_, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glBindSampler(unit, plainSampler_);
  }

  void bind(const Resource& resource, GLuint object, const NamedSlot& named, uint32_t version) {
    GLuint unit = named.slot.index + resource.element;
    std::string name = named.slot.count == 1 ? named.name : named.name + "[" + std::to_string(resource.element) + "]";
    bool bindsByName = version < (isEs_ ? 31 : 42);
    if (named.slot.kind == SlotClass::TextureUnit) {
      if (bindsByName) glUniform1i(glGetUniformLocation(program_.id, name.c_str()), GLint(unit));
      // An array of textures has a unit for each element of an array of samplers.
      uint32_t samplers = named.slot.count / countAt({resource.set, resource.binding});
      for (uint32_t i = 0; i < samplers; ++i)
        bindTexture(resource, object, named, named.slot.index + resource.element * samplers + i);
    } else if (named.slot.kind == SlotClass::ImageUnit) {
      glBindImageTexture(unit, object, 0, GL_FALSE, 0, GL_READ_WRITE, formatOf(resource).internal);
    } else if (named.slot.kind == SlotClass::StorageBlock) {
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, unit, object);
    } else {
      GLuint block = glGetUniformBlockIndex(program_.id, name.c_str());
      if (bindsByName && block != GL_INVALID_INDEX) glUniformBlockBinding(program_.id, block, unit);
      glBindBufferBase(GL_UNIFORM_BUFFER, unit, object);
    }
  }

  void bindAll(const EmitReport& report) {
    for (size_t i = 0; i < objects_.size(); ++i) {
      const Resource& resource = workload_.resources[i];
      if ((resource.use != Use::Descriptor && resource.use != Use::PushConstants) || resource.words.empty()) continue;
      BindingPoint point =
          resource.use == Use::PushConstants ? kPushConstants : BindingPoint{resource.set, resource.binding};
      for (const ResourceReport& declared : report.resources) {
        for (const NamedSlot& slot : declared.point == point ? declared.slots : std::vector<NamedSlot>())
          bind(resource, objects_[i], slot, report.version);
      }
    }
    if (report.hostValuesSlot && workload_.scene) {
      std::string name = report.hostValuesSlot->name + ".baseInstance";
      glUniform1ui(glGetUniformLocation(program_.id, name.c_str()), workload_.scene->firstInstance);
    }
  }

  void draw(bool isFlipped) {
    std::vector<GLenum> colours;
    for (size_t i = 0; i < objects_.size(); ++i) {
      const Resource& resource = workload_.resources[i];
      if (resource.use == Use::Depth)
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, objects_[i], 0);
      if (resource.use != Use::Colour) continue;
      colours.resize(std::max<size_t>(colours.size(), resource.binding + 1), GL_NONE);
      colours[resource.binding] = GL_COLOR_ATTACHMENT0 + resource.binding;
      glFramebufferTexture2D(GL_FRAMEBUFFER, colours[resource.binding], GL_TEXTURE_2D, objects_[i], 0);
      uint32_t written = resource.writtenChannels;
      glColorMaski(resource.binding, GL_TRUE, GLboolean(written > 1), GLboolean(written > 2), GLboolean(written > 3));
    }
    if (colours.empty()) throw CannotRun("no colour output");
    glDrawBuffers(GLsizei(colours.size()), colours.data());
    glViewport(0, 0, kImageSize, kImageSize);
    glGenVertexArrays(1, &vertices_);
    glBindVertexArray(vertices_);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(workload_.scene ? GL_LESS : GL_ALWAYS);
    (workload_.scene ? glEnable : glDisable)(GL_CULL_FACE);
    glFrontFace(isFlipped ? GL_CCW : GL_CW);
    if (workload_.isVertex()) return drawPoints();
    if (!workload_.scene) return drawQuad();
    glDrawArraysInstanced(GL_TRIANGLES, 0, GLsizei(workload_.scene->vertices), GLsizei(workload_.scene->instances));
  }

  void drawPoints() {
    for (size_t i = 0; i < objects_.size(); ++i) {
      const Resource& attribute = workload_.resources[i];
      if (attribute.use != Use::Attribute) continue;
      if (attribute.binding >= kAttributes) throw CannotRun("too many attributes");
      glBindBuffer(GL_ARRAY_BUFFER, objects_[i]);
      glEnableVertexAttribArray(attribute.binding);
      GLenum type = formatOf(attribute).type;
      type == GL_FLOAT ? glVertexAttribPointer(attribute.binding, 4, type, GL_FALSE, 0, nullptr)
                       : glVertexAttribIPointer(attribute.binding, 4, type, 0, nullptr);
    }
    glDrawArrays(GL_POINTS, 0, kImageSize);
  }

  // Vulkan takes flat values from a triangle's first vertex, and OpenGL from its last.
  void drawQuad() {
    constexpr std::array<GLubyte, 6> kCorners{1, 2, 0, 3, 2, 1};
    glGenBuffers(1, &indices_);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, kCorners.size(), kCorners.data(), GL_STATIC_DRAW);
    glDrawElements(GL_TRIANGLES, kCorners.size(), GL_UNSIGNED_BYTE, nullptr);
  }

  static Words download(const Resource& resource, GLuint object, bool isFlipped) {
    Words words = resource.words;
    if (!resource.isWritable() || resource.use == Use::Depth) return words;
    if (!resource.image) {
      glBindBuffer(GL_COPY_READ_BUFFER, object);
      const void* mapped = glMapBufferRange(GL_COPY_READ_BUFFER, 0, bytesOf(words), GL_MAP_READ_BIT);
      std::copy_n(static_cast<const uint32_t*>(mapped), words.size(), words.begin());
      return words;
    }
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, object, 0);
    glReadBuffer(GL_COLOR_ATTACHMENT0);
    const Format& format = formatOf(resource);
    for (GLint row = 0; row < GLint(kImageSize); ++row) {
      glReadPixels(0, isFlipped ? GLint(kImageSize) - 1 - row : row, kImageSize, 1, format.channels, format.type,
                   &words[size_t(row) * kImageSize * resource.channels]);
    }
    return words;
  }

  GlProgram program_;
  const Workload& workload_;
  std::vector<GLuint> objects_;  // a texture or a buffer for each resource
  bool isEs_;
  GLuint framebuffer_ = 0;
  GLuint vertices_ = 0;
  GLuint indices_ = 0;
  GLuint plainSampler_ = 0;  // for a depth texture that is also read without comparison
};

}  // namespace

Outputs executeInOpenGl(const std::vector<GlShader>& shaders, const Workload& workload, bool isFlipped) {
  return Execution(shaders, workload).run(shaders, isFlipped);
}

}  // namespace sheen::test
