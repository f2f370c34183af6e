find_package(QCustomPlotQt6 REQUIRED)

isoscope_sources(sources *.cpp *.hpp)
add_library(isoscope_ui STATIC ${sources} ../resources/resources.qrc)
set_target_properties(isoscope_ui PROPERTIES AUTOMOC ON AUTORCC ON)
target_link_libraries(isoscope_ui
    PUBLIC isoscope_core Qt6::Widgets
    PRIVATE Qt6::Charts Qt6::PrintSupport Qt6::Svg Qt6::SvgWidgets QCustomPlotQt6::QCustomPlotQt6)
target_precompile_headers(isoscope_ui PRIVATE ${ISOSCOPE_STANDARD_HEADERS} <QtWidgets>)
isoscope_compile_by_folder(isoscope_ui)
