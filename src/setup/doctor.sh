# shellcheck shell=bash
# The doctor command. It is a script because it must work when the program cannot be built yet.
: "${installed:?}" "${programs:?}"

has_nvcc() { has_program "${CUDACXX:-nvcc}" || [[ -z ${CUDACXX:-} && -x /usr/local/cuda/bin/nvcc ]]; }
has_gpu() { has_program nvidia-smi && [[ $(nvidia-smi -L 2>/dev/null) == GPU* ]]; }

# The command that would install these packages.
remedy_for() {
  if conda_has_part "$1" && ! $installed && { uses_conda || ! apt_suits >/dev/null; }; then
    echo "./workbook setup --conda"
  else
    install_command "$2"
  fi
}

# Prints why `--backend auto` would not take the GPU, or nothing. Only the program can tell.
obstacle_to_gpu() {
  local hardware
  if hardware=$("$programs/workbook" step describe gpu 2>/dev/null); then
    sed -n 's/^ *"obstacle": "\(.*\)",$/\1/p' <<<"$hardware"
  else
    echo "not known until ./workbook setup has built the program"
  fi
}

# Prints a line for each need: name, part, whether it is here, and how to get it.
examine() {
  local name part test packages not_found obstacle
  if ! can_probe || ! not_found=$(probe); then not_found=$(all_needs); fi
  while read -r name part test packages; do
    if is_present "$name" "$test" "$not_found"; then
      echo "$name $part true"
    else
      echo "$name $part false $(remedy_for "$part" "$packages")"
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
  obstacle=$(obstacle_to_gpu)
  if [[ -z $obstacle ]]; then echo "usable-gpu gpu true"; else echo "usable-gpu gpu false $obstacle"; fi
}

# doctor [--json]
doctor() {
  local name part present remedy separator='['
  if uses_conda; then activate_toolchain; fi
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
