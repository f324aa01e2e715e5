# shellcheck shell=bash
# The system's own packages. Nothing is installed through sudo without a yes at the terminal.

# Apt's version tells a system's age even before it has fetched its lists of packages: Ubuntu 22.04
# has 2.4, Debian 12 has 2.6, Ubuntu 24.04 has 2.8 and Debian 13 has 3.0.
apt_is_at_least() {
  [[ $(apt-get --version 2>/dev/null) =~ ^apt\ ([0-9]+)\.([0-9]+) ]] &&
    ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] >= $1 * 100 + $2))
}

# Fails, and prints why, if apt cannot give what needs.txt lists even to root.
apt_suits() {
  has_program apt-get || { echo "this system has no apt" && return 1; }
  apt_is_at_least 2 6 || { echo "this system's packages are too old" && return 1; }
}

install_command() {
  local sudo='' packages=$*
  ((EUID == 0)) || sudo='sudo '
  if [[ $packages =~ [^\ ]+\|([^\ ]+) ]]; then
    local both=${BASH_REMATCH[0]} chosen=${BASH_REMATCH[0]%|*}
    if apt_is_at_least 2 9; then chosen=${both#*|}; fi
    packages=${packages/"$both"/$chosen}
  fi
  echo "${sudo}apt-get update && ${sudo}apt-get install --no-install-recommends -y $packages"
}

may_use_sudo() {
  local answer=
  has_program sudo && [[ -t 0 ]] || return 1
  read -rp "Run that now? If not, the workbook does without root. [y/N] " answer || true
  [[ $answer == [yY]* ]] && sudo --validate
}

# install_packages 'PACKAGE...': fails, and sets `why_not_apt`, if apt is absent, too old or not
# allowed. If apt runs and fails, the command ends.
install_packages() {
  local packages command
  read -ra packages <<<"$1"
  ((${#packages[@]})) || return 0
  why_not_apt=$(apt_suits) || return 1
  command=$(install_command "${packages[@]}")
  say "The workbook needs some packages:"
  say "  $command"
  if ((EUID != 0)) && ! may_use_sudo; then
    why_not_apt="apt needs root"
    return 1
  fi
  DEBIAN_FRONTEND=noninteractive bash -c "$command" >&2 </dev/null ||
    die "could not install: ${packages[*]}. \`./workbook setup --conda\` does without apt."
}

# For what only apt can give.
require_packages() {
  install_packages "$1" || die "$why_not_apt; please install what Debian calls: $1"
}
