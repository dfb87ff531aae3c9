// Attention over token trees, a tile of scores at a time, as in FlashAttention-2 (Dao, 2023).
//
// In the grid, x is a Job and y a query head. A head wider than a tile has one block in z for each
// chunk of its columns: all of them find the same scores, and each writes its own chunk.
#include "tiles.cu"

// Row is a row's place in its tree: see attention.go.
struct Row {
  int trunk_end, enter, leave;
};

__device__ inline bool sees(Row query, Row key, int key_row) {
  return key_row < query.trunk_end || (key.enter <= query.enter && query.enter < key.leave);
}

// Job is a tile of rows [lo, hi), and the rows [from, to) of its tree that it has to meet, but
// for those in a gap.
struct Job {
  int lo, hi, from, to, gap_lo, gap_hi, tree;

  __device__ int after(int at) const { return gap_lo <= at + TILE && at + TILE < gap_hi ? gap_hi : at + TILE; }
  // row returns one of the lane's two rows. A tile's spare rows repeat its last.
  __device__ int row(int r) const { return min(lo + own_row(r), hi - 1); }
};

// Past is a block of keys and values that all rows of a tree see.
struct Past {
  float* keys_values;
  i64 rows;
};

// Heads finds a query head's columns, and those of the keys and values that it reads.
struct Heads {
  int key_heads, size;

  __device__ int group() const { return gridDim.y / key_heads; }
  __device__ i64 qkv_pitch() const { return (i64)(gridDim.y + 2 * key_heads) * size; }
  __device__ Head query(float* qkv, int head) const { return {qkv + head * size, qkv_pitch(), size}; }
  __device__ Head out(float* out, int head) const { return {out + head * size, (i64)gridDim.y * size, size}; }
  // In these, a row starts with its keys, which its values follow.
  __device__ Head key(float* keys, i64 pitch) const { return {keys + blockIdx.y / group() * size, pitch, size}; }
  __device__ Head value(float* keys, i64 pitch) const { return key(keys + key_heads * size, pitch); }
};

// chunk_of_step orders the chunks so that the block's own is the one left in the tiles.
__device__ inline int chunk_of_step(int step) { return (blockIdx.z + 1 + step) % gridDim.z; }

// attention's queries start at the row first, as do qkv, out and log_sum; cached has all rows' keys.
KERNEL(TILE_THREADS) attention(float* qkv, float* cached, i64 pitch, float* out, float* log_sum, const Row* rows, const Job* jobs,
                               const Past* pasts, const int* past_starts, int first, int key_heads, int size) {
  __shared__ Tile q, k, v, scratch;
  __shared__ Row keys[TILE];
  Job job = jobs[blockIdx.x];
  Heads heads{key_heads, size};
  Row queries[2] = {rows[job.row(0)], rows[job.row(1)]};
  float scale = 1 / sqrtf(size), top[2] = {LOWEST, LOWEST}, sum[2] = {0, 0};
  bool has_queries = false;
  Sums<CHUNK> heard;

  // meet takes in a tile of the rows [at, to) of source, which is cached or a past.
  auto meet = [&](float* source, i64 pitch, int at, int to, bool past) {
    Sums<TILE> scores;
    for (int step = 0; step < gridDim.z; step++) {
      __syncthreads();
      if (!has_queries) heads.query(qkv, blockIdx.y).load(q, job.lo - first, job.hi - first, chunk_of_step(step));
      heads.key(source, pitch).load(k, at, to, chunk_of_step(step));
      if (step == 0) heads.value(source, pitch).load(v, at, to, blockIdx.z);
      if (!past && threadIdx.x < TILE) keys[threadIdx.x] = rows[min(at + (int)threadIdx.x, to - 1)];
      __syncthreads();
      multiply<CHUNK, true>(scores, q, k);
    }
    has_queries = gridDim.z == 1;

    // Until a row has seen a key it gathers nonsense, which its first real score fades to nothing.
    float new_top[2] = {top[0], top[1]}, fade[2];
    scores.each([&](int r, int col, float& s) {
      s = at + col < to && (past || sees(queries[r], keys[col], at + col)) ? scale * s : LOWEST;
      new_top[r] = fmaxf(new_top[r], s);
    });
#pragma unroll
    for (int r = 0; r < 2; r++) {
      new_top[r] = across_lanes<4>(new_top[r], Max());
      fade[r] = __expf(top[r] - new_top[r]);
      top[r] = new_top[r], sum[r] *= fade[r];
    }
    scores.each([&](int r, int, float& s) { sum[r] += s = __expf(s - top[r]); });
    heard.each([&](int r, int, float& x) { x *= fade[r]; });
    multiply_weights(heard, scores, v, scratch);
  };
  for (int n = pasts ? past_starts[job.tree] : 0; pasts && n < past_starts[job.tree + 1]; n++) {
    Past past = pasts[n];
    for (int at = 0; at < past.rows; at += TILE) meet(past.keys_values, 2 * key_heads * size, at, past.rows, true);
  }
  for (int at = job.from; at < job.to; at = job.after(at)) meet(cached, pitch, at, job.to, false);

#pragma unroll
  for (int r = 0; r < 2; r++) {
    sum[r] = across_lanes<4>(sum[r], Add());
    if (lane() % 4 == 0 && blockIdx.z == 0 && job.lo + own_row(r) < job.hi) {
      log_sum[(i64)(job.row(r) - first) * gridDim.y + blockIdx.y] = top[r] + logf(sum[r]);
    }
    sum[r] = 1 / sum[r];
  }
  heard.each([&](int r, int, float& x) { x *= sum[r]; });
  heads.out(out, blockIdx.y).store(heard, job.lo - first, job.hi - first, blockIdx.z);
}

// attention_chains has a warp take the chain of one head of one branch row into attention's results.
KERNEL(128) attention_chains(float* qkv, float* cached, i64 pitch, float* out, float* log_sum, const int* branch_rows, int count,
                             const int* prev, int first, int key_heads, int size) {
  i64 n = thread_in_grid() / WARP;
  if (n >= count) return;
  Heads heads{key_heads, size};
  i64 query = branch_rows[n] - first;
  const float* q = heads.query(qkv, blockIdx.y).row(query);
  float* y = heads.out(out, blockIdx.y).row(query);
  log_sum += query * gridDim.y + blockIdx.y;
  float scale = 1 / sqrtf(size), top = *log_sum, sum = 1;
  if (top <= LOWEST) {  // it has seen nothing yet
    for (int j = lane(); j < size; j += WARP) y[j] = 0;
  }
  for (int row = branch_rows[n]; row >= 0; row = prev[row]) {
    const float *k = heads.key(cached, pitch).row(row), *v = heads.value(cached, pitch).row(row);
    float score = 0;
    for (int j = lane(); j < size; j += WARP) score += q[j] * k[j];
    score = scale * across_lanes(score, Add());
    float new_top = fmaxf(top, score), fade = __expf(top - new_top), weight = __expf(score - new_top);
    top = new_top, sum = sum * fade + weight;
    for (int j = lane(); j < size; j += WARP) y[j] = y[j] * fade + weight * v[j];
  }
  for (int j = lane(); j < size; j += WARP) y[j] /= sum;
  if (lane() == 0) *log_sum = top + logf(sum);
}

// attention_means has a warp find d_out·out for one head of one row.
KERNEL(128) attention_means(float* means, const float* out, const float* d_out, int count, int size) {
  i64 n = thread_in_grid() / WARP;
  if (n >= count) return;
  float sum = 0;
  for (int j = lane(); j < size; j += WARP) sum += out[n * size + j] * d_out[n * size + j];
  sum = across_lanes(sum, Add());
  if (lane() == 0) means[n] = sum;
}

// Met is what the backward pass needs of a row.
struct Met {
  Row place;
  float log_sum, mean;
};

// attention_grad finds the scores twice, so that no two blocks add to the same row. Its first jobs
// are tiles of queries, which meet keys and find their own gradient; the rest are tiles of keys,
// which meet queries and find their own and their values'. The arithmetic is the same, transposed.
// A tile of keys goes through its whole group of query heads, in the block of the first.
KERNEL(TILE_THREADS) attention_grad(float* qkv, float* d_qkv, float* d_out, const float* log_sum, const float* means,
                                    const Row* rows, const Job* jobs, int query_jobs, int key_heads, int size) {
  __shared__ Tile own_scorer, own_carrier, met_scorer, met_carrier, scratch;
  __shared__ Met met[TILE];
  Job job = jobs[blockIdx.x];
  bool asking = blockIdx.x < query_jobs;
  Heads heads{key_heads, size};
  if (!asking && blockIdx.y % heads.group() != 0) return;
  i64 keys_at = gridDim.y * size, pitch = heads.qkv_pitch();
  float scale = 1 / sqrtf(size);
  Sums<CHUNK> d_scorer, d_value;

  for (int head = blockIdx.y; head < blockIdx.y + (asking ? 1 : heads.group()); head++) {
    // Scorers multiply to the scores, and carriers to the weights' gradient.
    auto scorer = [&](bool query) { return query ? heads.query(qkv, head) : heads.key(qkv + keys_at, pitch); };
    auto carrier = [&](bool query) { return query ? heads.out(d_out, head) : heads.value(qkv + keys_at, pitch); };
    auto meet = [&](i64 row) { return Met{rows[row], log_sum[row * gridDim.y + head], means[row * gridDim.y + head]}; };
    Met own[2] = {meet(job.row(0)), meet(job.row(1))};

    for (int at = job.from; at < job.to; at = job.after(at)) {
      Sums<TILE> weights, d_scores;
      for (int step = 0; step < gridDim.z; step++) {
        int chunk = chunk_of_step(step);
        __syncthreads();
        if (at == job.from || gridDim.z > 1) {
          scorer(asking).load(own_scorer, job.lo, job.hi, chunk);
          carrier(asking).load(own_carrier, job.lo, job.hi, chunk);
        }
        scorer(!asking).load(met_scorer, at, job.to, chunk);
        carrier(!asking).load(met_carrier, at, job.to, chunk);
        if (threadIdx.x < TILE) met[threadIdx.x] = meet(min(at + (int)threadIdx.x, job.to - 1));
        __syncthreads();
        multiply<CHUNK, true>(weights, own_scorer, met_scorer);
        multiply<CHUNK, true>(d_scores, own_carrier, met_carrier);
      }

      weights.each_with(d_scores, [&](int r, int col, float& weight, float& d) {
        Met other = met[col];
        bool seen = asking ? sees(own[r].place, other.place, at + col) : sees(other.place, own[r].place, job.row(r));
        weight = seen && at + col < job.to ? __expf(scale * weight - (asking ? own[r].log_sum : other.log_sum)) : 0;
        d = scale * weight * (d - (asking ? own[r].mean : other.mean));
      });
      multiply_weights(d_scorer, d_scores, met_scorer, scratch);
      if (!asking) multiply_weights(d_value, weights, met_carrier, scratch);
    }
  }

  (asking ? heads.query(d_qkv, blockIdx.y) : heads.key(d_qkv + keys_at, pitch)).store(d_scorer, job.lo, job.hi, blockIdx.z);
  if (!asking) heads.value(d_qkv + keys_at, pitch).store(d_value, job.lo, job.hi, blockIdx.z);
}
