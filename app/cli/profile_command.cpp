#include "app/cli/command.hpp"
#include "app/progress_bar.hpp"
#include "core/query/profile.hpp"

namespace isoscope {

Command profile_command(CLI::App& app) {
    const auto options = std::make_shared<ProfileQuery>();
    app.add_option("--device", options->device, "cpu, cpu@0-3, cuda:N or opencl:N")->capture_default_str();
    auto* study =
        app.add_option("--study", options->study, "The study to keep it in, in place of this device's last profile");
    app.add_option("--system", options->system, "A name for this machine; its host name if not given")->needs(study);
    app.footer("Example:\n  isoscope-cli profile --device opencl:0 --study my.isoscope");
    const auto ask = [options](const Asker& asker) {
        ProgressBar bar;
        options->options.starting = [&](const Peak& next, std::size_t done, std::size_t total) {
            bar.show(done, total, next.test);
        };
        return answer(*options, asker);
    };
    return {ask, [] { return true; }};
}

}  // namespace isoscope
