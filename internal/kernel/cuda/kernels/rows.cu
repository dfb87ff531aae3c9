// Kernels that move, sum or normalise the rows of a matrix.

constexpr float NORMALIZE_EPSILON = 1e-12f;

KERNEL(1024) add_column_sums(float* dst, const float* x, int rows, i64 cols) {
  add_down(dst, cols, 0, rows, [&](int row, int col) { return x[row * cols + col]; });
}

KERNEL(256) add_gathered(float* dst, const float* src, const int* rows, i64 n, int cols) {
  set_each(dst, n, [&](i64 i) { return dst[i] + src[(i64)rows[i / cols] * cols + i % cols]; });
}

// add_scattered gives each row of dst its own blocks, which sum the rows of src that go to it.
KERNEL(1024) add_scattered(float* dst, const float* src, const int* grouped, i64 cols) {
  Groups to(grouped, gridDim.x);
  add_down(dst + to.values[blockIdx.x] * cols, cols, to.starts[blockIdx.x], to.starts[blockIdx.x + 1],
           [&](int i, int col) { return src[to.members[i] * cols + col]; });
}

KERNEL(256) copy_columns(float* dst, int dst_cols, const float* src, int src_cols, int rows, int n) {
  i64 row = thread_in_grid() / n, col = thread_in_grid() % n;
  if (row < rows) dst[row * dst_cols + col] = src[row * src_cols + col];
}

// In the kernels below, a warp has a row.

__device__ inline i64 warp_in_grid() { return thread_in_grid() / WARP; }

template <class F> __device__ void along_row(int cols, F f) {
#pragma unroll 8
  for (int col = lane(); col < cols; col += WARP) f(col);
}

template <class F> __device__ float sum_row(int cols, F f) {
  float sum = 0;
  along_row(cols, [&](int col) { sum += f(col); });
  return across_lanes(sum, Add());
}

KERNEL(128) layer_norm(float* __restrict__ y, const float* __restrict__ x, const float* __restrict__ gain,
                       const float* __restrict__ bias, float* __restrict__ stats, int rows, int cols, float epsilon) {
  i64 row = warp_in_grid();
  if (row >= rows) return;
  x += row * cols, y += row * cols;
  float mean = sum_row(cols, [&](int j) { return x[j]; }) / cols;
  float variance = sum_row(cols, [&](int j) { return (x[j] - mean) * (x[j] - mean); }) / cols;
  float scale = 1 / sqrtf(variance + epsilon);
  if (lane() == 0) stats[2 * row] = mean, stats[2 * row + 1] = scale;
  along_row(cols, [&](int j) { y[j] = (x[j] - mean) * scale * gain[j] + bias[j]; });
}

KERNEL(128) layer_norm_grad(float* __restrict__ dx, const float* __restrict__ dy, const float* __restrict__ x,
                            const float* __restrict__ gain, const float* __restrict__ stats, int rows, int cols) {
  i64 row = warp_in_grid();
  if (row >= rows) return;
  dx += row * cols, dy += row * cols, x += row * cols;
  float mean = stats[2 * row], scale = stats[2 * row + 1];
  auto standard = [&](int j) { return (x[j] - mean) * scale; };
  float shift = sum_row(cols, [&](int j) { return dy[j] * gain[j]; }) / cols;
  float tilt = sum_row(cols, [&](int j) { return dy[j] * gain[j] * standard(j); }) / cols;
  along_row(cols, [&](int j) { dx[j] = scale * (dy[j] * gain[j] - shift - tilt * standard(j)); });
}

KERNEL(128) rms_norm(float* __restrict__ y, const float* __restrict__ x, const float* __restrict__ gain,
                     float* __restrict__ scales, int rows, int cols, float epsilon) {
  i64 row = warp_in_grid();
  if (row >= rows) return;
  x += row * cols, y += row * cols;
  float scale = 1 / sqrtf(sum_row(cols, [&](int j) { return x[j] * x[j]; }) / cols + epsilon);
  if (lane() == 0) scales[row] = scale;
  along_row(cols, [&](int j) { y[j] = x[j] * scale * gain[j]; });
}

KERNEL(128) rms_norm_grad(float* __restrict__ dx, const float* __restrict__ dy, const float* __restrict__ x,
                          const float* __restrict__ gain, const float* __restrict__ scales, int rows, int cols) {
  i64 row = warp_in_grid();
  if (row >= rows) return;
  dx += row * cols, dy += row * cols, x += row * cols;
  float scale = scales[row], tilt = scale * sum_row(cols, [&](int j) { return dy[j] * gain[j] * x[j]; }) / cols;
  along_row(cols, [&](int j) { dx[j] = scale * (dy[j] * gain[j] - tilt * scale * x[j]); });
}

KERNEL(128) rotate(float* __restrict__ y, const float* __restrict__ x, const float* __restrict__ turns, int rows, int cols,
                   int heads, int size, float sign) {
  i64 row = warp_in_grid();
  if (row >= rows) return;
  x += row * cols, y += row * cols, turns += row * size;
  int half = size / 2, turned = heads * size;
  along_row(heads * half, [&](int pair) {
    int i = pair % half, j = pair / half * size + i;
    float cosine = turns[i], sine = sign * turns[half + i];
    y[j] = x[j] * cosine - x[half + j] * sine;
    y[half + j] = x[half + j] * cosine + x[j] * sine;
  });
  along_row(cols - turned, [&](int j) { y[turned + j] = x[turned + j]; });
}

KERNEL(128) normalize(float* y, const float* x, float* scales, int rows, int cols) {
  i64 row = warp_in_grid();
  if (row >= rows) return;
  x += row * cols, y += row * cols;
  float scale = 1 / sqrtf(sum_row(cols, [&](int j) { return x[j] * x[j]; }) + NORMALIZE_EPSILON);
  if (lane() == 0) scales[row] = scale;
  along_row(cols, [&](int j) { y[j] = scale * x[j]; });
}

KERNEL(128) normalize_grad(float* dx, const float* dy, const float* y, const float* scales, int rows, int cols) {
  i64 row = warp_in_grid();
  if (row >= rows) return;
  dx += row * cols, dy += row * cols, y += row * cols;
  float scale = scales[row], along = sum_row(cols, [&](int j) { return dy[j] * y[j]; });
  along_row(cols, [&](int j) { dx[j] = scale * (dy[j] - along * y[j]); });
}

// layer_norm_weights_grad sums down the columns: for the gain in block 0, for the bias in block 1.
KERNEL(1024) layer_norm_weights_grad(float* d_gain, float* d_bias, const float* dy, const float* x,
                                    const float* stats, int rows, i64 cols) {
  if (blockIdx.x == 0) {
    add_down(d_gain, cols, 0, rows, [&](int row, int col) {
      return dy[row * cols + col] * (x[row * cols + col] - stats[2 * row]) * stats[2 * row + 1];
    });
  } else {
    add_down(d_bias, cols, 0, rows, [&](int row, int col) { return dy[row * cols + col]; });
  }
}

KERNEL(1024) rms_norm_gain_grad(float* d_gain, const float* dy, const float* x, const float* scales, int rows, i64 cols) {
  add_down(d_gain, cols, 0, rows, [&](int row, int col) { return dy[row * cols + col] * x[row * cols + col] * scales[row]; });
}
