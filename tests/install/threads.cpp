// gridstep.h from C++: each thread has a simulation, which it stops once on the way to step 500.
#include <gridstep.h>

#include <cinttypes>
#include <cstdio>
#include <future>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace
{

struct checker {
    gridstep_error error{};
    ~checker()
    {
        gridstep_error_clear(&error);
    }
    void operator()(gridstep_status status) const
    {
        if (status != GRIDSTEP_OK) throw std::runtime_error(error.message);
    }
};

template <typename T> T sized()
{
    T value{};
    value.struct_size = sizeof value;
    return value;
}

uint64_t hash_of_soup(uint64_t seed)
{
    checker check;
    auto params = sized<gridstep_sim_params>();
    params.soup = 0.5;
    params.size[0] = 64;
    params.seed = seed;
    params.strategy = "finish-each";
    gridstep_sim *made;
    check(gridstep_sim_create(&params, &made, &check.error));
    const std::unique_ptr<gridstep_sim, void (*)(gridstep_sim *)> sim(made, gridstep_sim_destroy);

    const auto stop = [](void *, uint64_t) { return false; };
    if (gridstep_sim_step(sim.get(), 500, stop, nullptr, nullptr) != GRIDSTEP_CANCELLED)
        throw std::runtime_error("it did not stop");
    auto report = sized<gridstep_report>();
    check(gridstep_sim_report(sim.get(), &report, &check.error));
    check(gridstep_sim_step(sim.get(), 500 - report.step, nullptr, nullptr, &check.error));

    auto state = sized<gridstep_state>();
    check(gridstep_sim_measure(sim.get(), &state, &check.error));
    return state.hash;
}

} // namespace

int main()
{
    std::vector<std::future<uint64_t>> hashes;
    for (uint64_t seed = 0; seed < 3; seed++)
        hashes.push_back(std::async(std::launch::async, hash_of_soup, seed));
    for (auto &hash : hashes) std::printf("%016" PRIx64 "\n", hash.get());
}
