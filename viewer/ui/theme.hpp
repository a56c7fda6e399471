// What the two halves of the ImGui bridge share.
#ifndef VIEWER_UI_THEME_HPP
#define VIEWER_UI_THEME_HPP

#include <imgui.h>

namespace theme {

inline const ImVec4 ACCENT = {0.13F, 0.47F, 0.68F, 1}, BRIGHT = {0.38F, 0.76F, 0.96F, 1};

inline ImVec2 point(double x, double y) { return {static_cast<float>(x), static_cast<float>(y)}; }

} // namespace theme

#endif
