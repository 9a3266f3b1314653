#!/bin/sh
# A build step: `manual.sh PROGRAM VERSION DOCS` prints a man page made from what `PROGRAM --help`
# says. DOCS is the folder where the manual will be.
set -eu
program=$1
name=$(basename "$program")

to_roff() { printf '%s\n' "$1" | awk -f "$(dirname "$0")/manual.awk"; }

help=$("$program" --help)
case $name in
gridstep) purpose="step grids by cellular automata and stencil models" ;;
gridstep-view) purpose="watch, steer and draw on a gridstep run" ;;
*) purpose="step one grid across processes and machines" ;;
esac

printf '.TH %s 1 "" "gridstep %s"\n.ad l\n.nr HY 0\n.nh\n' "$(echo "$name" | tr '[:lower:]' '[:upper:]')" "$2"
printf '.SH NAME\n%s \\- %s\n.SH DESCRIPTION\n' "$name" "$purpose"
to_roff "$help"
if [ "$name" = gridstep ]; then
    for command in $(printf '%s\n' "$help" | sed -n 's/^  \([a-z]*\)  .*/\1/p'); do
        help=$("$program" "$command" --help)
        echo ".SH GRIDSTEP $(echo "$command" | tr '[:lower:]' '[:upper:]')"
        to_roff "$help"
    done
fi
echo '.SH SEE ALSO'
[ "$name" = gridstep ] || printf '.BR gridstep (1)\n'
to_roff "The manual starts at $3/docs/README.md."
