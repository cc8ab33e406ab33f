// A second JSON library: a hand-written scanner, tagged unions, and shortest decimal digits.
// rounds: 100
// cflags: -fdelayed-template-parsing
#include <rapidjson/document.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

#include "bench.h"

static void round_trip() {
    rapidjson::StringBuffer text;
    rapidjson::PrettyWriter<rapidjson::StringBuffer> writer(text);
    writer.StartArray();
    for (int i = 0; i < 1000; i++) {
        char note[40];
        bench_prose(note, sizeof note);
        writer.StartObject();
        writer.Key("id");
        writer.Uint(bench_random());
        writer.Key("share");
        writer.Double(bench_random() / (i + 0.7));
        writer.Key("note");
        writer.String(note, sizeof note);
        writer.EndObject();
    }
    writer.EndArray();

    rapidjson::Document document;
    if (document.Parse<rapidjson::kParseFullPrecisionFlag>(text.GetString()).HasParseError())
        exit(1);
    for (const auto &row : document.GetArray())
        bench_mix(row["id"].GetUint() + row["note"].GetStringLength());
    rapidjson::StringBuffer compact;
    rapidjson::Writer<rapidjson::StringBuffer> compactor(compact);
    document.Accept(compactor);
    bench_mix_bytes(compact.GetString(), compact.GetSize());
}

BENCH_MAIN(round_trip)
