#!/usr/bin/env bash
# Fetches the programs that some tests need. Such a test skips, with a reason, if its program is still missing.
# The argument is the environment's bin folder, which already has check_urdf.
set -u

missing=()
command -v chromium >/dev/null || command -v chromium-browser >/dev/null || missing+=(chromium)
command -v ffmpeg >/dev/null || missing+=(ffmpeg)
command -v ip >/dev/null || missing+=(iproute2)
[ ${#missing[@]} = 0 ] && exit

if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
  echo "Installing ${missing[*]}"
  apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null &&
    exit
fi

# Playwright keeps a browser of its own in the user's cache, which needs no root.
if [ "${missing[0]}" = chromium ] && "$1/playwright" install --no-shell chromium; then
  missing=("${missing[@]:1}")
fi
[ ${#missing[@]} = 0 ] || echo "Some tests will skip until you install: ${missing[*]}"
