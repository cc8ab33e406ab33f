// Dense linear algebra: nested floating-point loops, strided addresses.
// rounds: 150
// cflags: -I/usr/include/eigen3 -DEIGEN_NO_CPUID
// portable: -DEIGEN_DONT_VECTORIZE
#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <Eigen/LU>

#include "bench.h"

static void solve() {
    const int size = 96;
    Eigen::MatrixXd a(size, size);
    for (double &cell : a.reshaped())
        cell = bench_random() % 2001 / 1000.0 - 1;
    Eigen::MatrixXd gram = a.transpose() * a + Eigen::MatrixXd::Identity(size, size);
    Eigen::VectorXd by_lu = gram.partialPivLu().solve(a.col(0)),
                    by_cholesky = gram.llt().solve(a.col(1));
    bench_mix_bytes(by_lu.data(), size * sizeof(double));
    bench_mix_bytes(by_cholesky.data(), size * sizeof(double));
    for (int i = 0; i < size - 4; i++)
        for (int j = 0; j < size - 4; j += 4) {
            Eigen::Matrix4f inverse =
                gram.block<4, 4>(i, i).cast<float>().inverse() * a.block<4, 4>(i, j).cast<float>();
            bench_mix_bytes(inverse.data(), sizeof inverse);
        }
}

BENCH_MAIN(solve)
