// What the two halves of the ImGui bridge share.
#ifndef VIEWER_UI_THEME_HPP
#define VIEWER_UI_THEME_HPP

#include <imgui.h>

namespace theme {

inline const ImVec4 ACCENT = {0.13F, 0.47F, 0.68F, 1}, BRIGHT = {0.38F, 0.76F, 0.96F, 1};

// ImGui counts in the window's units, as the cursor does. On Wayland one may span several pixels.
inline ImVec2 from_pixels(double x, double y) {
    const ImVec2 pixels = ImGui::GetIO().DisplayFramebufferScale;
    return {static_cast<float>(x) / pixels.x, static_cast<float>(y) / pixels.y};
}

inline double to_pixels(float length) {
    return static_cast<double>(length * ImGui::GetIO().DisplayFramebufferScale.x);
}

} // namespace theme

#endif
