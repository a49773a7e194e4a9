#!/bin/sh
# by-turns.sh NAME TURNS: the nth call passes if the nth letter is p; the last letter repeats.
echo >>"$1.calls"
turn=$(printf %s "$2" | head -c "$(wc -l <"$1.calls")" | tail -c 1)
echo "turn $turn"
[ "$turn" = p ]
