#!/usr/bin/env bash
# Gradescope runs this once, to build the image. The grader gets a virtualenv of its own, because
# Gradescope's harness needs the system's python3 as it is.
set -euo pipefail
umask 022 # student code runs as another user, who must be able to read the virtualenv

{% include "gradescope/root.sh" %}

find_python() {
    for python in ${PYTHON:-} python3 python3.{10..14}; do
        "$python" -c 'import sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null && return
    done
    return 1
}
if ! find_python; then
    echo "The grader needs Python 3.10 or later. Choose the base image Ubuntu 22.04, or a later one." >&2
    exit 1
fi

# Ubuntu and Debian leave the part of Python that makes virtualenvs to a package of its own.
if ! "$python" -c 'import ensurepip, venv' 2>/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        "$("$python" -c 'import sys; print("python3.%d-venv" % sys.version_info[1])')"
fi

{% if tools or packages %}
# The spec's system packages, and the compilers and runtimes that its languages need.
missing=({{ packages | join(" ") }})
{% for tool, package in tools.items() %}
command -v {{ tool }} >/dev/null || missing+=({{ package }})
{% endfor %}
if [[ ${missing[*]:-} ]]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
fi

{% endif %}
"$python" -m venv "$root/venv"
"$root/venv/bin/python" -m pip install --quiet --prefer-binary --requirement "$root/source/requirements.txt"

# If the wall cannot start or the reference solution fails, the build fails now, and no student's submission later.
cd "$root/source"
chmod go-rwx .
"${grader[@]}" rehearse
echo "The grader is ready, and the reference solution passes."
