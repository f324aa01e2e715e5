# shellcheck shell=bash
# CI starts from a new clone, at a new path, so its caches lie outside the clone and their keys hold
# no path of it. They are keyed by content and keep only successes: deleting them changes no verdict.
: "${root:?}"
export WORKBOOK_CI_CACHE=${WORKBOOK_CI_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/cuda-workbook/ci}

# Each file in passed/ is empty, and is named after the inputs of a check that passed.
mkdir -p "$WORKBOOK_CI_CACHE"/{passed,drawings}
find "$WORKBOOK_CI_CACHE"/{passed,drawings} -type f -mtime +30 -delete

require_packages "$(missing_packages '' ci)"
export CCACHE_DIR=$WORKBOOK_CI_CACHE/ccache CCACHE_MAXSIZE=2G CCACHE_COMPILERCHECK=content
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1

# The key is the preprocessed text, since a unity file names its parts by absolute path. It keeps
# comments, as some of them silence warnings.
export CMAKE_CXX_COMPILER_LAUNCHER='env;CCACHE_NODIRECT=1;CCACHE_COMMENTS=1;ccache'
# `nvcc -E` shows only the device's side, so here the key is every file that the compile read.
export CMAKE_CUDA_COMPILER_LAUNCHER='env;CCACHE_DEPEND=1;ccache'
