// The declaration of every option of a view: its name, its default, its help, and the values that it allows.
#pragma once

#include "core/analysis/gather/plan.hpp"
#include "core/analysis/tables/statistic.hpp"
#include "core/figure/view.hpp"
#include "core/model/fit/fitting.hpp"

namespace isoscope {

enum class EfficiencyKind;
enum class ModelKind;
enum class RankCosts;
enum class GatherMode { off, links, network };
enum class CaptionPlace { inside, nowhere, beside };

namespace option {

inline const Option<std::string> subject{"subject", "",
                                         "The model or measured system to draw; first is the largest series"};
inline const Option<std::string> figure{"figure", "", "The figure, such as efficiency-surface"};
inline const Option<Names> with{"with", "", "Another subject, to overlay in slices and the winner map"};
inline const Option<Names> overlay{"overlay", "", "Another study, whose systems become subjects"};
inline const Option<double> tc{
    "tc", "", "t_c: seconds for one point's update; a measured core's beside one, or else 2e-9", Span{1e-18, 1e9}};
inline const Option<double> ts{
    "ts", "", "t_s: seconds to start a message; beside a measured core the study's or InfiniBand's, or else 2.5e-8",
    Span{0, 1e9}};
inline const Option<double> tw{
    "tw", "",
    "t_w: seconds to send one complex point; beside a measured core the study's or InfiniBand's, or else 4e-9",
    Span{0, 1e9}};
inline const Option<std::string> tc_from{"tc-from", "", "The system whose measured core gives t_c"};
inline const Option<std::string> link_from{"link-from", "",
                                           "The system whose exchanges or OSU results give t_s and t_w"};
inline const Option<std::string> link{
    "link", "", "The network of a program's cost formula: a preset, or a system with exchanges or OSU results"};
inline const Option<double> latency{"latency", "", "Seconds to start a message, in a program's cost formula",
                                    Span{0, 10}};
inline const Option<double> bandwidth{"bandwidth", "", "Bytes a second, in a program's cost formula", Span{1, 1e30}};
inline const Option<double> most_n{"most-n", "2^30", "The largest n of an analytic model", Span{16, 0x1p60}};
inline const Option<double> most_p{"most-p", "1024", "The largest p of an analytic model", Span{4, 0x1p30}};
inline const Option<Names> set{"set", "", "A typed formula's constant, such as tc=2e-9"};
inline const Option<double> beyond{
    "beyond", "8", "How many times the largest timed p surfaces, maps and slices reach; 1 shows only what was timed",
    Span{1, 0x1p20}};
inline const Option<std::string> work{
    "work", "", "How the work of imported times or a program grows, such as n^3; the baseline's time if not given"};
inline const Option<double> efficiency{"efficiency", "0.5", "The target efficiency", Span{0.01, 0.99}};
inline const Option<EfficiencyKind> efficiency_kind{"efficiency-kind", "marked",
                                                    "Which device speeds a heterogeneous efficiency is taken against",
                                                    Names{"marked", "solo"}};
inline const Option<ModelKind> model{"model", "calibrated", "How a measured system is predicted",
                                     Names{"calibrated", "polynomial"}};
inline const Option<RankCosts> costs{"costs", "calibrated",
                                     "Whether the costs of ranks depend on size, or are the textbook's three constants",
                                     Names{"calibrated", "textbook"}};
inline const Option<double> stage{"stage", "1", "The stage whose exchanges are drawn", Span{1, 4096}};
inline const Option<double> cpu_speed{"cpu-speed", "1", "What if the CPU were this many times as fast",
                                      Span{1e-3, 1e3}};
inline const Option<double> gpu_speed{"gpu-speed", "1", "What if the GPU, with its link, were this many times as fast",
                                      Span{1e-3, 1e3}};
inline const Option<double> baseline{"baseline", "", "The p that speedup and efficiency are taken against",
                                     Span{1e-9, 1e12}};
inline const Option<double> size{"size", "", "The problem size that slices and scaling laws go through",
                                 Span{1, 0x1p64}};
inline const Option<double> p{"p", "", "The p that slices and bars go through", Span{1e-9, 1e12}};
inline const Option<double> design_size{"design-size", "", "The problem size that a design must run", Span{1, 0x1p50}};
inline const Option<double> deadline{"deadline", "", "The seconds within which a design must finish", Span{1e-9, 1e9}};
inline const Option<double> most_gpus{"most-gpus", "1", "The most GPUs in a design", Span{0, 64}};
inline const Option<Names> price{"price", "", "A whole device's price, such as cuda:0=30000"};
inline const Option<Names> power{"power", "", "A whole device's watts, such as cuda:0=700"};
inline const Option<bool> with_peaks{
    "with-peaks", "off", "Whether designs take in devices that have only a profile, at the best that it allows",
    Names{"off", "on"}};
inline const Option<bool> whole_devices{"whole-devices", "off", "Whether designs leave out parts of a device",
                                        Names{"off", "on"}};
inline const Option<std::string> first_device{"first-device", "",
                                              "One of the two devices that are compared, as SYSTEM/DEVICE"};
inline const Option<std::string> second_device{"second-device", "", "The second of the two devices that are compared"};
inline const Option<std::string> from{"from", "", "The design that the problem's growth is counted from"};
inline const Option<std::string> target{"target", "", "The column that a fit models"};
inline const Option<std::string> inputs{"inputs", "", "The columns that a fit depends on, joined by commas"};
inline const Option<std::string> method{"method", "auto", "The method of a fit", fit_methods};
inline const Option<std::string> statistic{"statistic", "median", "Which of a point's runs is fitted", statistics};
inline const Option<std::string> fit_formula{
    "fit-formula", "", "Your own model to fit, in place of a method; its names that are no column are constants"};
inline const Option<std::string> hold_out{"hold-out", "", "A column whose groups validation holds out whole"};
inline const Option<std::string> along{"along", "", "The input that the model is drawn along"};
inline const Option<Names> at{"at", "", "An input's value at the what-if point, such as n=4096"};
inline const Option<std::string> network{
    "network", "", "The network to gather over: a JSON file, or a shape such as hypercube:16,spread=10"};
inline const Option<Ports> ports{"ports", "half", "Whether a node can send while it receives", Names{"half", "full"}};
inline const Option<std::string> gather_method{"gather-method", "exact", "The shortest period, or one within 3/2 of it",
                                               gather_methods};
inline const Option<double> time_limit{"time-limit", "10", "Seconds after which the exact search gives its best",
                                       Span{0, 1e9}};
inline const Option<std::string> schedule{"schedule", "period", "What the Gantt chart shows", gather_schedules};
inline const Option<double> epsilon{"epsilon", "0.1",
                                    "With no latency, how much one gather may outlast the period, over the lower bound",
                                    Span{1e-6, 1e3}};
inline const Option<double> pieces{"pieces", "",
                                   "The pieces of one gather, in place of those that ε or the latency calls for",
                                   Span{1, max_gather_messages}};
inline const Option<GatherMode> gather{
    "gather", "off", "Adds the time to gather the result: over a hypercube's own links, or over the network",
    Names{"off", "links", "network"}};
inline const FigureOption<std::string> title{"title", "", "The title; '' leaves it out"};
inline const FigureOption<std::string> x_label{"x-label", "", "The x axis's label"};
inline const FigureOption<std::string> y_label{"y-label", "", "The y axis's label"};
inline const FigureOption<std::string> z_label{"z-label", "", "The label of a surface's height or a map's colours"};
inline const FigureOption<std::string> x_scale{"x-scale", "", "The x axis of curves", Names{"log", "linear"}};
inline const FigureOption<std::string> y_scale{"y-scale", "", "The y axis of curves and bars", Names{"log", "linear"}};
inline const FigureOption<std::string> z_scale{"z-scale", "", "A surface's height or a map's colours",
                                               Names{"log", "linear"}};
inline const FigureOption<std::optional<Span>> x_range{"x-range", "", "Zooms the x axis to LOW:HIGH"};
inline const FigureOption<std::optional<Span>> y_range{"y-range", "", "Zooms the y axis to LOW:HIGH"};
inline const FigureOption<Names> hide{"hide", "", "An entry of the legend to switch off"};
inline const FigureOption<Names> legend{"legend", "",
                                        "New words for an entry of the legend, such as 'p = 4=four cores'"};
inline const FigureOption<double> azimuth{"azimuth", "", "A surface's turn, in degrees", Span{-360, 360}};
inline const FigureOption<double> elevation{"elevation", "26", "The height of the eye over a surface, in degrees",
                                            Span{0, 90}};
inline const FigureOption<double> zoom{"zoom", "1", "A surface's magnification", Span{0.4, 6}};
inline const Option<double> width{"width", "180", "The page's width, in mm", Span{40, 600}};
inline const Option<double> height{"height", "125", "The page's height, in mm", Span{40, 600}};
inline const Option<double> font_size{"font-size", "9", "In points; lines and markers scale with it", Span{4, 36}};
inline const Option<double> dpi{"dpi", "200", "The resolution of PNG files", Span{50, 1200}};
inline const Option<std::string> theme{"theme", "light", "The colours of exported files", Names{"light", "dark"}};
inline const Option<std::string> font{"font", "",
                                      "The typeface of exported figures, such as serif; Inter if not given"};
inline const Option<CaptionPlace> caption{
    "caption", "on", "Whether the caption is in the picture, left out, or in a text file beside it",
    Names{"on", "off", "beside"}};

}  // namespace option
}  // namespace isoscope
