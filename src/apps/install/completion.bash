# Completion for gridstep in bash. The commands, options and examples come from the program itself.

_gridstep_options() {
    {
        "$1" "$2" --help
        [[ $2 != @(view|sweep|record) ]] || "$1" run --help
    } 2>/dev/null | grep -E '^(  -|Usage)' | grep -oE -e '--[a-z][a-z-]*' | sort -u
}

_gridstep() {
    local program=${1/#\~/$HOME} word=$2 before=$3 command=${COMP_WORDS[1]} words=
    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}
    COMPREPLY=()
    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        words="$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z]*\)  .*/\1/p') --help --version"
    else
        case $before in
        --device) words="auto gpu cpu reference" ;;
        --strategy) words="auto global-sync blocked queued finish-each" ;;
        --boundary) words="periodic fixed nearest reflect symmetric antisymmetric" ;;
        *)
            if [[ $word == -* ]]; then
                words="$(_gridstep_options "$program" "$command") --help"
            elif [[ $before == -?* && $before != --@(crop|json|verify|profile|paused|quit) ]]; then
                return # an option's value, for which bash offers files
            elif [[ $command != @(check|bench|list|devices) ]]; then
                words=$("$program" list 2>/dev/null | cut -d ' ' -f 1)
                mapfile -t COMPREPLY < <(compgen -f -- "$word")
            fi
            ;;
        esac
    fi
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -o filenames -F _gridstep gridstep
