# shellcheck shell=bash
# Fetches the dependencies' sources as Debian source packages.

sources=$UD_TOOLS/release/sources

# Writes the machine's package sources into FOLDER, as sources of source packages.
derive_source_lists() {
  local folder=$1 list parts file
  eval "$(apt-config shell list Dir::Etc::sourcelist/f parts Dir::Etc::sourceparts/d)"
  for file in "$list" "$parts"*.list "$parts"*.sources; do
    if [ -f "$file" ]; then
      sed -E -e '/^[[:space:]]*deb-src[[:space:]]/d' -e 's/^[[:space:]]*deb[[:space:]]/deb-src /' \
        -e 's/^Types:.*/Types: deb-src/' "$file" >"$folder/${file##*/}"
    fi
  done
}

# private_apt FOLDER PROGRAM ARGUMENT...: runs apt with lists and a cache of its own, so that the
# machine's set-up stays as it is. Signatures are checked as usual.
private_apt() {
  "$2" -qq -o Dir::Etc::sourcelist=/dev/null -o "Dir::Etc::sourceparts=$1/sources" \
    -o "Dir::State::lists=$1/lists" -o "Dir::Cache=$1/cache" "${@:3}" </dev/null
}

# download_source APT-FOLDER NAME: downloads into the working directory. A mirror can list a
# version whose files it lacks, so this takes the newest that it has, and says what it passed over.
download_source() {
  local version log
  for version in $(private_apt "$1" apt-cache madison "$2" |
    awk '$NF == "Sources" { print $3 }' | sort -Vru); do
    if log=$(private_apt "$1" apt-get source --only-source --download-only "$2=$version" 2>&1); then
      return
    fi
    printf '%s\n' "$log" >&2
    say "warning: the source of $2 $version cannot be fetched; trying an older one, without its fixes"
  done
  say "no package source of this machine has the source of $2"
  return 1
}

# Leaves $sources/NAME for each dependency.
need_sources() {
  if [ -d "$sources" ]; then
    return
  fi
  say "fetching the sources of the dependencies"
  local work=$sources.partial name
  rm -rf "$work"
  mkdir -p "$work"/apt/{sources,lists/partial,cache/archives/partial}
  derive_source_lists "$work/apt/sources"
  private_apt "$work/apt" apt-get update >&2 || say "some package lists could not be fetched"
  for name in libyaml jansson zlib file tre; do
    mkdir "$work/download"
    (cd "$work/download" && download_source "$work/apt" "$name")
    logged "$work/log" dpkg-source --no-copy -x "$work"/download/*.dsc "$work/$name"
    rm -r "$work/download"
  done
  rm -r "$work/apt" "$work/log"
  mv "$work" "$sources"
}

# The version of Debian's package NAME.
source_version() {
  dpkg-parsechangelog -l "$sources/$1/debian/changelog" -S Version
}

# The same without Debian's epoch and revision.
upstream_version() {
  source_version "$1" | sed -E 's/^[0-9]+://; s/^([0-9]+(\.[0-9]+)*).*/\1/'
}
