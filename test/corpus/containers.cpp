// The C++ standard library: sorting, trees, hash tables, heaps, regular expressions, shared
// pointers.
// rounds: 60
#include <algorithm>
#include <map>
#include <memory>
#include <queue>
#include <regex>
#include <unordered_map>

#include "bench.h"

static void churn() {
    std::vector<uint32_t> keys(12000);
    std::generate(keys.begin(), keys.end(), bench_random);
    std::unordered_map<uint32_t, int> counts;
    std::priority_queue<uint32_t> heap;
    for (uint32_t key : keys)
        counts[key % 2003]++, heap.push(key);
    for (; heap.size() > 6000; heap.pop())
        bench_mix(heap.top() + counts[heap.top() % 2003]);
    std::sort(keys.begin(), keys.begin() + 6000);
    std::stable_sort(keys.begin() + 6000, keys.end(), std::greater<>());
    bench_mix_bytes(keys.data(), keys.size() * sizeof keys[0]);

    std::string text(6000, ' ');
    bench_prose(text.data(), text.size());
    std::regex pair("([a-z]+) (\\w+)");
    std::map<std::string, std::shared_ptr<std::string>> next;
    for (std::sregex_iterator at(text.begin(), text.end(), pair), end; at != end; ++at)
        next[at->str(1)] = std::make_shared<std::string>(at->str(2));
    for (const auto &[word, follower] : next)
        bench_mix(word.size() * 31 + follower->size());
}

BENCH_MAIN(churn)
