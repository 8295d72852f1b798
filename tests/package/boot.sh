#!/usr/bin/env bash
# Boots a Debian root, in which docs/deploy.md has been followed, under kms-vm with its own systemd.
# It starts nothing itself: it waits for the service, and looks at it. The root is not changed.
# Saves boot-1.png, boot-2.png and boot.log in the current folder.
set -euo pipefail
root=$(realpath "${1:?usage: boot.sh ROOT [KMS-VM OPTION...]}")
self=$(realpath "$0")
[[ ${KMS_VM:-} ]] ||
  exec "${self%/*}/../../tools/kms-vm" --gpu virtio --timeout 1500 "${@:2}" -- "$self" "$root"

mkdir -p /run/board/{upper,work,root}
mount -t overlay overlay /run/board/root \
  -o "lowerdir=$root,upperdir=/run/board/upper,workdir=/run/board/work"
# Under emulation, udev can take minutes.
printf 'DefaultDeviceTimeoutSec=900\nDefaultTimeoutStartSec=900\n' \
  >>/run/board/root/etc/systemd/system.conf
env -i PATH="$PATH" unshare --pid --fork --mount --cgroup bash -ec '
  cd /run/board/root
  mount --rbind /dev dev
  pivot_root . mnt
  mount -t proc proc /proc
  umount --lazy /mnt
  exec /lib/systemd/systemd' </dev/null >/dev/null 2>&1 &
parent=$!

on_board() {
  local init
  read -r init <"/proc/$parent/task/$parent/children" || true
  nsenter --target "$init" --all --root --wd env -i PATH=/usr/bin:/usr/sbin "$@"
}
trap 'on_board journalctl -u steadylight -o short-monotonic >boot.log' EXIT

await() {
  local deadline=$((SECONDS + 600))
  until on_board "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || { echo "FAILED: $*" >&2 && exit 1; }
    sleep 10
  done
}

await systemctl is-active steadylight
on_board systemctl is-active sys-subsystem-drm-connector.device
await systemctl is-active multi-user.target
kms-vm-screenshot boot-1.png
sleep 10
kms-vm-screenshot boot-2.png
on_board systemctl status --no-pager --full steadylight
on_board steadylight status --socket /run/steadylight/steadylight.sock
if cmp -s boot-1.png boot-2.png; then echo "FAILED: the picture stands still" >&2 && exit 1; fi

on_board systemctl kill --kill-whom=main --signal=STOP steadylight
await sh -c 'journalctl -u steadylight | grep -q "Watchdog timeout"'
await systemctl is-active steadylight
echo "The cluster starts by itself, moves, and comes back after a hang."
