#!/bin/sh
# An adapter for a provider that is sound, but for the defect that the argument names.
defect=$1 variant=before status=READY events='' stopped=''
echo $$ >> started
if [ "$defect" = leaves-a-child ]; then
    sleep 600 &
    echo $! >> started
fi
record() { events="$events${events:+,}{\"kind\":\"$1\",\"flags\":[$2]}"; }
while read -r line; do
    printf '%s\n' "$line" >> lines
    id=${line#*:} command=${line#*\"command\":\"} result='{}'
    id=${id%%,*} command=${command%%\"*}
    case "$defect:$command" in
    crashes:shutdown) echo "::error::out of luck" >&2; exit 3 ;;
    hangs:shutdown) echo "waiting" >&2; sleep 600 ;;
    floods:shutdown) yes | tr -d '\n' ;;
    prints:shutdown) echo "Shutting down" ;;
    miscounts:shutdown) id=1 ;;
    throws-twice:shutdown) [ "$stopped" ] && echo "{\"id\":$id,\"error\":\"closed\"}" && continue ;;
    stops-slowly:shutdown) sleep 0.2 ;;
    other-version:start) echo "{\"id\":$id,\"result\":{\"protocol\":2}}"; continue ;;
    esac
    case $command in
    start) result='{"protocol":1,"language":"other","sdk":{"name":"sh-sdk","version":"1.2"},"inexpressible":{"@object":"it has only text"}}' ;;
    register)
        variant=before status=READY events='' stopped='' result='{"name":"shell"}'
        case $line in *'"available":false'*) [ "$defect" = hides-failure ] || status=ERROR ;; esac ;;
    status)
        [ -f outage ] && [ "$defect" != never-stale ] && status=STALE
        result="{\"status\":\"$status\"}" ;;
    listen) case "$defect:$status:$line" in silent:*) ;; *:READY:*ready*) record ready ;; *:ERROR:*error*) record error ;; esac ;;
    events)
        if [ -f outage ] && [ $status = READY ] && [ "$defect" != never-stale ]; then status=STALE; record stale; fi
        if [ ! -f outage ] && [ $status = STALE ] && [ "$defect" != stays-stale ]; then status=READY; record ready; fi
        result="{\"events\":[$events]}" events='' ;;
    update)
        [ "$defect" = keeps-old-value ] || variant=after
        case $defect in silent) ;; names-no-flag) record change ;; *) record change '"changing-flag"' ;; esac ;;
    shutdown) stopped=yes ;;
    initialize) [ "$defect" = stays-stopped ] || stopped='' ;;
    evaluate)
        default=${line#*\"default\":}
        result="{\"value\":${default%%,\"targetingKey*},\"errorCode\":\"GENERAL\"}"
        case "$defect:$status$stopped:$line" in
        loses-default:ERROR:* | rounds:*9007199254740991*) result='{"value":{"integer":"0"},"errorCode":"GENERAL"}' ;;
        *:READY:*\"changing-flag*) result="{\"value\":{\"string\":\"$variant\"}}" ;;
        *:READY:*\"string-flag*) result='{"value":{"string":"hi"}}' ;;
        esac ;;
    esac
    printf '{"id":%s,"result":%s}\n' "$id" "$result" | tee -a lines
done
