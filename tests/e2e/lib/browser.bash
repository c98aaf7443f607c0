# Headless Chromium for one bats file, driven through WebDriver on loopback.
#
#   setup_file()    { browser_start "$BATS_FILE_TMPDIR"; }
#   teardown_file() { browser_stop; }
#   @test ...       { visit page.html; click 'th'; assert_equal "$(text_of h1)" 'Job 1'; }

# browser_start DIRECTORY: leaves BROWSER unset if there is no Chromium.
browser_start() {
    local directory=$1 port session
    command -v chromium >/dev/null && command -v chromedriver >/dev/null || return 0
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update --remote-debugging-pipe
        '--host-resolver-rules=MAP * ~NOTFOUND' '--window-size=1280,900' "--user-data-dir=$directory/profile")
    ((EUID != 0)) || flags+=(--no-sandbox)

    # In a process group of its own, so that browser_stop can end all of it.
    HOME=$directory setsid chromedriver --port=0 >"$directory/driver.log" 2>&1 </dev/null 3>&- &
    export BROWSER_PID=$!
    eventually 60 grep 'started successfully on port' "$directory/driver.log"
    port=$(sed -n 's/.*started successfully on port \([0-9]*\).*/\1/p' "$directory/driver.log")
    export BROWSER=http://127.0.0.1:$port/session
    session=$(webdriver '' "$(printf '%s\n' "${flags[@]}" | jq -Rn --arg binary "$(command -v chromium)" '
        {capabilities: {alwaysMatch: {
            "goog:chromeOptions": {binary: $binary, args: [inputs]},
            "goog:loggingPrefs": {browser: "ALL", performance: "ALL"}}}}')") || return
    BROWSER+=/$(jq -r .sessionId <<<"$session")
}

browser_stop() {
    [[ -n ${BROWSER_PID:-} ]] || return 0
    curl --silent --noproxy '*' --max-time 30 --request DELETE "$BROWSER" >/dev/null || true
    kill -- "-$BROWSER_PID"
}

need_browser() {
    [[ -n ${BROWSER:-} ]] || skip 'chromium and chromedriver are not installed'
}

# webdriver PATH JSON: prints the answer's value, and fails if that is an error.
webdriver() {
    curl --silent --show-error --noproxy '*' --max-time 120 --data-binary "$2" "$BROWSER$1" |
        jq -r '.value | if type == "object" and has("error") then error(.message) else . // empty end'
}

# devtools METHOD JSON
devtools() {
    webdriver /goog/cdp/execute "{\"cmd\": \"$1\", \"params\": $2}"
}

# evaluate EXPRESSION [ARG...]: prints its value in the page, where the ARGs are args[0] and so on.
evaluate() {
    webdriver /execute/sync "$(jq -n --arg script "const args = arguments; return $1" \
        '{script: $script, args: $ARGS.positional}' --args "${@:2}")"
}

# Returns once charts that wait for their size have been drawn.
settle() {
    evaluate 'new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))'
}

# visit FILE [light|dark]
visit() {
    devtools Emulation.setEmulatedMedia \
        "{\"features\": [{\"name\": \"prefers-color-scheme\", \"value\": \"${2:-light}\"}]}" >/dev/null
    browser_log performance >/dev/null
    webdriver /url "{\"url\": \"file://$(realpath "$1")\"}"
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

# mouse ACTIONS SELECTOR [TEXT [X Y]]: moves to the first match that has the text; X and Y are
# fractions of its width and height.
mouse() {
    local place
    place=$(evaluate '(() => {
        const target = [...document.querySelectorAll(args[0])].find((one) => one.textContent.includes(args[1]));
        target.scrollIntoView({ block: "center" });
        const box = target.getBoundingClientRect();
        return `"x": ${Math.round(box.x + box.width * args[2])}, "y": ${Math.round(box.y + box.height * args[3])}`;
    })()' "$2" "${3:-}" "${4:-0.5}" "${5:-0.5}") || return
    settle
    webdriver /actions "{\"actions\": [{\"type\": \"pointer\", \"id\": \"mouse\", \"actions\":
        [{\"type\": \"pointerMove\", $place}$1]}]}"
    settle
}

# hover SELECTOR X Y
hover() {
    mouse '' "$1" '' "$2" "$3"
}

# click SELECTOR [TEXT [X Y]]
click() {
    mouse ', {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}' "$@"
}

# press KEY...: each a character or one of WebDriver's codes, such as '\uE014' for the right arrow.
press() {
    local key strokes=
    for key; do
        strokes+="{\"type\": \"keyDown\", \"value\": \"$key\"}, {\"type\": \"keyUp\", \"value\": \"$key\"},"
    done
    webdriver /actions "{\"actions\": [{\"type\": \"key\", \"id\": \"keys\", \"actions\": [${strokes%,}]}]}"
}
