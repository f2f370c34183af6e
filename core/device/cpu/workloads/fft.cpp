// `fft`, through FFTW's own plans or the blocked passes.
#include "core/base/error.hpp"
#include "core/device/cpu/fft_executors.hpp"
#include "core/device/two_passes.hpp"

namespace isoscope {

std::unique_ptr<Executor> prepare_fft(const Job& job) {
    if (job.setup.word(setting::library) == "blocked") return make_blocked_executor(job);
    if (shares_one_transform(job))
        throw Unrunnable("FFTW's own plan cannot share one transform with another device: use --library auto");
    return make_fftw_executor(job);
}

}  // namespace isoscope
