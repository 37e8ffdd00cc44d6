#include "model.h"

#include "../driver/registers.h"
#include "Vengine.h"

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstring>
#include <random>
#include <vector>
#include <verilated_syms.h>

namespace {

/* No access is held back anywhere near this long. */
constexpr unsigned most_wait_cycles = 100;

/* Nor does any request of any configuration take this long. */
constexpr uint64_t most_request_cycles = 1 << 19;

Vengine *engine;
model_times edges;
bool jitters;
std::mt19937_64 chance;

void require(bool holds, const char *what) {
    if (!holds) {
        (void)std::fprintf(stderr, "cycle %" PRIu64 ": %s\n", edges.now, what);
        std::abort();
    }
}

bool goes_ahead() {
    return !jitters || chance() % 3 == 0;
}

constexpr size_t beat_size = sizeof(Vengine::signature_tdata);

struct Beat {
    std::array<uint8_t, beat_size> data;
    uint64_t keep;
    bool last, valid;

    bool operator==(const Beat &other) const {
        return data == other.data && keep == other.keep && last == other.last &&
               valid == other.valid;
    }
};

Beat offered_beat() {
    Beat beat{
        {}, engine->signature_tkeep, engine->signature_tlast != 0, engine->signature_tvalid != 0};
    std::memcpy(beat.data.data(), &engine->signature_tdata, beat_size);
    return beat;
}

/* Both ends of the streams. It holds the engine to the rules of AXI4-Stream. */
struct Dma {
    std::vector<uint8_t> packet, answer;
    bool is_mu = false, sending = false, awaiting = false, offering = false;
    size_t sent = 0, taken = 0; /* beats */
    size_t most_sent = SIZE_MAX, most_taken = SIZE_MAX;
    Beat stalled{};

    void drive() {
        offering = offering || (sending && sent < most_sent && goes_ahead());
        const size_t at = std::min(sent * beat_size, packet.size());
        const size_t len = std::min(beat_size, packet.size() - at);
        /* What `tkeep` leaves out must not matter. */
        std::array<uint8_t, beat_size> data{};
        data.fill(0xa5);
        std::copy_n(packet.data() + at, len, data.begin());
        std::memcpy(static_cast<void *>(&engine->message_tdata), data.data(), beat_size);
        engine->message_tkeep = static_cast<std::decay_t<decltype(engine->message_tkeep)>>(
            len == 0 ? 0 : UINT64_MAX >> (64 - len));
        engine->message_tlast = at + len == packet.size();
        engine->message_tuser = is_mu;
        engine->message_tvalid = offering;
        engine->signature_tready = taken < most_taken && goes_ahead();
    }

    /* Just before the edge. */
    void transfer() {
        if (offering && engine->message_tready != 0) {
            edges.first_in = sent++ == 0 ? edges.now + 1 : edges.first_in;
            edges.commanded = edges.now + 1;
            offering = false;
            sending = engine->message_tlast == 0;
        }
        const Beat beat = offered_beat();
        require(!stalled.valid || beat == stalled, "a beat changes before it is taken");
        require(!beat.valid || awaiting, "an answer that nobody asked for");
        stalled = engine->signature_tready == 0 ? beat : Beat{};
        if (beat.valid && engine->signature_tready != 0) {
            const auto len = static_cast<size_t>(__builtin_popcountll(beat.keep));
            require((beat.keep & (beat.keep + 1)) == 0 && (beat.last || len == beat_size),
                    "a gap in an answer");
            answer.insert(answer.end(), beat.data.begin(), beat.data.begin() + len);
            require(answer.size() <= WATTLE_ENGINE_SIGNATURE_SIZE, "an answer is too long");
            taken++;
            edges.last_out = edges.now + 1;
            awaiting = !beat.last;
        }
    }
} dma;

uint64_t outputs() {
    return uint64_t{engine->rdata} << 8 | unsigned{engine->bresp} << 6 |
           unsigned{engine->message_tready} << 5 | unsigned{engine->awready} << 4 |
           unsigned{engine->wready} << 3 | unsigned{engine->bvalid} << 2 |
           unsigned{engine->arready} << 1 | engine->rvalid;
}

/* Applies the masters' new signals. */
void settle() {
    const uint64_t before = outputs();
    const Beat beat = offered_beat();
    dma.drive();
    engine->aclk = 0;
    engine->eval();
    require(engine->aresetn == 0 || (outputs() == before && offered_beat() == beat),
            "an output follows an input at once");
}

/* After settle(). */
void clock_edge() {
    const bool was_ready = engine->irq != 0;
    const bool runs = engine->aresetn != 0;
    if (runs) {
        dma.transfer();
    }
    engine->aclk = 1;
    engine->eval();
    edges.now++;
    if (engine->irq != 0 && !was_ready) {
        edges.ready = edges.now;
    }
    require(!runs || was_ready || engine->irq != 0 || offered_beat().data == Beat{}.data,
            "the stream's wires show something other than a signature");
}

size_t exchange(void * /* state */, uint8_t *answer, const uint8_t *packet, size_t len,
                bool is_mu) {
    model_send(packet, len, is_mu);
    return model_await_answer(answer, &len, most_request_cycles) ? len : 0;
}

void write_word(void * /* state */, uint32_t offset, uint32_t value) {
    require(model_write_bytes(offset, value, 0xf) == 0, "a whole word is not answered OKAY");
}

uint32_t read_word(void * /* state */, uint32_t offset) {
    bool asked = false;
    engine->araddr = offset;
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

unsigned model_write_bytes(uint32_t offset, uint32_t value, unsigned strobes) {
    bool address_taken = false;
    bool data_taken = false;
    engine->awaddr = offset;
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
        const unsigned response = engine->bresp;
        const bool takes_data = engine->wvalid != 0 && engine->wready != 0;
        address_taken |= engine->awvalid != 0 && engine->awready != 0;
        data_taken |= takes_data;
        clock_edge();
        if (takes_data && offset == ENGINE_COMMAND) {
            edges.commanded = edges.now;
        }
        if (ends) {
            return response;
        }
    }
}

void model_send(const uint8_t *packet, size_t len, bool is_mu) {
    require(!dma.awaiting, "a packet before the last one's answer");
    dma = Dma{{packet, packet + len}, {}, is_mu, true, true};
}

void model_allow(size_t sent, size_t taken) {
    dma.most_sent = sent;
    dma.most_taken = taken;
}

bool model_await_answer(uint8_t *answer, size_t *len, uint64_t cycles) {
    for (; dma.awaiting && cycles > 0; cycles--) {
        model_idle(1);
    }
    std::copy(dma.answer.begin(), dma.answer.end(), answer);
    *len = dma.answer.size();
    return !dma.awaiting;
}

const wattle_engine_bus *model_start(void) {
    static const wattle_engine_bus bus = {read_word, write_word, nullptr, exchange};
    Verilated::randSeed(1);
    Verilated::randReset(2);
    static Vengine instance;
    engine = &instance;
    engine->awvalid = engine->wvalid = engine->arvalid = 0;
    model_reset();
    return &bus;
}

void model_reset(void) {
    dma = Dma{};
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

const model_times *model_clock(void) {
    return &edges;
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
