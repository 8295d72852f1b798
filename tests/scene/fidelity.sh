#!/bin/sh
# Compares PROGRAM's pictures with the references beside the checkout. Exits 77 if they are absent.
tool="$(dirname "$0")/../../../shared/tools/fidelity"
[ -f "$tool" ] || exit 77
exec /usr/bin/python3 "$tool" "$@"
