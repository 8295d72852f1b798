# shellcheck shell=bash
# The program knows its commands and options. Where it offers none, bash offers files.
_steadylight() {
  mapfile -t COMPREPLY < <(steadylight complete "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
}
complete -o default -F _steadylight steadylight
