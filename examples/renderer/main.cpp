// sheen_renderer SHADER PICTURE.png
//
// Draws a tile with each variant of the shader. Then each line on standard input reloads the shader and draws again.
#include <stb_image_write.h>

#include <iostream>

#include "canvas.h"

namespace {

constexpr uint32_t kVariants = 4;
constexpr uint32_t kTile = 224;
constexpr uint32_t kWidth = kVariants * kTile;

using Pipelines = std::vector<std::unique_ptr<Pipeline>>;

// The shader is parsed and optimised once, and each variant starts from there.
Pipelines compile(Canvas& canvas, const std::string& path) {
  sheen::api::Shader shader({path, {"-S", "comp"}});
  if (!shader) throw std::runtime_error(shader.messages());
  Pipelines pipelines;
  for (uint32_t finish = 0; finish < kVariants; ++finish) {
    sheen::api::Output spirv = shader.emit(
        {.specialisations = {{.name = "kFinish", .value = double(finish)}}, .reflect = SHEEN_REFLECT_STRUCTS});
    if (!spirv) throw std::runtime_error(spirv.messages());
    pipelines.push_back(canvas.makePipeline(spirv));
  }
  return pipelines;
}

void draw(Canvas& canvas, const Pipelines& pipelines, const char* picture) {
  for (uint32_t left = 0; const auto& pipeline : pipelines) {
    canvas.draw(*pipeline, kTile, {{"left", left}, {"size", kTile}, {"pitch", kWidth}});
    left += kTile;
  }
  if (stbi_write_png(picture, kWidth, kTile, 4, canvas.pixels(), 0) == 0)
    throw std::runtime_error("cannot write the picture");
  std::cout << "wrote " << picture << '\n' << std::flush;
}

void run(const char* shader, const char* picture) {
  Canvas canvas(kWidth, kTile);
  Pipelines pipelines = compile(canvas, shader);
  draw(canvas, pipelines, picture);
  for (std::string line; std::getline(std::cin, line); draw(canvas, pipelines, picture)) {
    try {
      pipelines = compile(canvas, shader);
    } catch (const std::runtime_error& error) {
      std::cerr << error.what() << "Keeping the old pipelines.\n";
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw std::runtime_error("usage: sheen_renderer SHADER PICTURE.png");
    run(argv[1], argv[2]);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
}
