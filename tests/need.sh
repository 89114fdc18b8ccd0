#!/usr/bin/env bash
# need.sh PROGRAM [PACKAGE…]: installs a program from Debian, with these packages, unless it is there already.
set -euo pipefail

command -v "$1" >/dev/null && exit
if ! command -v apt-get >/dev/null; then
  echo "$1 is needed: put it on the PATH" >&2
  exit 1
fi
sudo=$([[ $EUID == 0 ]] || echo sudo)
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
