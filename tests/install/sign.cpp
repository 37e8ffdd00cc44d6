#include <memory>
#include <vector>
#include <wattle.h>

int main() {
    wattle_key *made = nullptr;
    const wattle_status status = wattle_key_generate(&made, WATTLE_ML_DSA_65, nullptr);
    const std::unique_ptr<wattle_key, decltype(&wattle_key_free)> key(made, wattle_key_free);
    std::vector<uint8_t> signature(wattle_signature_size(made));
    size_t len = 0;
    return status ||
           wattle_sign(signature.data(), signature.size(), &len, made, "hi", 2, nullptr) ||
           wattle_verify(made, signature.data(), len, "hi", 2, nullptr);
}
