#!/usr/bin/env bash
# A project outside the checkout fetches its last commit, and builds and runs the C++ example. It
# has strict warnings of its own, and leaves out GLES, the window and GStreamer. Takes minutes.
set -euo pipefail
root=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

git init -q --bare --initial-branch=main steadylight.git
git -C "$root" push -q "$work/steadylight.git" HEAD:refs/heads/main
cp -r "$root/examples/speedometer" project
cmake -S project -B build -G Ninja -DSTEADYLIGHT_GIT="file://$work/steadylight.git" \
  -DSTEADYLIGHT_{GLES,WINDOW,GSTREAMER}=OFF -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON \
  -DCMAKE_CXX_FLAGS='-Wall -Wconversion -Werror' -DCMAKE_UNITY_BUILD=ON \
  -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DCMAKE_EXPORT_COMPILE_COMMANDS=ON

fail() {
  echo "FAILED: $*" >&2
  exit 1
}
own_command=$(grep '"command".*speedometer_logic\.dir' build/compile_commands.json)
[[ ! $own_command =~ ffp-contract|\ -w\ |march|steadylight-src/src ]] ||
  fail "our flags reach the project: $own_command"
! grep -E 'SDL2|gstreamer|_test\.cpp' build/compile_commands.json || fail "too much is built"
cmake --build build --parallel "$(nproc)"
cmake --install build --prefix installed
[[ ! -e installed ]] || fail "the project installs our files"

build/speedometer --fast --seconds 3 --screenshot gauge.png
[[ -s gauge.png ]] || fail "no picture"

# says WORDS OPTION...
says() {
  local answer
  answer=$(timeout 60 build/speedometer "${@:2}" 2>&1) || true
  [[ $answer == *"$1"* ]] || fail "'${*:2}' does not say $1, but: $answer"
}
says STEADYLIGHT_WINDOW=OFF --output window
says STEADYLIGHT_GLES=OFF --output virtual --seconds 5 --renderer gles
printf '[[surface]]\nnode = "#gauge"\npipeline = "videotestsrc"\n' >>project/sources.toml
says STEADYLIGHT_GSTREAMER=OFF --output virtual --seconds 5
echo "FetchContent works"
