#include "viewer/ui/bridge.h"
#include "viewer/ui/theme.hpp"
#include <GLFW/glfw3.h>
#include <algorithm>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <imgui_internal.h>
#include <vector>

namespace {

constexpr float FONT_PIXELS = 15;

std::vector<WidgetPlace> places;
float mouse_scale = 1; // pixels in a unit of the cursor's coordinates

void set_style(float scale) {
    ImGui::StyleColorsDark();
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {7, 3};
    style.ItemSpacing = {6, 5};
    style.WindowBorderSize = style.PopupBorderSize = 0;
    style.WindowRounding = style.PopupRounding = 7;
    style.FrameRounding = style.GrabRounding = 4;
    style.GrabMinSize = 8;
    style.ScrollbarSize = 9;
    style.WindowMinSize = {8, 8};
    style.ScaleAllSizes(scale);

    const auto paint = [&style](std::initializer_list<ImGuiCol> parts, ImVec4 colour) {
        for (const ImGuiCol part : parts) style.Colors[part] = colour;
    };
    paint({ImGuiCol_Text}, {0.90F, 0.93F, 0.96F, 1});
    paint({ImGuiCol_TextDisabled}, {0.58F, 0.64F, 0.72F, 1});
    paint({ImGuiCol_WindowBg}, {0.063F, 0.078F, 0.106F, 1});
    paint({ImGuiCol_PopupBg}, {0.11F, 0.135F, 0.18F, 1});
    paint({ImGuiCol_ScrollbarBg}, {0, 0, 0, 0});
    paint({ImGuiCol_Header}, {0.10F, 0.125F, 0.165F, 1});
    paint({ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator}, {0.135F, 0.165F, 0.22F, 1});
    paint({ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
           ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrab},
          {0.19F, 0.24F, 0.32F, 1});
    paint({ImGuiCol_SliderGrab, ImGuiCol_ButtonActive, ImGuiCol_PlotHistogram}, theme::ACCENT);
    paint({ImGuiCol_SliderGrabActive, ImGuiCol_CheckMark, ImGuiCol_PlotLines}, theme::BRIGHT);
}

void load_font(float scale) {
    static const ImWchar ranges[] = {0x20, 0x52F, 0x2010, 0x2027, 0}; // Latin to Cyrillic; dashes
    ImFontConfig config;
    config.SizePixels = std::round(FONT_PIXELS * scale);
    ImFontAtlas *fonts = ImGui::GetIO().Fonts;
    if (std::filesystem::exists(VIEWER_FONT))
        fonts->AddFontFromFileTTF(VIEWER_FONT, config.SizePixels, &config, ranges);
    else
        fonts->AddFontDefault(&config);
}

constexpr ImGuiWindowFlags FIXED = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                                   ImGuiWindowFlags_NoSavedSettings |
                                   ImGuiWindowFlags_NoFocusOnAppearing;

} // namespace

void ui_open(GLFWwindow *window) {
    float scale = 1;
    glfwGetWindowContentScale(window, &scale, nullptr);
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    set_style(scale);
    load_font(scale);
    ImGui_ImplGlfw_InitForOpenGL(window, true);
    ImGui_ImplOpenGL3_Init("#version 410 core");
}

void ui_close(void) {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void ui_begin_frame(int32_t width, int32_t height, const bool *keys, bool mouse_captured) {
    ImGuiIO &io = ImGui::GetIO();
    // A key that is tapped within one slow frame must still count.
    std::copy_n(keys, GLFW_KEY_LAST + 1, io.KeysDown);
    io.ConfigFlags = mouse_captured
                         ? ImGuiConfigFlags_NoMouse | ImGuiConfigFlags_NoMouseCursorChange
                         : ImGuiConfigFlags_None;
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    io.KeyCtrl = keys[GLFW_KEY_LEFT_CONTROL] || keys[GLFW_KEY_RIGHT_CONTROL];

    if (io.DisplaySize.x > 0) mouse_scale = static_cast<float>(width) / io.DisplaySize.x;
    if (ImGui::IsMousePosValid(&io.MousePos))
        io.MousePos = {io.MousePos.x * mouse_scale, io.MousePos.y * mouse_scale};
    io.DisplaySize = theme::point(width, height);
    io.DisplayFramebufferScale = {1, 1};
    places.clear();
    ImGui::NewFrame();
}

void ui_draw(void) {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void ui_skip(void) { ImGui::EndFrame(); }

bool ui_covers(double column, double row) {
    const ImGuiContext &context = *ImGui::GetCurrentContext();
    for (const ImGuiWindow *window : context.Windows)
        if (window->Active && !(window->Flags & ImGuiWindowFlags_NoMouseInputs) &&
            window->Rect().Contains(theme::point(column, row)))
            return true;
    return !context.OpenPopupStack.empty();
}

bool ui_wants_keys(void) { return ImGui::GetIO().WantTextInput; }

double ui_em(void) { return static_cast<double>(ImGui::GetFontSize()); }

void ui_begin_panel(double width) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({static_cast<float>(width), ImGui::GetIO().DisplaySize.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::Begin("panel", nullptr, FIXED);
    ImGui::PopStyleVar();
}

void ui_begin_page(const char *name) { ImGui::BeginChild(name); }

void ui_end_page(void) { ImGui::EndChild(); }

void ui_begin_card(const char *name, double column, double row, double across, double down,
                   double width) {
    ImGui::SetNextWindowPos(theme::point(column, row), ImGuiCond_Always,
                            theme::point(across, down));
    ImGui::SetNextWindowSize(theme::point(width, 0));
    ImGui::SetNextWindowBgAlpha(0.78F);
    ImGui::Begin(name, nullptr, FIXED | ImGuiWindowFlags_NoInputs);
}

void ui_end_window(void) { ImGui::End(); }

const WidgetPlace *ui_places(size_t *count) {
    *count = places.size();
    return places.data();
}

void ui_note_place(const char *label) {
    if (!ImGui::IsItemVisible()) return;
    const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    WidgetPlace place = {"", {low.x, low.y, high.x, high.y}};
    std::snprintf(place.label, sizeof place.label, "%s", label);
    places.push_back(place);
}
