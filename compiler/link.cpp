#include "compiler/link.h"

#include <map>

#include "compiler/link_varyings.h"
#include "emit/lower/opengl_source.h"
#include "emit/slots.h"
#include "ir/entry_point.h"
#include "ir/error.h"
#include "ir/image.h"
#include "ir/types.h"

namespace sheen {
namespace {

using enum spv::ExecutionModel;

constexpr std::array kPipeline{TaskEXT,  MeshEXT, Vertex, TessellationControl, TessellationEvaluation,
                               Geometry, Fragment};

spv::ExecutionModel stageOf(const LinkedStage* stage) {
  return stageOf(stage->shader.module, stage->shader.module.entryPoints[0]);
}

bool canFollow(spv::ExecutionModel earlier, spv::ExecutionModel later) {
  if (earlier == TaskEXT) return later == MeshEXT;
  if (earlier == MeshEXT) return later == Fragment;
  return earlier != later && (earlier == TessellationControl) == (later == TessellationEvaluation);
}

// Descriptors of one kind can serve each other's variables.
std::string_view descriptorKind(const Module& m, Id resource) {
  if (storageAt(m, resource) == spv::StorageClass::Uniform) return "a uniform buffer";
  if (storageAt(m, resource) == spv::StorageClass::StorageBuffer) return "a storage buffer";
  Id type = innermostElement(m, storedType(m, resource));
  if (m[type].op == Op::TypeAccelerationStructureKHR) return "an acceleration structure";
  bool isStorage = m[type].op == Op::TypeImage && imageType(m, type).storage;
  return isStorage ? "a storage image or subpass input" : "a texture or sampler";
}

// SPIR-V lets either stage say how to tessellate. GLSL wants the patch's size in one, and the rest in the other.
void sortTessellationModes(Module& control, Module& evaluation) {
  using enum spv::ExecutionMode;
  auto move = [](Module& from, Module& to, spv::ExecutionMode kind) {
    Id mode = findMode(from, from.entryPoints[0], kind);
    if (!mode) return;
    if (!hasMode(to, to.entryPoints[0], kind))
      to.append(to.entryPoints[0], to.create(from[mode].op, {}, {}, from[mode].literals()));
    from.unlink(mode);
  };
  move(evaluation, control, OutputVertices);
  for (spv::ExecutionMode kind : {Triangles, Quads, Isolines, SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd,
                                  VertexOrderCw, VertexOrderCcw, PointMode}) {
    move(control, evaluation, kind);
  }
}

// Direct3D wants stated in each tessellation stage what Vulkan lets the other say.
void shareTessellation(LinkedStage& control, LinkedStage& evaluation) {
  for (auto [from, to] : {std::pair(&control, &evaluation), std::pair(&evaluation, &control)}) {
    const Module& m = from->shader.module;
    for (Id mode : m.children(m.entryPoints[0])) {
      to->options.hlsl.tessellation.push_back(modeKind(m, mode));
      if (modeKind(m, mode) == spv::ExecutionMode::OutputVertices)
        evaluation.options.hlsl.patchVertices = m[mode].literal(1);
    }
  }
}

class Linker {
 public:
  Linker(std::span<LinkedStage> stages, Target target) : stages_(stages), target_(target) {}

  std::vector<Diagnostic> run() {
    try {
      findPipeline();
      checkBindings();
      linkPipeline();
    } catch (const CompileError& error) {
      std::string file = error.file.empty() ? culprit_->shader.name : error.file;
      return {{Diagnostic::Severity::Error, file, error.line, error.what(),
               culprit_->shader.files->line(file, error.line)}};
    }
    return shareSlots();
  }

 private:
  void findPipeline() {
    for (LinkedStage& stage : stages_) {
      culprit_ = &stage;
      if (stage.shader.module.entryPoints.size() != 1)
        fail("a stage to link must have one entry point; pick it with -e");
      if (contains(kPipeline, stageOf(&stage))) pipeline_.push_back(&stage);
    }
    std::ranges::stable_sort(pipeline_, {},
                             [](const LinkedStage* stage) { return std::ranges::find(kPipeline, stageOf(stage)); });
    for (size_t i = 1; i < pipeline_.size(); ++i) {
      culprit_ = pipeline_[i];
      if (canFollow(stageOf(pipeline_[i - 1]), stageOf(culprit_))) continue;
      fail("a {} stage cannot follow the {} stage in {}", spv::nameOf(stageOf(culprit_)),
           spv::nameOf(stageOf(pipeline_[i - 1])), pipeline_[i - 1]->shader.name);
    }
  }

  // A stage may have several kinds at one binding, of which the others must have one.
  void checkBindings() {
    struct Declared {
      const LinkedStage* stage = nullptr;
      Id variable;
      std::vector<std::string_view> kinds;
    };
    std::map<BindingPoint, Declared> first;
    for (LinkedStage& stage : stages_) {
      culprit_ = &stage;
      const Module& m = stage.shader.module;
      std::map<BindingPoint, Declared> own;
      for (Id global : m.globals) {
        if (m[global].op != Op::Variable || !isResource(m, global) || isMatchedByName(m, global)) continue;
        Declared& declared = own.try_emplace(bindingPointOf(m, global), Declared{&stage, global}).first->second;
        if (!contains(declared.kinds, descriptorKind(m, global))) declared.kinds.push_back(descriptorKind(m, global));
      }
      for (const auto& [point, here] : own) {
        const Declared& there = first.try_emplace(point, here).first->second;
        if (std::ranges::find_first_of(here.kinds, there.kinds) != here.kinds.end()) continue;
        failAt(m, here.variable, "set {}, binding {} is {} here, and {} in {}", point.set, point.binding, here.kinds[0],
               there.kinds[0], there.stage->shader.name);
      }
    }
  }

  // Backwards, so that an output which is stripped can take inputs with it.
  void linkPipeline() {
    for (size_t i = pipeline_.size(); i-- > 1;) {
      LinkedStage& earlier = *pipeline_[i - 1];
      culprit_ = pipeline_[i];
      linkVaryings(earlier.shader.module, earlier.shader.name, pipeline_[i]->shader.module, target_,
                   earlier.options.stripsUnused && culprit_->options.stripsUnused);
      if (stageOf(culprit_) == TessellationEvaluation &&
          (target_.isOpenGl() || target_.language == Target::Language::Glsl))
        sortTessellationModes(earlier.shader.module, pipeline_[i]->shader.module);
      if (stageOf(&earlier) == TessellationControl) shareTessellation(earlier, *pipeline_[i]);
      if (stageOf(culprit_) == Fragment) continue;
      // Only the last stage before the rasteriser converts its vertices.
      earlier.options.flipsY = false;
      earlier.options.depthRange = DepthRange::Keep;
      if (earlier.options.pointSize == PointSizeRule::Write) earlier.options.pointSize = PointSizeRule::Keep;
    }
  }

  // What a stage needs is known only once it is lowered, so each is emitted a first time to gather that.
  std::vector<Diagnostic> shareSlots() {
    auto slots = std::make_shared<LinkedSlots>();
    for (LinkedStage& stage : stages_) {
      stage.options.linkedSlots = slots;
      Result<std::string> trial = emit(stage.shader, target_, stage.options);
      if (!trial.value) return trial.diagnostics;
    }
    slots->isComplete = true;
    return {};
  }

  std::span<LinkedStage> stages_;
  Target target_;
  std::vector<LinkedStage*> pipeline_;
  const LinkedStage* culprit_ = nullptr;
};

}  // namespace

std::vector<Diagnostic> link(std::span<LinkedStage> stages, Target target) { return Linker(stages, target).run(); }

}  // namespace sheen
