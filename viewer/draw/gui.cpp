#include "draw/gui.hpp"

#include <backends/imgui_impl_opengl3.h>

#include <filesystem>

namespace vrimmel::viewer {
namespace {

/// Finds DejaVu Sans. Returns null if it is not installed, and ImGui's pixel font is then used.
const char* font_file() {
  for (const char* file : {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
                           "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
                           "/usr/share/fonts/TTF/DejaVuSans.ttf"}) {
    if (std::filesystem::exists(file)) return file;
  }
  return nullptr;
}

}  // namespace

Gui::Gui(const Scenery& scenery, float font_size) {
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;

  ImFontGlyphRangesBuilder letters;
  letters.AddRanges(io.Fonts->GetGlyphRangesDefault());
  for (const std::string& name : scenery.group_names) letters.AddText(name.c_str());
  for (const Scenery::ExitPatch& exit : scenery.exits) letters.AddText(exit.name.c_str());
  letters.BuildRanges(&letters_);
  ImFontConfig font;
  font.SizePixels = std::round(font_size);
  if (const char* file = font_file()) {
    io.Fonts->AddFontFromFileTTF(file, font.SizePixels, &font, letters_.Data);
  } else {
    io.Fonts->AddFontDefault(&font);
  }

  if (!ImGui_ImplOpenGL3_Init("#version 330 core")) {
    throw std::runtime_error(
        "cannot load OpenGL for the lettering. Install it: apt-get install libgl1");
  }
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
}

void Gui::begin_frame() {
  ImGui_ImplOpenGL3_NewFrame();
  ImGui::NewFrame();
}

void Gui::end_frame() {
  ImGui::Render();
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace vrimmel::viewer
