#!/bin/bash
# demo.sh PAM-DRIVER   Shows Tacit at work through real libpam. `make demo` runs it inside `tacit-sim run`.
set -euo pipefail
driver=$1 password='correct horse'

# The stack that sudo would have. A script stands in for pam_unix, so that no real password is needed.
cat >"$TACIT_SIM_DIR/check-password" <<END
[ "\$(tr -d '\\0')" = '$password' ]
END
cat >"$TACIT_PAM_DIR/tacit" <<END
auth [success=done auth_err=die default=ignore] $TACIT_SIM_DIR/pam_tacit.so bus=$TACIT_BUS
auth required pam_exec.so quiet expose_authtok /bin/sh $TACIT_SIM_DIR/check-password
END

# try PERSON ANSWER EXPECTED
try() {
    local lines outcome='let in'
    tacit-sim as "$1"
    lines=$("$driver" -a "$2" "$TACIT_PAM_DIR" tacit "$(id -un)") || outcome=refused
    sed -n "s/^message: /    /p; s/^prompt: \(.*\)/    \1${2//?/*}/p" <<<"$lines"
    echo "    => $outcome"
    [ "$outcome" = "$3" ] || { echo "The demo expected: $3" >&2; exit 1; }
}

echo 'A simulated owner has enrolled. The module, the agent and libpam are real.'
tacit status | sed 's/^/    /'
printf '\n1. The owner presses Enter and draws.\n'
try owner '' 'let in'
printf '\n2. Someone who watched draws the same dots, and then a stranger tries four times.\n'
try watcher '' refused
for _ in 1 2 3 4; do try stranger '' refused; done
printf '\n3. Tacit is now off, even for the owner.\n'
try owner '' refused
printf '\n4. A wrong password changes nothing. The right one still works, and turns Tacit back on.\n'
try nobody 'hunter2' refused
try nobody "$password" 'let in'
printf '\n5. The owner draws again.\n'
try owner '' 'let in'
