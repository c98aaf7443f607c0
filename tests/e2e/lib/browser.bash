# Headless Chromium or Firefox for one bats file, driven through WebDriver on loopback.
#
#   setup_file()    { browser_start "$BATS_FILE_TMPDIR"; }
#   teardown_file() { browser_stop; }
#   @test ...       { visit page.html; click 'th'; assert_equal "$(text_of h1)" 'Job 1'; }

DOWN_AND_UP=', {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}'

# driver_start DIRECTORY COMMAND...: starts a WebDriver server that prints the port it has chosen.
driver_start() {
    local log=$1/driver.log announcement='(started successfully on port |Listening on 127.0.0.1:)'
    # In a process group of its own, so that browser_stop can end all of it.
    HOME=$1 setsid "${@:2}" >"$log" 2>&1 </dev/null 3>&- &
    export BROWSER_PID=$!
    eventually 60 grep -E "$announcement" "$log"
    BROWSER=http://127.0.0.1:$(sed -En "s/.*$announcement([0-9]+).*/\2/p" "$log")/session
    export BROWSER
}

# session_start CAPABILITIES
session_start() {
    local session
    session=$(webdriver '' "{\"capabilities\": {\"alwaysMatch\": $1}}") || return
    BROWSER+=/$(jq -r .sessionId <<<"$session")
}

# browser_start DIRECTORY: leaves BROWSER unset if there is no Chromium.
browser_start() {
    command -v chromium >/dev/null && command -v chromedriver >/dev/null || return 0
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --remote-debugging-pipe
        '--host-resolver-rules=MAP * ~NOTFOUND' '--window-size=1280,900' "--user-data-dir=$1/profile")
    ((EUID != 0)) || flags+=(--no-sandbox)

    driver_start "$1" chromedriver --port=0
    session_start "$(printf '%s\n' "${flags[@]}" | jq -Rn --arg binary "$(command -v chromium)" '{
        "goog:chromeOptions": {binary: $binary, args: [inputs]},
        "goog:loggingPrefs": {browser: "ALL", performance: "ALL"}}')"
}

# firefox_start DIRECTORY GECKODRIVER: needs root. No one setting keeps Firefox from calling home, so
# it gets a network of its own, with nothing but loopback.
firefox_start() {
    mkdir -p "$1/profile/chrome"
    # Its window is otherwise never as narrow as a phone.
    echo '* { min-width: 0 !important; }' >"$1/profile/chrome/userChrome.css"
    export FIREFOX=1
    # shellcheck disable=SC2016
    driver_start "$1" unshare --net sh -c 'ip link set lo up && exec "$0" --port 0' "$2"
    session_start "$(jq -n --arg binary "$(command -v firefox-esr)" --arg profile "$1/profile" '{
        "moz:firefoxOptions": {binary: $binary, args: ["-headless", "-profile", $profile], prefs: {
            "network.dns.disabled": true, "network.proxy.type": 0,
            "network.captive-portal-service.enabled": false, "network.connectivity-service.enabled": false,
            "toolkit.legacyUserProfileCustomizations.stylesheets": true}}}')"
}

ask_driver() {
    local enter=()
    [[ -z ${FIREFOX:-} ]] || enter=(nsenter --net --target "$BROWSER_PID")
    "${enter[@]}" curl --silent --show-error --noproxy '*' --header 'Content-Type: application/json' "$@"
}

browser_stop() {
    [[ -n ${BROWSER_PID:-} ]] || return 0
    ask_driver --max-time 30 --request DELETE "$BROWSER" >/dev/null || true
    kill -- "-$BROWSER_PID"
}

need_browser() {
    [[ -n ${BROWSER:-} ]] || skip 'chromium and chromedriver are not installed'
}

# webdriver PATH JSON: prints the answer's value, and fails if that is an error. A test calls this
# hundreds of times, and gojq starts ten times as fast as jq 1.6.
webdriver() {
    ask_driver --max-time 120 --data-binary "$2" "$BROWSER$1" |
        gojq -r '.value | if type == "object" and has("error") then error(.message) else . // empty end'
}

# devtools METHOD JSON
devtools() {
    webdriver /goog/cdp/execute "{\"cmd\": \"$1\", \"params\": $2}"
}

# evaluate EXPRESSION [ARG...]: prints its value in the page, where the ARGs are args[0] and so on.
evaluate() {
    webdriver /execute/sync "$(gojq -n --arg script "const args = arguments; return $1" \
        '{script: $script, args: $ARGS.positional}' --args "${@:2}")"
}

# Returns once charts that wait for their size have been drawn.
settle() {
    evaluate 'new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))'
}

# visit FILE [light|dark [WIDTH]]: in Firefox, the theme is the page's button and not the system's.
visit() {
    local theme=${2:-light} width=${3:-1280}
    if [[ -n ${FIREFOX:-} ]]; then
        webdriver /window/rect "{\"width\": $width, \"height\": 900}" >/dev/null
    else
        devtools Emulation.setEmulatedMedia "{\"features\": [{\"name\": \"prefers-color-scheme\", \"value\": \"$theme\"}]}" >/dev/null
        devtools Emulation.setDeviceMetricsOverride "{\"width\": $width, \"height\": 800, \"deviceScaleFactor\": 1, \"mobile\": false}" >/dev/null
        browser_log performance >/dev/null
    fi
    webdriver /url "{\"url\": \"file://$(realpath "$1")\"}"
    [[ -z ${FIREFOX:-} || $theme == light ]] || click '#theme'
    settle
}

# save_pdf FILE: on A4, and without the browser's help in making the page fit.
save_pdf() {
    webdriver /print '{"page": {"width": 21, "height": 29.7}, "shrinkToFit": false}' | base64 --decode >"$1"
    settle
}

# browser_log browser|performance: prints the messages since the last call.
browser_log() {
    webdriver /se/log "{\"type\": \"$1\"}" | jq -r '.[].message'
}

# Prints what the page has asked for since visit, itself included.
requests() {
    browser_log performance | jq -r '.message | select(.method == "Network.requestWillBeSent")
        | .params | select(.documentURL | startswith("file:")) | .request.url'
}

# text_of SELECTOR: a line for each match, with | between the cells of a row or the parts of a line.
text_of() {
    evaluate '[...document.querySelectorAll(args[0])].filter((one) => one.checkVisibility())
        .map((one) => one.innerText.trim().replace(/\s*[\t\n]\s*/g, "|")).join("\n")' "$1"
}

# pointer mouse|touch ACTIONS SELECTOR [TEXT [X Y]]: moves to the first match that has the text; X and Y are
# fractions of its width and height.
pointer() {
    local kind=$1 place
    shift
    place=$(evaluate '(() => {
        const target = [...document.querySelectorAll(args[0])].find((one) => one.textContent.includes(args[1]));
        target.scrollIntoView({ block: "center" });
        const box = target.getBoundingClientRect();
        return `"x": ${Math.round(box.x + box.width * args[2])}, "y": ${Math.round(box.y + box.height * args[3])}`;
    })()' "$2" "${3:-}" "${4:-0.5}" "${5:-0.5}") || return
    settle
    webdriver /actions "{\"actions\": [{\"type\": \"pointer\", \"id\": \"$kind\",
        \"parameters\": {\"pointerType\": \"$kind\"}, \"actions\": [{\"type\": \"pointerMove\", $place}$1]}]}"
    settle
}

# hover SELECTOR X Y
hover() {
    pointer mouse '' "$1" '' "$2" "$3"
}

# click SELECTOR [TEXT [X Y]]
click() {
    pointer mouse "$DOWN_AND_UP" "$@"
}

# tap SELECTOR [TEXT [X Y]]
tap() {
    pointer touch "$DOWN_AND_UP" "$@"
}

# press KEY...: each a character or one of WebDriver's codes, such as '\uE014' for the right arrow.
press() {
    local key strokes=
    for key; do
        strokes+="{\"type\": \"keyDown\", \"value\": \"$key\"}, {\"type\": \"keyUp\", \"value\": \"$key\"},"
    done
    webdriver /actions "{\"actions\": [{\"type\": \"key\", \"id\": \"keys\", \"actions\": [${strokes%,}]}]}"
}
