# Bash completion for mpiacct. The build appends _mpiacct_words COMMAND, which sets commands,
# options (each with the name of its argument), fields and operands.
# shellcheck shell=bash

_mpiacct_offer() {
    mapfile -t COMPREPLY < <(compgen "$@")
}

# Completes the last item of a list between commas.
_mpiacct_list() {
    local word=$2 item=${2##*,}
    _mpiacct_offer -P "${word%"$item"}" -W "$1" -- "$item"
}

_mpiacct_jobs() {
    _mpiacct_list "last $(timeout 2 mpiacct -nXP -S now-7days -o JobID 2>/dev/null)" "$1"
}

# _mpiacct_argument OPTION ITS-ARGUMENT WORD FIELDS
_mpiacct_argument() {
    case $1:$2 in
    -j:* | --jobs:*) _mpiacct_jobs "$3" ;;
    -o:LIST | --format:LIST | --fields:LIST | --sort:LIST) _mpiacct_list "$4" "$3" ;;
    -u:* | --user:*) _mpiacct_offer -u -- "$3" ;;
    -g:* | --group:* | --gid:*) _mpiacct_offer -g -- "$3" ;;
    -s:LIST | --state:LIST) _mpiacct_list "$(mpiacct --helpstate | cut -c 5-)" "$3" ;;
    *:*\|*) _mpiacct_offer -W "${2//|/ }" -- "$3" ;;
    *:FILE) compopt -o default 2>/dev/null || true ;;
    esac
}

_mpiacct() {
    local commands fields operands command='' word
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local -A options
    COMPREPLY=()

    _mpiacct_words list
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ -z $command && " $commands" == *" $word "* ]] && command=$word
    done
    _mpiacct_words "${command:-list}"

    # Bash splits --by=node into three words.
    if [[ $current == = ]]; then
        current=''
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    if [[ $previous == -* && -n ${options[$previous]:-} ]]; then
        _mpiacct_argument "$previous" "${options[$previous]}" "$current" "$fields"
    elif [[ $current == -* ]]; then
        _mpiacct_offer -W "${!options[*]}" -- "$current"
    elif [[ -z $command ]]; then
        _mpiacct_offer -W "$commands" -- "$current"
    elif [[ $command == diff ]]; then
        _mpiacct_jobs "$current"
    elif [[ $operands == *\|* ]]; then
        _mpiacct_offer -W "${operands//[^a-z-]/ }" -- "$current"
    elif [[ -n $operands ]]; then
        compopt -o default 2>/dev/null || true
    fi
}

complete -F _mpiacct mpiacct

