#pragma once

#include <filesystem>
#include <string>

#include <QString>

namespace isoscope {

inline QString qt(const std::string& text) {
    return QString::fromStdString(text);
}

inline std::filesystem::path to_path(const QString& text) {
    return text.toStdString();
}

/// For a tooltip, which would otherwise take a user's text for markup. It also makes long ones wrap.
inline QString tip(const std::string& text) {
    return "<qt>" + qt(text).toHtmlEscaped() + "</qt>";
}

}  // namespace isoscope
