#!/usr/bin/env bash
# Run Table 2 with the paper's full-size AVICI on a GPU, for as long as the time allows.
#
#   scripts/paper_scale.sh MINUTES STORE [OVERRIDE ...]
#
# One job runs first, on a validation instance, to show that the network fits and what a job costs. Table 2 then
# gives every cell its first instance before any gets a second, and a later call goes on where this one stopped.
# Add init=scm-v0 to start from AVICI's published weights, without which the network trains from scratch.
set -euo pipefail

if [[ $# -lt 2 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 MINUTES STORE [OVERRIDE ...]" >&2
    exit 2
fi
limit=$(($1 * 60)) store=$2
shift 2
if ! python -c 'import jax, sys; sys.exit(jax.default_backend() == "cpu")'; then
    echo "JAX finds no GPU: install a build of JAX for yours, such as jax[cuda12]" >&2
    exit 2
fi
settings=(scale=paper "store=$store" wandb.mode=disabled "$@")

tactic run method=tactic split=validation "timeout=$limit" "${settings[@]}"

status=0
if ((SECONDS < limit)); then
    timeout --signal=INT --kill-after=60 $((limit - SECONDS)) tactic reproduce table2 "${settings[@]}" || status=$?
fi
tactic report --store "$store" --out "$store/report" table2 scale=paper "$@"
# Running out of time, which timeout reports as 124, is the expected end.
((status == 0 || status == 124))
