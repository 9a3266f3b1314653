#!/bin/sh
# Runs a command on Oclgrind, which reports bad accesses and races but leaves the exit status alone.
log=$(mktemp) || exit
GRIDSTEP_DEVICE=oclgrind oclgrind --check-api --data-races --log "$log" "$@"
status=$?
if [ -s "$log" ]; then
    head -n 100 "$log"
    status=1
fi
rm "$log"
exit $status
