#!/usr/bin/env bash
# The study of the learners on the matcher. docs/studies.md has its method and its results.
#
#   studies/learners-matcher.sh DATA OUT
#
# Repeat the command to resume it.
set -euo pipefail
data=${1:?the folder of the corpora} out=${2:?a folder for the runs}

# Each learner with its outer and inner rates, as chosen on the validation services with seed 1.
learners=("joint 2.4e-3 0" "memory 4.8e-3 0" "anil 2.4e-3 1e-3" "fomaml 2.4e-3 3e-4")

systems=()
for entry in "${learners[@]}"; do
  read -r learner rate inner <<<"$entry"
  for seed in 1 2 3; do
    run=$out/runs/$learner-$seed curve=$out/turns/$learner-$seed
    metatrain train --config matcher --data "$data" --seed "$seed" --out "$run" --resume \
      --set train.learner="$learner" --set train.rate="$rate" --set train.tokens=500000 --set train.warmup=15 \
      --set train.inner.steps=1 --set train.inner.rate="$inner"
    metatrain eval --model "$run" --data "$data" --suite sgd --task turns --support-size 1,3,10,30 \
      --domains Banks_1,Restaurants_1,Restaurants_2 --episodes 1 --limit 400 \
      --baselines none --set adapt.matcher.rate=1e-3 --out "$curve"
    systems+=("$learner=$curve")
  done
done

metatrain compare "${systems[@]}" --metrics right
metatrain report "${systems[@]}" --out "$out/report.html" --svg "$out/figures"
