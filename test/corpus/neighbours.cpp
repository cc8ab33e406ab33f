// A k-d tree: recursion, partitioning, and branches on floating-point distances.
// rounds: 100
#include <nanoflann.hpp>

#include "bench.h"

struct Cloud {
    std::vector<std::array<float, 3>> points;

    size_t kdtree_get_point_count() const {
        return points.size();
    }
    float kdtree_get_pt(size_t index, size_t axis) const {
        return points[index][axis];
    }
    template <class Box> bool kdtree_get_bbox(Box &) const {
        return false;
    }
};

static std::array<float, 3> random_point() {
    std::array<float, 3> point;
    for (float &coordinate : point)
        coordinate = static_cast<float>(bench_random() % 100000) / 64;
    return point;
}

static void search() {
    Cloud cloud;
    for (int i = 0; i < 4000; i++)
        cloud.points.push_back(random_point());
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, 3> tree(
        3, cloud);
    tree.buildIndex();
    for (int i = 0; i < 1000; i++) {
        uint32_t nearest[8];
        float distances[8];
        size_t count = tree.knnSearch(random_point().data(), 8, nearest, distances);
        bench_mix_bytes(distances, count * sizeof *distances);
    }
}

BENCH_MAIN(search)
