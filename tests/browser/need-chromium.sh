#!/usr/bin/env bash
# Installs Debian's Chromium, unless there is one already.
set -euo pipefail

if [[ -n ${CHROMIUM:-} ]] || command -v chromium chromium-browser google-chrome >/dev/null; then
  exit 0
fi
if ! command -v apt-get >/dev/null; then
  echo "Chromium is needed: put it on the PATH, or set CHROMIUM to it" >&2
  exit 1
fi
sudo=$([[ $EUID == 0 ]] || echo sudo)
$sudo apt-get update -qq
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
