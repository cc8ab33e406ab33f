// A JSON library: templates, virtual calls, destructors, exceptions.
// rounds: 70
#include <nlohmann/json.hpp>

#include "bench.h"

using nlohmann::json;

static void round_trip() {
    json rows = json::array();
    for (int i = 0; i < 300; i++) {
        char note[40];
        bench_prose(note, sizeof note);
        rows.push_back({{"id", i},
                        {"weight", bench_random() / 977.0},
                        {"note", std::string(note, sizeof note)},
                        {"tags", {true, nullptr, -i}}});
    }
    std::string text = rows.dump(2);
    json parsed = json::from_cbor(json::to_cbor(json::parse(text)));
    bench_mix(parsed == rows);
    bench_mix_bytes(text.data(), text.size());
    for (size_t cut : {10, 100, 1000})
        try {
            bench_mix(json::parse(text.substr(0, cut)).size());
        } catch (const json::parse_error &error) {
            bench_mix(error.byte);
        }
}

BENCH_MAIN(round_trip)
