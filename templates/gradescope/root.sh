# The folder that holds source/. On Gradescope it is /autograder.
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd -P)
for root in "$here" "${here%/*}" "$(pwd -P)" /autograder ""; do
    [[ -f $root/source/{{ settings }} ]] && break
done
if [[ -z $root ]]; then
    echo "This script expects Gradescope's layout, with the bundle unpacked in source/." >&2
    exit 1
fi

# From source/, this runs the grader that came in the bundle, on the Python that setup.sh made.
grader=("$root/venv/bin/python" -E -s -X utf8 -m autograder.cli.gradescope)
