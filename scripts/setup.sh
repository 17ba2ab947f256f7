# Installs what ./dev needs: Debian packages, pinned wheels in .venv, and peers in .peers.

export PATH=$root/.venv/bin:$PATH

step() {
  echo "==> $*" >&2
}

fail() {
  echo "dev: $*" >&2
  exit 2
}

# So that two commands may run at once.
locked() {
  mkdir -p "$root/build"
  flock --close "$root/build/lock" "$@"
}

need_packages() {
  command -v dpkg-query >/dev/null || return 0 # Not Debian: CMake will name what is missing.
  local package missing=() sudo=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    sudo -n true 2>/dev/null || fail "first run: sudo apt-get install ${missing[*]}"
    sudo=(sudo)
  fi
  step "Installing ${missing[*]}"
  locked "${sudo[@]}" apt-get update -qq >&2
  locked "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs scripts/<list>.txt, unless that version of it is installed already.
need_wheels() {
  local list=$root/scripts/$1.txt stamp=$root/.venv/$1.installed
  cmp -s "$list" "$stamp" && return 0
  need_packages python3-venv
  step "Installing $(grep -v '^#' "$list" | xargs) into .venv"
  [[ -x $root/.venv/bin/pip ]] || python3 -m venv "$root/.venv"
  local flags=(--quiet)
  [[ $1 != build-tools ]] || flags+=(--no-deps) # Halide's are for its Python bindings.
  locked "$root/.venv/bin/pip" install "${flags[@]}" -r "$list" >&2
  cp "$list" "$stamp"
}

ptxas_path() {
  echo "$root"/.venv/lib/python3*/site-packages/nvidia/cuda_nvcc/bin/ptxas
}

install_peers() {
  command -v micromamba >/dev/null ||
    fail "the peers come from conda-forge: install micromamba, then run this again"
  step "Installing OpenCV 5 with IPP, oneDNN 3 and swscale into .peers"
  micromamba create --yes --quiet --prefix "$root/.peers" --override-channels -c conda-forge \
    'libopencv=5.0' 'onednn=3.13=omp*' 'ffmpeg=8'
  need_wheels build-tools
  step "Installing IPP and fast_image_resize into .peers"
  pip install --quiet --no-deps --prefix "$root/.peers" ipp-include==2026.1.0 ipp-static==2026.1.0
  pip install --quiet --no-deps --upgrade --target "$root/.peers/python" cykooz-resizer==4.0.1
  need_packages libyuv-dev libxnnpack-dev libpthreadpool-dev python3-dev
}

# fetch_arm_packages FOLDER PACKAGE: unpacks Debian's arm64 build of it there, with all that it
# needs but the cross compiler's own libraries. The system's architectures stay as they are.
fetch_arm_packages() {
  [[ -e $1/$2.fetched ]] && return 0
  step "Fetching $2 for arm64"
  mkdir -p "$1"/{lists,archives}/partial
  local apt=(-qq -oAPT::Architecture=arm64 -oAPT::Architectures=arm64 "-oDir::State::Lists=$1/lists"
    "-oDir::Cache=$1" -oDir::State::status=/dev/null "-oAPT::Sandbox::User=$(id -un)"
    -oDebug::NoLocking=true) package
  apt-get "${apt[@]}" update
  apt-get "${apt[@]}" install --yes --download-only --no-install-recommends "$2" >/dev/null
  rm -f "$1"/archives/{libc6,libc-dev,libstdc++,libgcc,linux-libc}*.deb
  for package in "$1"/archives/*.deb; do dpkg -x "$package" "$1"; done
  touch "$1/$2.fetched"
}
