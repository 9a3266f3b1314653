# Completion for gridstep in bash. The commands, options and examples come from the program itself:
# `gridstep __complete COMMAND` prints a line "OPTION [ARGUMENT [VALUE...]]" for each option.

_gridstep() {
    local program=${1/#\~/$HOME} word=$2 before=$3 command=${COMP_WORDS[1]} words=
    local option argument values options=
    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
    COMPREPLY=()
    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        words="$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z]*\)  .*/\1/p') --help --version"
    else
        while read -r option argument values; do
            if [[ $option == "$before" && $argument ]]; then
                # Without values to offer, bash offers files.
                mapfile -t COMPREPLY < <(compgen -W "$values" -- "$word")
                return
            fi
            [[ $option != --* ]] || options+="$option "
        done < <("$program" __complete "$command" 2>/dev/null)
        if [[ $word == -* ]]; then
            words="$options --help"
        elif [[ $command != @(check|bench|list|devices) ]]; then
            words=$("$program" list 2>/dev/null | cut -d ' ' -f 1)
            mapfile -t COMPREPLY < <(compgen -f -- "$word")
        fi
    fi
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -o filenames -F _gridstep gridstep
