#include "model.h"

#include "../driver/registers.h"
#include "Vengine.h"

#include <algorithm>
#include <cstring>
#include <random>
#include <verilated_syms.h>

namespace {

/* No access is held back anywhere near this long. */
constexpr unsigned most_wait_cycles = 100;

Vengine *engine;
uint64_t now, commanded_at, ready_at;
bool jitters;
std::mt19937_64 chance;

void require(bool holds, const char *what) {
    if (!holds) {
        (void)std::fprintf(stderr, "cycle %llu: %s\n", static_cast<unsigned long long>(now), what);
        std::abort();
    }
}

uint64_t outputs() {
    return uint64_t{engine->rdata} << 5 | unsigned{engine->awready} << 4 |
           unsigned{engine->wready} << 3 | unsigned{engine->bvalid} << 2 |
           unsigned{engine->arready} << 1 | engine->rvalid;
}

/* Applies the master's new signals. */
void settle() {
    const uint64_t before = outputs();
    engine->aclk = 0;
    engine->eval();
    require(engine->aresetn == 0 || outputs() == before, "an output follows an input at once");
}

/* After settle(). */
void clock_edge() {
    const bool was_ready = engine->irq != 0;
    engine->aclk = 1;
    engine->eval();
    now++;
    if (engine->irq != 0 && !was_ready) {
        ready_at = now;
    }
}

bool goes_ahead() {
    return !jitters || chance() % 3 == 0;
}

void write_word(void * /* state */, uint32_t offset, uint32_t value) {
    model_write_bytes(offset, value, 0xf);
}

uint32_t read_word(void * /* state */, uint32_t offset) {
    bool asked = false;
    engine->araddr = static_cast<uint8_t>(offset);
    for (unsigned waited = 0;; waited++) {
        require(waited < most_wait_cycles, "a read hangs");
        engine->arvalid = !asked && (engine->arvalid != 0 || goes_ahead());
        engine->rready = goes_ahead();
        settle();
        require(asked || engine->rvalid == 0, "read data before its address");
        const bool ends = engine->rvalid != 0 && engine->rready != 0;
        const uint32_t value = engine->rdata;
        asked |= engine->arvalid != 0 && engine->arready != 0;
        clock_edge();
        if (ends) {
            return value;
        }
    }
}

} // namespace

void model_write_bytes(uint32_t offset, uint32_t value, unsigned strobes) {
    bool address_taken = false;
    bool data_taken = false;
    engine->awaddr = static_cast<uint8_t>(offset);
    engine->wdata = value;
    engine->wstrb = static_cast<uint8_t>(strobes);
    for (unsigned waited = 0;; waited++) {
        require(waited < most_wait_cycles, "a write hangs");
        engine->awvalid = !address_taken && (engine->awvalid != 0 || goes_ahead());
        engine->wvalid = !data_taken && (engine->wvalid != 0 || goes_ahead());
        engine->bready = goes_ahead();
        settle();
        require((address_taken && data_taken) || engine->bvalid == 0,
                "a response before its write");
        const bool ends = engine->bvalid != 0 && engine->bready != 0;
        const bool takes_data = engine->wvalid != 0 && engine->wready != 0;
        address_taken |= engine->awvalid != 0 && engine->awready != 0;
        data_taken |= takes_data;
        clock_edge();
        if (takes_data && offset == ENGINE_COMMAND) {
            commanded_at = now;
        }
        if (ends) {
            return;
        }
    }
}

const wattle_engine_bus *model_start(void) {
    static const wattle_engine_bus bus = {read_word, write_word, nullptr};
    Verilated::randSeed(1);
    Verilated::randReset(2);
    static Vengine instance;
    engine = &instance;
    engine->awvalid = engine->wvalid = engine->arvalid = 0;
    model_reset();
    return &bus;
}

void model_reset(void) {
    engine->aresetn = 0;
    model_idle(1);
    engine->aresetn = 1;
    engine->eval();
}

void model_idle(uint64_t cycles) {
    for (; cycles > 0; cycles--) {
        settle();
        clock_edge();
    }
}

void model_set_jitter(uint64_t seed) {
    jitters = seed != 0;
    chance.seed(seed);
}

uint64_t model_now(void) {
    return now;
}

uint64_t model_commanded_at(void) {
    return commanded_at;
}

uint64_t model_ready_at(void) {
    return ready_at;
}

size_t model_bytes_held(const char *name) {
    size_t memories = 0;
    size_t held = 0;
    for (const auto &scope : *engine->contextp()->scopeNameMap()) {
        const VerilatedVar *cells = scope.second->varFind("cells");
        if (cells != nullptr && std::strstr(scope.first, name) != nullptr) {
            const auto *bytes = static_cast<const uint8_t *>(cells->datap());
            held += static_cast<size_t>(
                std::count_if(bytes, bytes + cells->totalSize(), [](uint8_t b) { return b != 0; }));
            memories++;
        }
    }
    require(memories > 0, "no memory has that name");
    return held;
}
