# shellcheck shell=bash
# The doctor command. It is a script because it must work when the program cannot be built yet.

has_nvcc() { has_program "${CUDACXX:-nvcc}" || [[ -z ${CUDACXX:-} && -x /usr/local/cuda/bin/nvcc ]]; }
has_gpu() { has_program nvidia-smi && [[ $(nvidia-smi -L 2>/dev/null) == GPU* ]]; }

# Prints a line for each need: name, part, whether it is here, and how to get it.
examine() {
  local name part test packages not_found
  if ! can_probe || ! not_found=$(probe); then not_found=$(all_needs); fi
  while read -r name part test packages; do
    if is_present "$name" "$test" "$not_found"; then
      echo "$name $part true"
    else
      echo "$name $part false $(install_command "$packages")"
    fi
  done < <(needs)
  if has_nvcc; then
    echo "nvcc gpu true"
  else
    echo "nvcc gpu false see https://developer.nvidia.com/cuda-downloads"
  fi
  if has_gpu; then
    echo "driver gpu true"
  else
    echo "driver gpu false needs an NVIDIA GPU and its driver; the simulator runs without"
  fi
}

# doctor [--json]
doctor() {
  local name part present remedy separator='['
  while read -r name part present remedy; do
    if [[ $* == --json ]]; then
      printf '%s\n  {"id": "%s", "part": "%s", "installed": %s, "remedy": "%s"}' \
        "$separator" "$name" "$part" "$present" "$remedy"
      separator=,
    elif $present; then
      printf '%-14s %-10s installed\n' "$name" "$part"
    else
      printf '%-14s %-10s missing: %s\n' "$name" "$part" "$remedy"
    fi
  done < <(examine)
  if [[ $* == --json ]]; then
    printf '\n]\n'
  else
    echo "Each command installs the packages that it needs. Only the gpu part is left to you."
  fi
}
