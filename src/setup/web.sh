# shellcheck shell=bash
# The tools that build the site's browser part. They are large, so every clone and installed tree of a
# user shares them, in a folder named after their pinned versions. A site can do without them, so
# failing to get them ends no command, and is remembered: only `setup` tries again.
: "${root:?}" "${state:?}" "${shared:?}"

web_tools_folder() {
  echo "$shared/web/$(cat "$root"/src/setup/web-{conda,compiler}.txt | sha256sum | cut -c1-16)"
}

# fetch_web_tools FOLDER
fetch_web_tools() {
  say "Fetching the tools for the site's browser part, once: 600 MB. --no-browser does without."
  "$state/venv/bin/python" -m pip download --quiet --disable-pip-version-check --no-deps \
    --only-binary :all: --requirement "$root/src/setup/web-compiler.txt" --dest "$1/wheel" >&2 &&
    ensure_conda "$1/conda" "$root/src/setup/web-conda.txt"
}

# The program finds the tools through a link, and warns if they are not `ready`. It needs the `site` part.
ensure_web_tools() {
  local folder
  folder=$(web_tools_folder)
  mkdir -p "$folder" || return 0
  [[ $state/web-tools -ef $folder ]] || ln -sfn "$folder" "$state/web-tools"
  [[ ! -e $folder/ready && ! -e $folder/unavailable ]] || return 0
  {
    if has_program flock; then flock 8; fi
    if [[ -e $folder/ready || -e $folder/unavailable ]]; then
      return # Another clone was at it.
    elif fetch_web_tools "$folder"; then
      touch "$folder/ready"
    else
      touch "$folder/unavailable"
    fi
  } 8>"$folder/fetch.lock"
}

# Lets the next build try again what could not be fetched or compiled.
forget_web_failures() {
  local folder
  folder=$(web_tools_folder)
  rm -f "$folder/unavailable" "$folder"/{kits,checkers}/*.failed
}
