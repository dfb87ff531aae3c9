// Small matrix products in shared memory, for attention: on the tensor cores in bf16, and by plain
// multiply-adds in fp32. A block has a tile of rows, and each of its warps has 16 of them.

#if BF16
typedef unsigned short Element;
constexpr int TILE = 64;
#else
typedef float Element;
constexpr int TILE = 32;  // so that five tiles fit in the 48 KiB that every GPU gives a block
#endif
constexpr int CHUNK = 64;  // columns of a tile
constexpr int TILE_THREADS = TILE / 16 * WARP;

// A row is 16 bytes longer than it need be, so that neighbouring rows start in different banks.
struct alignas(16) Tile {
  Element at[TILE][CHUNK + 16 / sizeof(Element)];
};

// A lane holds two rows of its warp's results, and of every 8 columns two: see mma.
__device__ inline int own_row(int r) { return warp() * 16 + lane() / 4 + 8 * r; }
__device__ inline int own_col(int n) { return 8 * n + lane() % 4 * 2; }

// Sums is a lane's share of a result with N columns.
template <int N> struct Sums {
  float at[N / 8][4] = {};

  // each_with calls f(r, col, element, other's element), where r is 0 or 1 for the lane's two rows.
  template <class F> __device__ void each_with(Sums& other, F f) {
#pragma unroll
    for (int n = 0; n < N / 8; n++) {
#pragma unroll
      for (int i = 0; i < 4; i++) f(i / 2, own_col(n) + i % 2, at[n][i], other.at[n][i]);
    }
  }

  template <class F> __device__ void each(F f) {
    each_with(*this, [&](int r, int col, float& element, float&) { f(r, col, element); });
  }
};

#if BF16
__device__ inline void put_pair(Element* at, float first, float second) { *(unsigned*)at = pack_bf16(first, second); }
__device__ inline unsigned pair_along(const Tile& t, int row, int col) { return *(const unsigned*)&t.at[row][col]; }
__device__ inline unsigned pair_down(const Tile& t, int row, int col) { return t.at[row][col] | (unsigned)t.at[row + 1][col] << 16; }

// multiply adds the warp's rows of a·b, or of a·bᵀ, to c. The sum is over K columns of a.
template <int K, bool transposed, int N> __device__ void multiply(Sums<N>& c, const Tile& a, const Tile& b) {
#pragma unroll
  for (int step = 0; step < K / 16; step++) {
    int k = own_col(2 * step);
    unsigned left[4] = {pair_along(a, own_row(0), k), pair_along(a, own_row(1), k),
                        pair_along(a, own_row(0), k + 8), pair_along(a, own_row(1), k + 8)};
#pragma unroll
    for (int n = 0; n < N / 8; n++) {
      int col = 8 * n + lane() / 4;
      unsigned right[2] = {transposed ? pair_along(b, col, k) : pair_down(b, k, col),
                           transposed ? pair_along(b, col, k + 8) : pair_down(b, k + 8, col)};
      mma(c.at[n], left, right);
    }
  }
}
#else
__device__ inline void put_pair(Element* at, float first, float second) { at[0] = first, at[1] = second; }

template <int K, bool transposed, int N> __device__ void multiply(Sums<N>& c, const Tile& a, const Tile& b) {
#pragma unroll 4
  for (int k = 0; k < K; k++) {
    float left[2] = {a.at[own_row(0)][k], a.at[own_row(1)][k]};
    c.each([&](int r, int col, float& sum) { sum += left[r] * (transposed ? b.at[col][k] : b.at[k][col]); });
  }
}
#endif

// multiply_weights adds w·b to c. The weights pass through the warp's own rows of scratch.
__device__ inline void multiply_weights(Sums<CHUNK>& c, const Sums<TILE>& w, const Tile& b, Tile& scratch) {
  __syncwarp();
#pragma unroll
  for (int n = 0; n < TILE / 8; n++) {
    put_pair(&scratch.at[own_row(0)][own_col(n)], w.at[n][0], w.at[n][1]);
    put_pair(&scratch.at[own_row(1)][own_col(n)], w.at[n][2], w.at[n][3]);
  }
  __syncwarp();
  multiply<TILE, false>(c, scratch, b);
}

// Head is one head's columns of a matrix.
struct Head {
  float* first;
  i64 pitch;
  int size;

  __device__ float* row(i64 n) const { return first + n * pitch; }

  // load fills a tile from the rows [lo, hi) and one chunk of the columns, and with zeros beyond.
  __device__ void load(Tile& tile, int lo, int hi, int chunk) const {
    int col = chunk * CHUNK + 2 * lane();
#pragma unroll 8
    for (int i = 0; i < 16; i++) {
      int row = warp() * 16 + i;
      const float* src = first + (lo + row) * pitch + col;
      bool inside = lo + row < hi;
      put_pair(&tile.at[row][2 * lane()], inside && col < size ? __ldg(src) : 0, inside && col + 1 < size ? __ldg(src + 1) : 0);
    }
  }

  // store is the reverse of load.
  __device__ void store(Sums<CHUNK>& sums, int lo, int hi, int chunk) const {
    sums.each([&](int r, int col, float sum) {
      if (lo + own_row(r) < hi && chunk * CHUNK + col < size) row(lo + own_row(r))[chunk * CHUNK + col] = sum;
    });
  }
};
