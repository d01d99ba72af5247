# shellcheck shell=bash
# What the scripts share: the checkout's root, and installing what is missing.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export UD_TOOLS=${UD_TOOLS:-$root/build-tools}
export CHECKPOINT_DISABLE=1

say() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
}

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

have() {
  command -v "$1" >/dev/null
}

# need_packages NAME...: installs the Debian packages that are missing.
need_packages() {
  if ! have apt-get; then
    say "there is no apt here, so nothing is installed; docs/building.md lists what is needed"
    return
  fi
  local name absent=()
  for name in "$@"; do
    if [ "$(dpkg-query -W -f '${db:Status-Status}' "$name" 2>/dev/null)" != installed ]; then
      absent+=("$name")
    fi
  done
  if [ ${#absent[@]} -gt 0 ]; then
    say "installing with apt: ${absent[*]}"
    as_root apt-get update -qq >&2 </dev/null || say "some package lists could not be updated"
    # Tests that run side by side may each install something.
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=1200 \
      install -y -qq --no-install-recommends "${absent[@]}" >&2 </dev/null
  fi
}

need_build_packages() {
  need_packages gcc libc6-dev make cmake pkg-config python3 libyaml-dev libjansson-dev \
    zlib1g-dev libmagic-dev libbz2-dev liblzma-dev libnghttp2-dev libssl-dev
}

# need_conda NAME PACKAGE...: installs from conda-forge into $UD_TOOLS/NAME, if micromamba is here.
need_conda() {
  local name=$1
  shift
  if [ ! -e "$UD_TOOLS/$name/conda-meta/history" ] && have micromamba; then
    say "installing from conda-forge: $*"
    mkdir -p "$UD_TOOLS"
    micromamba create -q -y -p "$UD_TOOLS/$name" -c conda-forge "$@" >&2 </dev/null
  fi
}

# need_unpacked FOLDER PACKAGE...: unpacks the first of these Debian packages that exists into
# $UD_TOOLS/FOLDER, without installing it.
need_unpacked() {
  local folder=$UD_TOOLS/$1 name download
  shift
  if [ -d "$folder" ] || ! have apt-get; then
    return
  fi
  as_root apt-get update -qq >&2 </dev/null || say "some package lists could not be updated"
  for name in "$@"; do
    if [ -n "$(apt-cache search --names-only "^$name\$")" ]; then
      break
    fi
  done
  say "unpacking $name, without installing it"
  download=$(mktemp -d)
  (cd "$download" && apt-get download -qq "$name" >&2 && dpkg -x ./*.deb unpacked)
  mkdir -p "$UD_TOOLS"
  mv "$download/unpacked" "$folder"
  rm -r "$download"
}

# Installing cloud-init would enable its boot services, so it is only unpacked, as a library.
need_cloud_init() {
  need_packages python3-yaml python3-jinja2 python3-jsonpatch python3-jsonschema \
    python3-requests python3-configobj python3-oauthlib python3-netifaces python3-serial
  need_unpacked cloud-init cloud-init-base cloud-init
  need_unpacked cloud-image-utils cloud-image-utils
}

need_terraform() {
  need_conda terraform-1.5 terraform=1.5.7
  need_conda current terraform opentofu terraform-provider-external terraform-provider-random \
    terraform-provider-cloudinit talosctl powershell
}

# [only=TARGET] build FOLDER [CMAKE-OPTION...]: builds, and shows the log only on a failure.
build() {
  local folder=$root/$1
  shift
  mkdir -p "$folder"
  if ! { cmake -S "$root" -B "$folder" "$@" &&
    cmake --build "$folder" --target "${only:-all}" --parallel "$(getconf _NPROCESSORS_ONLN)"; } \
    >"$folder/build.log" 2>&1 </dev/null; then
    cat "$folder/build.log" >&2
    return 1
  fi
}

# The two builds that the linters and the tests share. Some warnings need the optimiser.
build_for_tests() {
  say "building"
  build build -DUD_WERROR=ON
  build build-test -DUD_TESTS=ON -DUD_WERROR=ON -DUD_SANITIZE=address,undefined \
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG='-g -Og'
}

# run_pytest ARGUMENT...: on every core, in the Python that apt installs modules for.
run_pytest() {
  local python=python3
  if have apt-get; then
    python=/usr/bin/python3
  fi
  # loadgroup hands tests out singly, so no worker is left with a queue of long ones.
  (cd "$root" && "$python" -m pytest -n auto --dist loadgroup "$@")
}
