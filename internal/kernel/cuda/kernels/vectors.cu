// Kernels that treat every element alike.

KERNEL(256) axpby(float* dst, float a, const float* x, float b, const float* y, i64 n) {
  set_each(dst, n, [&](i64 i) { return a * x[i] + b * y[i]; });
}

// dot leaves one partial sum a block.
KERNEL(256) dot(double* partial, const float* x, const float* y, i64 n) {
  double sum = 0;
#pragma unroll 4
  for (i64 i = thread_in_grid(); i < n; i += gridDim.x * blockDim.x) sum += (double)x[i] * y[i];
  sum = across_block(sum, Add());
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

KERNEL(256) adam(float* w, const float* grad, float* m, float* v, i64 n, float grad_scale, float beta1,
                 float beta2, float keep, float rate, float v_scale, float epsilon) {
  i64 i = thread_in_grid();
  if (i >= n) return;
  float g = grad_scale * grad[i], weight = w[i];
  float mean = beta1 * m[i] + (1 - beta1) * g, square = beta2 * v[i] + (1 - beta2) * g * g;
  m[i] = mean;
  v[i] = square;
  w[i] = keep * weight - rate * mean / (sqrtf(v_scale * square) + epsilon);
}

constexpr float GELU_LINEAR = 1.5957691216057308f, GELU_CUBIC = 0.044715f * GELU_LINEAR;

__device__ inline float sigmoid(float x) { return __fdividef(1, 1 + expf(-x)); }
__device__ inline float gelu_sigmoid(float x) { return sigmoid(x * (GELU_LINEAR + GELU_CUBIC * x * x)); }

KERNEL(256) gelu(float* y, const float* x, i64 n) {
  set_each(y, n, [&](i64 i) { return x[i] * gelu_sigmoid(x[i]); });
}

KERNEL(256) gelu_grad(float* dx, const float* dy, const float* x, i64 n) {
  set_each(dx, n, [&](i64 i) {
    float v = x[i], s = gelu_sigmoid(v);
    return dy[i] * (s + v * s * (1 - s) * (GELU_LINEAR + 3 * GELU_CUBIC * v * v));
  });
}

__device__ inline float normal_cdf(float x) { return 0.5f * erfcf(-0.70710678f * x); }

KERNEL(256) gelu_erf(float* y, const float* x, i64 n) {
  set_each(y, n, [&](i64 i) { return x[i] * normal_cdf(x[i]); });
}

KERNEL(256) gelu_erf_grad(float* dx, const float* dy, const float* x, i64 n) {
  set_each(dx, n, [&](i64 i) { return dy[i] * (normal_cdf(x[i]) + 0.39894228f * x[i] * expf(-0.5f * x[i] * x[i])); });
}

// In swiglu and its gradient, n and cols are the result's. The gate of element i is at i + row·cols.

KERNEL(256) swiglu(float* y, const float* x, i64 n, int cols) {
  set_each(y, n, [&](i64 i) {
    i64 gate = i + i / cols * cols;
    return x[gate] * sigmoid(x[gate]) * x[gate + cols];
  });
}

KERNEL(256) swiglu_grad(float* dx, const float* dy, const float* x, i64 n, int cols) {
  i64 i = thread_in_grid(), gate = i + i / cols * cols;
  if (i >= n) return;
  float g = x[gate], up = x[gate + cols], s = sigmoid(g), d = dy[i] * s;
  dx[gate] = d * up * (1 + g * (1 - s));
  dx[gate + cols] = d * g;
}

KERNEL(256) dropout(float* y, const float* x, i64 n, float scale, u64 threshold, u64 seed) {
  set_each(y, n, [&](i64 i) {
    u64 h = seed + (i + 1) * 0x9e3779b97f4a7c15ull;
    h = (h ^ h >> 30) * 0xbf58476d1ce4e5b9ull;
    h = (h ^ h >> 27) * 0x94d049bb133111ebull;
    float kept = x[i] * scale;
    return h >> 32 < threshold ? 0 : kept;
  });
}
