#!/bin/bash
# Runs cukeproof on $CUKEPROOF_ARGS, writes its Markdown to the job summary and the log, and ends with its status.
set -euo pipefail

# xargs splits at spaces and honours quotes, but unlike `eval` it runs nothing that the text holds.
words=$(xargs printf '%s\n' <<<"$CUKEPROOF_ARGS") || exit 2
arguments=()
while IFS= read -r word; do arguments+=("$word"); done <<<"$words"

status=0
if [ "${arguments[0]}" = ci ]; then
    # It writes annotations and the job summary itself.
    cukeproof "${arguments[@]}" || status=$?
else
    # The output quotes the tests' messages, which must not act as workflow commands.
    resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
    echo "::stop-commands::$resume"
    cukeproof "${arguments[@]}" --format markdown | tee -a "$GITHUB_STEP_SUMMARY" || status=$?
    echo "::$resume::"
fi

# Why a gate failed or an input was refused goes to the log, and the summary above may look green without it.
if [ "$status" != 0 ]; then
    printf '\n**cukeproof ended with exit status %s.** The log of the step says more.\n' "$status" >>"$GITHUB_STEP_SUMMARY"
fi
echo "exit-status=$status" >>"$GITHUB_OUTPUT"
exit "$status"
